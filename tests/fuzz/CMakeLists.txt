# The library is instrumented by the flags that `./dev fuzz` passes; these options only bring libFuzzer's main().
add_library(sutra-fuzz-support OBJECT exercise.cpp mutator.cpp)
target_link_libraries(sutra-fuzz-support PUBLIC sutra::sutra)
sutra_configure(sutra-fuzz-support)

add_custom_target(sutra-fuzz)
foreach(name rules expression fixture save)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE sutra-fuzz-support)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  sutra_configure(fuzz-${name})
  add_dependencies(sutra-fuzz fuzz-${name})
endforeach()
target_link_libraries(fuzz-fixture PRIVATE sutra-commands)
