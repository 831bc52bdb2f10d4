// A file as the page draws it: its blocks, nodes and transitions as they are written, each in English.
#pragma once

#include "folder.hpp"

namespace cli::editor {

/// The shape is `Picture` in the page's protocol.ts.
[[nodiscard]] json picture_of(Index& index, const File& file, const Folder& folder);

/// The kind that a node's keys give it. Null for one with only an `if`, a `then` or notes.
[[nodiscard]] const NodeDescriptor* kind_of_node(Piece node);
/// Whether a block's or a node's member is drawn, and so has no place in its form.
[[nodiscard]] bool is_drawn(Construct member);

}  // namespace cli::editor
