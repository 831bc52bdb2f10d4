include(CMakeFindDependencyMacro)
if(NOT TARGET nlohmann_json::nlohmann_json)
  # One that was installed with Sutra lies under the same prefix.
  find_dependency(nlohmann_json 3.11 HINTS "${CMAKE_CURRENT_LIST_DIR}/../../.." "${CMAKE_CURRENT_LIST_DIR}/../../../..")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/sutraTargets.cmake")
