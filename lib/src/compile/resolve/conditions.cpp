#include "base/clock.hpp"
#include "compile/resolve/expressions.hpp"

namespace sutra::detail {

const Term* ExpressionResolver::condition(const Condition& written) {
  const SourcePos place = place_of(written.at);
  if (written.form == Condition::Form::constant) return terms_.constant(make_boolean(written.holds), place);
  if (written.form == Condition::Form::comparison) return comparison_object(written);
  if (written.form == Condition::Form::expression) return terms_.as_condition(expression_text(written.text));
  if (written.form == Condition::Form::text) {
    if (const Entry* entry = context_.find(Table::conditions, written.text->text()))
      return named_condition(*entry, place);
    const std::string_view name = first_name(written.text->text());
    const bool is_path = context_.find_alias(name) != nullptr || variable_owner(context_.scope, name) != nullptr ||
                         context_.find(Table::values, name) != nullptr;
    return is_path || looks_like_expression(written.text->text()) ? terms_.as_condition(expression_text(written.text))
                                                                  : terms_.unknown(place);
  }
  Terms parts;
  for (const Condition& part : written.parts) parts.push_back(condition(part));
  const Term* joined =
      terms_.junction(written.form == Condition::Form::any ? TermKind::any : TermKind::all, parts, place);
  return written.form == Condition::Form::negation
             ? terms_.fold(terms_.make(TermKind::negation, StaticType::flag, place, {&joined, 1}))
             : joined;
}

const Term* ExpressionResolver::named_condition(const Entry& entry, SourcePos place) {
  if (const auto known = conditions_.find(&entry); known != conditions_.end() && !context_.attribute)
    return known->second;
  const Definition& definition = *entry.definition;
  const bool outer_depends = std::exchange(context_.depends_on_caller, false);
  const Term* body = nullptr;
  if (definition.callback) {
    body = terms_.callback_term(*definition.callback, {}, place, entry.name);
    body = definition.callback->gives_pointer ? terms_.make(TermKind::has, StaticType::flag, place, {&body, 1})
                                              : terms_.as_condition(body);
  } else if (definition.condition) {
    const InDefinition inside(*this, entry);
    body = condition(*definition.condition);
  } else {
    context_.unsupplied("condition", entry.name, place,
                        "call add_condition in C++; in sutra-cli use --with FILE or --assume NAME=true");
    body = terms_.unknown(place);
  }
  Term* named = terms_.make(TermKind::named, StaticType::flag, place_of(definition.at), {&body, 1});
  named->text = entry.name;
  named->shared = !context_.depends_on_caller;
  if (named->shared) conditions_[&entry] = named;
  context_.depends_on_caller = context_.depends_on_caller || outer_depends;
  return named;
}

const Term* ExpressionResolver::assumed(const Definition& definition, SourcePos place, std::string_view text) {
  return definition.callback ? terms_.callback_term(*definition.callback, {}, place, text)
                             : terms_.constant(constant_of(*definition.at, context_.arena), place);
}

SUTRA_NOINLINE const Term* ExpressionResolver::named_value(const Entry& entry, SourcePos place) {
  const Definition& definition = *entry.definition;
  if (definition.assumed) return assumed(definition, place, entry.name);
  if (definition.declared) {
    const auto& bound = context_.program.bindings.values;
    const auto found = bound.find(entry.name);
    const Callback* callback = found != bound.end() ? found->second.get() : definition.callback.get();
    if (callback != nullptr) return terms_.callback_term(*callback, {}, place, entry.name);
    context_.unsupplied("value", entry.name, place,
                        "call add_value in C++; in sutra-cli use --with FILE or --assume NAME=VALUE");
    return terms_.unknown(place);
  }
  const InDefinition inside(*this, entry);
  return formula(definition.at);
}

SUTRA_NOINLINE const Term* ExpressionResolver::comparison_object(const Condition& written) {
  const std::string_view whole = written.text->text();
  Names steps = split_property(whole);
  if (steps.empty() || steps.size() > limits::depth) steps = {whole};
  const SourcePos place = place_of(written.text);
  for (const std::string_view step : steps) {
    if (step.data() == whole.data() || *(step.data() - 1) != '[' || parse_index(step)) continue;
    context_.report->warning(
        "name-as-index", {place, context_.path},
        cat("in a property, [", step, "] is the key ", in_quotes(step), ", and not that name's value"),
        cat("write an expression: ",
            in_quotes(cat(written.of_game ? "game." : "", whole, " ",
                          comparator_symbols[static_cast<std::size_t>(written.comparator)], " ...")),
            "; for the key itself, write .", step));
  }
  const Term* right = value(written.value, context_.path);
  const Override key_form(context_.key_form, KeyForm::property);
  const Term* read = properties_.property(written.of_game ? Root::game : Root::entity, steps, whole, place);
  const Term* left = terms_.labelled(read, written.of_game ? context_.arena.copy(cat("game.", whole)) : whole, place);
  return terms_.loose_comparison(left, written.comparator, right, place_of(written.at));
}

const Term* ExpressionResolver::formula(const JsonRef& written) {
  return written->is(Tag::string) ? expression_text(written) : value(written, context_.path);
}

const Term* ExpressionResolver::value(const JsonRef& written, const Path* path) {
  if (const Syntax* text = expression_in(*written); text != nullptr || is_supplied(*written)) {
    const Term* term = text != nullptr ? expression_text(written.with(*text)) : supplied_value(written, path);
    if (term->shape != no_shape && !context_.shapes[term->shape].type->copies_as_bytes) terms_.need_visible(*term);
    return term;
  }
  if (!is_computed(*written)) return terms_.constant(constant_of(*written, context_.arena), place_of(written));

  const auto items = written->items();
  const bool is_list = written->is(Tag::list);
  const auto parts = context_.arena.make_array<const Term*>(items.size());
  const auto keys = context_.arena.make_array<Member>(is_list ? 0 : items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Path step = is_list ? item_path(path, {}, i) : Path{path, items[i].key};
    parts[i] = value(written.with(items[i]), &step);
    if (!is_list) keys[i].key = items[i].key;
  }
  Term* term = terms_.make(is_list ? TermKind::list : TermKind::object, is_list ? StaticType::list : StaticType::object,
                           place_of(written), parts);
  term->value = make_object(keys);
  return terms_.fold(term);
}

SUTRA_NOINLINE const Term* ExpressionResolver::supplied_value(const JsonRef& written, const Path* path) {
  const Callback* callback = written->callback().get();
  const std::string whole_path = to_string(path);
  const std::string_view name = supplied_name(*written);
  for (const std::string_view key : {name, std::string_view(whole_path)}) {
    if (const auto bound = context_.program.bindings.values.find(key); bound != context_.program.bindings.values.end())
      callback = bound->second.get();
  }
  if (callback != nullptr) return terms_.callback_term(*callback, {}, place_of(written), name);
  // A named value may stand in for it, but not inside a definition, which could then reach itself.
  const Entry* stand_in = definition_depth_ == 0 ? context_.find(Table::values, name) : nullptr;
  if (stand_in != nullptr && stand_in->definition->is_real()) return named_value(*stand_in, place_of(written));
  context_.unsupplied("value", name.empty() ? whole_path : name, place_of(written),
                      R"(call add_value with that name in C++, or write {"$expr": "..."} here)");
  return terms_.unknown(place_of(written));
}

Amount ExpressionResolver::amount(const JsonRef& written, std::string_view key, bool is_time) {
  if (!written) return {};
  const Path path{context_.path, key};
  const Term* term = terms_.need_number(*value(written, &path), in_quotes(key));
  if (!term->is_constant() || !term->value.is_number() || (!is_time && has_fraction(term->value))) return {term};
  return {nullptr, is_time ? to_flicks(term->value.to_double()) : to_count(term->value.to_double())};
}

}  // namespace sutra::detail
