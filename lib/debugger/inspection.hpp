// An agent's fields and variables, for a person to read and change.
#pragma once

#include "api/question.hpp"
#include "runtime/agent/agent.hpp"

namespace sutra::detail {

/// JSON with the rows of `entity`, `attributes`, `variables` and `game`. A row is its depth, its key, its value as text
/// and whether that is all of it; that of a variable adds its owner's number and name. Large values are cut short.
[[nodiscard]] std::string inspect(const Agent& agent, Subject subject, bool with_game = true);

/// `change` has a `group` of those rows, the `keys` that lead to a value, the `value`, and for a variable its `owner`.
/// It is refused as a `set` would be.
Result<> change_value(Agent& agent, Subject subject, const JsonText& change);

}  // namespace sutra::detail
