// What could be typed at a place: a key, a node, a name, or a part of an expression.
#pragma once

#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/index.hpp"

namespace sutra::detail {

struct Completion {
  enum class Is : std::uint8_t { key, node, word, name };

  Is is = Is::word;
  SymbolKind kind = SymbolKind::field;  // Of a name.
  std::string label{};
  std::string detail{};
  std::string description{};
  /// Its text is a snippet: `$1` and `${1:word}` are stops, and a backslash makes `$`, `}` or itself plain.
  Splice edit{};
};

/// The most likely come first.
[[nodiscard]] std::vector<Completion> complete(Workspace& workspace, const std::string& path, std::uint32_t offset);

struct CallHelp {
  std::string label;
  std::string description;
  std::vector<TextRange> parameters;  // In the label.
  std::size_t active = 0;
};

/// Of the innermost call around the offset.
[[nodiscard]] std::optional<CallHelp> signature_at(Workspace& workspace, const std::string& path, std::uint32_t offset);

}  // namespace sutra::detail
