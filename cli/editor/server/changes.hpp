// What the page can do to a file. Each change is as small as a hand's, and keeps the comments.
#pragma once

#include "rewrite.hpp"

namespace cli::editor {

/// `change` is a `Change` of the page's protocol.ts. These give the address of what is then to be selected, and
/// nothing if the change is not one of theirs.
[[nodiscard]] std::optional<std::string> change_nodes(Rewrite& file, const json& change, Workspace& workspace);
[[nodiscard]] std::optional<std::string> change_blocks(Rewrite& file, const json& change, Workspace& workspace);
[[nodiscard]] std::optional<std::string> change_keys(Rewrite& file, const json& change);

/// The address of what a form's field stands in. With `block`, that is a block, however it is written.
[[nodiscard]] std::string owner_in(Rewrite& file, const json& change);

}  // namespace cli::editor
