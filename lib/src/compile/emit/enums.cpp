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
  if (shape_at_an_offset(out, term) != id) return std::nullopt;
  const Register start = out.next_free();
  const Address field = emit_address(out, term);
  return out.compute(start,
                     {.op = Opcode::load_number, .kind = as_kind(shape.kind), .b = field.base, .c = field.offset});
}

}  // namespace sutra::detail
