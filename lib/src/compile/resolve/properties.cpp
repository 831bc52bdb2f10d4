#include <algorithm>

#include "compile/resolve/properties.hpp"

namespace sutra::detail {

PropertyPath PropertyResolver::keep(const Names& steps) {
  const auto kept = context_.arena.make_array<std::string_view>(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) kept[i] = context_.arena.copy(steps[i]);
  return kept;
}

std::string_view PropertyResolver::name_of(Root root, PropertyPath steps) {
  if (steps.empty()) return root == Root::game ? "game" : "entity";
  return context_.arena.copy(cat(root == Root::game ? "game." : "", join(steps, ".")));
}

const Term* PropertyResolver::property(Root root, PropertyPath steps, std::string_view whole, SourcePos place) {
  const auto attribute = root == Root::entity && !steps.empty()
                             ? context_.find_attribute(whole.empty() ? steps.front() : whole)
                             : std::nullopt;
  if (!attribute) return stored_property(root, steps, whole, place);
  if (context_.attribute) context_.formulas[*context_.attribute].needs.push_back(*attribute);
  Term* term = terms_.make(TermKind::attribute, StaticType::unknown, place);
  term->detail = &context_.program.attributes[*attribute];
  term->text = context_.program.attributes[*attribute].name;
  return whole.empty() ? members(term, steps.subspan(1), place) : term;
}

const Term* PropertyResolver::stored_property(Root root, PropertyPath steps, std::string_view whole, SourcePos place) {
  const ShapeId shape = root == Root::entity ? context_.program.entity_shape : context_.program.game_shape;
  if (context_.shapes[shape].kind != TypeKind::json) return struct_property(root, steps, whole, place);
  if (steps.size() == 1 && steps.front() == whole) whole = {};
  const std::string_view gap("\0", 1);
  const PropertyRead*& read = json_reads_[cat(root == Root::game ? "g" : "e", whole, gap, join(steps, gap))];
  if (read == nullptr) {
    const auto slot =
        static_cast<std::uint32_t>(std::min<std::size_t>(json_reads_.size() - 1, PropertyRead::cache_slots));
    if (root == Root::game && slot < PropertyRead::cache_slots) context_.program.game_slots |= std::uint64_t{1} << slot;
    read = context_.arena.make(PropertyRead{.root = root,
                                            .shape = shape,
                                            .slot = slot,
                                            .whole = whole,
                                            .steps = keep({steps.begin(), steps.end()}),
                                            .name = name_of(root, steps)});
  }
  if (root == Root::entity && !steps.empty()) context_.json_fields_read.insert(read->steps.front());
  Term* term = terms_.make(TermKind::read, StaticType::unknown, place);
  term->detail = read;
  term->text = read->name;
  return term;
}

const Field* PropertyResolver::find_field(ShapeId owner, std::string_view name, SourcePos place, bool is_bare) {
  const Shape& shape = context_.shapes[owner];
  if (const Field* field = shape.find(name)) return field;
  place = place_of_step(place, name);
  if (is_same_type(shape.type, type_of<NoGame>())) {
    context_.error(place, cat("these rules read or write game.", name, ", but have no game state"),
                   "name its type: sutra::Sutra<Entity, Game>");
  } else if (const Scope* other = owner == context_.program.entity_shape ? context_.foreign_owner(name) : nullptr) {
    context_.error(place,
                   cat("the variable ", in_quotes(name), " is not seen here, as it belongs to ",
                       other->path != nullptr ? to_string(other->path) : "the root", ", and no field has that name"),
                   "move the variable to a block around both places");
  } else if (shape.kind != TypeKind::record) {
    context_.error(place, cat("this is ", describe(shape), ", which has no field ", in_quotes(name)),
                   "remove that part of the path");
  } else if (owner == context_.program.entity_shape &&
             context_.shapes[context_.program.game_shape].find(name) != nullptr) {
    context_.error(place, cat("no field ", in_quotes(name), " is bound in the entity"),
                   Advice(cat("write game.", name)).offering(repair::respell(name, cat("game.", name))));
  } else if (owner != context_.program.entity_shape && owner != context_.program.game_shape &&
             context_.shapes.binds(name)) {
    context_.error(place, cat("no field ", in_quotes(name), " is bound in this struct, only in another"),
                   cat("check the path; for an inherited member, name the struct: rules.field<Derived>(",
                       in_quotes(name), ", &Base::member)"));
  } else if (owner == context_.program.entity_shape && context_.program.bindings.values.contains(name)) {
    context_.error(place, cat("the game supplies the value ", in_quotes(name), ", but the rules do not declare it"),
                   Advice(cat(R"(add "values": {)", in_quotes(name), R"(: {"type": "customFunction"}})"))
                       .offering(repair::define("values", name, R"({ "type": "customFunction" })")));
  } else if (owner == context_.program.entity_shape && context_.shapes.binds(name)) {
    context_.error(
        place, cat("no field ", in_quotes(name), " is bound in the entity, only in another struct"),
        cat("check the path, or bind the entity's own: rules.field(", in_quotes(name), ", &Entity::member)"));
  } else if (!context_.report->full()) {
    Names names = shape.field_names();
    const Names conditions =
        owner == context_.program.entity_shape ? context_.scopes.names(Table::conditions) : Names();
    names.insert(names.end(), conditions.begin(), conditions.end());
    for (const Scope* around = owner == context_.program.entity_shape ? context_.scope : nullptr; around != nullptr;
         around = around->parent) {
      for (const auto& variable : around->block->variables) names.push_back(variable.first);
    }
    Advice fix = cat("bind it in C++: rules.field(", in_quotes(name), ", &Type::member)");
    if (is_bare && owner == context_.program.entity_shape)
      fix =
          Advice(R"(declare it under "variables", or )" + fix.text).offering(repair::define("variables", name, "null"));
    context_.error(place,
                   cat("no field ", in_quotes(name), " is bound",
                       owner == context_.program.game_shape ? " in the game state" : ""),
                   suggest(name, names, std::move(fix)));
  }
  return nullptr;
}

void PropertyResolver::use_field(const Field& field, bool written) {
  auto& used = context_.program.fields_used;
  auto use = std::find_if(used.begin(), used.end(), [&field](FieldUse each) { return each.field == &field; });
  if (use == used.end()) use = used.insert(use, {&field});
  use->written = use->written || written;
}

const Term* PropertyResolver::struct_property(Root root, PropertyPath steps, std::string_view whole, SourcePos place) {
  PropertyRead read{.root = root,
                    .shape = root == Root::entity ? context_.program.entity_shape : context_.program.game_shape};
  const Shape& top = context_.shapes[read.shape];
  // A getter may be bound under a dotted name, in place of a nested struct.
  const std::string dotted = whole.empty() ? join(steps, ".") : std::string(whole);
  const std::array<std::string_view, 1> one_step{dotted};
  if (top.find(dotted) != nullptr && (!whole.empty() || top.find(steps.front()) == nullptr)) steps = one_step;
  for (const Field& field : top.fields) {
    if (root == Root::entity && (steps.empty() || field.name == steps.front())) use_field(field, false);
  }
  const PropertyPath all = steps;
  for (; !steps.empty(); steps = steps.subspan(1)) {
    const Field* field = context_.shapes[read.shape].find(steps.front());
    if (field == nullptr || field->get) break;
    read.offset += static_cast<std::uint32_t>(field->offset);
    read.shape = field->shape;
  }
  const Shape& shape = context_.shapes[read.shape];
  Term* term = terms_.make(shape.is_plain_number() ? TermKind::number : TermKind::read, StaticType::unknown, place);
  term->detail = context_.arena.make(read);
  if (!steps.empty()) term->text = name_of(root, all.first(all.size() - steps.size()));
  terms_.give_shape(*term, read.shape);
  return members(term, steps, place);
}

const Field* PropertyResolver::likely_field(std::string_view name) const {
  for (const ShapeId handle : context_.shapes.handles()) {
    if (const Field* field = context_.shapes[context_.shapes[handle].element].find(name)) return field;
  }
  return nullptr;
}

const Term* PropertyResolver::members(const Term* owner, PropertyPath steps, SourcePos place) {
  for (const std::string_view step : steps) {
    if (owner->is_constant()) {
      if (const Cell found = Access(context_.shapes, context_.arena).member(owner->value, step);
          found.tag != Tag::missing) {
        owner = terms_.constant(found, place);
        continue;
      }
    }
    Term* term = terms_.make(TermKind::member, StaticType::unknown, place, {&owner, 1});
    term->value = make_string(context_.arena.copy(step));
    term->text = context_.arena.copy(cat(owner->text, owner->text.empty() ? "" : ".", step));
    term->which = static_cast<std::uint8_t>(context_.key_form);
    term->optional = owner->optional;
    if (const ShapeId owner_shape = context_.shapes.followed(owner->shape);
        owner_shape == no_shape || context_.shapes[owner_shape].kind == TypeKind::json) {
      term->detail = likely_field(step);
    } else {
      const Shape& shape = context_.shapes[owner_shape];
      if ((shape.kind == TypeKind::list || is_text(shape.kind)) && step == "length") {
        term->type = StaticType::number;
        term->typed = true;
      } else if (shape.kind == TypeKind::map && step == "length" && context_.key_form == KeyForm::dot) {
        context_.error(place, cat(in_quotes(owner->text), " is a map, which has no length"),
                       "bind a getter for its size; for a key of that name, write ['length']");
      } else if (shape.kind == TypeKind::map || (shape.kind == TypeKind::list && parse_index(step))) {
        terms_.give_shape(*term, shape.element);
        term->optional = true;
      } else if (const Field* field = find_field(owner_shape, step, place, owner->text == name_of(Root::entity, {}))) {
        term->detail = field;
        terms_.give_shape(*term, field->shape);
      }
    }
    owner = term;
  }
  return owner;
}

const Term* PropertyResolver::option(PropertyPath steps, SourcePos place) {
  context_.depends_on_caller = true;
  Names known;
  for (const Options* options = context_.options; options != nullptr && !steps.empty(); options = options->outer) {
    for (const auto& [name, term] : options->terms) {
      if (name == steps.front()) return members(term, steps.subspan(1), place);
      known.push_back(name);
    }
  }
  if (steps.empty())
    context_.error(place, "options is not a value",
                   "name one, as in options.speed; a field of that name is entity.options");
  else
    context_.error(place_of_step(place, steps.front()),
                   cat("there is no option named ", in_quotes(steps.front()), " here"),
                   suggest(steps.front(), known, R"(declare it, with a default, in "options")"));
  return terms_.unknown(place);
}

const Term* PropertyResolver::clock(PropertyPath steps, SourcePos place) {
  const Names names{"time", "dt", "tick"};
  const auto which = steps.size() == 1 ? std::find(names.begin(), names.end(), steps.front()) : names.end();
  if (which == names.end()) {
    context_.error(place, "the clock has only time, dt and tick",
                   "write clock.time; a field of that name is entity.clock");
    return terms_.unknown(place);
  }
  context_.need_agent("read the clock", place);
  Term* term = terms_.make(TermKind::clock, StaticType::number, place);
  term->which = static_cast<std::uint8_t>(which - names.begin());
  return term;
}

}  // namespace sutra::detail
