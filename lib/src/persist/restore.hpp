#pragma once

#include "persist/matching.hpp"

namespace sutra::detail {

/// What a reload takes over from the old agent.
struct Carried {
  std::vector<Slot> tasks{};                   // The running tasks that still stand,
  std::vector<Slot> blocks{};                  // and the blocks.
  std::vector<std::pair<Slot, Slot>> moves{};  // What is held on the heap for those, and where it goes.
};

/// The agent as it will be under the rules. It runs no hook.
[[nodiscard]] Agent restore_live(Snapshot& snapshot, const CompiledProgram& program, Matcher& matcher, const Agent& old,
                                 Carried& carried);
/// What no longer stands is reported as a warning.
[[nodiscard]] Agent restore_save(const JsonRef& save, const CompiledProgram& program, Report& report);

/// Lists the modifiers of the agent's active blocks anew. Gives the last of those blocks' marks.
std::uint32_t relist_modifiers(Agent& agent);

}  // namespace sutra::detail
