#include "compile/resolve/expressions.hpp"

namespace sutra::detail {

using Form = Expression::Form;

namespace {

StaticType type_given_by(Builtin builtin) {
  switch (info(builtin).gives) {
    case Gives::flag: return StaticType::flag;
    case Gives::number:
    case Gives::random_number: return StaticType::number;
    case Gives::text: return StaticType::text;
    case Gives::point: return StaticType::object;
    case Gives::list: return StaticType::list;
    case Gives::item:
    case Gives::random_item: break;
  }
  return StaticType::unknown;
}

/// Whether reading it twice, or not at all, is as quick as keeping it and does just the same.
bool is_free_to_read(const Term& term) {
  const bool may_be_missing = term.op == TermKind::read && term.shape == no_shape;
  return term.parts.empty() && !may_be_missing && term.op != TermKind::builtin && term.op != TermKind::call &&
         term.op != TermKind::attribute && term.op != TermKind::attribute_base;
}

/// Gives a `ready` the word of the cooldown that it names.
bool find_cooldown(Term& ready, ResolveContext& context) {
  const std::string_view name = ready[0].value.text();
  const auto& shared = context.program.shared_cooldowns;
  if (const auto found = shared.find(name); found != shared.end()) {
    ready.detail = &found->second;
    return true;
  }
  Names names;
  for (const auto& [known, word] : shared) names.push_back(known);
  context.error(ready[0].place, cat("no cooldown is shared under the name ", in_quotes(name)),
                suggest(name, names, cat(R"(give a cooldown "shared": )", in_quotes(name))));
  return false;
}

}  // namespace

const Term* ExpressionResolver::call(const Expression& written) {
  const auto builtin = context_.scopes.builtin(*context_.scope, written.text);
  if (!well_formed(written, builtin)) return terms_.unknown(place_in(written));
  if (builtin && is_loop(*builtin)) return loop(written, *builtin);
  if (builtin == Builtin::base) return attribute_base(written);
  if (builtin == Builtin::pick) return builtin_call(written, *builtin, {list_argument(written, *builtin)});
  Terms arguments;
  for (const Expression& argument : written.parts) {
    // A condition is always there, so in `has` its name means the field.
    const bool names_field = builtin == Builtin::has && argument.form == Form::name;
    arguments.push_back(names_field
                            ? terms_.labelled(path_from_name(argument, {}, written), argument.text, place_in(argument))
                            : expression(argument));
  }
  return builtin ? builtin_call(written, *builtin, arguments) : function_call(written, arguments);
}

SUTRA_NOINLINE const Term* ExpressionResolver::list_argument(const Expression& call, Builtin builtin) {
  const Term* list = expression(call.parts[0]);
  if (list->typed && list->type != StaticType::unknown && list->type != StaticType::list) {
    context_.error(list->place, cat(call.text, " needs a list, and ", in_quotes(list->text), " is not one"),
                   cat("for example ", info(builtin).example));
  }
  return list;
}

SUTRA_NOINLINE const Term* ExpressionResolver::loop(const Expression& written, Builtin builtin) {
  const Term* list = list_argument(written, builtin);
  Term* item = terms_.local(place_in(written.parts[1]), written.parts[1].text, list);
  if (list->shape != no_shape) terms_.give_shape(*item, context_.shapes[list->shape].element);
  const Alias alias{context_.aliases, written.parts[1].text, item};
  const Override inner(context_.aliases, &alias);
  const Term* body = expression(written.parts[1].parts[0]);
  if (info(builtin).gives == Gives::item || builtin == Builtin::sum) body = terms_.need_number(*body, written.text);
  if (info(builtin).gives == Gives::flag || builtin == Builtin::count || builtin == Builtin::filter)
    terms_.need_condition(*body);
  Term* term = terms_.make(TermKind::loop, type_given_by(builtin), place_in(written), std::array{list, body});
  term->which = static_cast<std::uint8_t>(builtin);
  term->detail = item;
  term->text = text_of(written);
  if (builtin == Builtin::filter) term->shape = list->shape;
  if (info(builtin).gives == Gives::item) term->shape = item->shape;
  return term;
}

/// Of a `sutra::Attribute`. JSON stands in for one in a test, with no modifiers.
SUTRA_NOINLINE const Term* ExpressionResolver::game_attribute_base(const Expression& written) {
  const Expression& path = written.parts[0];
  Names attributes;
  for (const CompiledAttribute& each : context_.program.attributes) attributes.push_back(each.name);
  const bool is_misspelt = path.form == Form::name && near_miss(path.text, attributes);
  const Term* read = is_misspelt ? nullptr : expression(path);
  const Field* field =
      read != nullptr && read->op == TermKind::member ? static_cast<const Field*>(read->detail) : nullptr;
  const bool is_untyped =
      read != nullptr && !read->typed && (read->op == TermKind::read || read->op == TermKind::member);
  if (!is_untyped && (field == nullptr || !field->has_base)) {
    context_.error(place_in(path), cat("there is no attribute named ", in_quotes(text_of(path))),
                   suggest(path.text, attributes, R"(define it under "attributes", or read the field by its name)"));
    return terms_.unknown(place_in(written));
  }
  Term* base = context_.arena.make(*read);
  if (base->op == TermKind::member) base->which = static_cast<std::uint8_t>(KeyForm::base);
  return base;
}

SUTRA_NOINLINE const Term* ExpressionResolver::attribute_base(const Expression& written) {
  const SourcePos place = place_in(written);
  const std::string_view name = written.parts[0].text;
  const auto attribute = written.parts[0].form == Form::name ? context_.find_attribute(name) : std::nullopt;
  if (!attribute) return game_attribute_base(written);
  if (!context_.program.attributes[*attribute].derived) {
    Term* field = context_.arena.make(*terms_.labelled(
        properties_.stored_property(Root::entity, std::array{name}, {}, place), text_of(written), place));
    field->which = static_cast<std::uint8_t>(KeyForm::base);
    field->value = make_string(context_.program.attributes[*attribute].name);
    return field;
  }
  Term* base = context_.arena.make(*properties_.property(Root::entity, std::array{name}, {}, place));
  base->op = TermKind::attribute_base;
  return base;
}

SUTRA_NOINLINE const Term* ExpressionResolver::builtin_call(const Expression& written, Builtin builtin,
                                                            const Terms& arguments) {
  const SourcePos place = place_in(written);
  if (builtin == Builtin::has) return terms_.has(arguments[0], true, place, text_of(written));
  const BuiltinDescriptor& described = info(builtin);
  Terms checked = arguments;
  for (const Term*& argument : checked) {
    if (described.takes == Takes::numbers) argument = terms_.need_number(*argument, written.text);
    if (described.takes == Takes::points) terms_.need_point(*argument, written.text);
    if (described.takes == Takes::texts && argument->typed && argument->type != StaticType::unknown &&
        argument->type != StaticType::text)
      context_.error(
          argument->place,
          cat(written.text, " needs text, and ", in_quotes(argument->text), " is ", describe(argument->type)),
          "turn it into text with text()");
  }
  if (builtin == Builtin::clamp) terms_.need_order(*checked[1], *checked[2], "clamp");
  Term* term = terms_.make(TermKind::builtin, type_given_by(builtin), place, checked);
  term->which = static_cast<std::uint8_t>(builtin);
  term->text = text_of(written);
  if (builtin == Builtin::in_state) {
    auto* query = context_.arena.make(StateQuery{});
    term->op = TermKind::in_state;
    term->detail = query;
    context_.state_queries.emplace_back(query, term);
    return term;
  }
  if (builtin == Builtin::ready) return find_cooldown(*term, context_) ? term : terms_.unknown(place);
  if (!is_random(builtin)) return terms_.fold(term);
  context_.need_agent("draw random numbers", place);
  return term;
}

SUTRA_NOINLINE bool ExpressionResolver::has_arguments(const Expression& call, std::size_t parameters,
                                                      std::string_view fix) {
  if (call.parts.size() == parameters) return true;
  context_.error(place_in(call),
                 cat(call.text, " takes ", grouped(parameters), " arguments, not ", grouped(call.parts.size())),
                 std::string(fix));
  return false;
}

SUTRA_NOINLINE const Term* ExpressionResolver::file_function(const Entry& entry, const Expression& written,
                                                             const Terms& arguments) {
  const SourcePos place = place_in(written);
  if (entry.definition->assumed) return assumed(*entry.definition, place, text_of(written));
  const Names parameters = entry.definition->parameters();
  if (!has_arguments(written, parameters.size(), cat("its parameters are: ", join(parameters, ", "))))
    return terms_.unknown(place);
  const auto aliases = context_.arena.make_array<Alias>(parameters.size());
  Terms parts;
  Terms locals;
  for (std::size_t i = 0; i < aliases.size(); ++i) {
    aliases[i] = {i > 0 ? &aliases[i - 1] : nullptr, parameters[i], arguments[i]};
    if (is_free_to_read(*arguments[i])) continue;
    Term* local = terms_.local(arguments[i]->place, arguments[i]->text, arguments[i]);
    local->type = arguments[i]->type;
    local->typed = arguments[i]->typed;
    local->shape = arguments[i]->shape;
    aliases[i].term = locals.emplace_back(local);
    parts.push_back(arguments[i]);
  }
  const std::string_view text = text_of(written);
  const InDefinition inside(*this, entry, aliases.empty() ? nullptr : &aliases.back());
  const Term* body = parts.emplace_back(formula(entry.definition->returns()));
  if (locals.empty()) return terms_.labelled(body, text, place);
  Term* term = terms_.make(TermKind::apply, body->type, place, parts);
  term->typed = body->typed;
  term->shape = body->shape;
  term->detail = context_.arena.copy_array(locals).data();
  term->text = text;
  return term;
}

SUTRA_NOINLINE const Term* ExpressionResolver::function_call(const Expression& written, const Terms& arguments) {
  const SourcePos place = place_in(written);
  const Entry* entry = context_.find(Table::functions, written.text);
  if (entry == nullptr) return terms_.unknown(place);
  if (!entry->definition->declared) return file_function(*entry, written, arguments);
  const Callback* callback = entry->definition->callback.get();
  if (callback == nullptr) {
    context_.unsupplied("function", written.text, place,
                        "call add_function in C++; in sutra-cli use --with FILE or --assume NAME=VALUE");
    return terms_.unknown(place);
  }
  if (!has_arguments(written, callback->parameters.size(), "match the C++ function's parameters"))
    return terms_.unknown(place);
  Terms passed = arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Term& argument = *arguments[i];
    const ShapeId shape = context_.shapes.id_of(callback->parameters[i]);
    Term wanted;
    terms_.give_shape(wanted, shape);
    if (wanted.type == StaticType::number) passed[i] = terms_.numeric(&argument);
    context_.hand_over(argument, shape, cat("argument ", grouped(i + 1), " of ", written.text),
                       repair::wrap_part_in_call("trunc"));
    Refusal refusal;
    if (argument.is_constant() && !(has_fraction(argument.value) && wanted.type == StaticType::number) &&
        !(argument.value.tag == Tag::null && context_.shapes[shape].is_pointer()))
      refusal = Access(context_.shapes, context_.arena).check(shape, argument.value, Coverage::all);
    else if (argument.type != StaticType::unknown && wanted.type != StaticType::unknown && argument.type != wanted.type)
      refusal = cat("it takes ", describe(context_.shapes[wanted.shape]));
    if (!refusal.empty())
      context_.error(argument.place, cat("argument ", grouped(i + 1), " of ", written.text, " does not fit: ", refusal),
                     "match the C++ function's parameters");
  }
  return terms_.callback_term(*callback, passed, place, text_of(written));
}

}  // namespace sutra::detail
