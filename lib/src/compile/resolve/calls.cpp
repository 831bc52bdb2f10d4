#include "compile/resolve/expressions.hpp"

namespace sutra::detail {

using Form = Expression::Form;

const Term* ExpressionResolver::call(const Expression& written) {
  const auto builtin = find_builtin(written.text);
  if (!well_formed(written, builtin)) return terms_.unknown(place_in(written));
  if (builtin && is_loop(*builtin)) return loop(written, *builtin);
  if (builtin == Builtin::base) return attribute_base(written);
  const bool takes_path = builtin && info(*builtin).takes == Takes::path;
  Terms arguments;
  for (const Expression& argument : written.parts) {
    if (takes_path && argument.form == Form::name)
      arguments.push_back(path_from_name(argument, {}, written));
    else
      arguments.push_back(takes_path ? maybe_missing(argument) : expression(argument));
  }
  return builtin ? builtin_call(written, *builtin, arguments) : function_call(written, arguments);
}

SUTRA_NOINLINE const Term* ExpressionResolver::loop(const Expression& written, Builtin builtin) {
  const Term* list = maybe_missing(written.parts[0]);
  if (list->typed && list->type != StaticType::unknown && list->type != StaticType::list) {
    context_.error(list->place, cat(written.text, " needs a list, and ", in_quotes(list->text), " is not one"),
                   cat("for example ", info(builtin).example));
  }
  Term* item = terms_.local(place_in(written.parts[1]));
  if (list->shape != no_shape) terms_.give_shape(*item, context_.shapes[list->shape].element);
  const Variable variable{context_.variables, written.parts[1].text, item};
  const Override inner(context_.variables, &variable);
  Term* term = terms_.make(TermKind::loop, info(builtin).gives == Gives::flag ? StaticType::flag : StaticType::number,
                           place_in(written), std::array{list, expression(written.parts[1].parts[0])});
  term->which = static_cast<std::uint8_t>(builtin);
  term->detail = item;
  term->text = text_of(written);
  return term;
}

SUTRA_NOINLINE const Term* ExpressionResolver::attribute_base(const Expression& written) {
  const SourcePos place = place_in(written);
  const std::string_view name = written.parts[0].text;
  const auto attribute = context_.find_attribute(name);
  if (!attribute) {
    context_.error(place_in(written.parts[0]), cat("there is no attribute named ", in_quotes(name)),
                   R"(define it under "attributes", or read the field by its name)");
    return terms_.unknown(place);
  }
  if (!context_.program.attributes[*attribute].derived)
    return terms_.labelled(properties_.stored_property(Root::entity, std::array{name}, {}, place), text_of(written),
                           place, true);
  Term* base = context_.arena.make(*properties_.property(Root::entity, std::array{name}, {}, place));
  base->op = TermKind::attribute_base;
  return base;
}

SUTRA_NOINLINE const Term* ExpressionResolver::builtin_call(const Expression& written, Builtin builtin,
                                                            const Terms& arguments) {
  const SourcePos place = place_in(written);
  const BuiltinDescriptor& described = info(builtin);
  Term* term = terms_.make(TermKind::builtin, described.gives == Gives::flag ? StaticType::flag : StaticType::number,
                           place, arguments);
  term->which = static_cast<std::uint8_t>(builtin);
  term->text = text_of(written);
  if (builtin == Builtin::has) {
    term->op = TermKind::has;
    return term;
  }
  if (builtin == Builtin::in_state) {
    auto* query = context_.arena.make(StateQuery{});
    term->op = TermKind::in_state;
    term->detail = query;
    context_.state_queries.emplace_back(query, term);
    return term;
  }
  for (const Term* argument : arguments) {
    if (described.takes == Takes::numbers)
      terms_.need_number(*argument, written.text);
    else if (argument->typed && argument->type != StaticType::unknown &&
             (argument->shape == no_shape || context_.shapes[argument->shape].find("x") == nullptr)) {
      context_.error(argument->place,
                     cat(described.name, " needs points, and ", in_quotes(argument->text), R"( has no field "x")"),
                     "bind its x and y with field()");
    }
  }
  if (described.gives != Gives::random_number) return terms_.fold(term);
  context_.need_agent("draw random numbers", place);
  return term;
}

SUTRA_NOINLINE const Term* ExpressionResolver::function_call(const Expression& written, const Terms& arguments) {
  const SourcePos place = place_in(written);
  const Entry* entry = context_.find(Table::functions, written.text);
  if (entry == nullptr) return terms_.unknown(place);
  const Callback* callback = entry->definition->callback.get();
  if (callback == nullptr) {
    context_.unsupplied("function", written.text, place, "call add_function in C++");
    return terms_.unknown(place);
  }
  if (arguments.size() != callback->parameters.size()) {
    context_.error(place,
                   cat(written.text, " takes ", grouped(callback->parameters.size()), " arguments, not ",
                       grouped(arguments.size())),
                   "match the C++ function's parameters");
    return terms_.unknown(place);
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Term& argument = *arguments[i];
    const ShapeId shape = context_.shapes.id_of(callback->parameters[i]);
    Term wanted;
    terms_.give_shape(wanted, shape);
    Refusal refusal;
    if (argument.is_constant())
      refusal = Access(context_.shapes, context_.arena).check(shape, argument.value, Coverage::all);
    else if (argument.type != StaticType::unknown && wanted.type != StaticType::unknown && argument.type != wanted.type)
      refusal = cat("it takes ", describe(context_.shapes[wanted.shape]));
    if (!refusal.empty())
      context_.error(argument.place, cat("argument ", grouped(i + 1), " of ", written.text, " does not fit: ", refusal),
                     "match the C++ function's parameters");
  }
  return terms_.callback_term(*callback, arguments, place, text_of(written));
}

}  // namespace sutra::detail
