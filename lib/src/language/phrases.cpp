#include "language/phrases.hpp"

#include "base/text.hpp"

namespace sutra::detail {
namespace {

bool is_wide(char32_t code) { return code >= 0x3000; }
bool is_wide_punctuation(char32_t code) {
  return (code >= 0x3000 && code <= 0x303F) || (code >= 0xFF01 && code <= 0xFF20);
}

/// Chinese and Japanese put a space around a Latin word, and none between two of their own.
bool needs_space(std::string_view before, std::string_view after) {
  std::size_t start = before.size();
  while (start > 0 && is_continuation(before[--start])) {
  }
  const char32_t left = before.empty() ? 0 : decode_utf8(before.substr(start)).value;
  const char32_t right = after.empty() ? 0 : decode_utf8(after).value;
  return !(is_wide(left) && is_wide(right)) && !is_wide_punctuation(left) && !is_wide_punctuation(right);
}

}  // namespace

std::string fill_phrase(const Phrase& phrase, Language language, std::initializer_list<std::string_view> parts) {
  const std::string_view pattern = phrase[static_cast<std::size_t>(language)];
  // What the pattern has from there on, or the part that stands there.
  const auto piece_at = [&](std::size_t at) {
    if (!pattern.substr(at).starts_with('{')) return pattern.substr(at);
    const auto index = static_cast<std::size_t>(pattern[at + 1] - '0');
    return index < parts.size() ? parts.begin()[index] : std::string_view();
  };
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '{') {
      text += piece_at(i);
      i += 2;
    } else if (pattern[i] != ' ' || language == Language::english || needs_space(text, piece_at(i + 1))) {
      text += pattern[i];
    }
  }
  return text;
}

}  // namespace sutra::detail
