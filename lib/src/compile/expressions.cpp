#include "compile/compiler.hpp"
#include "support/text.hpp"

namespace sutra::detail {

using Form = Expression::Form;

Place Compiler::place_in(const Expression& written) const {
  // Most strings have no escapes, and then no search is needed.
  if (string_->end - string_->offset == string_->text().size() + 2)
    return {string_.source.get(), string_->offset + 1 + written.at};
  return place_in_string(place_of(string_), written.at);
}

std::string_view Compiler::text_of(const Expression& written) const {
  return string_->text().substr(written.begin, written.end - written.begin);
}

SUTRA_NOINLINE const Term* Compiler::expression_text(const Piece& text) {
  const auto parsed = parse_expression(text, path_, *report_);
  const Override string(string_, text);
  return parsed ? expression(*parsed) : unknown(place_of(text));
}

const Term* Compiler::expression(const Expression& written) {
  if (written.form == Form::name || written.form == Form::member || written.form == Form::index)
    return path_expression(written, true);
  if (written.form == Form::call) return call(written);
  Terms parts;
  for (const Expression& part : written.parts) {
    parts.push_back(written.form == Form::contains && !parts.empty() ? maybe_missing(part) : expression(part));
  }
  return operation(written, parts);
}

const Term* Compiler::maybe_missing(const Expression& written) {
  const bool is_path = written.form == Form::name || written.form == Form::member || written.form == Form::index;
  return is_path ? path_expression(written, false) : expression(written);
}

SUTRA_NOINLINE const Term* Compiler::operation(const Expression& written, const Terms& parts) {
  const Place place = place_in(written);
  Term* term = nullptr;
  switch (written.form) {
    case Form::literal:
      return constant(written.value.tag == Tag::string ? make_string(arena_.copy(written.text)) : written.value, place);
    case Form::all: return junction(Op::all, parts, place);
    case Form::any: return junction(Op::any, parts, place);
    case Form::comparison: return comparison(parts[0], written.comparator, parts[1], place, text_of(written));
    case Form::list: term = make(Op::list, Sort::list, place, parts); break;
    case Form::negation: term = make(Op::negation, Sort::flag, place, std::array{as_condition(parts[0])}); break;
    case Form::minus:
      need_number(*parts[0], "-");
      term = make(Op::minus, Sort::number, place, parts);
      term->typed = parts[0]->typed;
      break;
    case Form::arithmetic: {
      const bool joins =
          written.arithmetic == Arithmetic::add && (parts[0]->sort == Sort::text || parts[1]->sort == Sort::text);
      const bool typed = parts[0]->typed || parts[1]->typed;
      const bool may_join =
          written.arithmetic == Arithmetic::add && parts[0]->sort == Sort::unknown && parts[1]->sort == Sort::unknown;
      term = make(Op::arithmetic, joins ? Sort::text : Sort::number, place, parts);
      for (const Term* part : parts) {
        if (!typed || part->sort == Sort::unknown || part->sort == term->sort) continue;
        error(part->place,
              cat(in_quotes(text_of(written)), " has no answer, as its sides are not both numbers",
                  joins ? " or both text" : ""),
              "give both sides the same type");
      }
      if (may_join) term->sort = Sort::unknown;
      term->which = static_cast<std::uint8_t>(written.arithmetic);
      term->typed = typed;
      break;
    }
    case Form::contains:
      if (parts[1]->typed && parts[1]->sort != Sort::unknown && parts[1]->sort != Sort::list &&
          parts[1]->sort != Sort::text) {
        error(parts[1]->place, cat("\"in\" looks in a list or in text, and ", in_quotes(parts[1]->text), " is neither"),
              "compare with == instead");
      }
      for (std::size_t i = 0; parts[1]->is_constant() && parts[1]->sort == Sort::list && i < size_of(parts[1]->value);
           ++i) {
        check_comparable(*parts[0], Comparator::equal, *constant(item_of(parts[1]->value, i), parts[1]->place), place);
      }
      term = make(Op::contains, Sort::flag, place, parts);
      break;
    case Form::choice:
      if (parts[0]->is_constant()) return parts[truthy(parts[0]->value) ? 1 : 2];
      term = make(Op::choice, parts[1]->sort == parts[2]->sort ? parts[1]->sort : Sort::unknown, place, parts);
      break;
    default: return unknown(place);
  }
  term->text = text_of(written);
  return fold(term);
}

const Term* Compiler::call(const Expression& written) {
  const auto builtin = find_builtin(written.text);
  if (!well_formed(written, builtin)) return unknown(place_in(written));
  if (builtin && is_loop(*builtin)) return loop(written, *builtin);
  Terms arguments;
  for (const Expression& argument : written.parts) {
    if (builtin == Builtin::base) break;
    if (builtin == Builtin::has && argument.form == Form::name)
      arguments.push_back(path_from_name(argument, {}, written));
    else
      arguments.push_back(builtin == Builtin::has ? maybe_missing(argument) : expression(argument));
  }
  return builtin ? builtin_call(written, *builtin, arguments) : function_call(written, arguments);
}

SUTRA_NOINLINE const Term* Compiler::loop(const Expression& written, Builtin builtin) {
  const Term* list = maybe_missing(written.parts[0]);
  if (list->typed && list->sort != Sort::unknown && list->sort != Sort::list) {
    error(list->place, cat(written.text, " needs a list, and ", in_quotes(list->text), " is not one"),
          cat("for example ", info(builtin).example));
  }
  Term* item = make(Op::local, Sort::unknown, place_in(written.parts[1]));
  item->detail = item;
  if (list->shape != no_shape) give_shape(*item, shapes_[list->shape].element);
  const Variable variable{variables_, written.parts[1].text, item};
  const Override inner(variables_, &variable);
  Term* term = make(Op::loop, builtin == Builtin::count ? Sort::number : Sort::flag, place_in(written),
                    std::array{list, expression(written.parts[1].parts[0])});
  term->which = static_cast<std::uint8_t>(builtin);
  term->detail = item;
  term->text = text_of(written);
  return term;
}

SUTRA_NOINLINE const Term* Compiler::builtin_call(const Expression& written, Builtin builtin, const Terms& arguments) {
  const Place place = place_in(written);
  if (builtin == Builtin::base) {
    const std::string_view name = written.parts[0].text;
    const auto attribute = find_attribute(name);
    if (!attribute) {
      error(place_in(written.parts[0]), cat("there is no attribute named ", in_quotes(name)),
            R"(define it under "attributes", or read the field by its name)");
      return unknown(place);
    }
    if (!program_.attributes[*attribute].derived)
      return labelled(stored_property(Root::entity, std::array{name}, {}, place), text_of(written), place, true);
    Term* base = arena_.make(*property(Root::entity, std::array{name}, {}, place));
    base->which = 1;
    return base;
  }
  Term* term = make(Op::builtin, Sort::number, place, arguments);
  term->which = static_cast<std::uint8_t>(builtin);
  term->text = text_of(written);
  if (builtin == Builtin::has || builtin == Builtin::in_state) {
    term->op = builtin == Builtin::has ? Op::has : Op::in_state;
    term->sort = Sort::flag;
    if (builtin == Builtin::has) return term;
    auto* query = arena_.make(StateQuery{});
    term->detail = query;
    state_queries_.emplace_back(query, term);
    return term;
  }
  for (const Term* argument : arguments) {
    if (builtin != Builtin::distance)
      need_number(*argument, written.text);
    else if (argument->typed && argument->sort != Sort::unknown &&
             (argument->shape == no_shape || shapes_[argument->shape].find("x") == nullptr)) {
      error(argument->place, cat("distance needs points, and ", in_quotes(argument->text), R"( has no field "x")"),
            "bind its x and y with field()");
    }
  }
  if (builtin != Builtin::random && builtin != Builtin::random_int) return fold(term);
  need_agent("draw random numbers", place);
  return term;
}

SUTRA_NOINLINE const Term* Compiler::function_call(const Expression& written, const Terms& arguments) {
  const Place place = place_in(written);
  const Entry* entry = find(Table::functions, written.text);
  if (entry == nullptr) return unknown(place);
  const Callback* callback = entry->definition->callback.get();
  if (callback == nullptr) {
    unsupplied("function", written.text, place, "call add_function in C++");
    return unknown(place);
  }
  if (arguments.size() != callback->parameters.size()) {
    error(place,
          cat(written.text, " takes ", grouped(callback->parameters.size()), " arguments, not ",
              grouped(arguments.size())),
          "match the C++ function's parameters");
    return unknown(place);
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Term& argument = *arguments[i];
    const ShapeId shape = shapes_.id_of(callback->parameters[i]);
    Term wanted;
    give_shape(wanted, shape);
    Refusal refusal;
    if (argument.is_constant())
      refusal = Access(shapes_, arena_).check(shape, argument.value, Coverage::all);
    else if (argument.sort != Sort::unknown && wanted.sort != Sort::unknown && argument.sort != wanted.sort)
      refusal = cat("it takes ", describe(shapes_[wanted.shape]));
    if (!refusal.empty())
      error(argument.place, cat("argument ", grouped(i + 1), " of ", written.text, " does not fit: ", refusal),
            "match the C++ function's parameters");
  }
  return callback_term(*callback, arguments, place, text_of(written));
}

}  // namespace sutra::detail
