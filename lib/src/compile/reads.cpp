// Paths, for reading and for writing. In a struct, a path becomes an offset as far as it can.
#include <algorithm>

#include "compile/compiler.hpp"
#include "support/text.hpp"

namespace sutra::detail {

using Form = Expression::Form;

Steps Compiler::keep(const Names& steps) {
  const auto kept = arena_.make_array<std::string_view>(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) kept[i] = arena_.copy(steps[i]);
  return kept;
}

void Compiler::give_shape(Term& term, ShapeId shape_id) const {
  term.shape = shapes_.unwrapped(shape_id);
  if (term.shape == no_shape) return;
  const Shape& shape = shapes_[term.shape];
  term.typed = shape.kind != TypeKind::json && shape.kind != TypeKind::value;
  if (!term.typed)
    term.shape = no_shape;
  else if (is_text(shape.kind) || !shape.enumerators.empty())
    term.sort = Sort::text;
  else if (is_numeric(shape.kind))
    term.sort = shape.kind == TypeKind::boolean ? Sort::flag : Sort::number;
  else
    term.sort = shape.kind == TypeKind::list ? Sort::list : Sort::object;
}

const Term* Compiler::labelled(const Term* term, std::string_view text, Place place, bool watched) {
  if (term->op == Op::named) return term;
  Term* copy = arena_.make(*term);
  copy->text = text;
  copy->place = place;
  const bool may_be_missing =
      term->op == Op::member || term->op == Op::index || (term->op == Op::read && term->shape == no_shape);
  copy->watched = watched && may_be_missing && program_.bindings.missing != MissingProperty::allow;
  return copy;
}

SUTRA_NOINLINE const Term* Compiler::path_expression(const Expression& written, bool watched) {
  Names steps;
  const Expression* first = &written;
  for (;; first = first->parts.data()) {
    if (first->form == Form::member)
      steps.push_back(first->text);
    else if (first->form == Form::index && first->parts[1].form == Form::literal &&
             first->parts[1].value.tag == Tag::string)
      steps.push_back(first->parts[1].text);
    else
      break;
  }
  std::reverse(steps.begin(), steps.end());
  const Place place = place_in(written);
  const Term* term = nullptr;
  if (first->form == Form::name) {
    term = path_from_name(*first, steps, written);
  } else if (first->form == Form::index) {
    const Expression& owner = first->parts[0];
    const Term* list = owner.form == Form::name ? path_from_name(owner, {}, *first) : maybe_missing(owner);
    Term* item = make(Op::index, Sort::unknown, place, std::array{list, expression(first->parts[1])});
    if (list->shape != no_shape) give_shape(*item, shapes_[list->shape].element);
    term = members(item, steps, place);
  } else {
    term = members(expression(*first), steps, place);
  }
  return labelled(term, text_of(written), place, watched);
}

SUTRA_NOINLINE const Term* Compiler::path_from_name(const Expression& name, Steps steps, const Expression& whole) {
  const Place place = place_in(name);
  for (const Variable* variable = variables_; variable != nullptr; variable = variable->outer) {
    if (variable->name == name.text) return members(variable->term, steps, place);
  }
  if (name.text == "entity" || name.text == "game")
    return property(name.text == "game" ? Root::game : Root::entity, steps, {}, place);
  if (name.text == "options") return option(steps, place);
  if (name.text == "clock") return clock(steps, place);
  if (name.text == "event") {
    depends_on_caller_ = true;
    if (within_ == Within::tree)
      error(place, "there is no event here",
            "event.x belongs in handlers, hooks and guards; a field of that name is entity.event");
    return members(make(Op::event, Sort::unknown, place), steps, place);
  }
  if (&name == &whole && name.text != own_name_) {
    if (const Entry* entry = find(Table::conditions, name.text)) return named_condition(*entry, place);
  }
  Names all{name.text};
  all.insert(all.end(), steps.begin(), steps.end());
  return property(Root::entity, all, {}, place);
}

std::optional<std::uint32_t> Compiler::find_attribute(std::string_view name) const {
  const auto& all = program_.attributes;
  const auto found =
      std::lower_bound(all.begin(), all.end(), name,
                       [](const CompiledAttribute& each, std::string_view wanted) { return each.name < wanted; });
  if (found == all.end() || found->name != name) return std::nullopt;
  return static_cast<std::uint32_t>(found - all.begin());
}

const Term* Compiler::property(Root root, Steps steps, std::string_view whole, Place place) {
  const auto attribute =
      root == Root::entity && !steps.empty() ? find_attribute(whole.empty() ? steps.front() : whole) : std::nullopt;
  if (!attribute) return stored_property(root, steps, whole, place);
  if (attribute_) formulas_[*attribute_].needs.push_back(*attribute);
  Term* term = make(Op::attribute, Sort::unknown, place);
  term->detail = &program_.attributes[*attribute];
  return whole.empty() ? members(term, steps.subspan(1), place) : term;
}

const Term* Compiler::stored_property(Root root, Steps steps, std::string_view whole, Place place) {
  const ShapeId shape = root == Root::entity ? program_.entity_shape : program_.game_shape;
  if (shapes_[shape].kind != TypeKind::json) return struct_property(root, steps, whole, place);
  if (steps.size() == 1 && steps.front() == whole) whole = {};
  const std::string_view gap("\0", 1);
  const Read*& read = json_reads_[cat(root == Root::game ? "g" : "e", whole, gap, join(steps, gap))];
  if (read == nullptr) {
    const auto slot = static_cast<std::uint32_t>(std::min<std::size_t>(json_reads_.size() - 1, Read::cache_slots));
    if (root == Root::game && slot < Read::cache_slots) program_.game_slots |= std::uint64_t{1} << slot;
    read = arena_.make(
        Read{.root = root, .shape = shape, .slot = slot, .whole = whole, .steps = keep({steps.begin(), steps.end()})});
  }
  Term* term = make(Op::read, Sort::unknown, place);
  term->detail = read;
  return term;
}

const Field* Compiler::find_field(ShapeId owner, std::string_view name, Place place) {
  const Shape& shape = shapes_[owner];
  if (const Field* field = shape.find(name)) return field;
  if (shape.type == type_of<NoGame>()) {
    error(place, cat("these rules read or write game.", name, ", but have no game state"),
          "name its type: sutra::Sutra<Entity, Game>");
  } else if (shape.kind != TypeKind::record) {
    error(place, cat("this is ", describe(shape), ", which has no field ", in_quotes(name)),
          "remove that part of the path");
  } else if (owner == program_.entity_shape && shapes_[program_.game_shape].find(name) != nullptr) {
    error(place, cat("no field ", in_quotes(name), " is bound in the entity"), cat("write game.", name));
  } else if (!report_->full()) {
    Names names = shape.field_names();
    const Names conditions = owner == program_.entity_shape ? scopes_.names(Table::conditions) : Names();
    names.insert(names.end(), conditions.begin(), conditions.end());
    error(place,
          cat("no field ", in_quotes(name), " is bound", owner == program_.game_shape ? " in the game state" : ""),
          suggest(name, names, cat("bind it in C++: rules.field(", in_quotes(name), ", &Type::member)")));
  }
  return nullptr;
}

void Compiler::use_field(const Field& field, bool written) {
  auto& used = program_.fields_used;
  auto use = std::find_if(used.begin(), used.end(), [&field](FieldUse each) { return each.field == &field; });
  if (use == used.end()) use = used.insert(use, {&field});
  use->written = use->written || written;
}

const Term* Compiler::struct_property(Root root, Steps steps, std::string_view whole, Place place) {
  Read read{.root = root, .shape = root == Root::entity ? program_.entity_shape : program_.game_shape};
  const Shape& top = shapes_[read.shape];
  // A getter may be bound under a dotted name, in place of a nested struct.
  const std::string dotted = whole.empty() ? join(steps, ".") : std::string(whole);
  const std::array<std::string_view, 1> one_step{dotted};
  if (top.find(dotted) != nullptr && (!whole.empty() || top.find(steps.front()) == nullptr)) steps = one_step;
  for (const Field& field : top.fields) {
    if (root == Root::entity && (steps.empty() || field.name == steps.front())) use_field(field, false);
  }
  for (; !steps.empty(); steps = steps.subspan(1)) {
    const Field* field = shapes_[read.shape].find(steps.front());
    if (field == nullptr || field->get) break;
    read.offset += static_cast<std::uint32_t>(field->offset);
    read.shape = field->shape;
  }
  const Shape& shape = shapes_[read.shape];
  Term* term = make(is_numeric(shape.kind) && shape.enumerators.empty() ? Op::number : Op::read, Sort::unknown, place);
  term->which = static_cast<std::uint8_t>(shape.kind);
  term->detail = arena_.make(read);
  give_shape(*term, read.shape);
  return members(term, steps, place);
}

const Term* Compiler::members(const Term* owner, Steps steps, Place place) {
  for (const std::string_view step : steps) {
    if (owner->is_constant()) {
      if (const Cell found = Access(shapes_, arena_).member(owner->value, step); found.tag != Tag::missing) {
        owner = constant(found, place);
        continue;
      }
    }
    Term* term = make(Op::member, Sort::unknown, place, {&owner, 1});
    term->value = make_string(arena_.copy(step));
    if (owner->shape != no_shape) {
      const Shape& shape = shapes_[owner->shape];
      if (shape.kind == TypeKind::list && step == "length") {
        term->sort = Sort::number;
        term->typed = true;
      } else if (shape.kind == TypeKind::list && parse_index(step)) {
        give_shape(*term, shape.element);
      } else if (const Field* field = find_field(owner->shape, step, place)) {
        term->detail = field;
        give_shape(*term, field->shape);
      }
    }
    owner = term;
  }
  return owner;
}

const Term* Compiler::option(Steps steps, Place place) {
  depends_on_caller_ = true;
  Names known;
  for (const Options* options = options_; options != nullptr && !steps.empty(); options = options->outer) {
    for (const auto& [name, term] : options->terms) {
      if (name == steps.front()) return members(term, steps.subspan(1), place);
      known.push_back(name);
    }
  }
  if (steps.empty())
    error(place, "options is not a value", "name one, as in options.speed; a field of that name is entity.options");
  else
    error(place, cat("there is no option named ", in_quotes(steps.front()), " here"),
          suggest(steps.front(), known, R"(declare it, with a default, in "options")"));
  return unknown(place);
}

const Term* Compiler::clock(Steps steps, Place place) {
  const Names names{"time", "dt", "tick"};
  const auto which = steps.size() == 1 ? std::find(names.begin(), names.end(), steps.front()) : names.end();
  if (which == names.end()) {
    error(place, "the clock has only time, dt and tick", "write clock.time; a field of that name is entity.clock");
    return unknown(place);
  }
  need_agent("read the clock", place);
  Term* term = make(Op::clock, Sort::number, place);
  term->which = static_cast<std::uint8_t>(which - names.begin());
  return term;
}

Write Compiler::write(std::string_view key, Place place, const Term* written, bool is_default) {
  Write made{.whole = key, .written = key, .value = written, .place = place};
  Names steps = is_default ? Names{key} : split_property(key);
  if (steps.size() > 1 && (steps[0] == "entity" || steps[0] == "game" || steps[0] == "event")) {
    if (steps[0] != "entity") made.root = steps[0] == "game" ? Root::game : Root::event;
    made.whole = key[steps[0].size()] == '.' ? key.substr(steps[0].size() + 1) : std::string_view();
    steps.erase(steps.begin());
  }
  made.steps = keep(steps);
  const SubjectTypes& types = program_.bindings.types;
  const auto attribute = made.root == Root::entity ? find_attribute(steps.front()) : std::nullopt;
  if (made.root == Root::event) {
    if (within_ == Within::tree) error(place, "there is no event to change here", R"(set event.x in an "on" handler)");
  } else if (attribute && program_.attributes[*attribute].derived) {
    error(place, cat("the attribute ", in_quotes(key), " is derived, so it cannot be set"),
          "set what it is derived from");
  } else if (!(made.root == Root::entity ? types.entity_writable : types.game_writable)) {
    if (!is_default)
      error(place, cat(in_quotes(key), " cannot be set, as the game gives it as const"),
            "emit an action for the game to act on");
  } else if ((made.root == Root::entity ? types.entity : types.game)->kind != TypeKind::json) {
    check_struct_write(made, is_default);
  }
  return made;
}

void Compiler::check_struct_write(Write& made, bool is_default) {
  ShapeId shape = made.root == Root::entity ? program_.entity_shape : program_.game_shape;
  if (shapes_[shape].find(made.whole) != nullptr) made.steps = keep({made.whole});
  made.direct = true;
  for (const std::string_view& step : made.steps) {
    made.direct = made.direct && shapes_[shape].kind == TypeKind::record;
    shape = shapes_.unwrapped(shape);
    if (shapes_[shape].kind == TypeKind::json) return;
    if (shapes_[shape].kind == TypeKind::list && parse_index(step)) {
      shape = shapes_[shape].element;
      continue;
    }
    const Field* field = find_field(shape, step, made.place);
    if (field == nullptr) return;
    if (made.root == Root::entity && &step == made.steps.data() && !is_default) use_field(*field, true);
    if (!field->writable && !is_default)
      return error(made.place, cat("the field ", in_quotes(step), " is read-only"),
                   "bind it with a setter, or emit an action for the game to act on");
    made.direct = made.direct && !field->get;
    made.offset += static_cast<std::uint32_t>(field->offset);
    shape = field->shape;
  }
  made.kind = shapes_[shape].kind;
  made.direct = made.direct && is_numeric(made.kind) && shapes_[shape].enumerators.empty();

  // A number that is out of range is a run-time error, as the format says. Only a wrong type is one now.
  Term target;
  give_shape(target, shape);
  const Term& given = *made.value;
  Refusal refusal;
  if (given.is_constant() && (given.sort != Sort::number || target.sort != Sort::number))
    refusal = Access(shapes_, arena_).check(shape, given.value);
  else if (given.sort != Sort::unknown && target.sort != Sort::unknown && given.sort != target.sort)
    refusal = cat("it takes ", describe(shapes_[target.shape]));
  if (!refusal.empty())
    error(given.place, cat("this cannot be written to ", in_quotes(made.written), ": ", refusal),
          given.is_constant() && given.sort == Sort::text && target.sort != Sort::text
              ? R"(give it a value of its type; to compute one, write {"$expr": "..."})"
              : "give it a value of its type");
}

}  // namespace sutra::detail
