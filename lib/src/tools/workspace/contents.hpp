// A file's table of contents: its definitions, states, handlers and nodes, or its scenarios and steps.
#pragma once

#include "tools/workspace/index.hpp"

namespace sutra::detail {

struct ContentsEntry {
  std::string name;
  std::optional<SymbolKind> kind;  // Nothing for a node, or a part of a block.
  TextRange whole;
  TextRange title;
  std::vector<ContentsEntry> inner{};
};

/// In the order of the file.
[[nodiscard]] std::vector<ContentsEntry> contents_of(Workspace& workspace, const std::string& path);

}  // namespace sutra::detail
