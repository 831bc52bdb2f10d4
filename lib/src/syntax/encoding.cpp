#include "syntax/encoding.hpp"

#include <utility>

#include "base/text.hpp"

namespace sutra::detail {

Decoder::Encoding Decoder::detect(std::string_view& bytes) {
  const auto skip = [&bytes](std::string_view mark) {
    const bool found = bytes.starts_with(mark);
    if (found) bytes.remove_prefix(mark.size());
    return found;
  };
  if (skip("\xFF\xFE")) return Encoding::utf16_little;
  if (skip("\xFE\xFF")) return Encoding::utf16_big;
  if (skip("\xEF\xBB\xBF") || bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return Encoding::utf8;
  return bytes[0] == 0 ? Encoding::utf16_big : Encoding::utf16_little;
}

bool Decoder::is_plain_utf8(std::string_view bytes) {
  const std::size_t size = bytes.size();
  return detect(bytes) == Encoding::utf8 && bytes.size() == size;
}

void Decoder::add_unit(char32_t unit, std::string& text) {
  const char32_t high = std::exchange(high_surrogate_, 0);
  if (high != 0 && unit >= 0xDC00 && unit <= 0xDFFF)
    return append_utf8(text, 0x10000 + ((high - 0xD800) << 10U) + (unit - 0xDC00));
  if (high != 0) append_utf8(text, high);
  if (unit >= 0xD800 && unit <= 0xDBFF)
    high_surrogate_ = unit;
  else
    append_utf8(text, unit);
}

void Decoder::decode(std::string_view bytes, std::string& text) {
  if (encoding_ == Encoding::unknown) encoding_ = detect(bytes);
  if (encoding_ == Encoding::utf8) {
    text += bytes;
    return;
  }
  for (const char c : bytes) {
    const int byte = static_cast<unsigned char>(c);
    const int first = std::exchange(first_byte_, first_byte_ < 0 ? byte : -1);
    if (first < 0) continue;
    add_unit(static_cast<char32_t>(encoding_ == Encoding::utf16_big ? first * 256 + byte : byte * 256 + first), text);
  }
}

}  // namespace sutra::detail
