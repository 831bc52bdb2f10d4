#include "compile/fractions.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

bool is_real(TypeKind kind) { return kind == TypeKind::f32 || kind == TypeKind::f64; }
bool is_integer(TypeKind kind) { return is_numeric(kind) && kind != TypeKind::boolean && !is_real(kind); }

/// The kind of the number, of a point's axes, or of a list's items.
TypeKind number_kind(const Shapes& shapes, ShapeId id) {
  const Shape* shape = &shapes[shapes.unwrapped(id)];
  if (shape->kind == TypeKind::list) shape = &shapes[shapes.unwrapped(shape->element)];
  return shape->axes.count > 0 ? shape->axes.kind : shape->kind;
}

/// Nothing if it has a fraction only where an argument has.
std::optional<bool> gives_fraction(Builtin builtin) {
  switch (builtin) {
    case Builtin::floor:
    case Builtin::ceil:
    case Builtin::round:
    case Builtin::trunc:
    case Builtin::sign:
    case Builtin::count:
    case Builtin::random_int: return false;
    case Builtin::sqrt:
    case Builtin::distance:
    case Builtin::random:
    case Builtin::exp:
    case Builtin::log:
    case Builtin::sin:
    case Builtin::cos:
    case Builtin::atan2:
    case Builtin::length:
    case Builtin::normalize: return true;
    default:
      return info(builtin).gives == Gives::flag || info(builtin).gives == Gives::text ? std::optional(false)
                                                                                      : std::nullopt;
  }
}

}  // namespace

void Fractions::check(const Term& value, ShapeId id, const Path* path, std::string_view taker, const Repair& repair,
                      Report& report) {
  const Shape& shape = shapes_[shapes_.unwrapped(id)];
  if (value.op == TermKind::object || value.op == TermKind::list) {
    for (std::size_t i = 0; i < value.parts.size(); ++i) {
      const Field* field = value.op == TermKind::object ? shape.find(members_of(value.value)[i].key) : nullptr;
      const ShapeId part = field != nullptr ? field->shape : shape.element;
      if (part != no_shape)
        check(value[i], part, path, field != nullptr ? in_quotes(field->name) : taker, repair::wrap_in_call("trunc"),
              report);
    }
    return;
  }
  if (!is_integer(number_kind(shapes_, id)) || !may_have_fraction(value)) return;
  Advice advice("say how it is rounded, with round(), floor(), ceil() or trunc()");
  report.error({value.place, path},
               cat(taker, " takes ", is_integer(shape.kind) ? "a whole number" : "whole numbers", ", and ",
                   value.is_constant() ? cat(to_text(value.value), " has")
                                       : cat(value.text.empty() ? "this" : in_quotes(value.text), " may have"),
                   " a fraction"),
               is_integer(shape.kind) ? std::move(advice).keeping(repair) : std::move(advice));
}

void Fractions::check_data(const EventSite& site, const TypeInfo& type, Report& report) {
  if (site.computed != nullptr) check(*site.computed, shapes_.id_of(&type), site.where.path, "the data", {}, report);
}

bool Fractions::may_have_fraction(const Term& term) {
  if (const auto known = known_.find(&term); known != known_.end()) return known->second;
  // Variables and options can lead from one expression to the next without end.
  const Override deeper(depth_, depth_ + 1);
  return depth_ <= limits::depth && (known_[&term] = judge(term));
}

bool Fractions::judge(const Term& term) {
  const auto any_from = [&](std::size_t first) {
    return std::any_of(term.parts.begin() + static_cast<std::ptrdiff_t>(first), term.parts.end(),
                       [this](const Term* part) { return may_have_fraction(*part); });
  };
  if (term.shape != no_shape && term.op != TermKind::local) return is_real(number_kind(shapes_, term.shape));
  switch (term.op) {
    case TermKind::constant: return has_fraction(term.value);
    case TermKind::clock: return static_cast<Clock>(term.which) != Clock::tick;
    case TermKind::local:
      return term.source != nullptr ? may_have_fraction(*term.source) : is_given_fraction(term.detail);
    case TermKind::variable:
    case TermKind::attribute: return is_given_fraction(term.detail);
    case TermKind::attribute_base: return may_have_fraction(*term.as<CompiledAttribute>().base);
    case TermKind::arithmetic: return term.arithmetic() == Arithmetic::divide || any_from(0);
    case TermKind::minus:
    case TermKind::option:
    case TermKind::list:
    case TermKind::fallback: return any_from(0);
    case TermKind::choice: return any_from(1);
    case TermKind::apply: return any_from(term.parts.size() - 1);
    case TermKind::builtin:
      return gives_fraction(term.builtin()).value_or(false) || (!gives_fraction(term.builtin()) && any_from(0));
    case TermKind::loop:
      return term.builtin() == Builtin::sum || term.builtin() == Builtin::map
                 ? any_from(1)
                 : !gives_fraction(term.builtin()) && may_have_fraction(term[0]);
    default: return false;
  }
}

bool Fractions::is_given_fraction(const void* holder) {
  // While it is being judged it counts as whole, so `n + 1` does not make `n` fractional.
  const auto [known, is_new] = known_.try_emplace(holder, false);
  if (!is_new) return known->second;
  if (!givers_) find_givers();
  const auto [first, last] = givers_->equal_range(holder);
  return known->second =
             std::any_of(first, last, [this](const auto& giver) { return may_have_fraction(*giver.second); });
}

void Fractions::find_givers() {
  auto& givers = givers_.emplace();
  const auto add_first_values = [&givers](CompiledVariables variables) {
    for (const CompiledVariable& variable : variables) {
      if (variable.first.value != nullptr) givers.emplace(&variable, variable.first.value);
    }
  };
  each_compiled_node(program_, [&](const CompiledNode& node) {
    add_first_values(node.variables);
    if (node.kind == NodeKind::each && !node.variables.empty()) givers.emplace(&node.item(), node.term);
    for (const PropertyWrite& write : node.writes) {
      if (write.variable != nullptr && write.steps.empty()) givers.emplace(write.variable, write.value);
    }
  });
  for (const CompiledBlock* block : program_.blocks) {
    add_first_values(block->variables);
    for (const CompiledModifier& modifier : block->modifiers) {
      if (modifier.apply != nullptr) givers.emplace(&program_.attributes[modifier.attribute], modifier.apply);
    }
  }
  for (const CompiledAttribute& attribute : program_.attributes) {
    for (const Term* term : {attribute.base, attribute.min, attribute.max}) {
      if (term != nullptr) givers.emplace(&attribute, term);
    }
  }
}

}  // namespace sutra::detail
