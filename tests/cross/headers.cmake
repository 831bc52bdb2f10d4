# The dependencies are headers only, which `./dev` links into build/cross.
foreach(target nlohmann_json::nlohmann_json CLI11::CLI11 doctest::doctest)
  if(NOT TARGET ${target})
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${CMAKE_CURRENT_LIST_DIR}/../../build/cross)
  endif()
endforeach()
