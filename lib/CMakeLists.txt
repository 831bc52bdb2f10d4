file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB workspace_sources CONFIGURE_DEPENDS src/syntax/rewrite/*.cpp src/tools/workspace/*.cpp)
set(library_sources ${sources})
list(REMOVE_ITEM library_sources ${workspace_sources})
add_library(sutra ${library_sources})
add_library(sutra::sutra ALIAS sutra)

# What editing a file's text needs. No game links it, so it is built only for the command line and the tests.
add_library(sutra-workspace STATIC EXCLUDE_FROM_ALL ${workspace_sources})
target_include_directories(sutra-workspace PUBLIC src)
target_link_libraries(sutra-workspace PUBLIC sutra)
sutra_configure(sutra-workspace)

# Each folder is compiled as one file, which spares parsing the same headers again for each of its own.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(sutra sutra-workspace PROPERTIES UNITY_BUILD ON)
endif()
set_target_properties(sutra sutra-workspace PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" folder ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# It has options of its own.
set_source_files_properties(src/runtime/instructions/interpreter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS src/*.hpp)
set(copies ${CMAKE_CURRENT_BINARY_DIR}/include)
add_custom_command(OUTPUT ${copies}.stamp DEPENDS ${headers} cmake/NativeHeaders.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DFROM=${CMAKE_CURRENT_SOURCE_DIR}/src -DINTO=${copies} -P
                           ${CMAKE_CURRENT_SOURCE_DIR}/cmake/NativeHeaders.cmake)
target_sources(sutra PRIVATE ${copies}.stamp)

target_include_directories(sutra PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${copies}>
                                 PRIVATE src)
target_compile_features(sutra PUBLIC cxx_std_20)
target_link_libraries(sutra PUBLIC nlohmann_json::nlohmann_json)
set_target_properties(sutra PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  WINDOWS_EXPORT_ALL_SYMBOLS ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Position-independent code would otherwise inline none of the library's own functions.
  target_compile_options(sutra PRIVATE -fno-semantic-interposition)
  # Loads that are joined into one of a vector must wait for the stores that have just been made apart.
  target_compile_options(sutra PRIVATE -fno-tree-slp-vectorize)
  # These passes would move what a few instructions need to before every jump between instructions, and join the jumps.
  set_source_files_properties(src/runtime/instructions/interpreter.cpp PROPERTIES COMPILE_OPTIONS
                              "-fno-gcse;-fno-crossjumping;-fno-tree-pre;-fno-code-hoisting;-fno-move-loop-invariants;-fno-tree-loop-im")
endif()
if(NOT MSVC)
  # A new value of an enum must get its case in every switch, and a square root must be free to use vectors.
  target_compile_options(sutra PRIVATE -Werror=switch -fno-math-errno)
  target_compile_options(sutra-workspace PRIVATE -Werror=switch)
else()
  target_compile_options(sutra PRIVATE /we4062)
endif()
sutra_configure(sutra)
