#include <algorithm>

#include <forward_list>
#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

SUTRA_NOINLINE ValueType type_of_member(RoutineBuilder& out, const Term& term) {
  if (const Term* part = part_of_option(out, term)) return type_of(out, *part);
  const ShapeId owner = type_of(out, term[0]).shape;
  if (owner == no_shape) return {};
  if (term.detail != nullptr && term.as<Field>().owner == owner)
    return ValueType::of(out.shapes(), term.as<Field>().shape);
  return is_length(out.shapes()[owner], term) ? ValueType::integers(0, 0x1p48) : ValueType();
}

/// One that holds other lists or objects is copied, as that is what holds it to the limit on a value's size.
SUTRA_NOINLINE ValueType type_of_collection(RoutineBuilder& out, const Term& term) {
  const bool is_flat = std::none_of(term.parts.begin(), term.parts.end(),
                                    [&out](const Term* part) { return type_of(out, *part).can_be(ValueType::larger); });
  return is_flat ? ValueType::kept() : ValueType::only(ValueType::larger);
}

SUTRA_NOINLINE ValueType type_of_extremes(RoutineBuilder& out, const Term& term) {
  ValueType type = as_number(type_of(out, term[0]));
  for (std::size_t i = 1; i < term.parts.size(); ++i)
    type = type_of_extreme(type, as_number(type_of(out, term[i])), takes_lesser(term, i));
  return type;
}

SUTRA_NOINLINE ValueType type_of_function(RoutineBuilder& out, const Term& term, NumberFunction function) {
  return type_of_result(function, as_number(type_of(out, term[0])));
}

ValueType type_of_builtin(RoutineBuilder& out, const Term& term) {
  switch (term.builtin()) {
    case Builtin::abs: return type_of_function(out, term, NumberFunction::abs);
    case Builtin::floor: return type_of_function(out, term, NumberFunction::floor);
    case Builtin::ceil: return type_of_function(out, term, NumberFunction::ceil);
    case Builtin::round: return type_of_function(out, term, NumberFunction::round);
    case Builtin::trunc: return type_of_function(out, term, NumberFunction::trunc);
    case Builtin::min:
    case Builtin::max:
    case Builtin::clamp: return type_of_extremes(out, term);
    case Builtin::sqrt:
    case Builtin::distance:
    case Builtin::length:
    case Builtin::exp:
    case Builtin::log:
    case Builtin::sin:
    case Builtin::cos:
    case Builtin::atan2:
    case Builtin::random: return ValueType::only(ValueType::real);
    case Builtin::random_int:
      if (!term[0].is_constant() || !term[1].is_constant() || !term[0].value.is_number() || !term[1].value.is_number())
        return ValueType::only(ValueType::integer);
      return ValueType::integers(term[0].value.to_double(), term[1].value.to_double());
    case Builtin::count: return ValueType::integers(0, limits::loop_items);
    case Builtin::any:
    case Builtin::all:
    case Builtin::has:
    case Builtin::in_state:
    case Builtin::ready:
    case Builtin::starts_with:
    case Builtin::ends_with: return ValueType::only(ValueType::boolean);
    case Builtin::sum:
    case Builtin::lerp:
    case Builtin::sign:
    case Builtin::pow:
    case Builtin::dot: return ValueType::only(ValueType::number);
    case Builtin::point: return ValueType::kept();
    case Builtin::normalize: return is_direction(term) ? ValueType::only(ValueType::real) : ValueType::kept();
    case Builtin::filter:
    case Builtin::range:
    case Builtin::map:
    case Builtin::text:
    case Builtin::lower:
    case Builtin::upper: return ValueType::only(ValueType::larger);
    case Builtin::max_by:
    case Builtin::min_by:
    case Builtin::pick:
    case Builtin::base: break;
  }
  return {};
}

SUTRA_NOINLINE ValueType type_of_two(RoutineBuilder& out, const Term& term) {
  const bool is_choice = term.op == TermKind::choice;
  const ValueType a = type_of(out, term[is_choice ? 1 : 0]);
  const ValueType b = type_of(out, term[is_choice ? 2 : 1]);
  if (is_choice) return either(a, b);
  if (term.op == TermKind::fallback) return a.is(ValueType::nothing) ? b : either(without(a, ValueType::nothing), b);
  const ValueType result = type_of_result(a, term.arithmetic(), b);
  if (term.type == StaticType::object) return ValueType::kept();
  return may_make_point(term, a, b) ? either(result, ValueType::kept()) : result;
}

