// The functions of expressions: the built-in ones, those in the file, and the game's own.
#include <forward_list>
#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

Point point_at(const Axes& axes, Address address) {
  return {address.base,
          {address.offset + axes.offsets[0], address.offset + axes.offsets[1], address.offset + axes.offsets[2]}};
}

Register emit_point(RoutineBuilder& out, const Term& term) {
  const ShapeId shape = small_struct_of(out, term);
  return shape != no_shape && out.shapes()[shape].axes.count > 0 ? emit_view(out, term) : emit_value(out, term);
}

/// Of two points that have been taken apart, or with a null `to` from the origin. Nothing if an axis may be no number.
SUTRA_NOINLINE std::optional<Register> emit_distance_apart(RoutineBuilder& out, const Term& from, const Term* to) {
  const auto axis_of = [](const Term* point, std::string_view axis) {
    return point != nullptr ? part_named(*point, axis) : nullptr;
  };
  std::vector<const Term*> ends;
  for (const std::string_view axis : {"x", "y", "z"}) {
    const bool may_lack = axis == "z";
    if (may_lack && axis_of(&from, axis) == nullptr && axis_of(to, axis) == nullptr) continue;
    for (const Term* point : {&from, to}) {
      const Term* end = ends.emplace_back(axis_of(point, axis));
      if (end != nullptr ? !type_of(out, *end).is(ValueType::number) : !may_lack && point != nullptr)
        return std::nullopt;
    }
  }
  const Register start = out.next_free();
  for (const Term* end : ends) end != nullptr ? emit_own_value(out, *end) : out.constant(make_integer(0));
  return out.compute(start,
                     {.op = Opcode::distance_apart, .b = start, .c = static_cast<std::uint32_t>(ends.size() / 2)});
}

/// Of points that are not two structs with axes of one type.
SUTRA_NOINLINE Register emit_other_distance(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const std::array points{scalarized(out, term[0]), scalarized(out, term[1])};
  if (points[0] != nullptr && points[1] != nullptr) {
    if (const auto distance = emit_distance_apart(out, *points[0], points[1])) return *distance;
  }
  const Register from = emit_point(out, term[0]);
  const Register to = emit_point(out, term[1]);
  return out.compute(start, {.op = Opcode::any_distance, .b = from, .c = to}, &term);
}

SUTRA_NOINLINE Register emit_distance(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const std::array shapes{type_of(out, term[0]).shape, type_of(out, term[1]).shape};
  if (shapes[0] == no_shape || shapes[1] == no_shape) return emit_other_distance(out, term);
  const Axes& a = out.shapes()[shapes[0]].axes;
  const Axes& b = out.shapes()[shapes[1]].axes;
  if (a.count == 0 || a.kind != b.kind || a.count != b.count) return emit_other_distance(out, term);

  const Point from = point_at(a, emit_address(out, term[0]));
  const Point to = point_at(b, emit_address(out, term[1]));
  const Opcode op = a.kind == TypeKind::f32 && a.count == 2 ? Opcode::distance_2f : Opcode::distance;
  return out.distance(start, {.op = op, .kind = as_kind(a.kind), .b = a.count}, from, to, shapes);
}

SUTRA_NOINLINE Register emit_function(RoutineBuilder& out, const Term& term, NumberFunction function) {
  const Register start = out.next_free();
  const Register number = emit_number(out, term[0], info(term.builtin()).name);
  return out.compute(start, {.op = Opcode::number_function, .kind = as_kind(function), .b = number}, &term);
}

/// Of a function that has no instruction of its own.
SUTRA_NOINLINE Register emit_general(RoutineBuilder& out, const Term& term) {
  const BuiltinDescriptor& described = info(term.builtin());
  const Register start = out.next_free();
  for (const Term* argument : term.parts) {
    const Register own = out.next_free();
    const Register value =
        described.takes == Takes::numbers ? emit_number(out, *argument, described.name) : emit_value(out, *argument);
    if (value != own) out.compute(own, {.op = Opcode::move, .b = value});
  }
  if (described.gives == Gives::text || described.takes == Takes::list) out.need_scratch();
  return out.compute(start,
                     {.op = Opcode::call_builtin,
                      .kind = term.which,
                      .b = start,
                      .c = static_cast<std::uint32_t>(term.parts.size()),
                      .k = described.gives == Gives::point ? out.take_temporary() : 0},
                     &term);
}

SUTRA_NOINLINE Register emit_length(RoutineBuilder& out, const Term& term) {
  const Term* point = scalarized_point(out, term[0]);
  return point != nullptr ? *emit_distance_apart(out, *point, nullptr) : emit_general(out, term);
}

