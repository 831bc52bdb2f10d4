// The input is {"rules": …, "vocabulary": …}. The rules are checked against it, both before and after they are loaded,
// and compiled to C++ with it.
#include "api/vocabulary.hpp"
#include "exercise.hpp"
#include "scenario/game_stand_in.hpp"

namespace {

void compile(const sutra::JsonText& text, const sutra::JsonText& words) {
  sutra::detail::Vocabulary vocabulary;
  cli::UntypedRules rules;
  rules.set_file_reader([](std::string_view) -> sutra::Result<std::string> { return std::string("{}"); });
  sutra::detail::Report report;
  vocabulary = take_vocabulary(sutra::detail::Inside::engine(rules), words, sutra::detail::Purpose::compiling, report);
  if (sutra::Result<>(report.take()) && rules.reload(text)) static_cast<void>(rules.to_cpp("code"));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto input = sutra::JsonText::parse(fuzz::text_of(data, size));
  if (!input) return 0;
  const sutra::CheckOptions options{.vocabulary = (*input)["vocabulary"]};
  fuzz::StructRules rules;
  static_cast<void>(rules.check((*input)["rules"], options).diagnostics().to_string());
  if (rules.load((*input)["rules"])) static_cast<void>(rules.check(options).diagnostics().to_string());
  if (options.vocabulary.exists()) compile((*input)["rules"], options.vocabulary);
  return 0;
}
