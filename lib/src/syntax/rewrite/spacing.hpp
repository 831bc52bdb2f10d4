// What stands between the values of a file: blanks, commas and comments. A tree points into its text, so these are
// read from there when they are needed. This also says whose a comment is, for the formatter and the edits alike.
#pragma once

#include "syntax/json_tree.hpp"

namespace sutra::detail {

struct Comment {
  TextRange range;
  std::size_t breaks_before = 0;  // Line breaks since what precedes it.
  bool ends_line = false;         // It starts with `//`.
};

/// The text between two items of a container with no mistakes, or between an item and a bracket.
struct Spacing {
  TextRange range;
  std::optional<std::uint32_t> comma{};
  std::vector<Comment> comments{};
  /// The comments before `loose` belong to what precedes, as they are on its line. Those from `leading` on belong to
  /// the next item. Those between stand alone: a blank line follows them, or the end of the container does.
  std::size_t loose = 0;
  std::size_t leading = 0;
  std::size_t breaks_at_end = 0;  // Line breaks after the last comment.

  /// After the comment with this index.
  [[nodiscard]] std::size_t breaks_after(std::size_t index) const {
    return index + 1 < comments.size() ? comments[index + 1].breaks_before : breaks_at_end;
  }
  [[nodiscard]] bool has_line_break() const;
};

/// All those in a stretch of JSON, at any depth.
[[nodiscard]] std::vector<std::string_view> comments_in(std::string_view json);

[[nodiscard]] Spacing spacing_at(std::string_view text, TextRange range, bool precedes_item);
/// One before each item, and one before the closing bracket. `items` are in the order of the file.
[[nodiscard]] std::vector<Spacing> spacings_in(std::string_view text, const Syntax& container,
                                               std::span<const Syntax* const> items);

}  // namespace sutra::detail
