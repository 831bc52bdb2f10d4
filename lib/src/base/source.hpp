// The text of a file, and positions in it.
#pragma once

#include <cstdint>
#include <sutra/diagnostics.hpp>

namespace sutra::detail {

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
};

/// A byte of a file, or nowhere.
struct SourcePos {
  const SourceText* source = nullptr;
  std::uint32_t offset = 0;

  [[nodiscard]] std::size_t line() const;
};

/// Fills in the file, line, column and excerpt.
void locate(Diagnostic& diagnostic, SourcePos place);
/// `file:line`, or empty.
[[nodiscard]] std::string short_place(SourcePos place);

[[nodiscard]] Diagnostic explain_too_large();

}  // namespace sutra::detail
