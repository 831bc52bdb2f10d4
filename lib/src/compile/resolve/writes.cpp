#include "bindings/unbound.hpp"
#include "compile/resolve/properties.hpp"

namespace sutra::detail {

namespace {

Advice advice_for(const Term& given, const Term& target) {
  if (given.type == StaticType::object && target.type == StaticType::object)
    return R"(give every field of the struct, or set one by its path, as in "position.x")";
  if (!given.is_constant() || given.type != StaticType::text || target.type == StaticType::text)
    return "give it a value of its type";
  return Advice(R"(give it a value of its type; to compute one, write {"$expr": "..."})")
      .offering(repair::wrap_value("$expr"));
}

}  // namespace

PropertyWrite PropertyResolver::write(const Destination& to, const Term* value, bool is_default) {
  const std::string_view key = to.written;
  const SourcePos place = to.place;
  PropertyWrite made{.root = to.root,
                     .whole = to.whole,
                     .written = key,
                     .steps = keep(to.steps),
                     .value = value,
                     .place = place,
                     .variable = to.variable};
  if (std::any_of(to.keys.begin(), to.keys.end(), [](const Term* each) { return each != nullptr; }))
    made.keys = context_.arena.copy_array(to.keys);
  if (made.root == Root::variable) {
    check_variable_write(made);
    return made;
  }

  const SubjectTypes& types = context_.program.bindings.types;
  const auto attribute = made.root == Root::entity ? context_.find_attribute(to.steps.front()) : std::nullopt;
  if (made.root == Root::event) {
    if (context_.within == Within::tree)
      context_.error(place, "there is no event to change here", R"(set event.x in an "on" handler)");
  } else if (attribute && context_.program.attributes[*attribute].derived) {
    context_.error(place, cat("the attribute ", in_quotes(key), " is derived, so it cannot be set"),
                   "set what it is derived from");
  } else if (!(made.root == Root::entity ? types.entity_writable : types.game_writable)) {
    if (!is_default)
      context_.error(place, cat(in_quotes(key), " cannot be set, as the game gives it as const"),
                     "emit an action for the game to act on");
  } else if ((made.root == Root::entity ? types.entity : types.game)->kind != TypeKind::json) {
    check_struct_write(made, is_default);
  }
  return made;
}

void PropertyResolver::check_variable_write(PropertyWrite& made) {
  if (made.variable == nullptr || made.variable->type == StaticType::unknown) return;
  const StaticType type = made.variable->type;
  if (type == StaticType::number) made.value = terms_.numeric(made.value);
  const StaticType given = made.value->type;
  if (made.steps.empty() && (given == type || (given == StaticType::unknown && !made.value->is_constant()))) return;
  context_.error(
      made.steps.empty() ? made.value->place : made.place,
      cat("the variable ", in_quotes(made.variable->name), " began as ", describe(type), ", so it ",
          made.steps.empty() ? cat("cannot be set to ", made.value->is_constant() ? describe(made.value->value)
                                                                                  : std::string(describe(given)))
                             : "has no parts"),
      made.value->is_constant() && given == StaticType::text
          ? Advice(R"(to compute a value, write {"$expr": "..."})").offering(repair::wrap_value("$expr"))
          : Advice("give it a value of its type, or let it begin as null to take any"));
}

void PropertyResolver::check_struct_write(PropertyWrite& made, bool is_default) {
  const Shapes& shapes = context_.shapes;
  ShapeId shape = made.root == Root::entity ? context_.program.entity_shape : context_.program.game_shape;
  if (shapes[shape].find(made.whole) != nullptr) made.steps = keep({made.whole});
  bool at_an_offset = made.keys.empty();
  std::string_view locked;
  // What a pointer or a handle leads to can be written, whether or not the field that holds it can.
  const auto go_inside = [&] {
    for (; shapes[shape].kind == TypeKind::optional || shapes[shape].kind == TypeKind::handle;
         shape = shapes[shape].element) {
      if (shapes[shape].leads_away()) locked = shapes[shape].has_const_items() ? made.written : "";
      at_an_offset = false;
    }
  };
  for (std::size_t i = 0; i < made.steps.size(); ++i) {
    const std::string_view step = made.steps[i];
    const bool computed = !made.keys.empty() && made.keys[i] != nullptr;
    go_inside();
    const TypeKind kind = shapes[shape].kind;
    at_an_offset = at_an_offset && kind == TypeKind::record;
    if (kind == TypeKind::json || (computed && kind == TypeKind::record)) {
      shape = no_shape;
      break;
    }
    if (kind == TypeKind::map || (kind == TypeKind::list && (computed || parse_index(step)))) {
      if (shapes[shape].has_const_items()) locked = made.written;
      shape = shapes[shape].element;
      continue;
    }
    const Field* field = find_field(shape, step, made.place, made.root == Root::entity && i == 0);
    if (field == nullptr) return;
    if (made.root == Root::entity && i == 0 && !is_default) use_field(*field, field->writable);
    if (!field->writable || field->refers) locked = field->refers ? "" : step;
    at_an_offset = at_an_offset && !field->get;
    made.offset += static_cast<std::uint32_t>(field->offset);
    shape = field->shape;
  }
  if (shape != no_shape && shapes[shape].is_pointer() && shapes[shapes[shape].element].kind < TypeKind::json)
    go_inside();
  if (!locked.empty() && !is_default)
    return context_.error(made.place, cat("the field ", in_quotes(locked), " is read-only"),
                          "bind it with a setter, or emit an action for the game to act on");
  if (shape == no_shape) return;
  if (shapes[shape].is_pointer() && !is_default)
    return context_.error(made.place, cat(in_quotes(made.written), " is a pointer, which rules cannot point elsewhere"),
                          "write to a field of what it points at, or make it a handle");
  made.kind = shapes[shape].kind;
  if (at_an_offset && locked.empty()) made.shape = shape;
  made.direct = at_an_offset && shapes[shape].is_plain_number();
  if (is_numeric(made.kind)) made.value = terms_.numeric(made.value);
  check_struct_value(made, shape);
}

void PropertyResolver::check_struct_value(const PropertyWrite& made, ShapeId shape) {
  const Shapes& shapes = context_.shapes;
  context_.hand_over(*made.value, shape, in_quotes(made.written), repair::wrap_in_call("trunc").at(made.place));

  // A number that is out of range is a run-time error, as the format says. Only a wrong type is one now.
  Term target;
  terms_.give_shape(target, shape);
  const Term& given = *made.value;
  Refusal refusal;
  const bool is_spelt_out = given.is_constant() || given.op == TermKind::object || given.op == TermKind::list;
  if (is_spelt_out && (given.type != StaticType::number || target.type != StaticType::number))
    refusal = Access(context_.shapes, context_.arena).check(shape, outline(given, context_.arena), Coverage::written);
  else if (given.type != StaticType::unknown && target.type != StaticType::unknown && given.type != target.type)
    refusal = cat("it takes ", describe(context_.shapes[target.shape]));
  else if (given.shape == target.shape && given.shape != no_shape && shapes[given.shape].copy_loses_members())
    return context_.error(given.place, std::string(cannot_copy_whole), how_to_bind_whole);
  if (!refusal.empty())
    context_.error(given.place, cat("this cannot be written to ", in_quotes(made.written), ": ", refusal),
                   advice_for(given, target));
}

}  // namespace sutra::detail