SUTRA_NOINLINE ValueType type_of_applied(RoutineBuilder& out, const Term& term) {
  std::forward_list<Local> arguments;
  for (std::size_t i = 0; i + 1 < term.parts.size(); ++i)
    arguments.push_front({arguments.empty() ? out.locals : &arguments.front(), parameter_of(term, i), no_register,
                          without(type_of(out, term[i]), ValueType::missing)});
  const Override locals(out.locals, &arguments.front());
  return type_of(out, *term.parts.back());
}

ValueType type_of_variable(const CompiledVariable& variable) {
  if (variable.type == StaticType::number) return {.tags = ValueType::number};
  if (variable.type == StaticType::unknown) return {.tags = ValueType::any & ~unsigned{ValueType::missing}};
  return ValueType::only(variable.type == StaticType::flag ? ValueType::boolean : ValueType::larger);
}

SUTRA_NOINLINE ValueType type_of_minus(RoutineBuilder& out, const Term& term) {
  return type_of_negated(as_number(type_of(out, term[0])));
}

SUTRA_NOINLINE ValueType type_of_item(RoutineBuilder& out, const Term& term) {
  const ShapeId shape = shape_of_part(out, term);
  return shape != no_shape ? either(ValueType::only(ValueType::null), ValueType::of(out.shapes(), shape)) : ValueType();
}

ValueType infer(RoutineBuilder& out, const Term& term) {
  switch (term.op) {
    case TermKind::constant: return ValueType::of(term.value);
    case TermKind::number:
    case TermKind::read: return ValueType::of(out.shapes(), term.as<PropertyRead>().shape);
    case TermKind::member: return type_of_member(out, term);
    case TermKind::local: return find_local(out, term) != nullptr ? find_local(out, term)->type : ValueType();
    case TermKind::clock:
      return ValueType::only(static_cast<Clock>(term.which) == Clock::tick ? ValueType::whole : ValueType::real);
    case TermKind::variable: return type_of_variable(term.as<CompiledVariable>());
    case TermKind::apply: return type_of_applied(out, term);
    case TermKind::attribute: return type_of(out, term.as<CompiledAttribute>());
    case TermKind::list:
    case TermKind::object: return type_of_collection(out, term);
    case TermKind::minus: return type_of_minus(out, term);
    case TermKind::arithmetic:
    case TermKind::fallback:
    case TermKind::choice: return type_of_two(out, term);
    case TermKind::builtin:
    case TermKind::loop: return type_of_builtin(out, term);
    case TermKind::call: return ValueType::of(out.shapes(), term.as<GameCall>().result);
    case TermKind::test:
    case TermKind::comparison:
    case TermKind::contains:
    case TermKind::has:
    case TermKind::in_state:
    case TermKind::all:
    case TermKind::any:
    case TermKind::negation:
    case TermKind::named: return ValueType::only(ValueType::boolean);
    case TermKind::index: return type_of_item(out, term);
    case TermKind::option:
    case TermKind::event:
    case TermKind::attribute_base: break;
  }
  return {};
}

/// Every level of an expression asks about those below it, which would take the square of its depth.
SUTRA_NOINLINE ValueType recall(RoutineBuilder& out, const Term& term) {
  const bool is_attribute = term.op == TermKind::attribute;
  KnownTypes& known = is_attribute || out.locals == nullptr ? out.known : out.locals->known;
  const auto [entry, is_new] = known.try_emplace({is_attribute ? term.detail : &term, out.inside});
  if (is_new) entry->second = infer(out, term);
  return entry->second;
}

}  // namespace

bool may_make_point(const Term& arithmetic, const ValueType& a, const ValueType& b) {
  const bool left = a.can_be(ValueType::larger);
  const bool right = b.can_be(ValueType::larger);
  if (arithmetic.type != StaticType::unknown && arithmetic.type != StaticType::object) return false;
  return arithmetic.arithmetic() == Arithmetic::multiply
             ? left || right
             : left && (right || arithmetic.arithmetic() == Arithmetic::divide);
}

const Local* find_local(const RoutineBuilder& out, const Term& term) {
  const Local* found = out.locals;
  while (found != nullptr && found->id != term.detail) found = found->outer;
  return found;
}

ValueType type_of(RoutineBuilder& out, const Term& term) {
  constexpr std::uint32_t small = 8;
  return term.weight > small || term.op == TermKind::attribute ? recall(out, term) : infer(out, term);
}

}  // namespace sutra::detail
