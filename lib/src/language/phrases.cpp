#include "language/phrases.hpp"

namespace sutra::detail {

std::string fill_phrase(const Phrase& phrase, Language language, std::initializer_list<std::string_view> parts) {
  const std::string_view pattern = phrase[static_cast<std::size_t>(language)];
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '{') {
      text += pattern[i];
      continue;
    }
    if (const auto index = static_cast<std::size_t>(pattern[i + 1] - '0'); index < parts.size())
      text += parts.begin()[index];
    i += 2;
  }
  return text;
}

}  // namespace sutra::detail
