// The comments in native code. Users' text stands in them as JSON strings, so it cannot end a line or a comment, and a
// backslash is never last.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

[[nodiscard]] std::string quoted_for_comment(std::string_view text);
/// The path, kind, name and line of the node that the instruction is part of. Empty if it is part of nothing.
[[nodiscard]] std::string comment_on_node(const DebugInfo& debug);
/// What the instruction computes, reads or fires. It may be empty.
[[nodiscard]] std::string comment_on_instruction(const Routine& routine, const Instruction& i);

}  // namespace sutra::detail
