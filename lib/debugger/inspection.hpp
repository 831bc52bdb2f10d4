// An agent's fields and variables, for a person to read and change.
#pragma once

#include "runtime/agent_heap.hpp"

namespace sutra::detail {

struct LiveVariable {
  const CompiledVariable* variable;
  std::uint32_t instance;  // The attached behavior that it is in, or 0.
  std::uint32_t owner;     // The number of its block or node.
  std::string_view owner_name;
};

/// Outer ones come first.
[[nodiscard]] std::vector<LiveVariable> live_variables(const Agent& agent);
/// Each with the value that rules read.
[[nodiscard]] std::vector<std::pair<std::string_view, Cell>> resolved_attributes(const Agent& agent, Subject subject);

/// JSON with the rows of `entity`, `attributes`, `variables` and `game`. A row is its depth, its key, its value as text
/// and whether that is all of it; that of a variable adds its owner's number and name. Large values are cut short.
[[nodiscard]] std::string inspect(const Agent& agent, Subject subject, bool with_game = true);

/// `change` has a `group` of those rows, the `keys` that lead to a value, the `value`, and for a variable its `owner`.
/// It is refused as a `set` would be.
Result<> change_value(Agent& agent, Subject subject, const JsonText& change);

}  // namespace sutra::detail
