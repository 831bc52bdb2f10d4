// Reads of properties. In a struct, a path is an offset from an address for as long as it can be.
#include "base/inside.hpp"
#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

bool is_at_an_offset(RoutineBuilder& out, const Term& term) {
  if (term.op == TermKind::number || term.op == TermKind::read) return term.as<PropertyRead>().steps.empty();
  return term.op == TermKind::member && term.detail != nullptr && !term.as<Field>().get &&
         type_of(out, term[0]).shape == term.as<Field>().owner;
}

/// Whether it is a getter of a struct that is certain, and a temporary will do for what it gives.
bool is_plain_getter(RoutineBuilder& out, const Term& term) {
  if (term.op != TermKind::member || term.detail == nullptr) return false;
  const auto& field = term.as<Field>();
  return field.get && (field.by_reference || field.plain_copy) && type_of(out, term[0]).shape == field.owner;
}

/// The shape of the list, if it is an item of an array at a whole number.
ShapeId array_indexed(RoutineBuilder& out, const Term& term) {
  const ShapeId list = term.op == TermKind::index ? type_of(out, term[0]).shape : no_shape;
  return list != no_shape && is_array(out.shapes()[list]) && type_of(out, term[1]).is(ValueType::whole) ? list
                                                                                                        : no_shape;
}

TypeKind read_as(const Shape& shape) {
  const bool is_viewed = shape.kind == TypeKind::record || shape.kind == TypeKind::list || shape.kind == TypeKind::map;
  return is_viewed ? TypeKind::record : plain_kind(shape);
}

Opcode load_for(TypeKind as) {
  if (as == TypeKind::f32) return Opcode::load_f32;
  if (as == TypeKind::i32) return Opcode::load_i32;
  if (as == TypeKind::record) return Opcode::load_struct;
  return is_numeric(as) ? Opcode::load_number : Opcode::load_value;
}

SUTRA_NOINLINE Register call_getter(RoutineBuilder& out, const Term& term, TypeKind as, Register start, Address owner) {
  const auto& field = term.as<Field>();
  const TypedAccess* access =
      out.arena().make(TypedAccess{.term = &term,
                                   .shape = field.shape,
                                   .offset = owner.offset,
                                   .target = Inside::target(field.get),
                                   .get = Inside::pointer(field.get),
                                   .wants_game = field.wants_game,
                                   .only_base = field.has_base && term.key_form() == KeyForm::base});
  return out.compute(start, {.op = Opcode::call_getter,
                             .kind = as_kind(as),
                             .b = owner.base,
                             .c = field.by_reference ? 0 : out.take_temporary(field.type->size),
                             .k = address_bits(*access)});
}

SUTRA_NOINLINE Register emit_item(RoutineBuilder& out, const Term& term, TypeKind as, Label absent) {
  const Register start = out.next_free();
  const Address list = emit_address(out, term[0]);
  const Register index = emit_value(out, term[1]);
  const TypedAccess& access = access_to_items(out, array_indexed(out, term), list.offset);
  const Label there = out.label();
  out.test({.op = Opcode::item, .kind = as_kind(as), .a = start, .b = list.base, .c = index, .k = address_bits(access)},
           there, absent);
  out.bind(there);
  out.free_from(start);
  return out.allocate();
}

/// Null unless the member is at an offset in the struct that its owner is expected to be or to lead to.
SUTRA_NOINLINE const TypedAccess* expected_access(RoutineBuilder& out, const Term& term) {
  const Shapes& shapes = out.shapes();
  const ShapeId expected = term[0].expected;
  const Field* field = expected != no_shape ? shapes[shapes.followed(expected)].find(term.value.text())
                                            : static_cast<const Field*>(term.detail);
  if (field == nullptr || field->get || out.traced()) return nullptr;
  TypedAccess access{
      .term = &term, .shape = field->shape, .offset = static_cast<std::uint32_t>(field->offset), .owner = field->owner};
  for (const ShapeId handle : shapes.handles()) {
    if (shapes[handle].element == field->owner && (access.handle == no_shape || handle == expected))
      access.handle = handle;
  }
  if (access.handle != no_shape) {
    access.target = Inside::target(shapes[access.handle].handle.find);
    access.find = Inside::pointer(shapes[access.handle].handle.find);
  }
  return out.arena().make(access);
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
  const Register owner = term.op == TermKind::member ? emit_view(out, term[0]) : emit_value(out, term[0]);
  if (const Shape* list = list_measured(out, term))
    return out.compute(start, {.op = Opcode::length, .b = owner, .k = address_bits(*list->type)});
  const Register key = term.op == TermKind::index ? emit_value(out, term[1]) : 0;
  const bool gives_number = term.detail != nullptr && term[0].shape != no_shape && term[0].op != TermKind::variable &&
                            is_numeric(out.shapes()[term.as<Field>().shape].kind);
  if (out.emission.has_getters && !gives_number) out.need_scratch();
  if (term.op == TermKind::index)
    return out.compute(start, {.op = Opcode::index, .b = owner, .c = key, .k = address_bits(term)});
  Instruction member{.op = Opcode::member, .b = owner, .k = address_bits(term)};
  if (const TypedAccess* access = expected_access(out, term))
    member = {.op = Opcode::expected_member,
              .kind = as_kind(read_as(out.shapes()[access->shape])),
              .b = owner,
              .k = address_bits(*access)};
  return out.compute(start, member, term.detail == nullptr ? &term : nullptr);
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

SUTRA_NOINLINE ShapeId shape_of_part(RoutineBuilder& out, const Term& term) {
  if (is_at_an_offset(out, term)) return shape_at_an_offset(out, term);
  if (out.traced()) return no_shape;
  if (is_plain_getter(out, term)) return term.as<Field>().shape;
  const ShapeId list = array_indexed(out, term);
  return list != no_shape ? out.shapes()[list].element : no_shape;
}

SUTRA_NOINLINE Register emit_part(RoutineBuilder& out, const Term& term, TypeKind as, Label absent) {
  const Register start = out.next_free();
  if (term.op == TermKind::index) return emit_item(out, term, as, absent);
  if (!is_at_an_offset(out, term)) return call_getter(out, term, as, start, emit_address(out, term[0]));
  const Address field = emit_address(out, term);
  return out.compute(start, {.op = load_for(as),
                             .kind = as_kind(as),
                             .b = field.base,
                             .c = field.offset,
                             .k = shape_at_an_offset(out, term)});
}

const TypedAccess& access_to_items(RoutineBuilder& out, ShapeId list, std::uint32_t offset) {
  const Shape& shape = out.shapes()[list];
  return *out.arena().make(TypedAccess{.shape = shape.element,
                                       .offset = offset,
                                       .list = shape.type,
                                       .stride = static_cast<std::uint32_t>(shape.type->element->size)});
}

Register emit_property(RoutineBuilder& out, const Term& term) {
  const ShapeId shape = shape_of_part(out, term);
  if (shape == no_shape) return emit_look_up(out, term);
  const Label absent = term.op == TermKind::index ? out.label() : Label::none;
  const Register value = emit_part(out, term, read_as(out.shapes()[shape]), absent);
  if (absent == Label::none) return value;
  const Label done = out.label();
  out.jump(done);
  out.bind(absent);
  out.free_from(value);
  out.constant(make_null());
  out.bind(done);
  return value;
}

}  // namespace sutra::detail
