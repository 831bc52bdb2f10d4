// The functions of expressions: the built-in ones, the loops over lists, and the game's own.
#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

/// A struct whose axes are plain fields of one type.
struct Axes {
  ShapeId shape;
  TypeKind kind = TypeKind::f32;
  std::uint32_t count = 0;
  std::array<std::uint32_t, 3> offsets{};

  [[nodiscard]] Point at(Address address) const {
    return {address.base, {address.offset + offsets[0], address.offset + offsets[1], address.offset + offsets[2]}};
  }
};

SUTRA_NOINLINE std::optional<Axes> axes_of(RoutineBuilder& out, const Term& point) {
  Axes axes{type_of(out, point).shape};
  if (axes.shape == no_shape || out.shapes()[axes.shape].kind != TypeKind::record) return std::nullopt;
  for (const std::string_view name : {"x", "y", "z"}) {
    const Field* field = out.shapes()[axes.shape].find(name);
    if (field == nullptr && name == "z") break;
    if (field == nullptr || field->get || !out.shapes()[field->shape].is_plain_number()) return std::nullopt;
    if (field->type->kind == TypeKind::boolean || (axes.count > 0 && field->type->kind != axes.kind))
      return std::nullopt;
    axes.kind = field->type->kind;
    axes.offsets[axes.count++] = static_cast<std::uint32_t>(field->offset);
  }
  return axes;
}

/// Of points that are not two structs with axes of one type.
SUTRA_NOINLINE Register emit_other_distance(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const std::array points{spelt_out(out, term[0]), spelt_out(out, term[1])};
  bool are_numbers = points[0] != nullptr && points[1] != nullptr;
  std::vector<const Term*> ends;
  for (const std::string_view axis : {"x", "y", "z"}) {
    if (!are_numbers || (part_named(*points[0], axis) == nullptr && part_named(*points[1], axis) == nullptr)) continue;
    for (const Term* point : points) {
      const Term* end = ends.emplace_back(part_named(*point, axis));
      are_numbers = are_numbers && (end == nullptr || type_of(out, *end).is(ValueType::number));
    }
  }
  if (are_numbers) {
    for (const Term* end : ends) end != nullptr ? emit_own_value(out, *end) : out.constant(make_integer(0));
    return out.compute(start,
                       {.op = Opcode::distance_apart, .b = start, .c = static_cast<std::uint32_t>(ends.size() / 2)});
  }
  const Register from = emit_value(out, term[0]);
  const Register to = emit_value(out, term[1]);
  return out.compute(start, {.op = Opcode::any_distance, .b = from, .c = to}, &term);
}

SUTRA_NOINLINE Register emit_distance(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const auto a = axes_of(out, term[0]);
  const auto b = axes_of(out, term[1]);
  if (!a || !b || a->kind != b->kind || a->count != b->count) return emit_other_distance(out, term);
  const Point from = a->at(emit_address(out, term[0]));
  const Point to = b->at(emit_address(out, term[1]));
  const Opcode op = a->kind == TypeKind::f32 && a->count == 2 ? Opcode::distance_2f : Opcode::distance;
  const bool took_registers = out.next_free() != start;
  const Register result =
      out.distance({.op = op, .kind = as_kind(a->kind), .b = a->count}, from, to, {a->shape, b->shape});
  return took_registers ? out.compute(start, {.op = Opcode::move, .b = result}) : result;
}

SUTRA_NOINLINE Register emit_function(RoutineBuilder& out, const Term& term, NumberFunction function) {
  const Register start = out.next_free();
  const Register number = emit_number(out, term[0], info(term.builtin()).name);
  return out.compute(start, {.op = Opcode::number_function, .kind = as_kind(function), .b = number}, &term);
}

SUTRA_NOINLINE Register emit_random(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  if (term.parts.empty()) return out.compute(start, {.op = Opcode::random});
  const Register low = emit_number(out, term[0], info(term.builtin()).name);
  const Register high = emit_number(out, term[1], info(term.builtin()).name);
  return out.compute(start, {.op = Opcode::random_int, .b = low, .c = high}, &term);
}

/// The type of a plain number, or else `value`.
TypeKind plain_kind(const Shape& shape) { return shape.is_plain_number() ? shape.kind : TypeKind::value; }

SUTRA_NOINLINE void pass(RoutineBuilder& out, const Term& call, std::size_t index, Register start, Register value,
                         Register pointers, bool is_enum_number) {
  const ShapeId shape = call.as<GameCall>().parameters[index];
  const TypeKind kind = is_enum_number ? out.shapes()[shape].kind : plain_kind(out.shapes()[shape]);
  const ValueType type = type_of(out, call[index]);
  if (is_numeric(kind) && type.can_be(ValueType::missing))
    value = out.compute(start, {.op = Opcode::or_zero, .b = value});
  if (!is_numeric(kind) && type.shape != shape) out.need_scratch();
  out.compute(start,
              {.op = Opcode::pass,
               .kind = as_kind(kind),
               .b = value,
               .c = pointers + static_cast<Register>(index * sizeof(void*)),
               .k = index},
              &call);
}

