#pragma once

#include "common.hpp"

namespace cli::editor {

/// The nodes that could stand at this place: each kind, and one for each subtree, task, action, event, state and
/// behavior that the rules or the game have. Each is an `Offer` of the page's protocol.ts.
[[nodiscard]] json palette_at(Index& index, const File& file, const std::string& address);

/// JSON for a value of this type that nobody has chosen yet.
[[nodiscard]] std::string blank_of(const Type& type, std::size_t depth = 0);

}  // namespace cli::editor
