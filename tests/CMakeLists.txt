find_package(Threads REQUIRED)
# Optimising the tests would take longer than it saves.
set(unoptimised $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

function(sutra_test_target target)
  target_link_libraries(${target} PUBLIC sutra::sutra Threads::Threads)
  target_compile_options(${target} PRIVATE ${unoptimised})
  sutra_configure(${target})
endfunction()

add_library(sutra-test-support OBJECT support/main.cpp support/support.cpp)
target_include_directories(sutra-test-support PUBLIC support)
target_link_libraries(sutra-test-support PUBLIC doctest::doctest)
target_compile_definitions(sutra-test-support PUBLIC SUTRA_SOURCE="${PROJECT_SOURCE_DIR}" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
sutra_test_target(sutra-test-support)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(sutra-tests ${sources})
target_link_libraries(sutra-tests PRIVATE sutra-test-support sutra-workspace)
sutra_test_target(sutra-tests)
target_precompile_headers(sutra-tests PRIVATE support/support.hpp)
add_test(NAME unit COMMAND sutra-tests)

if(TARGET sutra-debugger)
  add_executable(sutra-debugger-tests debugger/debugger_test.cpp)
  target_include_directories(sutra-debugger-tests PRIVATE ../lib/debugger ../lib/src)
  target_link_libraries(sutra-debugger-tests PRIVATE sutra-test-support sutra::debugger)
  sutra_test_target(sutra-debugger-tests)
  add_test(NAME debugger COMMAND sutra-debugger-tests)
  add_executable(example-debugged_guards ${PROJECT_SOURCE_DIR}/docs/examples/debugged_guards/main.cpp)
  target_link_libraries(example-debugged_guards PRIVATE sutra::debugger)
  sutra_test_target(example-debugged_guards)
  file(COPY ${PROJECT_SOURCE_DIR}/rules/guard.json DESTINATION guards)
  add_test(NAME debugger-example COMMAND example-debugged_guards guards 1)
endif()

add_subdirectory(compare)

# They cap memory and stack, which sanitizers and unoptimised code need more of.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_BUILD_TYPE MATCHES "Rel" AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB sources CONFIGURE_DEPENDS process/*.cpp)
  add_executable(sutra-process-tests ${sources})
  target_link_libraries(sutra-process-tests PRIVATE sutra-test-support)
  sutra_test_target(sutra-process-tests)
  add_test(NAME make-locale COMMAND localedef -i tr_TR -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/tr_TR.UTF-8)
  add_test(NAME process COMMAND sutra-process-tests)
  set_tests_properties(make-locale PROPERTIES FIXTURES_SETUP locale)
  set_tests_properties(process PROPERTIES FIXTURES_REQUIRED locale ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

# Each program of the manual must print what the .txt file beside it says.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/*.cpp)
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example-${name} ${source})
  sutra_test_target(example-${name})
  add_test(NAME example-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_COMMAND} -DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR} -DPROGRAM=$<TARGET_FILE:example-${name}> -DEXPECTED=docs/examples/${name}.txt
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check_output.cmake)
endforeach()

# The program of each release, as it was then.
file(GLOB releases CONFIGURE_DEPENDS released/*)
foreach(release ${releases})
  get_filename_component(version ${release} NAME)
  add_executable(released-${version} ${release}/api.cpp)
  sutra_test_target(released-${version})
  add_test(NAME released-${version} WORKING_DIRECTORY ${release}
           COMMAND released-${version} ${CMAKE_CURRENT_BINARY_DIR}/scratch-${version}.json)
endforeach()

if(TARGET sutra-cli)
  add_test(NAME cases COMMAND sutra-cli test ${CMAKE_CURRENT_SOURCE_DIR}/cases)
  set(Python3_FIND_UNVERSIONED_NAMES FIRST)
  find_package(Python3 COMPONENTS Interpreter)
  if(Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
    set(json_includes "$<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>")
    set(environment SUTRA_CLI=$<TARGET_FILE:sutra-cli> SUTRA_BUILD=${PROJECT_BINARY_DIR}
                    "SUTRA_COMPILER=${CMAKE_CXX_COMPILER} -idirafter $<JOIN:${json_includes}, -idirafter >")
    foreach(suite cli game headers layers lsp package)
      add_test(NAME ${suite} COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
      set_tests_properties(${suite} PROPERTIES ENVIRONMENT "${environment}")
    endforeach()
    # They are the longest, so they start first.
    set_tests_properties(package headers PROPERTIES COST 100)
  else()
    message(STATUS "Sutra: the tests that need a native Python 3 are left out")
  endif()
endif()