SUTRA_NOINLINE Register finish_call(RoutineBuilder& out, const Term& term, Register start) {
  const auto& call = term.as<GameCall>();
  const TypeKind kind = call.callback->wants_node ? TypeKind::value : plain_kind(out.shapes()[call.result]);
  if (!is_numeric(kind)) out.need_scratch();
  return out.compute(
      start,
      {.op = Opcode::call_game, .kind = as_kind(kind), .b = start + register_size, .k = address_bits(*call.callback)},
      &term);
}

/// Adds the loop's head, and gives its item.
SUTRA_NOINLINE Local begin_items(RoutineBuilder& out, const Term& term, Register list, Label again, Label done) {
  // A warning calls the error handler, which may change the list, so each item must then be looked up anew.
  const bool stays = out.program().bindings.missing != MissingProperty::warn;
  const ShapeId shape = stays ? type_of(out, term[0]).shape : no_shape;
  const ShapeId element =
      shape != no_shape && out.shapes()[shape].kind == TypeKind::list ? out.shapes()[shape].element : no_shape;
  const ValueType type = element != no_shape ? ValueType::of(out.shapes(), element) : ValueType();
  TypeKind kind = element != no_shape ? plain_kind(out.shapes()[element]) : TypeKind::value;
  if (type.shape != no_shape) kind = TypeKind::record;

  const Register state = out.allocate(2);
  const Register item = out.allocate();
  const Label body = out.label();
  out.need_scratch();
  out.add({.op = Opcode::begin_loop, .a = state, .b = list}, &term);
  out.allocate(registers::mark_count);
  out.bind(again);
  out.test({.op = Opcode::next_item, .kind = as_kind(kind), .a = state, .b = list, .c = item}, body, done, &term);
  out.bind(body);
  return {out.locals, term.detail, item, type};
}

}  // namespace

Register emit_builtin(RoutineBuilder& out, const Term& term) {
  switch (term.builtin()) {
    case Builtin::abs: return emit_function(out, term, NumberFunction::abs);
    case Builtin::floor: return emit_function(out, term, NumberFunction::floor);
    case Builtin::ceil: return emit_function(out, term, NumberFunction::ceil);
    case Builtin::round: return emit_function(out, term, NumberFunction::round);
    case Builtin::sqrt: return emit_function(out, term, NumberFunction::sqrt);
    case Builtin::min:
    case Builtin::max:
    case Builtin::clamp: return emit_extremes(out, term);
    case Builtin::distance: return emit_distance(out, term);
    case Builtin::random:
    case Builtin::random_int: return emit_random(out, term);
    case Builtin::any:
    case Builtin::all: return emit_boolean(out, term);
    case Builtin::count: return emit_count(out, term);
    // These resolve to other kinds of term.
    case Builtin::has:
    case Builtin::in_state:
    case Builtin::base: break;
  }
  SUTRA_UNREACHABLE;
}

Register emit_call(RoutineBuilder& out, const Term& term) {
  // The first register is for the answer, which the game builds while it may still be reading the addresses after it.
  const Register start = out.allocate();
  const Register pointers = out.allocate((term.parts.size() * sizeof(void*) + register_size - 1) / register_size);
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    const Register own = out.next_free();
    const auto number = emit_enum_number(out, term[i], term.as<GameCall>().parameters[i]);
    pass(out, term, i, own, number ? *number : emit_value(out, term[i]), pointers, number.has_value());
  }
  return finish_call(out, term, start);
}

void emit_loop(RoutineBuilder& out, const Term& term, Label stop, Label done, Register count) {
  const RegisterScope scope(out);
  const Register list = emit_value(out, term[0]);
  const Label again = out.label();
  const Label held = out.label();
  const Label next = out.label();
  const std::size_t mark_slot = out.assembler.reserve(out.next_free());
  const Local item = begin_items(out, term, list, again, done);
  const Register mark = item.home + register_size;
  const std::size_t uses = out.scratch_uses();
  {
    const Override locals(out.locals, &item);
    term.builtin() == Builtin::all ? emit_condition(out, term[1], next, stop)
                                   : emit_condition(out, term[1], count == no_register ? stop : held, next);
  }
  out.bind(held);
  if (count != no_register) out.add({.op = Opcode::add_int_rk, .a = count, .b = count, .k = 1});
  out.bind(next);
  if (out.scratch_uses() != uses) {
    out.assembler.fill(mark_slot, {.op = Opcode::mark_scratch, .a = mark});
    out.add({.op = Opcode::release_scratch, .a = mark});
  }
  out.jump(again);
}

}  // namespace sutra::detail
