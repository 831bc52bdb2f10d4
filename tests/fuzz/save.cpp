// The input is {"rules": …, "save": …}, so a save also meets rules that did not write it.
#include "exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto input = sutra::JsonText::parse(fuzz::text_of(data, size));
  fuzz::JsonRules rules;
  if (!input || !rules.reload((*input)["rules"])) return 0;
  if (auto agent = rules.restore((*input)["save"])) fuzz::exercise_agent(rules, std::move(*agent));
  return 0;
}
