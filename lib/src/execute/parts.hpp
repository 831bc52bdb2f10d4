// Blocks as they run. The order everywhere is: behaviors, the block's own nodes, its current state; exit is the
// reverse. All of these need `run.queue`.
#pragma once

#include <set>

#include "execute/queue.hpp"

namespace sutra::detail {

/// Enters whatever should be active and is not: everything at spawn, and what is new after a reload.
void enter_root(Run& run);
void exit_root(Run& run);
/// Halts and exits all that is not in `kept`, under the rules that are being replaced.
void retire_root(Run& run, const std::set<Slot>& kept);
/// Halts every running node, after an exception.
void sweep_root(Run& run);
/// `phase` is `tree` or `fixed`.
Status tick_root(Run& run, Phase phase);

void handle_event(Run& run, Channel channel, Cell data);
Transition go_to(Run& run, const Request& request);
void attach(Run& run, const Request& request);
void detach(Run& run, std::string_view id);
[[nodiscard]] Diagnostic unknown_behavior(const Compiled& program, std::string_view name, Where at = {});
[[nodiscard]] Request attach_request(std::string_view behavior, const Attachment& how);

// Between the files of this folder.
void enter_part(Run& run, const Part& part);
void exit_part(Run& run, const Part& part);
/// Takes the current state's first `when` or `after` edge that is due, or its first for this event.
void take_due_way(Run& run, const Part& machine);
bool take_way_on(Run& run, const Part& machine, Channel channel);
void enter_state(Run& run, const Part& machine, std::uint32_t state);
void detach_expired(Run& run);

void add_modifiers(Agent& agent, const Part& part, std::uint32_t instance);
void remove_modifiers(Agent& agent, Slot owner);
/// Queues `changed:` for each attribute that has changed; without `tell`, only notes its value.
void announce_attributes(Run& run, bool tell = true);

/// Calls `visit(part)` for each behavior of the block, with the Run inside it, until that returns false.
template <class F>
SUTRA_INLINE bool each_behavior(Run& run, const Part& part, F visit) {
  for (const Part& used : part.use) {
    if (is_active(used, run.words) && !visit(used)) return false;
  }
  if (part.parent != nullptr) return true;
  for (Instance& instance : attached_to(*run.agent)) {
    const InstanceScope inside(run, instance);
    if (is_active(*instance.part, run.words) && !visit(*instance.part)) return false;
  }
  return true;
}

}  // namespace sutra::detail
