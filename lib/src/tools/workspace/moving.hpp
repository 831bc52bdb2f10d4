#pragma once
// A path is relative to the file that has it, so text that moves to another folder must say its paths anew.

#include "syntax/rewrite/edits.hpp"

namespace sutra::detail {

/// For the text of a rule file. `from` and `to` are the absolute paths of the file where it was, and where it will be.
[[nodiscard]] Splices moved_paths(const Source& source, std::string_view from, std::string_view to);

}  // namespace sutra::detail
