// Copying and pasting. A copy knows what its nodes need, so that they work in another file too.
#pragma once

#include "rewrite.hpp"

namespace cli::editor {

/// A `Clip` of the page's protocol.ts. The addresses are all of nodes, or all of states of one machine.
[[nodiscard]] json copy_parts(Workspace& workspace, const File& file, const std::vector<std::string>& addresses,
                              bool are_states);

struct Pasted {
  std::string address;
  std::vector<std::string> brought;  // What came along, in words.
};

/// `change` has the `clip`, the gap that nodes go `into`, and the `machine` that states do.
[[nodiscard]] Pasted paste_clip(Rewrite& file, const json& change, Workspace& workspace);

}  // namespace cli::editor
