#pragma once

#include "syntax/json_tree.hpp"

namespace sutra::detail {

/// A rule or scenario file with no mistakes, laid out. A node, a transition or a step gets one line if it fits on one.
/// What holds those, such as a block or a table of definitions, stays on several lines if it was written so.
[[nodiscard]] std::string format_file(const Source& source);

}  // namespace sutra::detail
