// Rules know an enum by its names. Where one goes straight to the game's enum, no name is looked up in a tick.
#include "compile/emit/expressions.hpp"

namespace sutra::detail {

const Term* enumerator_number(RoutineBuilder& out, const Term& term, const Shape& shape) {
  if (term.is_constant()) {
    const Cell* number = term.value.tag == Tag::string ? shape.find_enumerator(term.value.text()) : nullptr;
    return number != nullptr ? out.arena().make(Term{.value = *number, .place = term.place}) : nullptr;
  }
  if (term.op != TermKind::choice) return nullptr;
  const std::array parts{&term[0], enumerator_number(out, term[1], shape), enumerator_number(out, term[2], shape)};
  if (parts[1] == nullptr || parts[2] == nullptr) return nullptr;
  Term* choice = out.arena().make(term);
  choice->parts = out.arena().copy_array(parts);
  return choice;
}

std::optional<Register> emit_enum_number(RoutineBuilder& out, const Term& term, ShapeId id) {
  const Shape& shape = out.shapes()[id];
  if (shape.enumerators.empty() || out.traced()) return std::nullopt;
  if (const Term* number = enumerator_number(out, term, shape)) return emit_value(out, *number);
  if (term.op == TermKind::index || shape_of_part(out, term) != id) return std::nullopt;
  return emit_part(out, term, shape.kind, Label::none);
}

SUTRA_NOINLINE bool emit_enum_test(RoutineBuilder& out, const Term& comparison, Label yes, Label no) {
  const Term& name = comparison[1];
  if (!name.is_constant() || name.value.tag != Tag::string || comparison.comparator() > Comparator::not_equal)
    return false;
  const ShapeId id = shape_of_part(out, comparison[0]);
  const Cell* number = id != no_shape ? out.shapes()[id].find_enumerator(name.value.text()) : nullptr;
  if (number == nullptr) return false;
  // Where two names have one number, a value goes by the first.
  const auto& names = out.shapes()[id].enumerators;
  const auto first =
      std::find_if(names.begin(), names.end(), [number](const auto& each) { return each.second.bits == number->bits; });
  if (&first->second != number) return false;
  if (comparison.comparator() == Comparator::not_equal) std::swap(yes, no);
  const RegisterScope scope(out);
  const Register value = emit_part(out, comparison[0], out.shapes()[id].kind, no);
  out.test({.op = Opcode::equal_int_rk, .b = value, .k = number->bits}, yes, no);
  return true;
}

}  // namespace sutra::detail
