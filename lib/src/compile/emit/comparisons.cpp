// Comparisons, each in the cheapest form that gives the general one's answer.
#include <algorithm>

#include "compile/emit/expressions.hpp"
#include "compile/field_tests.hpp"

namespace sutra::detail {
namespace {

bool is_equality(Comparator comparator) { return comparator <= Comparator::not_equal; }

/// The keys of a JSON property for which the comparison holds.
std::optional<KeyRange> json_range(JsonKey& key, Comparator comparator, Cell constant) {
  constexpr std::size_t most_texts = 16;
  // Below this, an integer and the double nearest to it are on the same side of the constant.
  constexpr double exact_integers = 0x1p53;
  if (constant.is_number())
    return std::fabs(constant.to_double()) < exact_integers ? keys_where(TypeKind::f64, comparator, constant)
                                                            : std::nullopt;
  if (!is_equality(comparator) || (constant.tag != Tag::boolean && constant.tag != Tag::string)) return std::nullopt;
  std::uint64_t wanted = constant.bits;
  if (constant.tag == Tag::string) {
    wanted =
        static_cast<std::uint64_t>(std::find(key.texts.begin(), key.texts.end(), constant.text()) - key.texts.begin());
    if (wanted == most_texts) return std::nullopt;
    if (wanted == key.texts.size()) key.texts.push_back(constant.text());
  }
  return keys_where(TypeKind::u64, comparator, make_unsigned(wanted));
}

/// A JSON property or a std::string against a constant. False if it is neither.
SUTRA_NOINLINE bool emit_property_test(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  if (term[0].op != TermKind::read || !term[1].is_constant()) return false;
  const auto& property = term[0].as<PropertyRead>();
  if (out.shapes()[property.shape].kind == TypeKind::string && is_equality(term.comparator()) &&
      term[1].value.tag == Tag::string) {
    if (term.comparator() == Comparator::not_equal) std::swap(yes, no);
    out.test({.op = Opcode::text_is, .a = property.offset, .b = register_of(property.root), .k = address_bits(term[1])},
             yes, no);
    return true;
  }
  if (property.slot >= PropertyRead::cache_slots) return false;
  std::vector<JsonKey>& keys = out.emission.code.json_keys;
  keys.resize(std::max<std::size_t>(keys.size(), property.slot + 1));
  JsonKey& key = keys[property.slot];
  const auto range = key.read == nullptr || key.type == term[1].type ? json_range(key, term.comparator(), term[1].value)
                                                                     : std::nullopt;
  if (!range) return false;
  key.read = &property;
  key.type = term[1].type;
  const bool can_fail = !term.loose || out.program().bindings.missing == MissingProperty::fail;
  out.test({.op = Opcode::json_ranges,
            .kind = 1,
            .a = property.slot,
            .b = property.slot,
            .k = address_bits(*out.arena().make(JsonTests{{&term, nullptr}}))},
           yes, no, can_fail ? &term : nullptr);
  out.assembler.operands(*range);
  return true;
}

/// There are only `<` and `==`, as the rest are those turned round.
void test_integers(RoutineBuilder& out, Operand x, Comparator comparator, Operand y, Label yes, Label no) {
  if (comparator == Comparator::greater || comparator == Comparator::less_equal) {
    if (y.in == OperandForm::In::the_constant) {
      ++y.k;
      std::swap(yes, no);
    } else {
      std::swap(x, y);
    }
  }
  if (comparator == Comparator::not_equal || comparator == Comparator::less_equal ||
      comparator == Comparator::greater_equal)
    std::swap(yes, no);
  out.test(typed(is_equality(comparator) ? Opcode::equal_int : Opcode::less_int, x, y), yes, no);
}

/// With NaN about, no ordering is the opposite of another.
void test_reals(RoutineBuilder& out, Operand x, Comparator comparator, Operand y, Label yes, Label no) {
  constexpr std::array families{Opcode::equal,      Opcode::equal,   Opcode::less,
                                Opcode::less_equal, Opcode::greater, Opcode::greater_equal};
  if (comparator == Comparator::not_equal) std::swap(yes, no);
  out.test(typed(families[static_cast<std::size_t>(comparator)], x, y), yes, no);
}

/// y of a test of reals. A field times a constant that cannot make it overflow needs no instruction of its own.
Operand emit_scaled(RoutineBuilder& out, const Term& term) {
  for (std::size_t side = 0; side < 2 && term.op == TermKind::arithmetic && term.arithmetic() == Arithmetic::multiply;
       ++side) {
    const Term& scale = term[1 - side];
    if (is_field_operand(term[side], Numbers::reals, out.shapes()) && scale.is_constant() && scale.value.is_number() &&
        std::fabs(scale.value.to_double()) < 1e250)
      return {OperandForm::In::a_field, term[side].as<PropertyRead>().offset,
              Operand::of_real(scale.value.to_double()).k};
  }
  Operand y = emit_y(out, term, Numbers::reals);
  if (y.in == OperandForm::In::a_field) y.k = Operand::of_real(1).k;
  return y;
}

/// The double that a value of this type can be compared with in place of the constant.
std::optional<double> as_double_for(const ValueType& type, Cell constant) {
  if (!constant.is_number()) return std::nullopt;
  const bool is_rounded = type.is(ValueType::real) && !type.not_single && constant.origin == Origin::rule;
  const double k = is_rounded ? static_cast<double>(to_float(constant.to_double())) : constant.to_double();
  return is_rounded || compare_as_doubles(type, ValueType::of(constant)) ? std::optional(k) : std::nullopt;
}

/// Nothing if it takes the general instruction.
SUTRA_NOINLINE std::optional<Numbers> numbers_compared(RoutineBuilder& out, const Term& term) {
  if (out.traced()) return std::nullopt;
  const ValueType a = type_of(out, term[0]);
  const ValueType b = type_of(out, term[1]);
  if (a.is(ValueType::integer) && (term[1].is_constant() ? b.is_safe_integer() : b.is(ValueType::integer)))
    return Numbers::integers;
  const bool as_doubles =
      term[1].is_constant() ? as_double_for(a, term[1].value).has_value() : compare_as_doubles(a, b);
  return as_doubles ? std::optional(Numbers::reals) : std::nullopt;
}

SUTRA_NOINLINE void emit_typed_comparison(RoutineBuilder& out, const Term& term, Numbers numbers, Label yes, Label no) {
  const Operand x = emit_x(out, term[0], numbers);
  if (numbers == Numbers::integers)
    return test_integers(out, x, term.comparator(), emit_y(out, term[1], numbers), yes, no);
  const Operand y = term[1].is_constant() ? Operand::of_real(*as_double_for(type_of(out, term[0]), term[1].value))
                                          : emit_scaled(out, term[1]);
  test_reals(out, x, term.comparator(), y, yes, no);
}

/// Whether it compares the same with a real from a float as with any other.
bool is_exact_as_float(Cell constant) {
  const ValueType type = ValueType::of(constant);
  return type.fits_double() && constant.origin != Origin::single && !type.inexact_rule;
}

SUTRA_NOINLINE void emit_any_comparison(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  const Register left = emit_value(out, term[0]);
  if (term[1].is_constant() && is_exact_as_float(term[1].value) && !out.traced())
    return out.test(with_cell({.op = Opcode::compare_number, .kind = term.which, .a = left}, term[1].value), yes, no,
                    &term);
  const Register right = emit_value(out, term[1]);
  emit_shown(out, term[0], left);
  emit_shown(out, term[1], right);
  out.test({.op = Opcode::compare, .kind = term.which, .a = left, .b = right}, yes, no, &term);
}

/// Of the struct whose address is in `base`.
void test_field(RoutineBuilder& out, const FieldTest& test, Register base, Label yes, Label no) {
  const std::size_t width = size_of(test.kind);
  if (width == 8) {
    out.test({.op = Opcode::wide_range, .kind = as_kind(test.kind), .a = test.offset, .b = base}, yes, no);
    return out.assembler.operands(test.keys);
  }
  if (width == 4)
    out.test({.op = Opcode::range_at, .a = test.offset, .b = base}, yes, no);
  else
    out.test({.op = Opcode::short_range, .kind = as_kind(width), .a = test.offset, .b = base}, yes, no);
  out.assembler.operands(range_of(test));
}

}  // namespace

/// A trace shows a struct as its copy. The struct itself is what is compared, as one behind a pointer has an identity.
SUTRA_NOINLINE void emit_shown(RoutineBuilder& out, const Term& side, Register value) {
  if (!out.traced()) return;
  const RegisterScope scope(out);
  if (type_of(out, side).can_be(ValueType::larger)) {
    out.need_scratch();
    value = out.compute(out.next_free(), {.op = Opcode::freeze, .kind = 1, .b = value}, &side);
  }
  out.probe(ProbeKind::operand, nullptr, value);
}

void emit_field_test(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  const auto& test = term.as<FieldTest>();
  const auto narrow = narrow_test(test, out.program().bindings.types.entity->size);
  if (!narrow || test.root != Root::entity) return test_field(out, test, register_of(test.root), yes, no);
  out.test({.op = Opcode::ranges, .kind = 1, .a = narrow->offset, .b = narrow->offset}, yes, no);
  out.assembler.operands(narrow->range);
}

SUTRA_NOINLINE bool emit_member_test(RoutineBuilder& out, const Term& member, Comparator comparator, Cell constant,
                                     Label yes, Label no) {
  if (member.op != TermKind::member || out.traced() || shape_at_an_offset(out, member) == no_shape ||
      shape_at_an_offset(out, member[0]) != no_shape)
    return false;
  const auto& field = member.as<Field>();
  const Shape& shape = out.shapes()[field.shape];
  const auto keys = keys_where(shape, comparator, constant);
  if (!keys) return false;
  const FieldTest test{.kind = shape.kind, .offset = static_cast<std::uint32_t>(field.offset), .keys = *keys};
  const RegisterScope scope(out);
  test_field(out, test, emit_value(out, member[0]), yes, no);
  return true;
}

void emit_comparison(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  if (term[1].is_constant() && emit_member_test(out, term[0], term.comparator(), term[1].value, yes, no)) return;
  if (!out.traced() && (emit_property_test(out, term, yes, no) || emit_variable_test(out, term, yes, no) ||
                        emit_enum_test(out, term, yes, no)))
    return;
  const RegisterScope scope(out);
  const auto numbers = numbers_compared(out, term);
  numbers ? emit_typed_comparison(out, term, *numbers, yes, no) : emit_any_comparison(out, term, yes, no);
}

void emit_comparison(RoutineBuilder& out, Register left, const ValueType& type, Comparator comparator, Cell right,
                     Label yes, Label no) {
  const RegisterScope scope(out);
  if (type.is(ValueType::integer) && ValueType::of(right).is_safe_integer())
    return test_integers(out, Operand::in_register(left), comparator, Operand::of_integer(right.integer()), yes, no);
  if (const auto k = type.is(ValueType::real) ? as_double_for(type, right) : std::nullopt)
    return test_reals(out, Operand::in_register(left), comparator, Operand::of_real(*k), yes, no);
  if (is_exact_as_float(right))
    return out.test(with_cell({.op = Opcode::compare_number, .kind = as_kind(comparator), .a = left}, right), yes, no);
  out.test({.op = Opcode::compare, .kind = as_kind(comparator), .a = left, .b = out.constant(right)}, yes, no);
}

}  // namespace sutra::detail
