// Lays a file out anew. Only blanks and trailing commas change.
#pragma once

#include <set>

#include "syntax/json_tree.hpp"

namespace sutra::detail {

inline constexpr std::size_t line_width = 120;

/// The file has no mistakes. What fits on a line gets one, but for the containers in `kept_open`.
[[nodiscard]] std::string format_json(const Source& source, const std::set<const Syntax*>& kept_open);

}  // namespace sutra::detail
