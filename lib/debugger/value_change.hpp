// A person's change to a field or a variable of a running agent.
#pragma once

#include "api/question.hpp"
#include "runtime/agent/agent.hpp"

namespace sutra::detail {

/// `change` has the `group` of a `Seen`, the `keys` that lead to a value, the `value`, and for a variable its `owner`.
/// It is refused as a `set` would be.
Result<> change_value(Agent& agent, Subject subject, const JsonText& change);

}  // namespace sutra::detail
