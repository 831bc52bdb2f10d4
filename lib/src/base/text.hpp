// Text helpers. None of them depends on the locale.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace sutra::detail {

[[nodiscard]] std::string concat(std::initializer_list<std::string_view> parts);

template <class... Parts>
[[nodiscard]] std::string cat(const Parts&... parts) {
  return concat({std::string_view(parts)...});
}

/// In double quotes, and cut short if it is too long for a message.
[[nodiscard]] std::string in_quotes(std::string_view text);

template <class Range>
[[nodiscard]] std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) text += separator;
    text += part;
    first = false;
  }
  return text;
}

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
[[nodiscard]] constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }
[[nodiscard]] constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
[[nodiscard]] constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
[[nodiscard]] constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
[[nodiscard]] constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }
[[nodiscard]] constexpr bool is_word(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || !is_ascii(c);
}

[[nodiscard]] std::size_t count_characters(std::string_view utf8);
[[nodiscard]] std::string lowered(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);
[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string hex(std::uint64_t number, std::size_t digits);
/// With commas between thousands.
[[nodiscard]] std::string grouped(std::size_t number);

struct CodePoint {
  char32_t value = 0;
  std::size_t bytes = 0;  // 0 if the text does not start with valid UTF-8.
};

[[nodiscard]] CodePoint decode_utf8(std::string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t code);

/// As a JSON string, which is also safe to print on a terminal. Broken UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view text);
[[nodiscard]] std::string json_string(std::string_view text);

/// C0 and C1 controls, and the marks that reorder or break a line.
[[nodiscard]] bool is_control(char32_t code);

}  // namespace sutra::detail
