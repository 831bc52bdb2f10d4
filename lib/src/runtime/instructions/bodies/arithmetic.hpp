// Arithmetic on values whose types are certain.
#pragma once

#include <bit>
#include <cfloat>
#include "runtime/instructions/body.hpp"

namespace sutra::detail {

// These look at the bits, which takes fewer of the processor's instructions. The second errs toward no.
SUTRA_INLINE bool is_zero(double x) { return std::bit_cast<std::uint64_t>(x) << 1U == 0; }
SUTRA_INLINE bool is_within(double x, double magnitude) {
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(x) >> 31U) <
         static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(magnitude) >> 31U);
}

template <OperandForm::In In>
SUTRA_INLINE double real_operand(const auto& f, const Instruction& i, std::uint32_t where) {
  if constexpr (In == OperandForm::In::a_register)
    return f.r.real(where);
  else if constexpr (In == OperandForm::In::a_field)
    return double{load_as<float>(f.entity + where)};
  else
    return In == OperandForm::In::the_constant ? i.real() : f.accumulator;
}

template <OperandForm::In In>
SUTRA_INLINE std::int64_t integer_operand(const auto& f, const Instruction& i, std::uint32_t where) {
  if constexpr (In == OperandForm::In::a_field)
    return load_as<std::int32_t>(f.entity + where);
  else
    return In == OperandForm::In::the_constant ? i.integer() : f.r.integer(where);
}

template <Opcode Family>
SUTRA_INLINE Exit with_reals(auto& f, const Instruction& i, double x, double y) {
  if constexpr (Family == Opcode::less) return Exit::by_test(x < y);
  if constexpr (Family == Opcode::less_equal) return Exit::by_test(x <= y);
  if constexpr (Family == Opcode::greater) return Exit::by_test(x > y);
  if constexpr (Family == Opcode::greater_equal) return Exit::by_test(x >= y);
  if constexpr (Family == Opcode::equal) return Exit::by_test(x == y);
  if constexpr (Family == Opcode::min || Family == Opcode::max) {
    if (SUTRA_SELDOM(is_nan(y))) {
      SUTRA_KEEP_BRANCH;
      x = y;
    }
    SUTRA_HIDE(y);
    if (Family == Opcode::min ? y < x : y > x) x = y;
    return f.give_real(i, x);
  }
  // A game may have asked the processor to trap on a division by zero.
  if (SUTRA_SELDOM(Family == Opcode::divide && is_zero(y))) return Exit::general;
  if constexpr (Family == Opcode::add) x += y;
  if constexpr (Family == Opcode::subtract) x -= y;
  if constexpr (Family == Opcode::subtract_from) x = y - x;
  if constexpr (Family == Opcode::multiply) x = product(x, y);
  if constexpr (Family == Opcode::divide) x /= y;
  if (SUTRA_SELDOM(!is_within(x, DBL_MAX))) return Exit::general;
  return f.give_real(i, x);
}

template <Opcode Family>
SUTRA_INLINE Exit with_integers(const auto& f, const Instruction& i, std::int64_t x, std::int64_t y) {
  if constexpr (Family == Opcode::less_int) return Exit::by_test(x < y);
  if constexpr (Family == Opcode::equal_int) return Exit::by_test(x == y);
  if (SUTRA_SELDOM(Family == Opcode::remainder_int && y == 0)) return Exit::general;
  if constexpr (Family == Opcode::add_int) x += y;
  if constexpr (Family == Opcode::subtract_int) x -= y;
  if constexpr (Family == Opcode::multiply_int) x *= y;
  if constexpr (Family == Opcode::remainder_int) x %= y;
  if constexpr (Family == Opcode::min_int) x = std::min(x, y);
  if constexpr (Family == Opcode::max_int) x = std::max(x, y);
  return f.give(i, make_integer(x));
}

template <Opcode Op, class Storage>
requires(OperandForm::is_typed(Op)) SUTRA_INLINE Exit body(Doing<Op>, Frame<Storage>& f, const Instruction& i) {
  constexpr OperandForm form = OperandForm::of(Op);
  if constexpr (form.is_of_integers()) {
    return with_integers<form.family>(f, i, integer_operand<form.x>(f, i, i.b), integer_operand<form.y>(f, i, i.c));
  } else {
    constexpr bool is_scaled = form.y == OperandForm::In::a_field && info(Op).flow == Flow::test;
    const double y = real_operand<form.y>(f, i, i.c);
    return with_reals<form.family>(f, i, real_operand<form.x>(f, i, i.b), is_scaled ? y * i.real() : y);
  }
}

SUTRA_BODY(to_real) { return f.give_real(i, f.r.number(i.b)); }

/// The numbers of each Point are fetched one by one, as they are used.
template <class T>
SUTRA_INLINE double on_axis(const Instruction& distance, const auto& r, std::size_t point, std::size_t axis) {
  const void* number =
      r.field(distance.operand<Register>(4 * point), distance.operand<std::uint32_t>(4 * point + 1 + axis));
  return static_cast<double>(load_as<T>(number));
}

template <class T>
SUTRA_INLINE double distance_in(const Instruction& distance, const auto& r, std::uint32_t axes) {
  return length_of(axes, [&](std::uint32_t axis) SUTRA_INLINE_LAMBDA {
    return on_axis<T>(distance, r, 0, axis) - on_axis<T>(distance, r, 1, axis);
  });
}

SUTRA_INLINE double distance_in(const Instruction& distance, const auto& r) {
  return with_number_type(distance.kind_as<TypeKind>(), [&](auto type) SUTRA_INLINE_LAMBDA {
    return distance_in<decltype(type)>(distance, r, distance.b);
  });
}

SUTRA_BODY(distance) { return f.give_real(i, distance_in(i, f.r)); }
SUTRA_BODY(distance_2f) { return f.give_real(i, distance_in<float>(i, f.r, 2)); }

SUTRA_BODY(distance_apart) {
  return f.give_real(i, distance_apart(i, [&](Register at) SUTRA_INLINE_LAMBDA { return f.r.number(at); }));
}

SUTRA_BODY(direction) { return f.give_real(i, direction(f.r.number(i.b), f.r.real(i.c))); }

}  // namespace sutra::detail
