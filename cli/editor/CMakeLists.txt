find_program(SUTRA_NPM NAMES npm.cmd npm REQUIRED)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/bundle)
add_custom_command(OUTPUT ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json
  COMMAND ${SUTRA_NPM} ci --no-audit --no-fund --ignore-scripts --loglevel=error
  DEPENDS package-lock.json WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB_RECURSE page CONFIGURE_DEPENDS page/* ../viewer/*.js)
add_custom_command(OUTPUT editor_script.hpp editor_style.hpp
  COMMAND ${SUTRA_NPM} run --silent build -- ${bundle}
  COMMAND ${CMAKE_COMMAND} -DNAME=editor_script -DFILE=${bundle}/main.js -DINTO=${CMAKE_CURRENT_BINARY_DIR} -P ${PROJECT_SOURCE_DIR}/lib/cmake/Embed.cmake
  COMMAND ${CMAKE_COMMAND} -DNAME=editor_style -DFILE=${bundle}/main.css -DINTO=${CMAKE_CURRENT_BINARY_DIR} -P ${PROJECT_SOURCE_DIR}/lib/cmake/Embed.cmake
  DEPENDS ${page} build.js ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(sutra-editor-page DEPENDS editor_script.hpp editor_style.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/index.html)
sutra_embed(editor_page page/index.html)

file(GLOB sources CONFIGURE_DEPENDS server/*.cpp)
add_library(sutra-editor STATIC ${sources})
add_dependencies(sutra-editor sutra-editor-page)
target_include_directories(sutra-editor PRIVATE ${PROJECT_SOURCE_DIR}/lib/debugger ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sutra-editor PUBLIC sutra-commands sutra-debugger)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(sutra-editor PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
endif()
set_source_files_properties(server/page_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sutra_configure(sutra-editor)
