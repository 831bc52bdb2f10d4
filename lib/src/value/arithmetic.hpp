// Arithmetic on numbers. Integers stay exact while they fit in 64 bits, and only operations that IEEE 754 defines to
// the last bit are used, so every platform gets the same answers.
#pragma once

#include "value/cells.hpp"

namespace sutra::detail {

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, remainder };

/// Both are numbers. Missing if there is no answer: a division by zero, or a result too large for a double.
[[nodiscard]] Cell calculate(Cell a, Arithmetic operation, Cell b);
[[nodiscard]] Cell negated(Cell number);

/// An integer if the number is whole and fits.
[[nodiscard]] Cell narrowed(double number);

/// The number cut toward zero, as two's complement bits, if it is a number and lies in the range.
[[nodiscard]] std::optional<std::uint64_t> fit_integer(Cell cell, std::int64_t lowest, std::uint64_t highest);

}  // namespace sutra::detail
