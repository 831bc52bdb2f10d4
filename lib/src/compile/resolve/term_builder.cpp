#include <algorithm>

#include "bindings/unbound.hpp"
#include "compile/emit/emit.hpp"
#include "compile/field_tests.hpp"
#include "compile/resolve/term_builder.hpp"

namespace sutra::detail {
namespace {

StaticType type_of_arithmetic(StaticType a, Arithmetic operation, StaticType b) {
  const auto either_is = [a, b](StaticType type) { return a == type || b == type; };
  if (operation == Arithmetic::remainder) return StaticType::number;
  if (operation == Arithmetic::divide)
    return a == StaticType::object || a == StaticType::unknown ? a : StaticType::number;
  if (operation == Arithmetic::add && either_is(StaticType::text)) return StaticType::text;
  if (operation == Arithmetic::add && either_is(StaticType::list)) return StaticType::list;
  if (operation == Arithmetic::multiply && a == StaticType::object && b == StaticType::object)
    return StaticType::number;
  if (either_is(StaticType::object)) return StaticType::object;
  const bool may_be_more =
      operation == Arithmetic::multiply ? either_is(StaticType::unknown) : a == StaticType::unknown && b == a;
  return may_be_more ? StaticType::unknown : StaticType::number;
}

std::string describe_side(const Term& term) {
  if (term.is_constant()) return describe(term.value);
  const std::string_view type = describe(term.type);
  return term.text.empty() ? std::string(type) : cat(in_quotes(term.text), " (", type, ")");
}

}  // namespace

Term* TermBuilder::make(TermKind op, StaticType type, SourcePos place, std::span<const Term* const> parts) {
  Term* term =
      context_.arena.make(Term{.op = op, .type = type, .parts = context_.arena.copy_array(parts), .place = place});
  for (const Term* part : parts) {
    term->weight = std::min<std::uint32_t>(term->weight + part->weight, limits::terms);
    term->height = std::max(term->height, static_cast<std::uint16_t>(part->height + 1));
  }
  if (context_.attribute)
    context_.formulas[*context_.attribute].height =
        std::max<std::size_t>(context_.formulas[*context_.attribute].height, term->height);
  return term;
}

Term* TermBuilder::constant(Cell cell, SourcePos place) {
  if (cell.is_number()) cell.origin = Origin::rule;
  return context_.arena.make(Term{.type = static_type_of(cell), .value = cell, .place = place});
}

SUTRA_NOINLINE const Term* TermBuilder::fold(Term* term) {
  if (!std::all_of(term->parts.begin(), term->parts.end(), [](const Term* part) { return part->is_constant(); }))
    return term;
  // One with no answer stays as it is, and is an error only if a tick gets to it.
  const std::optional<Cell> answer = evaluate_constant(context_.program, *term, context_.arena);
  return answer ? constant(*answer, term->place) : term;
}

void TermBuilder::need_visible(const Term& term) {
  if (term.shape == no_shape || !context_.shapes[term.shape].is_opaque()) return;
  context_.error(term.place,
                 cat(term.text.empty() ? "this" : in_quotes(term.text),
                     " is of a C++ type with no bound fields, so rules can see nothing in it"),
                 "bind its members with field(), or bind a getter that gives a bool, a number, text or a list");
}

void TermBuilder::need_condition(const Term& term) {
  if (!term.optional) need_visible(term);
  if (term.type != StaticType::list) return;
  context_.error(term.place,
                 cat(term.text.empty() ? "this" : in_quotes(term.text), " is a list, which is no condition"),
                 "test its length, as in foes.length > 0, or use any()");
}

const Term* TermBuilder::as_condition(const Term* term) {
  need_condition(*term);
  if (term->op != TermKind::number || term->type != StaticType::flag) return term;
  return comparison(term, Comparator::equal, constant(make_boolean(true)), term->place, term->text);
}

SUTRA_NOINLINE const Term* TermBuilder::junction(TermKind op, const Terms& parts, SourcePos place) {
  Terms kept;
  for (const Term* part : parts) {
    if (part->is_constant()) need_condition(*part);
    const bool decides = part->is_constant() && truthy(part->value) == (op == TermKind::any);
    if (!part->is_constant() || decides) kept.push_back(as_condition(part));
    if (decides) break;
  }
  if (kept.size() == 1 && kept.front()->is_condition()) return kept.front();
  return fold(make(op, StaticType::flag, place, kept));
}

SUTRA_NOINLINE const Term* TermBuilder::need_number(const Term& term, std::string_view what) {
  if (term.typed && term.type != StaticType::unknown && term.type != StaticType::number)
    context_.error(term.place, cat(what, " needs a number, not ", describe_side(term)), "use a numeric field");
  return numeric(&term);
}

SUTRA_NOINLINE void TermBuilder::need_point(const Term& term, std::string_view what) {
  if (!term.typed || term.type == StaticType::unknown) return;
  if (term.shape == no_shape ? term.type == StaticType::object : context_.shapes[term.shape].find("x") != nullptr)
    return;
  context_.error(term.place, cat(what, " needs points, and ", in_quotes(term.text), R"( has no field "x")"),
                 "bind its x and y with field()");
}

void TermBuilder::need_order(const Term& low, const Term& high, std::string_view what) const {
  const auto is_number = [](const Term& limit) { return limit.is_constant() && limit.value.is_number(); };
  if (is_number(low) && is_number(high) && order(low.value, high.value) > 0)
    context_.error(
        low.place,
        cat("the lower limit of ", what, ", ", to_text(low.value), ", is above the upper, ", to_text(high.value)),
        "swap the two");
}

const Term* TermBuilder::numeric(const Term* term) {
  // A sum may be of two texts, which can be ordered.
  if (term->op != TermKind::arithmetic || term->type != StaticType::unknown || term->arithmetic() == Arithmetic::add)
    return term;
  Term* copy = context_.arena.make(*term);
  copy->type = StaticType::number;
  copy->parts = context_.arena.copy_array(std::array{numeric(term->parts[0]), numeric(term->parts[1])});
  return copy;
}

SUTRA_NOINLINE const Term* TermBuilder::arithmetic(const Term* left, Arithmetic operation, const Term* right,
                                                   SourcePos place, std::string_view text) {
  const StaticType type = type_of_arithmetic(left->type, operation, right->type);
  const bool typed = left->typed || right->typed;
  for (const Term* part : {left, right}) {
    if (!typed || part->type == StaticType::unknown) continue;
    if (type == StaticType::object && part->type == StaticType::object) {
      need_point(*part, in_quotes(text));
    } else if (part->type !=
               (type == StaticType::unknown || (type == StaticType::object && operation >= Arithmetic::multiply)
                    ? StaticType::number
                    : type)) {
      context_.error(part->place,
                     cat(in_quotes(text), " has no answer, as its sides are not both numbers",
                         type > StaticType::number
                             ? cat(" or both ",
                                   type == StaticType::text ? "text" : (type == StaticType::list ? "lists" : "points"))
                             : ""),
                     "give both sides the same type");
    }
  }
  Term* term = make(TermKind::arithmetic, type, place,
                    type == StaticType::number ? std::array{numeric(left), numeric(right)} : std::array{left, right});
  term->which = static_cast<std::uint8_t>(operation);
  term->typed = typed;
  term->text = text;
  return fold(term);
}

const Term* TermBuilder::variable(const CompiledVariable& variable, SourcePos place) {
  Term* term = make(TermKind::variable, variable.type, place);
  term->detail = &variable;
  term->text = variable.name;
  term->typed = variable.type != StaticType::unknown;
  return term;
}

void TermBuilder::check_handle_types(ShapeId left, ShapeId right, SourcePos place) const {
  const Shapes& shapes = context_.shapes;
  if (left == right || left == no_shape || right == no_shape) return;
  if (shapes[left].kind == TypeKind::handle && shapes[right].kind == TypeKind::handle)
    context_.error(place, cat("this compares ", describe(shapes[left]), " with ", describe(shapes[right])),
                   "give both sides the same type");
}

void TermBuilder::check_comparable(const Term& left, Comparator comparator, const Term& right, SourcePos place) {
  check_handle_types(left.shape, right.shape, place);
  // Two pointers compare by what they point at. Two structs compare whole or not at all.
  if (left.shape == right.shape && left.shape != no_shape && !left.optional && !right.optional) {
    if (!context_.shapes[left.shape].compares_whole())
      context_.error(place, std::string(cannot_compare_whole), how_to_compare_whole);
  }
  if ((!left.typed && !right.typed) || left.type == StaticType::unknown || right.type == StaticType::unknown) return;
  const bool equality = comparator == Comparator::equal || comparator == Comparator::not_equal;
  const auto counts = [](const Term& side) { return side.type == StaticType::flag || side.type == StaticType::number; };
  const bool same = left.type == right.type && (equality || left.type == StaticType::text);
  if (!same && (equality || !counts(left) || !counts(right))) {
    return context_.error(place, cat("this compares ", describe_side(left), " with ", describe_side(right)),
                          "give both sides the same type");
  }
  for (const auto& [field, name] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (!equality || field->shape == no_shape || !name->is_constant() || name->value.tag != Tag::string) continue;
    const Shape& shape = context_.shapes[field->shape];
    if (shape.enumerators.empty() || shape.find_enumerator(name->value.text()) != nullptr) continue;
    context_.error(name->place, cat(in_quotes(field->text), " is never ", in_quotes(name->value.text())),
                   suggest_or_list(name->value.text(), shape.enumerator_names()));
  }
}

SUTRA_NOINLINE const Term* TermBuilder::comparison(const Term* left, Comparator comparator, const Term* right,
                                                   SourcePos place, std::string_view text) {
  const bool are_known = left->type != StaticType::unknown && right->type != StaticType::unknown;
  if (comparator > Comparator::not_equal && are_known && (left->type != right->type || left->type > StaticType::text)) {
    context_.error(place, cat("this cannot order ", describe_side(*left), " and ", describe_side(*right)),
                   "compare two numbers, or two texts");
    return unknown(place);
  }
  if (comparator > Comparator::not_equal || left->type == StaticType::number || right->type == StaticType::number) {
    left = numeric(left);
    right = numeric(right);
  }
  check_comparable(*left, comparator, *right, place);
  return checked_comparison(left, comparator, right, place, text);
}

SUTRA_NOINLINE const Term* TermBuilder::loose_comparison(const Term* left, Comparator comparator, const Term* right,
                                                         SourcePos place) {
  check_comparable(*left, comparator, *right, place);
  return checked_comparison(left, comparator, comparator > Comparator::not_equal ? numeric(right) : right, place, {},
                            true);
}

SUTRA_NOINLINE const Term* TermBuilder::has(const Term* value, bool wanted, SourcePos place, std::string_view text) {
  if (!value->optional) need_visible(*value);
  Term* term = make(TermKind::has, StaticType::flag, place, {&value, 1});
  term->which = wanted ? 0 : 1;
  term->text = text;
  return fold(term);
}

SUTRA_NOINLINE const Term* TermBuilder::fallback(const Term* value, const Term* otherwise, SourcePos place,
                                                 std::string_view text) {
  if (value->is_constant()) return value->value.tag == Tag::null ? otherwise : value;
  const bool are_alike =
      value->type == otherwise->type || (otherwise->is_constant() && otherwise->value.tag == Tag::null);
  Term* term =
      make(TermKind::fallback, are_alike ? value->type : StaticType::unknown, place, std::array{value, otherwise});
  term->typed = are_alike && value->typed;
  term->optional = value->optional;
  term->shape = value->shape == otherwise->shape ? value->shape : no_shape;
  term->text = text;
  return term;
}

SUTRA_NOINLINE const Term* TermBuilder::item(const Term* list, const Term* key, SourcePos place,
                                             std::string_view text) {
  Term* term = make(TermKind::index, StaticType::unknown, place, std::array{list, key});
  term->text = text;
  if (list->shape == no_shape) return term;
  need_visible(*list);
  if (context_.shapes[list->shape].kind != TypeKind::handle) give_shape(*term, context_.shapes[list->shape].element);
  term->optional = true;
  return term;
}

SUTRA_NOINLINE const Term* TermBuilder::equals_any(const Term& value, const Term& list, SourcePos place) {
  // It is read once for each item, so reading it must neither warn nor copy.
  const bool may_warn = value.shape == no_shape && context_.program.bindings.missing == MissingProperty::warn;
  const bool is_copied = value.type == StaticType::list || value.type == StaticType::object;
  if ((value.op != TermKind::number && value.op != TermKind::read) || may_warn || is_copied || !is_short_list(list))
    return nullptr;
  // These terms are not the author's, so they do not count toward an attribute's depth.
  const Override uncounted(context_.attribute, std::optional<std::uint32_t>());
  Terms tests;
  for (const Cell& item : items_of(list.value)) {
    Term* wanted = constant(item, list.place);
    wanted->value = item;  // With its own origin.
    tests.push_back(checked_comparison(&value, Comparator::equal, wanted, place, {}));
  }
  return make(TermKind::any, StaticType::flag, place, tests);
}

const Term* TermBuilder::checked_comparison(const Term* left, Comparator comparator, const Term* right, SourcePos place,
                                            std::string_view text, bool loose) {
  if (left->is_constant() && !right->is_constant() && !loose) {
    std::swap(left, right);
    comparator = mirrored(comparator);
  }
  Term* general = make(TermKind::comparison, StaticType::flag, place, std::array{left, right});
  general->which = static_cast<std::uint8_t>(comparator);
  general->text = text;
  general->loose = loose;
  const auto fast = right->is_constant() ? make_test(*left, comparator, right->value, context_.shapes) : std::nullopt;
  if (!fast) return fold(general);

  Term* term = make(TermKind::test, StaticType::flag, place, std::array<const Term*, 1>{general});
  term->detail = context_.arena.make(*fast);
  term->weight = 1;
  return term;
}

const Term* TermBuilder::object(const NamedTerms& members, SourcePos place) {
  Terms parts;
  const auto keys = context_.arena.make_array<Member>(members.size());
  for (const auto& [key, term] : members) {
    keys[parts.size()].key = key;
    parts.push_back(term);
  }
  Term* term = make(TermKind::object, StaticType::object, place, parts);
  term->value = make_object(keys);
  return fold(term);
}

SUTRA_NOINLINE const Term* TermBuilder::callback_term(const Callback& callback, const Terms& arguments, SourcePos place,
                                                      std::string_view name) {
  Term* term = make(TermKind::call, StaticType::unknown, place, arguments);
  const auto parameters = context_.arena.make_array<ShapeId>(callback.parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) parameters[i] = context_.shapes.id_of(callback.parameters[i]);
  term->detail = context_.arena.make(GameCall{&callback, context_.shapes.id_of(callback.result), parameters});
  context_.program.shows_entity = context_.program.shows_entity || callback.takes_entity;
  term->text = name;
  term->value = make_string(context_.id);
  give_shape(*term, context_.shapes.id_of(callback.result));
  return term;
}

void TermBuilder::give_shape(Term& term, ShapeId shape_id) const {
  term.shape = context_.shapes.unwrapped(shape_id);
  if (term.shape == no_shape) return;
  term.optional = term.optional || term.shape != shape_id;
  const Shape& shape = context_.shapes[term.shape];
  term.typed = shape.kind != TypeKind::json && shape.kind != TypeKind::value;
  if (!term.typed)
    term.shape = no_shape;
  else if (shape.kind == TypeKind::handle)
    term.type = StaticType::unknown;
  else if (is_text(shape.kind) || !shape.enumerators.empty())
    term.type = StaticType::text;
  else if (is_numeric(shape.kind))
    term.type = shape.kind == TypeKind::boolean ? StaticType::flag : StaticType::number;
  else
    term.type = shape.kind == TypeKind::list ? StaticType::list : StaticType::object;
}

const Term* TermBuilder::labelled(const Term* term, std::string_view text, SourcePos place) {
  if (term->op == TermKind::named) return term;
  Term* copy = context_.arena.make(*term);
  copy->text = text;
  copy->place = place;
  return copy;
}

Term* TermBuilder::local(SourcePos place, std::string_view name, const Term* source) {
  Term* term = make(TermKind::local, StaticType::unknown, place);
  term->detail = term;
  term->text = name;
  term->source = source;
  return term;
}

}  // namespace sutra::detail
