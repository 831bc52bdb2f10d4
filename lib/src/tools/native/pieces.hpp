// A compiler's time grows faster than a function's length, so a long routine becomes several functions.
#pragma once

#include <span>

#include "program/portable_code.hpp"

namespace sutra::detail {

using Piece = std::span<const PortableInstruction>;

/// Each piece has from half of `longest` to all of it, but for the last. It ends where the fewest ways cross.
[[nodiscard]] std::vector<Piece> split_into_pieces(const PortableCode& code, std::size_t longest);

}  // namespace sutra::detail
