#pragma once

#include "persist/matching.hpp"

namespace sutra::detail {

/// What a reload takes over from the old agent.
struct Carried {
  template <class T>
  struct Owned {
    const T* from;
    const T* to;
    std::uint32_t old_instance;
    std::uint32_t instance;
  };

  std::vector<Slot> nodes{};   // The running nodes that still stand, and that a halt would mean something to,
  std::vector<Slot> blocks{};  // and the blocks.
  std::vector<std::pair<Slot, Slot>> promises{};  // The tasks that have handles, and where each goes.
  std::vector<Owned<CompiledBlock>> options{};    // The behaviors that keep theirs, and any C++ object.
  std::vector<Owned<CompiledVariable>>
      variables{};  // Their values are taken last, as the hooks of what ends may write to them.
};

/// The agent as it will be under the rules. It runs no hook.
[[nodiscard]] Agent restore_live(Snapshot& snapshot, const CompiledProgram& program, Matcher& matcher, const Agent& old,
                                 Carried& carried);
/// What no longer stands is reported as a warning.
[[nodiscard]] Agent restore_save(const JsonRef& save, const CompiledProgram& program, Report& report);

/// Nothing happens if the agent's rules share no cooldown of this name.
void share_cooldown(Agent& agent, std::string_view name, std::int64_t ready);
/// Lists the modifiers of the agent's active blocks anew. Gives the last of those blocks' marks.
std::uint32_t relist_modifiers(Agent& agent);

}  // namespace sutra::detail
