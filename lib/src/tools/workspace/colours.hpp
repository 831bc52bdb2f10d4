// What each word inside a file's strings and keys is, so that an editor can colour it.
#pragma once

#include "tools/workspace/index.hpp"

namespace sutra::detail {

struct Colour {
  enum class Is : std::uint8_t { name, keyword, number, text, sign };

  TextRange range;
  Is is = Is::name;
  SymbolKind kind = SymbolKind::field;  // Of a name.
  bool defines = false;
};

/// In the order of the file. None overlaps another.
[[nodiscard]] std::vector<Colour> colours_of(Workspace& workspace, const std::string& path);

}  // namespace sutra::detail
