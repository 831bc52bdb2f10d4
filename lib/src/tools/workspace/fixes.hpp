// What an editor offers for a diagnostic: its own repairs, and those that take a view of the other files.
#pragma once

#include "tools/workspace/index.hpp"
#include "tools/workspace/repairs.hpp"

namespace sutra::detail {

/// The likeliest comes first.
[[nodiscard]] std::vector<Fix> quick_fixes(Workspace& workspace, const Diagnostic& diagnostic, const File& file);

}  // namespace sutra::detail
