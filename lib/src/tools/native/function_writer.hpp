#pragma once

#include "program/portable_code.hpp"

namespace sutra::detail {

/// The C++ function of this name that does what the routine does. One of more than `longest` instructions has a
/// function for each piece too. Only the comments come from `routine`.
[[nodiscard]] std::string write_function(std::string_view name, const PortableCode& code, const Routine& routine,
                                         std::size_t longest);

}  // namespace sutra::detail
