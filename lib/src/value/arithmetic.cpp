#include "value/arithmetic.hpp"

#include <cmath>

namespace sutra::detail {
namespace {

constexpr std::uint64_t two_to_63 = std::uint64_t{1} << 63U;

/// Sign and magnitude cover both int64 and uint64 with no wider type.
struct Whole {
  bool negative;
  std::uint64_t size;
};

Whole whole_of(Cell cell) {
  if (cell.tag == Tag::big) return {false, cell.bits};
  const auto bits = static_cast<std::uint64_t>(cell.integer());
  return {cell.integer() < 0, cell.integer() < 0 ? 0 - bits : bits};
}

/// Missing if it does not fit.
Cell cell_of(Whole whole) {
  if (!whole.negative) return make_unsigned(whole.size);
  return whole.size <= two_to_63 ? make_integer(static_cast<std::int64_t>(0 - whole.size)) : Cell();
}

Cell add(Whole a, Whole b) {
  if (a.negative == b.negative) return a.size + b.size < a.size ? Cell() : cell_of({a.negative, a.size + b.size});
  return cell_of(a.size >= b.size ? Whole{a.negative, a.size - b.size} : Whole{b.negative, b.size - a.size});
}

Cell exactly(Whole a, Arithmetic operation, Whole b) {
  const bool negative = a.negative != b.negative;
  switch (operation) {
    case Arithmetic::add: return add(a, b);
    case Arithmetic::subtract: return add(a, {!b.negative, b.size});
    case Arithmetic::multiply: {
      const bool small = (a.size | b.size) <= UINT32_MAX;
      return small || a.size == 0 || b.size <= UINT64_MAX / a.size ? cell_of({negative, a.size * b.size}) : Cell();
    }
    case Arithmetic::divide: return b.size != 0 && a.size % b.size == 0 ? cell_of({negative, a.size / b.size}) : Cell();
    case Arithmetic::remainder: break;
  }
  return b.size != 0 ? cell_of({a.negative, a.size % b.size}) : Cell();
}

double roughly(double a, Arithmetic operation, double b) {
  switch (operation) {
    case Arithmetic::add: return a + b;
    case Arithmetic::subtract: return a - b;
    case Arithmetic::multiply: return a * b;
    case Arithmetic::divide: return a / b;
    case Arithmetic::remainder: break;
  }
  return std::fmod(a, b);
}

}  // namespace

Cell calculate(Cell a, Arithmetic operation, Cell b) {
  if (a.tag != Tag::real && b.tag != Tag::real) {
    if (const Cell exact = exactly(whole_of(a), operation, whole_of(b)); exact.tag != Tag::missing) return exact;
  }
  const double x = a.to_double();
  const double y = b.to_double();
  if (y == 0 && (operation == Arithmetic::divide || operation == Arithmetic::remainder)) return {};
  const double result = roughly(x, operation, y);
  // An infinity or NaN that the game put in a field passes through; only one that the rule makes is an error.
  return std::isfinite(result) || !std::isfinite(x) || !std::isfinite(y) ? make_real(result) : Cell();
}

Cell narrowed(double number) {
  constexpr auto limit = static_cast<double>(two_to_63);
  if (number != std::trunc(number) || number < -limit || number >= 2 * limit) return make_real(number);
  return number < limit ? make_integer(static_cast<std::int64_t>(number))
                        : make_unsigned(static_cast<std::uint64_t>(number));
}

}  // namespace sutra::detail
