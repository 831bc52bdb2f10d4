// Reads JSON's blanks, strings and words. After a mistake it moves on with its best guess.
#pragma once

#include "syntax/json_tree.hpp"
#include "syntax/mistakes.hpp"

namespace sutra::detail {

class JsonScanner {
 public:
  struct Mistake {
    Diagnostic diagnostic;
    std::uint32_t offset;
  };

  JsonScanner(Source& source, bool stops_at_mistake)
      : source_(source), text_(source.text), stops_at_mistake_(stops_at_mistake) {}

  [[nodiscard]] bool at_end() const { return at >= text_.size(); }
  [[nodiscard]] char peek() const { return at_end() ? '\0' : text_[at]; }
  [[nodiscard]] bool at_string() const { return peek() == '"' || peek() == '\''; }
  [[nodiscard]] bool at_word() const;

  void skip_blanks();
  [[nodiscard]] std::string_view read_string();
  [[nodiscard]] std::string_view read_word();
  /// Skips a character that can start nothing, or for a foreign comment or a conflict marker, its line.
  void skip_stray();

  /// A mistake that does not disturb the reading.
  void note(Diagnostic diagnostic, std::uint32_t offset);
  void mistake(Diagnostic diagnostic, std::uint32_t offset);
  /// Of what stands next, which is not the end.
  void unexpected(Expecting expecting);
  /// The same for an item that needs a comma at `gap`.
  void missing_comma(Expecting expecting, std::uint32_t gap);
  void truncated(std::string_view what, std::uint32_t offset);

  std::uint32_t at = 0;
  bool stopped = false;
  std::vector<Mistake> mistakes;
  std::vector<TextRange> guessed;

 private:
  [[nodiscard]] std::uint32_t unclosed_string_end(std::uint32_t start, std::uint32_t least);
  void skip_unusual(std::uint32_t start);
  [[nodiscard]] std::optional<char32_t> unit_at(std::size_t offset) const;
  void read_escape();

  Source& source_;
  std::string_view text_;
  bool stops_at_mistake_;
  std::string unescaped_;
};

/// Of the comment that the text starts with, or 0. One that is not closed takes all the text.
[[nodiscard]] std::size_t comment_size(std::string_view text);
/// Nothing unless it is `true`, `false`, `null` or a number.
[[nodiscard]] std::optional<Cell> value_of_word(std::string_view word);

}  // namespace sutra::detail
