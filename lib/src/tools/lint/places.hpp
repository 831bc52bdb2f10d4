// Names for what rules read and write, so that the lint can tell when two are the same.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// A path in text, such as `entity.target.health`. Empty for what is computed, or has a computed step.
[[nodiscard]] std::string place_name(const Term& read, const CompiledProgram& program);
[[nodiscard]] std::string place_name(const PropertyWrite& write);
/// Of a path from the entity or the game state.
[[nodiscard]] std::string place_name(Root root, PropertyPath steps);

/// The lint looks no further into a larger term, as shared conditions would make that slow.
inline constexpr std::uint32_t largest_linted_term = 256;

/// A part of the term, at any depth, that passes the test. Null if there is none.
template <class F>
const Term* find_term(const Term& term, const F& test) {
  if (test(term)) return &term;
  for (std::size_t i = 0; i < term.parts.size() && term.weight <= largest_linted_term; ++i) {
    if (const Term* found = find_term(term[i], test)) return found;
  }
  return nullptr;
}

}  // namespace sutra::detail
