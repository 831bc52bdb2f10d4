#include "compile/resolve/expressions.hpp"
#include <algorithm>

namespace sutra::detail {

using Form = Expression::Form;

SourcePos ExpressionResolver::place_in(const Expression& written) const {
  // Most strings have no escapes, and then no search is needed.
  if (string_->end - string_->offset == string_->text().size() + 2)
    return {string_.source.get(), string_->offset + 1 + written.at};
  return place_in_string(place_of(string_), written.at);
}

std::string_view ExpressionResolver::text_of(const Expression& written) const {
  return string_->text().substr(written.begin, written.end - written.begin);
}

SUTRA_NOINLINE const Term* ExpressionResolver::expression_text(const JsonRef& text) {
  const Expression* parsed = expression_of(text, context_.path, *context_.report);
  const Override string(string_, text);
  return parsed != nullptr ? expression(*parsed) : terms_.unknown(place_of(text));
}

const Term* ExpressionResolver::expression(const Expression& written) {
  if (is_path(written)) return path_expression(written);
  if (written.form == Form::call) return call(written);
  Terms parts;
  for (const Expression& part : written.parts) parts.push_back(expression(part));
  return operation(written, parts);
}

/// In other languages `nick or 'anon'` gives a fallback, and `kind == 'a' or 'b'` reads like English.
SUTRA_NOINLINE void ExpressionResolver::refuse_or_of_values(const Expression& written) {
  const auto is_value = [](const Expression& part) {
    const Expression& bare = part.form == Form::minus ? part.parts[0] : part;
    return bare.form == Form::literal && (bare.value.is_number() || bare.value.tag == Tag::string);
  };
  const auto value = std::find_if(written.parts.begin(), written.parts.end(), is_value);
  if (value == written.parts.end()) return;
  const bool is_fallback =
      written.parts.size() == 2 && (is_path(written.parts[0]) || written.parts[0].form == Form::call);
  context_.error(
      place_in(written), cat("\"or\" gives only true or false, and ", text_of(*value), " is no condition"),
      is_fallback
          ? Advice("for a value to fall back on, write ??").changing(repair::replace_token("??"))
          : Advice("to test for several values, write kind in ['a', 'b']; for a value to fall back on, write ??"));
}

SUTRA_NOINLINE const Term* ExpressionResolver::operation(const Expression& written, const Terms& parts) {
  const SourcePos place = place_in(written);
  Term* term = nullptr;
  switch (written.form) {
    case Form::literal:
      return terms_.constant(
          written.value.tag == Tag::string ? make_string(context_.arena.copy(written.text)) : written.value, place);
    case Form::all: return terms_.junction(TermKind::all, parts, place);
    case Form::any: refuse_or_of_values(written); return terms_.junction(TermKind::any, parts, place);
    case Form::comparison:
      // Only a null that is written there asks what `has` does. An option or a named value is compared as any value is.
      for (std::size_t side = 0; side < 2 && written.comparator <= Comparator::not_equal; ++side) {
        if (written.parts[side].form == Form::literal && written.parts[side].value.tag == Tag::null)
          return terms_.has(parts[1 - side], written.comparator == Comparator::not_equal, place, text_of(written));
      }
      return terms_.comparison(parts[0], written.comparator, parts[1], place, text_of(written));
    case Form::fallback: return terms_.fallback(parts[0], parts[1], place, text_of(written));
    case Form::list: term = terms_.make(TermKind::list, StaticType::list, place, parts); break;
    case Form::negation:
      term = terms_.make(TermKind::negation, StaticType::flag, place, std::array{terms_.as_condition(parts[0])});
      break;
    case Form::minus:
      term = terms_.make(TermKind::minus, StaticType::number, place, std::array{terms_.need_number(*parts[0], "-")});
      term->typed = parts[0]->typed;
      break;
    case Form::arithmetic: return terms_.arithmetic(parts[0], written.arithmetic, parts[1], place, text_of(written));
    case Form::contains:
      if (parts[1]->typed && parts[1]->type != StaticType::unknown && parts[1]->type != StaticType::list &&
          parts[1]->type != StaticType::text) {
        context_.error(parts[1]->place,
                       cat("\"in\" looks in a list or in text, and ", in_quotes(parts[1]->text), " is neither"),
                       "compare with == instead");
      }
      for (std::size_t i = 0;
           parts[1]->is_constant() && parts[1]->type == StaticType::list && i < size_of(parts[1]->value); ++i) {
        terms_.check_comparable(*parts[0], Comparator::equal,
                                *terms_.constant(item_of(parts[1]->value, i), parts[1]->place), place);
      }
      if (parts[1]->type == StaticType::list && parts[1]->shape != no_shape)
        terms_.check_handle_types(parts[0]->shape, context_.shapes.unwrapped(context_.shapes[parts[1]->shape].element),
                                  place);
      term = terms_.make(TermKind::contains, StaticType::flag, place, parts);
      term->detail = terms_.equals_any(*parts[0], *parts[1], place);
      break;
    case Form::choice:
      terms_.need_condition(*parts[0]);
      if (parts[0]->is_constant()) return parts[truthy(parts[0]->value) ? 1 : 2];
      term = terms_.make(TermKind::choice, parts[1]->type == parts[2]->type ? parts[1]->type : StaticType::unknown,
                         place, parts);
      break;
    case Form::name:
    case Form::member:
    case Form::index:
    case Form::call:
    case Form::lambda: return terms_.unknown(place);
  }
  term->text = text_of(written);
  return terms_.fold(term);
}

SUTRA_NOINLINE const Term* ExpressionResolver::path_expression(const Expression& written) {
  const auto has_text_key = [](const Expression& step) {
    return step.form == Form::index && step.parts[1].form == Form::literal && step.parts[1].value.tag == Tag::string;
  };
  Names steps;
  const Expression* first = &written;
  // After a root word, as in `entity['a.b']`, brackets only spell an odd name.
  for (; first->form == Form::member ||
         (has_text_key(*first) && first->parts[0].form == Form::name && is_root_word(first->parts[0].text));
       first = first->parts.data())
    steps.push_back(first->form == Form::member ? first->text : first->parts[1].text);
  std::reverse(steps.begin(), steps.end());
  const SourcePos place = place_in(written);
  if (first->form == Form::name)
    return terms_.labelled(path_from_name(*first, steps, written), text_of(written), place);
  const Term* owner = nullptr;
  if (first->form != Form::index) {
    owner = expression(*first);
  } else {
    const Expression& name = first->parts[0];
    const Term* list = name.form == Form::name
                           ? terms_.labelled(path_from_name(name, {}, *first), name.text, place_in(name))
                           : expression(name);
    if (has_text_key(*first)) {
      const Override key_form(context_.key_form, KeyForm::brackets);
      owner = properties_.members(list, std::array<std::string_view, 1>{first->parts[1].text}, place);
      if (!steps.empty()) owner = terms_.labelled(owner, text_of(*first), place);
    } else {
      owner = terms_.item(list, expression(first->parts[1]), place, text_of(*first));
    }
  }
  return terms_.labelled(properties_.members(owner, steps, place), text_of(written), place);
}

SUTRA_NOINLINE const Term* ExpressionResolver::path_from_name(const Expression& name, PropertyPath steps,
                                                              const Expression& whole) {
  const SourcePos place = place_in(name);
  if (const Term* alias = context_.find_alias(name.text)) return properties_.members(alias, steps, place);
  if (name.text == "entity" || name.text == "game")
    return properties_.property(name.text == "game" ? Root::game : Root::entity, steps, {}, place);
  if (name.text == "options") return properties_.option(steps, place);
  if (name.text == "clock") return properties_.clock(steps, place);
  if (name.text == "event") {
    context_.depends_on_caller = true;
    if (context_.within == Within::tree)
      context_.error(place, "there is no event here",
                     "event.x belongs in handlers, hooks and guards; a field of that name is entity.event");
    Term* event = terms_.make(TermKind::event, StaticType::unknown, place);
    event->text = "event";
    return properties_.members(event, steps, place);
  }
  if (variable_owner(context_.scope, name.text) != nullptr) {
    const auto variable = context_.find_variable(name.text, place);
    if (!variable) return field_named(name.text, steps, place);
    return *variable != nullptr ? properties_.members(terms_.variable(**variable, place), steps, place)
                                : terms_.unknown(place);
  }
  if (const Entry* entry = context_.find(Table::values, name.text))
    return properties_.members(terms_.labelled(named_value(*entry, place), entry->name, place), steps, place);
  if (&name == &whole && name.text != own_name_) {
    if (const Entry* entry = context_.find(Table::conditions, name.text)) return named_condition(*entry, place);
  }
  warn_if_foreign(name.text, place);
  return field_named(name.text, steps, place);
}

SUTRA_NOINLINE const Term* ExpressionResolver::field_named(std::string_view name, PropertyPath steps, SourcePos place) {
  Names all{name};
  all.insert(all.end(), steps.begin(), steps.end());
  return properties_.property(Root::entity, all, {}, place);
}

SUTRA_NOINLINE void ExpressionResolver::warn_if_foreign(std::string_view name, SourcePos place) {
  // A struct says which fields there are, but JSON does not.
  const Scope* owner =
      context_.shapes[context_.program.entity_shape].kind == TypeKind::json ? context_.foreign_owner(name) : nullptr;
  if (owner == nullptr) return;
  context_.report->warning(
      "out-of-scope", {place, context_.path},
      cat("this is the entity's field ", in_quotes(name), ", as the variable of that name belongs to ",
          owner->path != nullptr ? to_string(owner->path) : "the root"),
      cat("move the variable to a block around both places, or write entity.", name));
}

}  // namespace sutra::detail
