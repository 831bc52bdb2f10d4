#include "compile/attribute_caches.hpp"

namespace sutra::detail {
namespace {

/// Whether it gives the same for the same `value` and options. An option may be a handle, which can die, so no value
/// may be a condition or be tested for equality.
bool is_pure(const Term& term, bool as_condition = false) {
  if (as_condition != term.is_condition()) return false;
  const bool is_junction = term.op == TermKind::all || term.op == TermKind::any || term.op == TermKind::negation;
  const bool is_ordering = term.op == TermKind::comparison && !term.loose && term.comparator() > Comparator::not_equal;
  const bool is_of_numbers = term.op == TermKind::builtin && info(term.builtin()).gives == Gives::number &&
                             info(term.builtin()).takes == Takes::numbers;
  constexpr std::array others{TermKind::constant, TermKind::option,     TermKind::local, TermKind::apply,
                              TermKind::minus,    TermKind::arithmetic, TermKind::choice};
  if (!is_junction && !is_ordering && !is_of_numbers && std::count(others.begin(), others.end(), term.op) == 0)
    return false;
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    if (!is_pure(term[i], is_junction || (term.op == TermKind::choice && i == 0))) return false;
  }
  return true;
}

}  // namespace

void choose_caches(CompiledProgram& program) {
  using Cache = CompiledAttribute::Cache;
  for (CompiledAttribute& attribute : program.attributes) {
    const Term& base = *attribute.base;
    const TypeKind kind = base.op == TermKind::number ? program.bindings.shapes[base.shape].kind : TypeKind::value;
    const bool is_small_field =
        (kind == TypeKind::f32 || kind == TypeKind::i32) && base.as<PropertyRead>().root == Root::entity;
    const bool has_pure_limits =
        (attribute.min == nullptr || is_pure(*attribute.min)) && (attribute.max == nullptr || is_pure(*attribute.max));
    if (has_pure_limits) attribute.cache = is_small_field ? Cache::by_field : Cache::by_value;
  }
  for (const CompiledModifier* modifier : program.modifiers) {
    if (!is_pure(*modifier->apply)) program.attributes[modifier->attribute].cache = Cache::none;
  }
}

}  // namespace sutra::detail
