// The input is a rule file.
#include "exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::exercise_rules(fuzz::text_of(data, size));
  return 0;
}
