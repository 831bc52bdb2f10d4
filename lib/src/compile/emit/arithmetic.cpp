// Arithmetic. It is done in integers where they cannot overflow, in reals where that gives the same double, and else
// on tagged values.
#include <algorithm>

#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

enum class Mode : std::uint8_t { integers, reals, tagged };

/// `only_double` says that nothing will ask whether the result is whole.
SUTRA_NOINLINE Mode mode_of_arithmetic(RoutineBuilder& out, const Term& term, bool only_double) {
  const ValueType a = type_of(out, term[0]);
  const ValueType b = type_of(out, term[1]);
  const ValueType result = type_of_result(a, term.arithmetic(), b);
  if (a.is_safe_integer() && b.is_safe_integer() && result.is_safe_integer()) return Mode::integers;
  return (only_double || result.is_plain_real()) && calculates_as_doubles(a, term.arithmetic(), b) ? Mode::reals
                                                                                                   : Mode::tagged;
}

SUTRA_NOINLINE bool extremes_are_reals(RoutineBuilder& out, const Term& term) {
  ValueType so_far = type_of(out, term[0]);
  for (const Term* part : term.parts.subspan(1)) {
    const ValueType type = type_of(out, *part);
    if (!compare_as_doubles(so_far, type)) return false;
    so_far = either(so_far, type);
  }
  return term.parts.size() > 1;
}

bool is_extremes(const Term& term) {
  return term.op == TermKind::builtin &&
         (term.builtin() == Builtin::min || term.builtin() == Builtin::max || term.builtin() == Builtin::clamp);
}

/// A typed quotient is always of reals, and a typed remainder of integers.
Opcode family_of(Arithmetic operation, bool of_reals) {
  switch (operation) {
    case Arithmetic::add: return of_reals ? Opcode::add : Opcode::add_int;
    case Arithmetic::subtract: return of_reals ? Opcode::subtract : Opcode::subtract_int;
    case Arithmetic::multiply: return of_reals ? Opcode::multiply : Opcode::multiply_int;
    case Arithmetic::divide: return Opcode::divide;
    case Arithmetic::remainder: break;
  }
  return Opcode::remainder_int;
}

SUTRA_NOINLINE Register finish_typed(RoutineBuilder& out, const Term& term, Numbers numbers, bool swapped,
                                     Register start, Operand x, Operand y) {
  Opcode family = family_of(term.arithmetic(), numbers == Numbers::reals);
  if (swapped && family == Opcode::subtract) family = Opcode::subtract_from;
  const bool can_fail = numbers == Numbers::reals || family == Opcode::remainder_int;
  out.compute(start, typed(family, x, y), can_fail ? &term : nullptr);
  if (family != Opcode::divide) return start;
  // A whole quotient is never -0.
  const ValueType divisor = type_of(out, term[1]);
  if (!divisor.is(ValueType::integer) || divisor.low >= 0 || !type_of(out, term[0]).is(ValueType::integer))
    return start;
  return out.compute(start, typed(Opcode::add, Operand::in_register(start), Operand::of_real(0)), &term);
}

SUTRA_NOINLINE Register emit_typed(RoutineBuilder& out, const Term& term, Numbers numbers) {
  const Register start = out.next_free();
  const Arithmetic operation = term.arithmetic();
  const bool swapped = term[0].is_constant() && (operation == Arithmetic::add || operation == Arithmetic::multiply ||
                                                 (operation == Arithmetic::subtract && numbers == Numbers::reals));
  const Operand x = emit_x(out, term[swapped ? 1 : 0], numbers);
  return finish_typed(out, term, numbers, swapped, start, x, emit_y(out, term[swapped ? 0 : 1], numbers));
}

SUTRA_NOINLINE Register finish_tagged(RoutineBuilder& out, const Term& term, Register start, Register left,
                                      Register right) {
  const ValueType a = type_of(out, term[0]);
  const ValueType b = type_of(out, term[1]);
  if (type_of_result(a, term.arithmetic(), b).can_be(ValueType::larger)) out.need_scratch();
  const std::uint64_t temporary = may_make_point(term, a, b) ? out.take_temporary() : 0;
  return out.compute(start, {.op = Opcode::arithmetic, .kind = term.which, .b = left, .c = right, .k = temporary},
                     &term);
}

SUTRA_NOINLINE Register emit_tagged(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const Register left = emit_value(out, term[0]);
  return finish_tagged(out, term, start, left, emit_value(out, term[1]));
}

