// Arithmetic on numbers. Integers stay exact while they fit in 64 bits, and only operations that IEEE 754 defines to
// the last bit are used, so every platform gets the same answers.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "value/cells.hpp"

namespace sutra::detail {

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, remainder };

// Native code is compiled with the game's flags. These stand in for <cmath>'s tests, of which a game that is built with
// -ffast-math may have its own copies, which always say that a number is finite.
[[nodiscard]] SUTRA_INLINE bool is_nan(double x) { return x != x; }  // NOLINT(misc-redundant-expression)
[[nodiscard]] SUTRA_INLINE bool is_finite(double x) {
  return std::bit_cast<std::uint64_t>(x) << 1U < 0xFFE0'0000'0000'0000;
}

/// A product that is rounded before anything is added to it.
[[nodiscard]] SUTRA_INLINE double product(double x, double y) {
#if defined(__clang__) && (defined(__FMA__) || defined(__FMA4__) || defined(__ARM_FEATURE_FMA))
  // No pragma stops Clang's -ffp-contract=fast from fusing.
  const volatile double rounded = x * y;
  return rounded;
#else
  return x * y;
#endif
}

/// Both are numbers. Missing if there is no answer: a division by zero, or a result too large for a double.
[[nodiscard]] Cell calculate(Cell a, Arithmetic operation, Cell b);
[[nodiscard]] SUTRA_INLINE Cell negated(Cell number) {
  if (number.tag == Tag::real) return {Tag::real, number.origin, 0, number.bits ^ (std::uint64_t{1} << 63U)};
  if (number.tag == Tag::integer && number.integer() != INT64_MIN) return make_integer(-number.integer());
  return calculate(make_integer(0), Arithmetic::subtract, number);
}

/// Puts the result in `x`. False if that is not finite, and for a remainder.
[[nodiscard]] SUTRA_INLINE bool calculate_reals(double& x, Arithmetic operation, double y) {
  if (operation == Arithmetic::multiply)
    x = product(x, y);
  else if (operation <= Arithmetic::subtract)
    x = operation == Arithmetic::add ? x + y : x - y;
  else if (operation == Arithmetic::divide && y != 0)
    x /= y;
  else
    return false;
  return is_finite(x);
}

/// As `calculate` for any values, inline for the usual ones. Missing too if either is not a number.
[[nodiscard]] SUTRA_INLINE Cell quick_calculate(Cell a, Arithmetic operation, Cell b) {
  if (!a.is_number() || !b.is_number()) return {};
  const auto is_small = [](Cell cell) { return cell.tag == Tag::integer && fits_i32(cell.bits); };
  if (a.tag == Tag::real || b.tag == Tag::real) {
    if (double x = a.to_double(); calculate_reals(x, operation, b.to_double())) return make_real(x);
  } else if (operation != Arithmetic::divide && is_small(a) && is_small(b)) {
    const std::int64_t x = a.integer();
    const std::int64_t y = b.integer();
    if (operation == Arithmetic::remainder) return y != 0 ? make_integer(x % y) : Cell();
    if (operation == Arithmetic::multiply) return make_integer(x * y);
    return make_integer(operation == Arithmetic::add ? x + y : x - y);
  }
  return calculate(a, operation, b);
}

enum class NumberFunction : std::uint8_t { abs, sqrt, floor, ceil, round, trunc };

/// An integer if the number is whole and fits.
[[nodiscard]] Cell narrowed(double number);

/// Missing for the root of a negative number.
[[nodiscard]] SUTRA_INLINE Cell calculate(NumberFunction function, Cell number) {
  const double x = number.to_double();
  if (function == NumberFunction::sqrt) return x < 0 ? Cell() : make_real(std::sqrt(x));
  // With no branch on the sign, which a processor cannot guess.
  if (function == NumberFunction::abs && number.tag == Tag::real && std::fabs(x) > 0)
    return make_real(std::fabs(x), number.origin);
  if (function == NumberFunction::abs && number.tag == Tag::integer && number.integer() != INT64_MIN)
    return make_integer(std::abs(number.integer()));
  if (function == NumberFunction::abs) return x < 0 ? negated(number) : number;
  if (number.tag != Tag::real) return number;
  // Any larger double is whole. The rest go through an integer, as plain x86-64 has no instruction that rounds.
  if (SUTRA_SELDOM(!(std::fabs(x) < 0x1p52))) return narrowed(x);
  const auto whole = static_cast<std::int64_t>(x);
  const double rest = x - static_cast<double>(whole);
  const bool up = function == NumberFunction::round ? rest >= 0.5 : function == NumberFunction::ceil && rest > 0;
  const bool down = function == NumberFunction::round ? rest <= -0.5 : function == NumberFunction::floor && rest < 0;
  return make_integer(whole + (up ? 1 : 0) - (down ? 1 : 0));
}

/// For `min` and `max`: the first of equals, and NaN if either is. In this form the choice needs no branch.
[[nodiscard]] SUTRA_INLINE double lesser(double a, double b) {
  const double least = b < a ? b : a;
  return is_nan(b) ? b : least;
}
[[nodiscard]] SUTRA_INLINE double greater(double a, double b) {
  const double most = b > a ? b : a;
  return is_nan(b) ? b : most;
}

[[nodiscard]] SUTRA_INLINE Cell extreme(Cell a, Cell b, bool least) {
  if (is_nan(a.to_double()) || is_nan(b.to_double())) return make_real(std::numeric_limits<double>::quiet_NaN());
  if (compare_as_doubles(a, b)) return (least ? b.to_double() < a.to_double() : b.to_double() > a.to_double()) ? b : a;
  return (least ? order(b, a) < 0 : order(b, a) > 0) ? b : a;
}

/// The number as two's complement bits, if it is whole and lies in the range.
[[nodiscard]] SUTRA_INLINE std::optional<std::uint64_t> fit_integer(Cell cell, std::int64_t lowest,
                                                                    std::uint64_t highest) {
  if (cell.tag == Tag::real) cell = narrowed(cell.real());
  if (cell.tag == Tag::big) return cell.bits <= highest ? std::optional(cell.bits) : std::nullopt;
  if (cell.tag != Tag::integer || cell.integer() < lowest) return std::nullopt;
  const auto bits = static_cast<std::uint64_t>(cell.integer());
  return cell.integer() < 0 || bits <= highest ? std::optional(bits) : std::nullopt;
}

}  // namespace sutra::detail
