#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sutra::detail {

/// Turns the bytes of a file into UTF-8, a piece at a time. It drops a byte-order mark, and knows UTF-16 by its mark
/// or by the zero beside its first character. Bytes that are not valid pass through for the parser to report.
class Decoder {
 public:
  /// Appends to `text`. The first piece has at least four bytes, unless it is all there is.
  void decode(std::string_view bytes, std::string& text);

  /// Whether a file that starts with these bytes needs decoding at all.
  [[nodiscard]] static bool is_plain_utf8(std::string_view bytes);
  [[nodiscard]] static std::string decode_file(std::string bytes);
  /// The way back for a file that has been rewritten: `text` in the encoding of its old bytes, and with their mark.
  [[nodiscard]] static std::string encode_like(std::string_view old_bytes, std::string_view text);

 private:
  enum class Encoding : std::uint8_t { unknown, utf8, utf16_little, utf16_big };

  static Encoding detect(std::string_view& bytes);
  void add_unit(char32_t unit, std::string& text);

  Encoding encoding_ = Encoding::unknown;
  int first_byte_ = -1;
  char32_t high_surrogate_ = 0;
};

}  // namespace sutra::detail
