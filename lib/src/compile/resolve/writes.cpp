#include "compile/resolve/properties.hpp"

namespace sutra::detail {

PropertyWrite PropertyResolver::write(std::string_view key, SourcePos place, const Term* written, bool is_default) {
  PropertyWrite made{.whole = key, .written = key, .value = written, .place = place};
  Names steps = is_default ? Names{key} : split_property(key);
  if (steps.size() > 1 && (steps[0] == "entity" || steps[0] == "game" || steps[0] == "event")) {
    if (steps[0] != "entity") made.root = steps[0] == "game" ? Root::game : Root::event;
    made.whole = key[steps[0].size()] == '.' ? key.substr(steps[0].size() + 1) : std::string_view();
    steps.erase(steps.begin());
  }
  made.steps = keep(steps);
  const SubjectTypes& types = context_.program.bindings.types;
  const auto attribute = made.root == Root::entity ? context_.find_attribute(steps.front()) : std::nullopt;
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

void PropertyResolver::check_struct_write(PropertyWrite& made, bool is_default) {
  ShapeId shape = made.root == Root::entity ? context_.program.entity_shape : context_.program.game_shape;
  if (context_.shapes[shape].find(made.whole) != nullptr) made.steps = keep({made.whole});
  bool at_an_offset = true;
  bool writable = true;
  for (const std::string_view& step : made.steps) {
    at_an_offset = at_an_offset && context_.shapes[shape].kind == TypeKind::record;
    shape = context_.shapes.unwrapped(shape);
    if (context_.shapes[shape].kind == TypeKind::json) return;
    if (context_.shapes[shape].kind == TypeKind::list && parse_index(step)) {
      shape = context_.shapes[shape].element;
      continue;
    }
    const Field* field = find_field(shape, step, made.place);
    if (field == nullptr) return;
    if (made.root == Root::entity && &step == made.steps.data() && !is_default) use_field(*field, true);
    if (!field->writable && !is_default)
      return context_.error(made.place, cat("the field ", in_quotes(step), " is read-only"),
                            "bind it with a setter, or emit an action for the game to act on");
    at_an_offset = at_an_offset && !field->get;
    writable = writable && field->writable;
    made.offset += static_cast<std::uint32_t>(field->offset);
    shape = field->shape;
  }
  made.kind = context_.shapes[shape].kind;
  if (at_an_offset && writable) made.shape = shape;
  made.direct = at_an_offset && context_.shapes[shape].is_plain_number();

  // A number that is out of range is a run-time error, as the format says. Only a wrong type is one now.
  Term target;
  terms_.give_shape(target, shape);
  const Term& given = *made.value;
  Refusal refusal;
  if (given.is_constant() && (given.type != StaticType::number || target.type != StaticType::number))
    refusal = Access(context_.shapes, context_.arena).check(shape, given.value);
  else if (given.type != StaticType::unknown && target.type != StaticType::unknown && given.type != target.type)
    refusal = cat("it takes ", describe(context_.shapes[target.shape]));
  if (!refusal.empty())
    context_.error(given.place, cat("this cannot be written to ", in_quotes(made.written), ": ", refusal),
                   given.is_constant() && given.type == StaticType::text && target.type != StaticType::text
                       ? R"(give it a value of its type; to compute one, write {"$expr": "..."})"
                       : "give it a value of its type");
}

}  // namespace sutra::detail