SUTRA_NOINLINE Operand add_extreme(RoutineBuilder& out, Register start, bool least, Numbers numbers, Operand x,
                                   Operand y) {
  const Opcode of_reals = least ? Opcode::min : Opcode::max;
  const Opcode of_integers = least ? Opcode::min_int : Opcode::max_int;
  return Operand::in_register(out.compute(start, typed(numbers == Numbers::reals ? of_reals : of_integers, x, y)));
}

/// It has two arguments or more.
SUTRA_NOINLINE Register emit_typed_extremes(RoutineBuilder& out, const Term& term, Numbers numbers) {
  const Register start = out.next_free();
  // Which of two equal numbers is the result matters only for 0 and -0.
  const bool swapped = term[0].is_constant() && (numbers == Numbers::integers || term[0].value.to_double() != 0);
  Operand so_far = emit_x(out, term[swapped ? 1 : 0], numbers);
  for (std::size_t i = 1; i < term.parts.size(); ++i)
    so_far = add_extreme(out, start, takes_lesser(term, i), numbers, so_far,
                         emit_y(out, term[swapped && i == 1 ? 0 : i], numbers));
  return start;
}

/// The instructions on integers forget that one was written in a rule, which matters if a float would not hold it.
SUTRA_NOINLINE bool extremes_are_integers(RoutineBuilder& out, const Term& term) {
  return term.parts.size() > 1 && std::all_of(term.parts.begin(), term.parts.end(), [&](const Term* part) {
           const ValueType type = type_of(out, *part);
           return type.is(ValueType::integer) && !type.inexact_rule;
         });
}

SUTRA_NOINLINE bool is_of(RoutineBuilder& out, const Term& term, unsigned tags) { return type_of(out, term).is(tags); }
SUTRA_NOINLINE bool is_plain_real(RoutineBuilder& out, const Term& term) { return type_of(out, term).is_plain_real(); }

}  // namespace

Register emit_number(RoutineBuilder& out, const Term& term, const std::string_view& needed_by) {
  const Register start = out.next_free();
  const Register value = emit_value(out, term);
  if (is_of(out, term, ValueType::number)) return value;
  return out.compute(start, {.op = Opcode::need_number, .b = value, .k = address_bits(needed_by)}, &term);
}

Register emit_real(RoutineBuilder& out, const Term& term) {
  if (term.is_constant()) return out.constant(make_real(term.value.to_double()));
  if (term.op == TermKind::arithmetic && mode_of_arithmetic(out, term, true) == Mode::reals)
    return emit_typed(out, term, Numbers::reals);
  if (is_extremes(term) && extremes_are_reals(out, term)) return emit_typed_extremes(out, term, Numbers::reals);
  if (term.op == TermKind::choice) return emit_choice(out, term, emit_real);
  const Register start = out.next_free();
  const Register value = emit_value(out, term);
  return is_of(out, term, ValueType::real) ? value : out.compute(start, {.op = Opcode::to_real, .b = value});
}

Register emit_minus(RoutineBuilder& out, const Term& term) {
  static constexpr std::string_view minus = "-";
  const Register start = out.next_free();
  const Register number = emit_number(out, term[0], minus);
  return out.compute(start, {.op = Opcode::negate, .b = number});
}

Register emit_arithmetic(RoutineBuilder& out, const Term& term) {
  if (const Term* point = term.type == StaticType::object ? scalarized(out, term) : nullptr)
    return emit_value(out, *point);
  const Mode mode = mode_of_arithmetic(out, term, false);
  if (mode == Mode::integers) return emit_typed(out, term, Numbers::integers);
  return mode == Mode::reals ? emit_typed(out, term, Numbers::reals) : emit_tagged(out, term);
}

Register emit_extremes(RoutineBuilder& out, const Term& term) {
  if (extremes_are_integers(out, term)) return emit_typed_extremes(out, term, Numbers::integers);
  if (is_plain_real(out, term) && extremes_are_reals(out, term)) return emit_typed_extremes(out, term, Numbers::reals);
  const Register start = out.next_free();
  Register so_far = emit_number(out, term[0], info(term.builtin()).name);
  for (std::size_t i = 1; i < term.parts.size(); ++i) {
    const Register next = emit_number(out, term[i], info(term.builtin()).name);
    so_far =
        out.compute(start, {.op = Opcode::extreme, .kind = as_kind(takes_lesser(term, i)), .b = so_far, .c = next});
  }
  return so_far;
}

Register emit_measure(RoutineBuilder& out, const Term& term, bool is_count) {
  static constexpr std::string_view amount = "a time or a count";
  const Register start = out.next_free();
  const Register number = emit_number(out, term, amount);
  return out.compute(start, {.op = Opcode::measure, .kind = as_kind(is_count), .b = number}, &term);
}

}  // namespace sutra::detail
