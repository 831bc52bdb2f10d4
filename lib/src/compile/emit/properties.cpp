// Reads of properties. In a struct, a path is an offset from an address for as long as it can be.
#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

bool is_at_an_offset(RoutineBuilder& out, const Term& term) {
  if (term.op == TermKind::number || term.op == TermKind::read) return term.as<PropertyRead>().steps.empty();
  return term.op == TermKind::member && term.detail != nullptr && !term.as<Field>().get &&
         type_of(out, term[0]).shape == term.as<Field>().owner;
}

SUTRA_NOINLINE Register emit_load(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const Address address = emit_address(out, term);
  const ShapeId id = shape_at_an_offset(out, term);
  const Shape& shape = out.shapes()[id];
  Opcode op = shape.is_plain_number() ? Opcode::load_number : Opcode::load_value;
  if (shape.is_plain_number() && shape.kind == TypeKind::f32) op = Opcode::load_f32;
  if (shape.is_plain_number() && shape.kind == TypeKind::i32) op = Opcode::load_i32;
  return out.compute(start, {.op = op, .kind = as_kind(shape.kind), .b = address.base, .c = address.offset, .k = id});
}

/// Not null if the term is the length of one of the game's lists.
SUTRA_NOINLINE const Shape* list_measured(RoutineBuilder& out, const Term& term) {
  const ShapeId owner = term.op == TermKind::member ? type_of(out, term[0]).shape : no_shape;
  return owner != no_shape && is_length(out.shapes()[owner], term) ? &out.shapes()[owner] : nullptr;
}

Register emit_look_up(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  if (term.op == TermKind::read) {
    const auto& property = term.as<PropertyRead>();
    return out.compute(start, {.op = Opcode::load_json, .b = register_of(property.root), .k = address_bits(property)});
  }
  if (term.op == TermKind::member && term[0].op == TermKind::event)
    return out.compute(start, {.op = Opcode::event_member, .k = address_bits(term)});
  if (const Term* part = part_of_option(out, term)) return emit_value(out, *part);
  const Register owner = emit_value(out, term[0]);
  if (const Shape* list = list_measured(out, term))
    return out.compute(start, {.op = Opcode::length, .b = owner, .k = address_bits(*list->type)});
  const Register key = term.op == TermKind::index ? emit_value(out, term[1]) : 0;
  const bool gives_number = term.detail != nullptr && term[0].shape != no_shape && term[0].op != TermKind::variable &&
                            is_numeric(term.as<Field>().type->kind);
  if (out.emission.has_getters && !gives_number) out.need_scratch();
  return out.compute(start,
                     {.op = term.op == TermKind::index ? Opcode::index : Opcode::member,
                      .b = owner,
                      .c = key,
                      .k = address_bits(term)},
                     term.op == TermKind::member && term.detail == nullptr ? &term : nullptr);
}

}  // namespace

ShapeId shape_at_an_offset(RoutineBuilder& out, const Term& term) {
  if (!is_at_an_offset(out, term)) return no_shape;
  return term.op == TermKind::member ? term.as<Field>().shape : term.as<PropertyRead>().shape;
}

Address emit_address(RoutineBuilder& out, const Term& term) {
  if (!is_at_an_offset(out, term)) return {emit_value(out, term), 0};
  if (term.op != TermKind::member) return {register_of(term.as<PropertyRead>().root), term.as<PropertyRead>().offset};
  const Address owner = emit_address(out, term[0]);
  return {owner.base, owner.offset + static_cast<std::uint32_t>(term.as<Field>().offset)};
}

Register emit_property(RoutineBuilder& out, const Term& term) {
  return is_at_an_offset(out, term) ? emit_load(out, term) : emit_look_up(out, term);
}

}  // namespace sutra::detail
