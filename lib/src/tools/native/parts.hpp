// A compiler's time grows faster than a function's length, so a long routine becomes several functions.
#pragma once

#include <span>

#include "program/portable_code.hpp"

namespace sutra::detail {

using Part = std::span<const PortableInstruction>;

/// Each part has from half of `longest` to all of it, but for the last. It ends where the fewest ways cross.
[[nodiscard]] std::vector<Part> split_into_parts(const PortableCode& code, std::size_t longest);

}  // namespace sutra::detail
