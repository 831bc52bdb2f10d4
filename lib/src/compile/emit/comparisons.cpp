// Comparisons, each in the cheapest form that gives the general one's answer.
#include <algorithm>
#include <bit>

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
  if (property.slot >= PropertyRead::cache_slots || term[0].watched) return false;
  std::vector<JsonKey>& keys = out.emission.code.json_keys;
  keys.resize(std::max<std::size_t>(keys.size(), property.slot + 1));
  JsonKey& key = keys[property.slot];
  const auto range = key.read == nullptr || key.type == term[1].type ? json_range(key, term.comparator(), term[1].value)
                                                                     : std::nullopt;
  if (!range) return false;
  key.read = &property;
  key.type = term[1].type;
  out.test({.op = Opcode::json_ranges,
            .kind = 1,
            .a = property.slot,
            .b = property.slot,
            .k = address_bits(*out.arena().make(JsonTests{{&term, nullptr}}))},
           yes, no);
  out.assembler.operands(*range);
  return true;
}

void test_integer(RoutineBuilder& out, Register left, Comparator comparator, std::int64_t k, Label yes, Label no) {
  const bool inverted = comparator == Comparator::not_equal || comparator >= Comparator::greater;
  const bool includes_k = comparator == Comparator::less_equal || comparator == Comparator::greater;
  out.test({.op = is_equality(comparator) ? Opcode::equal_int_k : Opcode::less_int_k,
            .a = left,
            .k = static_cast<std::uint64_t>(includes_k ? k + 1 : k)},
           inverted ? no : yes, inverted ? yes : no);
}

void test_integers(RoutineBuilder& out, Register left, Comparator comparator, Register right, Label yes, Label no) {
  if (comparator == Comparator::greater || comparator == Comparator::less_equal) std::swap(left, right);
  if (comparator == Comparator::not_equal || comparator == Comparator::less_equal ||
      comparator == Comparator::greater_equal)
    std::swap(yes, no);
  out.test({.op = is_equality(comparator) ? Opcode::equal_int : Opcode::less_int, .a = left, .b = right}, yes, no);
}

/// With NaN about, no ordering is the opposite of another.
void test_reals(RoutineBuilder& out, Register left, Comparator comparator, Register right, Label yes, Label no) {
  if (comparator >= Comparator::greater) {
    std::swap(left, right);
    comparator = mirrored(comparator);
  }
  if (comparator == Comparator::not_equal) std::swap(yes, no);
  const Opcode ordering = comparator == Comparator::less ? Opcode::less : Opcode::less_equal;
  out.test({.op = is_equality(comparator) ? Opcode::equal : ordering, .a = left, .b = right}, yes, no);
}

void test_real(RoutineBuilder& out, Register left, Comparator comparator, double k, Label yes, Label no) {
  if (is_equality(comparator)) return test_reals(out, left, comparator, out.constant(make_real(k)), yes, no);
  if (comparator == Comparator::less_equal) k = std::nextafter(k, HUGE_VAL);
  if (comparator == Comparator::greater_equal) k = std::nextafter(k, -HUGE_VAL);
  out.test({.op = comparator >= Comparator::greater ? Opcode::greater_k : Opcode::less_k,
            .a = left,
            .k = std::bit_cast<std::uint64_t>(k)},
           yes, no);
}

/// The double that a value of this type can be compared with in place of the constant.
std::optional<double> as_double_for(const ValueType& type, Cell constant) {
  if (!constant.is_number()) return std::nullopt;
  const bool is_rounded = type.is(ValueType::real) && !type.not_single && constant.origin == Origin::rule;
  const double k = is_rounded ? static_cast<double>(to_float(constant.to_double())) : constant.to_double();
  // Games often run with denormals flushed to zero, where the neighbours of 0 are 0.
  return std::isfinite(k) && (is_rounded || compare_as_doubles(type, ValueType::of(constant))) ? std::optional(k)
                                                                                               : std::nullopt;
}

void test_against_real(RoutineBuilder& out, Register left, Comparator comparator, double k, Label yes, Label no) {
  if (k == 0 && (comparator == Comparator::less_equal || comparator == Comparator::greater_equal))
    return test_reals(out, left, comparator, out.constant(make_real(0)), yes, no);
  test_real(out, left, comparator, k, yes, no);
}

