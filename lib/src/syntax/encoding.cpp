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

std::string Decoder::decode_file(std::string bytes) {
  if (is_plain_utf8(bytes)) return bytes;
  std::string text;
  Decoder().decode(bytes, text);
  return text;
}

std::string Decoder::encode_like(std::string_view old_bytes, std::string_view text) {
  std::string_view unmarked = old_bytes;
  const Encoding encoding = detect(unmarked);
  std::string bytes(old_bytes.substr(0, old_bytes.size() - unmarked.size()));
  if (encoding == Encoding::utf8) return bytes.append(text);
  const auto add = [&](char32_t unit) {
    for (const unsigned shift : {0U, 8U})
      bytes += static_cast<char>(unit >> (encoding == Encoding::utf16_big ? 8 - shift : shift));
  };
  while (!text.empty()) {
    const auto [code, size] = decode_utf8(text);
    if (code > 0xFFFF) add(0xD800 + ((code - 0x10000) >> 10U));
    add(size == 0 ? 0xFFFD : (code > 0xFFFF ? 0xDC00 + (code & 0x3FFU) : code));
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return bytes;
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
