// What a save cannot hold. The bytes of an unbound member may be an address, or mean something else in the game's next
// build, so a save never has them, and fails where the rules or the game would miss them.
#pragma once

#include "runtime/agent/agent.hpp"

namespace sutra::detail {

/// Reports the first struct with unbound members in the value, which `holder` names.
void refuse_unbound(Cell value, Where at, std::string_view holder, Report& report);
/// The same for the list or the item of an `each`, but only for the parts of an item that its nodes use whole.
void refuse_unbound_items(const CompiledNode& each, std::span<const Cell> items, Report& report);
/// The bound fields of a task's state. It reports one that a restore could not make again from those.
[[nodiscard]] Literal state_to_save(const CompiledNode& task, const void* state, Report& report);

}  // namespace sutra::detail
