add_library(sutra-native-samples OBJECT samples.cpp)
target_link_libraries(sutra-native-samples PUBLIC sutra-players sutra-commands)
target_compile_definitions(sutra-native-samples PRIVATE SUTRA_SOURCE="${PROJECT_SOURCE_DIR}")
sutra_test_target(sutra-native-samples)
set(samples sutra-native-samples sutra-players sutra-random-rules)

add_executable(sutra-native-writer writer.cpp ../compare/doctest_runtime.cpp)
target_link_libraries(sutra-native-writer PRIVATE ${samples})
sutra_test_target(sutra-native-writer)

set(written cases_code.cpp plain_code.cpp split_code.cpp optimised_code.cpp)
file(GLOB cases CONFIGURE_DEPENDS ../cases/*.json)
add_custom_command(OUTPUT ${written} COMMAND sutra-native-writer . DEPENDS sutra-native-writer ${cases})

set(reals ${CMAKE_CURRENT_SOURCE_DIR}/rules/reals.json)
add_custom_command(OUTPUT reals_code.cpp COMMAND sutra-cli compile ${reals} -o reals_code.cpp DEPENDS sutra-cli ${reals})

add_executable(sutra-native-tests parity_test.cpp using_test.cpp ${written} reals_code.cpp)
target_link_libraries(sutra-native-tests PRIVATE sutra-test-support ${samples})
sutra_test_target(sutra-native-tests)
sutra_compile_rules(sutra-native-tests rules/sentry.json rules/odd-names.json)
sutra_compile_rules(sutra-native-tests rules/comparisons.json rules/counting.json NAME stateless_code)
add_test(NAME native COMMAND sutra-native-tests)

# The flags that would change a result most, if the source did not undo them.
if(NOT MSVC)
  set(flags -O2 -ffast-math -ffp-contract=fast)
  if(NOT CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND flags -march=native)
  endif()
  set_source_files_properties(optimised_code.cpp reals_code.cpp PROPERTIES COMPILE_OPTIONS "${flags}")
endif()