SUTRA_NOINLINE Register emit_normalize(RoutineBuilder& out, const Term& term) {
  if (!is_direction(term)) return emit_general(out, term);
  const Register length = *emit_distance_apart(out, term[0], nullptr);
  const Register axis = emit_value(out, term[1]);
  return out.compute(length, {.op = Opcode::direction, .b = axis, .c = length});
}

SUTRA_NOINLINE Register emit_random(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  if (term.parts.empty()) return out.compute(start, {.op = Opcode::random});
  if (term.builtin() == Builtin::random) return emit_general(out, term);
  const Register low = emit_number(out, term[0], info(term.builtin()).name);
  const Register high = emit_number(out, term[1], info(term.builtin()).name);
  return out.compute(start, {.op = Opcode::random_int, .b = low, .c = high}, &term);
}

SUTRA_NOINLINE void pass(RoutineBuilder& out, const Term& call, std::size_t index, Register start, Register value,
                         Register pointer, bool is_enum_number) {
  const ShapeId shape = call.as<GameCall>().parameters[index];
  const TypeKind kind = is_enum_number ? out.shapes()[shape].kind : plain_kind(out.shapes()[shape]);
  if (!is_numeric(kind)) out.need_scratch();
  out.compute(start, {.op = Opcode::pass, .kind = as_kind(kind), .b = value, .c = pointer, .k = index}, &call);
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

}  // namespace

Register emit_builtin(RoutineBuilder& out, const Term& term) {
  switch (term.builtin()) {
    case Builtin::abs: return emit_function(out, term, NumberFunction::abs);
    case Builtin::floor: return emit_function(out, term, NumberFunction::floor);
    case Builtin::ceil: return emit_function(out, term, NumberFunction::ceil);
    case Builtin::round: return emit_function(out, term, NumberFunction::round);
    case Builtin::trunc: return emit_function(out, term, NumberFunction::trunc);
    case Builtin::sqrt: return emit_function(out, term, NumberFunction::sqrt);
    case Builtin::min:
    case Builtin::max:
    case Builtin::clamp: return emit_extremes(out, term);
    case Builtin::distance: return emit_distance(out, term);
    case Builtin::length: return emit_length(out, term);
    case Builtin::normalize: return emit_normalize(out, term);
    case Builtin::random:
    case Builtin::random_int: return emit_random(out, term);
    case Builtin::any:
    case Builtin::ready:
    case Builtin::all: return emit_boolean(out, term);
    case Builtin::count: return emit_count(out, term);
    case Builtin::sum: return emit_sum(out, term);
    case Builtin::max_by:
    case Builtin::min_by: return emit_best(out, term);
    case Builtin::filter:
    case Builtin::map: return emit_gathered(out, term);
    case Builtin::pick:
    case Builtin::range:
    case Builtin::lerp:
    case Builtin::sign:
    case Builtin::pow:
    case Builtin::exp:
    case Builtin::log:
    case Builtin::sin:
    case Builtin::cos:
    case Builtin::atan2:
    case Builtin::point:
    case Builtin::dot:
    case Builtin::text:
    case Builtin::lower:
    case Builtin::upper:
    case Builtin::starts_with:
    case Builtin::ends_with: return emit_general(out, term);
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
  const Register pointers = out.allocate((term.parts.size() + addresses_a_register - 1) / addresses_a_register);
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    const ShapeId shape = term.as<GameCall>().parameters[i];
    const Register pointer = pointers + static_cast<Register>(i * sizeof(void*));
    if (type_of(out, term[i]).shape == shape) {
      const Address address = emit_address(out, term[i]);
      out.add({.op = Opcode::pass_struct, .b = address.base, .c = pointer, .k = address.offset});
      continue;
    }
    const Register own = out.next_free();
    const auto number = emit_enum_number(out, term[i], shape);
    const auto emit = small_struct_of(out, term[i]) == shape ? emit_view : emit_value;
    pass(out, term, i, own, number ? *number : emit(out, term[i]), pointer, number.has_value());
  }
  return finish_call(out, term, start);
}

SUTRA_NOINLINE Register emit_apply(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  std::forward_list<Local> arguments;
  for (std::size_t i = 0; i + 1 < term.parts.size(); ++i)
    arguments.push_front({arguments.empty() ? out.locals : &arguments.front(), parameter_of(term, i),
                          emit_answer(out, term[i]), without(type_of(out, term[i]), ValueType::missing)});
  const Override locals(out.locals, &arguments.front());
  const Register result = emit_value(out, *term.parts.back());
  return result == start && out.next_free() == start + register_size
             ? start
             : out.compute(start, {.op = Opcode::move, .b = result});
}

}  // namespace sutra::detail