enum class Form : std::uint8_t { integer_and_constant, integers, real_and_constant, reals, tagged };

SUTRA_NOINLINE Form form_of(RoutineBuilder& out, const Term& term) {
  if (out.traced()) return Form::tagged;
  const ValueType a = type_of(out, term[0]);
  const ValueType b = type_of(out, term[1]);
  if (a.is(ValueType::integer) && b.is(ValueType::integer))
    return term[1].is_constant() && b.is_safe_integer() ? Form::integer_and_constant : Form::integers;
  if (term[1].is_constant()) return as_double_for(a, term[1].value) ? Form::real_and_constant : Form::tagged;
  return compare_as_doubles(a, b) ? Form::reals : Form::tagged;
}

/// A trace shows a struct as its copy.
SUTRA_NOINLINE Register shown(RoutineBuilder& out, const Term& side, Register value) {
  if (!out.traced() || !type_of(out, side).can_be(ValueType::larger)) return value;
  out.need_scratch();
  return out.compute(out.next_free(), {.op = Opcode::freeze, .kind = 1, .b = value}, &side);
}

SUTRA_NOINLINE void finish_comparison(RoutineBuilder& out, const Term& term, Form form, Register left, Register right,
                                      Label yes, Label no) {
  const Comparator comparator = term.comparator();
  switch (form) {
    case Form::integer_and_constant: return test_integer(out, left, comparator, term[1].value.integer(), yes, no);
    case Form::integers: return test_integers(out, left, comparator, right, yes, no);
    case Form::real_and_constant:
      return test_against_real(out, left, comparator, *as_double_for(type_of(out, term[0]), term[1].value), yes, no);
    case Form::reals: return test_reals(out, left, comparator, right, yes, no);
    case Form::tagged: break;
  }
  out.probe(ProbeKind::operand, nullptr, left);
  out.probe(ProbeKind::operand, nullptr, right);
  out.test({.op = Opcode::compare, .kind = term.which, .a = left, .b = right}, yes, no, &term);
}

}  // namespace

void emit_field_test(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  const auto& test = term.as<FieldTest>();
  const Register base = register_of(test.root);
  if (const auto narrow = narrow_test(test, out.program())) {
    if (test.root == Root::entity)
      out.test({.op = Opcode::ranges, .kind = 1, .a = narrow->offset, .b = narrow->offset}, yes, no);
    else
      out.test({.op = Opcode::range, .a = narrow->offset, .b = base}, yes, no);
    return out.assembler.operands(narrow->range);
  }
  if (size_of(test.kind) != 8) return emit_comparison(out, term[0], yes, no);
  out.test({.op = Opcode::wide_range, .kind = as_kind(test.kind), .a = test.offset, .b = base}, yes, no);
  out.assembler.operands(test.keys);
}

void emit_comparison(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  if (!out.traced() && emit_property_test(out, term, yes, no)) return;
  const RegisterScope scope(out);
  const Form form = form_of(out, term);
  const auto emit = form == Form::reals || form == Form::real_and_constant ? emit_real : emit_value;
  const Register left = shown(out, term[0], emit(out, term[0]));
  const bool has_right = form != Form::integer_and_constant && form != Form::real_and_constant;
  finish_comparison(out, term, form, left, has_right ? shown(out, term[1], emit(out, term[1])) : 0, yes, no);
}

void emit_comparison(RoutineBuilder& out, Register left, const ValueType& type, Comparator comparator, Cell right,
                     Label yes, Label no) {
  const RegisterScope scope(out);
  if (type.is(ValueType::integer) && ValueType::of(right).is_safe_integer())
    return test_integer(out, left, comparator, right.integer(), yes, no);
  if (const auto k = type.is(ValueType::real) ? as_double_for(type, right) : std::nullopt)
    return test_against_real(out, left, comparator, *k, yes, no);
  out.test({.op = Opcode::compare, .kind = as_kind(comparator), .a = left, .b = out.constant(right)}, yes, no);
}

}  // namespace sutra::detail
