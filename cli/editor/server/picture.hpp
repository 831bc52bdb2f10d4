// A file as the page draws it: its blocks, nodes and transitions as they are written. Each has a caption for its card,
// and English for its form.
#pragma once

#include "folder.hpp"

namespace cli::editor {

/// The shape is `Picture` in the page's protocol.ts. It has what the file inherits from `bases` too.
[[nodiscard]] json picture_of(Index& index, const File& file, std::span<const FilePointer> bases, const Folder& folder);

/// Whether a block's or a node's member is drawn, and so has no place in its form.
[[nodiscard]] bool is_drawn(Construct member);

}  // namespace cli::editor
