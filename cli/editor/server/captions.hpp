// The few words on a card. They are the file's own formulas, as a sentence is too long to scan.
#pragma once

#include "common.hpp"

namespace cli::editor {

/// These add the `Caption` of the page's protocol.ts to an item.
void add_node_caption(json& item, Piece node, const Source& source);
void add_transition_caption(json& item, Piece transition, const Source& source);

/// A value on one line, with no `$expr` and no quotes around its keys.
[[nodiscard]] std::string brief(Piece value, const Source& source);

}  // namespace cli::editor
