find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(sutra-tests ${sources})
target_link_libraries(sutra-tests PRIVATE sutra::sutra doctest::doctest Threads::Threads)
# The batch kernels have no public door.
target_include_directories(sutra-tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
target_compile_definitions(sutra-tests PRIVATE SUTRA_SOURCE="${PROJECT_SOURCE_DIR}" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
sutra_configure(sutra-tests)
# Optimising the tests would take longer than it saves.
set(unoptimised $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_compile_options(sutra-tests PRIVATE ${unoptimised})
add_test(NAME unit COMMAND sutra-tests)

# Each program of the manual must print what the .txt file beside it says.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/*.cpp)
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE sutra::sutra Threads::Threads)
  target_compile_options(example-${name} PRIVATE ${unoptimised})
  sutra_configure(example-${name})
  add_test(NAME example-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:example-${name}> -DEXPECTED=docs/examples/${name}.txt
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check_output.cmake)
endforeach()

if(TARGET sutra-cli)
  add_test(NAME cases COMMAND sutra-cli test ${CMAKE_CURRENT_SOURCE_DIR}/cases)
  set(Python3_FIND_UNVERSIONED_NAMES FIRST)
  find_package(Python3 COMPONENTS Interpreter)
  if(Python3_FOUND)
    foreach(suite cli package)
      add_test(NAME ${suite} COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
      set_tests_properties(${suite} PROPERTIES ENVIRONMENT "SUTRA_CLI=$<TARGET_FILE:sutra-cli>;SUTRA_BUILD=${PROJECT_BINARY_DIR}")
    endforeach()
    # It is by far the longest, so it starts first.
    set_tests_properties(package PROPERTIES COST 100)
  else()
    message(STATUS "Sutra: with no Python 3, the command line and package tests are left out")
  endif()
endif()
