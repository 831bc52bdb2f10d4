// The compact JSON of a save, written straight out from left to right.
#pragma once

#include <algorithm>
#include <utility>

#include "base/compiler_hints.hpp"
#include "base/report.hpp"
#include "value/cells.hpp"

namespace sutra::detail {

/// A `word` is one of the format's own, and needs no escapes. A `name` is the game's, and must be UTF-8.
class SaveText {
 public:
  /// `room` is a guess at its size.
  explicit SaveText(std::size_t room);

  /// Of a list or an object.
  void open(char bracket) {
    *begin_value(1) = bracket;
    deepest_ = std::max(deepest_, ++depth_);
  }
  void close(char bracket) {
    *extend(1) = bracket;
    --depth_;
    wants_comma_ = true;
  }

  /// The member's value is to follow.
  SUTRA_INLINE SaveText& key(std::string_view word) {
    char* const at = quote(begin_value(word.size() + 3), word);
    *at = ':';
    return *this;
  }
  /// Any text, as in a value.
  SaveText& any_key(std::string_view text);
  /// `write` gives the member's value.
  template <class Write>
  void member(std::string_view name, Write write) {
    any_key(name);
    write();
    check_name(name);
  }

  void word(std::string_view word) {
    quote(begin_value(word.size() + 2), word);
    wants_comma_ = true;
  }
  void name(std::string_view name);
  /// Any text, as in a value.
  void text(std::string_view text);
  /// As sixteen hexadecimal digits in quotes.
  void bits(std::uint64_t bits);
  void scalar(Cell scalar);
  template <class Number>
  void number(Number number) {
    scalar(make_number(number));
  }
  void flag(bool is_set = true) { json(is_set ? "true" : "false"); }
  void inner_save(std::string_view save);

  /// Reports the names since the last call that are not UTF-8.
  void refuse_bad_names(Report& report);
  /// Empty, after an error, unless the text can be read back: a bad save must not take the place of a good one.
  [[nodiscard]] std::string finish(Report& report);

 private:
  /// Gives the start of that many more bytes.
  SUTRA_INLINE char* extend(std::size_t bytes) {
    if (bytes > buffer_.size() - size_) grow(bytes);
    return buffer_.data() + std::exchange(size_, size_ + bytes);
  }
  /// The same, after any comma.
  SUTRA_INLINE char* begin_value(std::size_t bytes) {
    if (std::exchange(wants_comma_, false)) *extend(1) = ',';
    return extend(bytes);
  }
  void json(std::string_view json) {
    json.copy(begin_value(json.size()), json.size());
    wants_comma_ = true;
  }
  SUTRA_INLINE static char* quote(char* at, std::string_view word) {
    *at++ = '"';
    at = std::copy_n(word.data(), word.size(), at);
    *at++ = '"';
    return at;
  }
  SUTRA_NOINLINE void grow(std::size_t bytes);
  void check_name(std::string_view name);

  std::string buffer_;  // Only its first `size_` bytes are written.
  std::size_t size_ = 0;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  bool wants_comma_ = false;
  std::string spelt_;  // Room for a real, or for a text with escapes.
  std::vector<std::string> bad_names_;
};

}  // namespace sutra::detail
