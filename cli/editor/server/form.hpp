// The keys of one node, block, transition or step, as the fields of a form.
#pragma once

#include "common.hpp"

namespace cli::editor {

/// A `Field` of the page's protocol.ts, which is a group. With `is_block`, nodes that stand for a block are one.
[[nodiscard]] json form_of(const File& file, const std::string& address, bool is_block);

/// What could be typed at the end of `change.typed`, in the field that the change would set or the key that it would
/// add. Each says how many of the typed characters it takes the place of.
[[nodiscard]] json complete_field(Workspace& workspace, const std::string& path, json change);

}  // namespace cli::editor
