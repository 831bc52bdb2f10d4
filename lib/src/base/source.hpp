// The text of a file, and positions in it.
#pragma once

#include <cstdint>
#include <sutra/diagnostics.hpp>

namespace sutra::detail {

/// Bytes of a text, from `begin` up to `end`.
struct TextRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  /// A cursor at either edge is in it.
  [[nodiscard]] bool touches(std::uint32_t offset) const { return begin <= offset && offset <= end; }
  [[nodiscard]] std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const TextRange&) const = default;
};

struct SourceText {
  std::string name;
  std::string text;                        // UTF-8. Empty for what was built in C++.
  std::vector<std::uint32_t> line_starts;  // Of every line but the first.
  std::size_t first_line = 1;
  /// The characters before each `stride` bytes, so that a column in one endless line needs no count from its start.
  std::vector<std::uint32_t> characters;
  static constexpr std::size_t stride = 1024;

  /// Call it once the text is in place.
  void index();
  /// Goes on from the last of `line_starts` until it knows where this line ends.
  void index_lines(std::size_t last);

  /// Lines count from 0 here, and a line's range leaves out its line break.
  [[nodiscard]] std::size_t line_index(std::uint32_t offset) const;
  [[nodiscard]] TextRange line(std::size_t index) const;
  /// The spaces and tabs that the offset's line starts with.
  [[nodiscard]] std::string_view indentation(std::uint32_t offset) const;
  /// That of the first line.
  [[nodiscard]] std::string_view line_break() const;
};

/// A byte of a file, or nowhere.
struct SourcePos {
  const SourceText* source = nullptr;
  std::uint32_t offset = 0;

  [[nodiscard]] std::size_t line() const;
};

/// Fills in the file, line, column and excerpt.
void locate(Diagnostic& diagnostic, SourcePos place);
/// The byte that `locate` was given.
[[nodiscard]] std::uint32_t offset_of(const Diagnostic& diagnostic, const SourceText& source);
/// `file:line`, or empty.
[[nodiscard]] std::string short_place(SourcePos place);

[[nodiscard]] Diagnostic explain_too_large();

/// Where `name` stands in the dotted path that starts at `path`, or else that start.
[[nodiscard]] SourcePos place_of_step(SourcePos path, std::string_view name);

}  // namespace sutra::detail
