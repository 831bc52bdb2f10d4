// Arithmetic. It is done in integers where they cannot overflow, in reals where that gives the same double, and else
// on tagged values.
#include <bit>

#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

enum class Mode : std::uint8_t { integers, reals, tagged };

std::uint64_t real_bits(double number) { return std::bit_cast<std::uint64_t>(number); }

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
  return so_far.is(ValueType::number);
}

bool is_extremes(const Term& term) {
  return term.op == TermKind::builtin &&
         (term.builtin() == Builtin::min || term.builtin() == Builtin::max || term.builtin() == Builtin::clamp);
}

/// The constant of a sum or a product, which may be on either side.
std::optional<std::size_t> constant_side(const Term& term) {
  if (term[1].is_constant()) return 1;
  return term[0].is_constant() && term.arithmetic() <= Arithmetic::multiply ? std::optional<std::size_t>(0)
                                                                            : std::nullopt;
}

SUTRA_NOINLINE Register emit_in_integers(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const Arithmetic operation = term.arithmetic();
  const auto side = constant_side(term);
  if (side && operation != Arithmetic::remainder && (operation != Arithmetic::subtract || side == 1U)) {
    const Register other = emit_value(out, term[1 - *side]);
    const std::uint64_t k = term[*side].value.bits;
    return out.compute(start, {.op = operation == Arithmetic::multiply ? Opcode::multiply_int_k : Opcode::add_int_k,
                               .b = other,
                               .k = operation == Arithmetic::subtract ? 0 - k : k});
  }
  const Register left = emit_value(out, term[0]);
  const Register right = emit_value(out, term[1]);
  if (operation == Arithmetic::remainder)
    return out.compute(start, {.op = Opcode::remainder_int, .b = left, .c = right}, &term);
  constexpr std::array opcodes{Opcode::add_int, Opcode::subtract_int, Opcode::multiply_int};
  return out.compute(start, {.op = opcodes[term.which], .b = left, .c = right});
}

SUTRA_NOINLINE Register finish_with_constant(RoutineBuilder& out, const Term& term, std::size_t side, Register start,
                                             Register other) {
  constexpr std::array opcodes{Opcode::add_k, Opcode::add_k, Opcode::multiply_k, Opcode::divide_k};
  const double k = term[side].value.to_double();
  if (term.arithmetic() != Arithmetic::subtract)
    return out.compute(start, {.op = opcodes[term.which], .b = other, .k = real_bits(k)}, &term);
  return out.compute(
      start,
      {.op = side == 0 ? Opcode::subtract_from_k : Opcode::add_k, .b = other, .k = real_bits(side == 0 ? k : -k)},
      &term);
}

SUTRA_NOINLINE Register finish_quotient(RoutineBuilder& out, const Term& term, Register quotient) {
  const ValueType divisor = type_of(out, term[1]);
  if (!divisor.is(ValueType::integer) || divisor.low >= 0 || !type_of(out, term[0]).is(ValueType::integer))
    return quotient;
  return out.compute(quotient, {.op = Opcode::add_k, .b = quotient, .k = real_bits(0)}, &term);
}

SUTRA_NOINLINE Register emit_in_reals(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const bool divides = term.arithmetic() == Arithmetic::divide;
  if (const auto side = constant_side(term); side && (!divides || term[1].value.to_double() != 0)) {
    finish_with_constant(out, term, *side, start, emit_real(out, term[1 - *side]));
  } else {
    constexpr std::array opcodes{Opcode::add, Opcode::subtract, Opcode::multiply, Opcode::divide};
    const Register left = emit_real(out, term[0]);
    const Register right = emit_real(out, term[1]);
    out.compute(start, {.op = opcodes[term.which], .b = left, .c = right}, &term);
  }
  return divides ? finish_quotient(out, term, start) : start;
}

SUTRA_NOINLINE Register finish_tagged(RoutineBuilder& out, const Term& term, Register start, Register left,
                                      Register right) {
  if (type_of(out, term).can_be(ValueType::larger)) out.need_scratch();
  return out.compute(start, {.op = Opcode::arithmetic, .kind = term.which, .b = left, .c = right}, &term);
}

SUTRA_NOINLINE Register emit_tagged(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const Register left = emit_value(out, term[0]);
  return finish_tagged(out, term, start, left, emit_value(out, term[1]));
}

SUTRA_NOINLINE Register emit_real_extremes(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  // Which of two equal numbers is the result matters only for 0 and -0.
  const bool swapped = term.parts.size() > 1 && term[0].is_constant() && term[0].value.to_double() != 0;
  Register so_far = emit_real(out, term[swapped ? 1 : 0]);
  for (std::size_t i = 1; i < term.parts.size(); ++i) {
    const Term& next = term[swapped && i == 1 ? 0 : i];
    const bool least = takes_lesser(term, i);
    if (next.is_constant()) {
      so_far = out.compute(
          start, {.op = least ? Opcode::min_k : Opcode::max_k, .b = so_far, .k = real_bits(next.value.to_double())});
    } else {
      const Register other = emit_real(out, next);
      so_far = out.compute(start, {.op = least ? Opcode::min : Opcode::max, .b = so_far, .c = other});
    }
  }
  return so_far;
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
    return emit_in_reals(out, term);
  if (is_extremes(term) && extremes_are_reals(out, term)) return emit_real_extremes(out, term);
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
  const Mode mode = mode_of_arithmetic(out, term, false);
  if (mode == Mode::integers) return emit_in_integers(out, term);
  return mode == Mode::reals ? emit_in_reals(out, term) : emit_tagged(out, term);
}

Register emit_extremes(RoutineBuilder& out, const Term& term) {
  if (is_plain_real(out, term) && extremes_are_reals(out, term)) return emit_real_extremes(out, term);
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
