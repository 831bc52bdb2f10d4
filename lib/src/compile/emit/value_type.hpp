// What is certain of a value before the rules run. It chooses instructions, and never changes a result: where a typed
// instruction could differ from the general one in a single bit, the general one is used.
#pragma once

#include "program/terms.hpp"

namespace sutra::detail {

struct ValueType {
  enum Tags : std::uint8_t {
    missing = 1,
    null = 2,
    boolean = 4,
    integer = 8,
    big = 16,
    real = 32,
    larger = 64,  // Text, a list or an object.
    nothing = missing | null,
    whole = integer | big,
    number = whole | real,
    any = 127,
  };

  /// Past the product of two 32-bit integers with a few more added, and well short of overflow.
  static constexpr double safe_limit = 0x1.8p62;

  unsigned tags = any;
  // If it can be whole, where those values lie. Doubles are near enough, as every use leaves a margin.
  double low = -0x1p63;
  double high = 0x1p64;
  // Its possible origins.
  bool single = true;
  bool not_single = true;
  bool from_rule = true;
  bool inexact_rule = true;  // Written in a rule, and changed by rounding to a float.
  bool lasting = false;      // If it is larger, it points at nothing that the game can change.
  ShapeId shape = no_shape;  // If it is certain to be a struct or a list of the game's.

  [[nodiscard]] bool can_be(unsigned some) const { return (tags & some) != 0; }
  [[nodiscard]] bool is(unsigned all) const { return (tags & ~all) == 0; }
  /// Whether `freeze` has anything to do.
  [[nodiscard]] bool needs_copy() const { return can_be(missing) || (can_be(larger) && !lasting); }
  /// A computed double: not read from a float, and not a constant of a rule.
  [[nodiscard]] bool is_plain_real() const { return is(real) && !single && !from_rule; }
  /// A number that a double holds exactly.
  [[nodiscard]] bool fits_double() const {
    return is(number) && (!can_be(whole) || (low >= -0x1p52 && high <= 0x1p52));
  }
  /// An integer with room to spare.
  [[nodiscard]] bool is_safe_integer() const { return is(integer) && low >= -safe_limit && high <= safe_limit; }

  [[nodiscard]] static ValueType only(unsigned tags);
  /// Text, a list or an object that needs no copy.
  [[nodiscard]] static ValueType kept();
  [[nodiscard]] static ValueType integers(double low, double high);
  [[nodiscard]] static ValueType of(Cell constant);
  [[nodiscard]] static ValueType of(const Shapes& shapes, ShapeId shape);
};

[[nodiscard]] ValueType either(const ValueType& a, const ValueType& b);
/// The type that is left after the run-time check that a value is none of these.
[[nodiscard]] ValueType without(ValueType type, unsigned tags);
/// The type that is left after the run-time check that a value is a number.
[[nodiscard]] ValueType as_number(ValueType type);

[[nodiscard]] ValueType type_of_result(ValueType a, Arithmetic operation, ValueType b);
[[nodiscard]] ValueType type_of_result(NumberFunction function, const ValueType& number);
[[nodiscard]] ValueType type_of_negated(const ValueType& number);
[[nodiscard]] ValueType type_of_extreme(const ValueType& a, const ValueType& b, bool least);

/// Whether doing it in doubles gives the double of the true result. A quotient of two integers may need 0 added, which
/// turns -0 into 0.
[[nodiscard]] bool calculates_as_doubles(const ValueType& a, Arithmetic operation, const ValueType& b);
[[nodiscard]] bool compare_as_doubles(const ValueType& a, const ValueType& b);

}  // namespace sutra::detail
