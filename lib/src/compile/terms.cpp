#include "compile/compiler.hpp"
#include "support/text.hpp"

namespace sutra::detail {

SUTRA_NOINLINE void Compiler::unsupplied(std::string_view what, std::string_view name, Place place,
                                         std::string_view how) {
  if (only_checking_) return;
  error(place, cat("the ", what, " ", in_quotes(name), " is for the game to supply, and nothing has"),
        std::string(how));
}

const Term* Compiler::condition(const Condition& written) {
  const Place place = place_of(written.at);
  if (written.form == Condition::Form::constant) return constant(make_boolean(written.holds), place);
  if (written.form == Condition::Form::comparison) return comparison_object(written);
  if (written.form == Condition::Form::expression) return as_condition(expression_text(written.text));
  if (written.form == Condition::Form::text) {
    if (const Entry* entry = find(Table::conditions, written.text->text())) return named_condition(*entry, place);
    return looks_like_expression(written.text->text()) ? as_condition(expression_text(written.text)) : unknown(place);
  }
  Terms parts;
  for (const Condition& part : written.parts) parts.push_back(condition(part));
  const Term* joined = junction(written.form == Condition::Form::any ? Op::any : Op::all, parts, place);
  return written.form == Condition::Form::negation ? fold(make(Op::negation, Sort::flag, place, {&joined, 1})) : joined;
}

const Term* Compiler::named_condition(const Entry& entry, Place place) {
  if (const auto known = conditions_.find(&entry); known != conditions_.end() && !attribute_) return known->second;
  const Definition& definition = *entry.definition;
  const bool outer_depends = std::exchange(depends_on_caller_, false);
  const Term* body = nullptr;
  if (definition.callback) {
    body = callback_term(*definition.callback, {}, place, entry.name);
  } else if (definition.condition) {
    const Override scope(scope_, entry.scope);
    const Override path(path_, entry.path);
    const Override own(own_name_, entry.name);
    const Override variables(variables_, nullptr);
    body = condition(*definition.condition);
  } else {
    unsupplied("condition", entry.name, place,
               "call add_condition in C++; in sutra-cli use --with FILE or --assume NAME=true");
    body = unknown(place);
  }
  Term* named = make(Op::named, Sort::flag, place_of(definition.at), {&body, 1});
  named->text = entry.name;
  if (!depends_on_caller_) conditions_[&entry] = named;
  depends_on_caller_ = depends_on_caller_ || outer_depends;
  return named;
}

SUTRA_NOINLINE const Term* Compiler::comparison_object(const Condition& written) {
  const std::string_view whole = written.text->text();
  Names steps = split_property(whole);
  if (steps.empty() || steps.size() > limits::depth) steps = {whole};
  const Place place = place_of(written.text);
  const Term* read = property(written.of_game ? Root::game : Root::entity, steps, whole, place);
  const Term* left = labelled(read, written.of_game ? arena_.copy(cat("game.", whole)) : whole, place, true);
  return comparison(left, written.comparator, value(written.value, path_), place_of(written.at), {});
}

const Term* Compiler::formula(const Piece& written) {
  return written->is(Tag::string) ? expression_text(written) : value(written, path_);
}

const Term* Compiler::value(const Piece& written, const Path* path) {
  if (const Syntax* text = expression_in(*written)) return expression_text(written.with(*text));
  if (is_supplied(*written)) return supplied_value(written, path);
  if (!is_computed(*written)) return constant(constant_of(*written, arena_), place_of(written));

  const auto items = written->items();
  const bool is_list = written->is(Tag::list);
  const auto parts = arena_.make_array<const Term*>(items.size());
  const auto keys = arena_.make_array<Member>(is_list ? 0 : items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Path step = is_list ? item_path(path, {}, i) : Path{path, items[i].key};
    parts[i] = value(written.with(items[i]), &step);
    if (!is_list) keys[i].key = items[i].key;
  }
  Term* term = make(is_list ? Op::list : Op::object, is_list ? Sort::list : Sort::object, place_of(written), parts);
  term->value = make_object(keys);
  return fold(term);
}

const Term* Compiler::object(const std::vector<std::pair<std::string_view, const Term*>>& members, Place place) {
  Terms parts;
  const auto keys = arena_.make_array<Member>(members.size());
  for (const auto& [key, term] : members) {
    keys[parts.size()].key = key;
    parts.push_back(term);
  }
  Term* term = make(Op::object, Sort::object, place, parts);
  term->value = make_object(keys);
  return fold(term);
}

SUTRA_NOINLINE const Term* Compiler::supplied_value(const Piece& written, const Path* path) {
  const Callback* callback = written->callback().get();
  const std::string whole_path = to_string(path);
  const std::string_view name = supplied_name(*written);
  for (const std::string_view key : {name, std::string_view(whole_path)}) {
    if (const auto bound = program_.bindings.values.find(key); bound != program_.bindings.values.end())
      callback = bound->second.get();
  }
  if (callback != nullptr) return callback_term(*callback, {}, place_of(written), name);
  unsupplied("value", name.empty() ? whole_path : name, place_of(written),
             R"(call add_value with that name in C++, or write {"$expr": "..."} here)");
  return unknown(place_of(written));
}

SUTRA_NOINLINE const Term* Compiler::callback_term(const Callback& callback, const Terms& arguments, Place place,
                                                   std::string_view name) {
  Term* term = make(Op::call, Sort::unknown, place, arguments);
  const auto parameters = arena_.make_array<ShapeId>(callback.parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) parameters[i] = shapes_.id_of(callback.parameters[i]);
  term->detail = arena_.make(Call{&callback, shapes_.id_of(callback.result), parameters});
  term->text = name;
  term->value = make_string(id_);
  give_shape(*term, shapes_.id_of(callback.result));
  return term;
}

}  // namespace sutra::detail
