// The paths that `set` and `out` write to. Their first name means what it would in an expression.

#include "base/text.hpp"
#include "compile/resolve/expressions.hpp"

namespace sutra::detail {

bool ExpressionResolver::start_at_name(std::string_view name, Destination& to) {
  if (const Term* item = context_.find_alias(name)) {
    to.root = Root::variable;
    to.variable = &item->as<CompiledVariable>();
    return true;
  }
  if (variable_owner(context_.scope, name) != nullptr) {
    const auto variable = context_.find_variable(name, to.place);
    if (variable) to.root = Root::variable;
    to.variable = variable.value_or(nullptr);
    return variable.has_value();
  }
  const Entry* entry = context_.find(Table::values, name);
  if (entry == nullptr) {
    warn_if_foreign(name, to.place);
    note_if_near_variable(name, to.place);
    return false;
  }
  const JsonRef text =
      entry->definition->declared || entry->definition->assumed ? JsonRef() : formula_text(entry->definition->at);
  const Expression* path = text ? expression_of(text) : nullptr;
  const Expression* first = path;
  while (first != nullptr && is_path(*first) && first->form != Expression::Form::name) first = first->parts.data();
  if (first == nullptr || first->form != Expression::Form::name || first->text == "options" || first->text == "clock") {
    context_.error(to.place, cat("the value ", in_quotes(name), " is computed, so it cannot be written"),
                   R"(make it a variable, or set what it is computed from)");
    to.root = Root::variable;
    return true;
  }
  const InDefinition inside(*this, *entry);
  const Override string(string_, text);
  follow_path(*path, to);
  return true;
}

void ExpressionResolver::follow_path(const Expression& path, Destination& to) {
  if (path.form != Expression::Form::name) {
    follow_path(path.parts[0], to);
    if (path.form == Expression::Form::member)
      to.add(path.text);
    else
      to.add(text_of(path.parts[1]), expression(path.parts[1]));
  } else if (path.text == "game" || path.text == "event") {
    to.root = path.text == "game" ? Root::game : Root::event;
  } else if (path.text != "entity" && !start_at_name(path.text, to)) {
    to.add(path.text);
  }
}

const Term* ExpressionResolver::clamped(const Record& attribute, const PropertyWrite& write) {
  const Term* value = write.value;
  const auto call = [&](Builtin builtin, std::span<const Term* const> arguments) {
    Term* term = terms_.make(TermKind::builtin, StaticType::number, value->place, arguments);
    term->which = static_cast<std::uint8_t>(builtin);
    term->text = value->text;
    return terms_.fold(term);
  };
  const bool is_whole = write.direct && write.kind != TypeKind::f32 && write.kind != TypeKind::f64;
  const Override scope(context_.scope, &context_.scopes.root());
  const Override aliases(context_.aliases, nullptr);
  for (const auto& [key, builtin] : {std::pair(Key::min, Builtin::max), std::pair(Key::max, Builtin::min)}) {
    if (!attribute.get(key)) continue;
    const Term* limit = this->value(attribute.get(key), context_.path);
    if (is_whole) limit = call(key == Key::min ? Builtin::ceil : Builtin::floor, {&limit, 1});
    value = call(builtin, std::array{terms_.numeric(value), limit});
  }
  return value;
}

SUTRA_NOINLINE void ExpressionResolver::refuse_if_copy(const Term& item, const Destination& to) {
  const Shapes& shapes = context_.shapes;
  ShapeId shape = to.steps.empty() ? no_shape : item.shape;
  for (const std::string_view step : to.steps) {
    if (shape == no_shape || shapes[shape].kind == TypeKind::handle) return;
    const Field* field = shapes[shape].find(step);
    shape = shapes.unwrapped(field != nullptr ? field->shape : shapes[shape].element);
  }
  if (shape == no_shape) return;
  context_.error(to.place, cat(in_quotes(to.written), " would change only the copy that \"each\" made of the item"),
                 "loop over handles, or write to the list by index");
}

/// A `set` adds any key to JSON, so nothing else would notice. In a struct, such a name is no bound field.
SUTRA_NOINLINE void ExpressionResolver::note_if_near_variable(std::string_view name, SourcePos place) {
  if (context_.shapes[context_.program.entity_shape].kind != TypeKind::json || context_.find_attribute(name)) return;
  Names variables;
  for (const Scope* around = context_.scope; around != nullptr; around = around->parent) {
    if (around->block->defaults.contains(name)) return;
    for (const auto& variable : around->block->variables) variables.push_back(variable.first);
  }
  const auto meant = context_.report->full() ? std::nullopt : slip_for(name, variables);
  if (!meant) return;
  // `cuont` can only be `count`, but `kills` beside `skills` may well be a field.
  const std::string own = lowered(name);
  const std::string other = lowered(*meant);
  const bool is_sure = std::is_permutation(own.begin(), own.end(), other.begin(), other.end());
  Advice advice(cat("did you mean ", in_quotes(*meant), "? For a field of the entity, write entity.", name));
  advice = is_sure ? std::move(advice).changing(repair::respell(name, *meant))
                   : std::move(advice).offering(repair::respell(name, *meant));
  context_.near_variables.emplace(
      name, make_diagnostic({place, context_.path}, cat("there is no variable named ", in_quotes(name)),
                            std::move(advice).offering(repair::respell(name, cat("entity.", name)))));
}

SUTRA_NOINLINE PropertyWrite ExpressionResolver::write(const JsonRef& member, const Path* path) {
  const Target target = target_in_key(member);
  // `"ammo": "ammo - 1"` would write that very text. A text such as "state.idle" or "anim-idle" is meant as it stands.
  const Expression* sum =
      member->is(Tag::string) && member->text().find(target.steps.front().text) != std::string_view::npos
          ? expression_of(member)
          : nullptr;
  const bool is_word = sum != nullptr && std::all_of(member->text().begin(), member->text().end(), [](char c) {
                         return is_letter(c) || c == '_' || c == '.' || c == '/' || c == '-';
                       });
  if (sum == nullptr || is_word || is_path(*sum) || !mentions(*sum, target.steps.front().text))
    return write(target, value(member, path));
  context_.error(place_of(member), cat("this would write the text ", in_quotes(member->text()), ", and not compute it"),
                 Advice(cat(R"(write {"$expr": )", in_quotes(member->text()),
                            R"(}; for the text itself, write {"$expr": "'...'"})"))
                     .changing(repair::wrap_value("$expr")));
  return write(target, terms_.unknown(place_of(member)));
}

SUTRA_NOINLINE PropertyWrite ExpressionResolver::write(const Target& target, const Term* value) {
  Destination to{.written = target.text, .place = target.place};
  const std::string_view first = target.steps.front().text;
  const bool has_more = target.steps.size() > 1;
  if (has_more && (first == "entity" || first == "game" || first == "event")) {
    if (first != "entity") to.root = first == "game" ? Root::game : Root::event;
    if (target.text[first.size()] == '.') to.whole = target.text.substr(first.size() + 1);
  } else if (is_root_word(first) || !start_at_name(first, to)) {
    to.add(first);
    to.whole = target.text;
  }
  for (const Target::Step& step : std::span(target.steps).subspan(1))
    to.add(step.text, step.computed ? expression_text(step.computed) : nullptr);
  if (target.is_computed()) to.whole = {};

  const auto is_option = [&](const Options* options) {
    return std::any_of(options->terms.begin(), options->terms.end(),
                       [&](const auto& option) { return option.first == target.steps[1].text; });
  };
  for (const Options* options = context_.options; first == "options" && has_more && options != nullptr;
       options = options->outer) {
    if (!is_option(options)) continue;
    context_.error(to.place, cat("the option ", in_quotes(target.steps[1].text), " cannot be written"),
                   R"(copy the option to a variable, in "variables", and set that)");
    to.root = Root::variable;
  }
  if (to.root != Root::variable && to.steps.empty()) {
    context_.error(to.place,
                   cat(in_quotes(target.text), " is the whole entity, game state or event, which cannot be written"),
                   "write one of its fields");
    to.root = Root::variable;
  }

  if (const Term* item = context_.find_alias(first)) refuse_if_copy(*item, to);

  const auto& attributes = context_.program.document->attributes;
  const auto attribute =
      to.root == Root::entity && to.steps.size() == 1 ? attributes.find(to.steps.front()) : attributes.end();
  PropertyWrite made = properties_.write(to, value);
  if (attribute != attributes.end() && clamps_base(attribute->second) &&
      !(value->is_constant() && value->value.tag == Tag::null))
    made.value = clamped(attribute->second, made);
  return made;
}

}  // namespace sutra::detail
