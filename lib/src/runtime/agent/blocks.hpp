// The lifetime of blocks. The order everywhere is: behaviors, the block's own nodes, its current state; exit is the
// reverse.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

// blocks.cpp
/// Enters whatever should be active and is not: everything at spawn, and what is new after a reload.
/// `goal` is a state inside it that takes the place of the initial ones on the way there.
void enter_block(Run& run, const CompiledBlock& block, const CompiledBlock* goal = nullptr);
void exit_block(Run& run, const CompiledBlock& block);
void exit_root(Run& run);
/// Halts and exits all that is not in `kept`, which is sorted, under the rules that are being replaced.
void retire_root(Run& run, std::span<const Slot> kept);
/// Halts every running node, after an exception.
void sweep_root(Run& run);
/// Out of line, so that the blocks above it on the stack have no frame of registers each.
void run_hook(Run& run, const Routine& routine);
/// `handler` is its index, for an event.
void call_behavior(Run& run, const CompiledBlock& block, Hook hook, std::uint32_t handler = 0);

// machines.cpp
/// Enters the state that leads to `goal`, or with none the one that it was last in or its first.
void enter_state(Run& run, const CompiledBlock& machine, const CompiledBlock* goal);
void take_transition(Run& run, const CompiledTransition& transition);
[[nodiscard]] bool computed_time_is_up(Run& run, const CompiledTransition& transition);
/// Takes the current state's first `when` or `after` edge that is due.
void take_due_transition(Run& run, const CompiledBlock& machine);
/// Gives each machine in the block its chance, innermost first. Says whether any moved.
bool move_on_event(Run& run, const CompiledBlock& block, Channel channel);
Transition go_to(Run& run, const Request& request);

// attachments.cpp
void attach(Run& run, const Request& request);
void detach(Run& run, const Request& request);
/// Once the agent's `next_expiry` has come.
void detach_expired(Run& run);
/// Frees those that are no longer active.
void forget_detached(Agent& agent);
/// Gives their statuses as the interpreter gathers them.
[[nodiscard]] unsigned tick_attached(Run& run, Phase phase);
/// Says whether one has consumed it.
[[nodiscard]] bool offer_attached(Run& run, Channel channel);
[[nodiscard]] Diagnostic unknown_behavior(const CompiledProgram& program, std::string_view name, Where at = {});
[[nodiscard]] Request attach_request(std::string_view behavior, const Attachment& how);

/// Calls `visit(behavior, id)` for each of the block's, with the Run inside it, until that returns false.
template <class F>
SUTRA_INLINE bool each_behavior(Run& run, const CompiledBlock& block, F visit) {
  for (const CompiledBlock& used : block.use) {
    if (is_active(used, run.words) && !visit(used, used.id)) return false;
  }
  for (const PoolOffset key : attached_to(*run.agent, block)) {
    const Instance instance(*run.agent, key);
    const InstanceScope inside(run, instance);
    if (is_active(*instance.block, run.words) && !visit(*instance.block, instance.id())) return false;
  }
  return true;
}

}  // namespace sutra::detail
