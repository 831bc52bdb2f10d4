#pragma once
// `extends`: a file is its base, with its own keys laid over it.

#include "document/document.hpp"

namespace sutra::detail {

/// Whether the entries of this key of a block are replaced one by one. Any other key is replaced whole.
[[nodiscard]] inline bool is_inherited_by_name(const KeyRow& row) {
  return row.shape == Expects::table || row.shape == Expects::object;
}

/// Gives the block all of its base that it has not replaced. `written` is the object that its own keys were read from.
void inherit(Block& block, Include base, const Syntax& written);

/// Whether the object has this key of a block, and if `name` is not empty, that entry under it.
[[nodiscard]] bool replaces(const Syntax& written, const KeyRow& row, std::string_view name = {});

using JsonOpener = Function<JsonRef(const std::string& path)>;

/// The string of the `$vocabulary` of these rules, which may be in a file that they extend. It may not exist.
[[nodiscard]] JsonRef vocabulary_named_by(JsonRef rules, const JsonOpener& open);

}  // namespace sutra::detail
