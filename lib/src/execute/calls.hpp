// The calls that a game makes on an agent. Each checks the agent, brings it up to date with the rules, does its work,
// and drains the queue.
#pragma once

#include <algorithm>

#include "agent/clock.hpp"
#include "execute/queue.hpp"
#include "execute/units.hpp"

namespace sutra::detail {

/// The length of a tick, converted once for as long as it stays the same.
struct Frame {
  double dt = 0;
  std::int64_t flicks = 0;

  /// False if `seconds` is negative or not finite.
  bool set(double seconds) { return seconds == dt || convert(seconds); }

 private:
  bool convert(double seconds);
};

[[nodiscard]] Diagnostic bad_dt();
[[nodiscard]] Diagnostic needs_agent(const Compiled& program);

void spawn(Run& run, Agent& agent, std::uint64_t seed);
Status tick(Run& run, Agent& agent, const Frame& frame);
void fixed_tick(Run& run, Agent& agent, double dt);
void stop(Run& run, Agent& agent);
void refresh(Run& run, Agent& agent);
/// From inside a call on the same agent, this only joins that call's queue.
Transition ask(Run& run, Agent& agent, const Request& request);

// The usual tick is here, so that its callers can inline it.

/// Marks the agent as busy. If an exception ends the call, the agent's next call clears up.
class Busy {
 public:
  explicit Busy(Agent& agent) : phase_(Inside::core(agent).phase) {
    if (phase_ != AgentPhase::stopping) phase_ = AgentPhase::busy;
  }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { phase_ = after_ == AgentPhase::interrupted && stop_wanted() ? AgentPhase::half_stopped : after_; }

  [[nodiscard]] bool stop_wanted() const { return phase_ == AgentPhase::stopping; }
  void finish(AgentPhase after) { after_ = after; }

 private:
  AgentPhase& phase_;
  AgentPhase after_ = AgentPhase::interrupted;
};

inline void advance(AgentCore& core, const Frame& frame) {
  core.time = std::min(core.time + frame.flicks, longest_time);
  core.dt = frame.dt;
  ++core.ticks;
}

/// Whether the agent needs no checks and no bringing up to date.
[[nodiscard]] SUTRA_INLINE bool is_steady(const Agent& agent, const Compiled* program) {
  return Inside::program(agent) == program && Inside::core(agent).phase == AgentPhase::idle;
}

/// What a tick that a shortcut began has left to do.
struct Remainder {
  bool begun = false;  // The clock has moved, and the task has been updated.
  Status task = running;
};

/// The tick of a steady agent.
Status tick_steady(const Compiled& program, Agent& agent, Subject subject, Outlet& outlet, const Frame& frame,
                   Remainder remainder);

SUTRA_INLINE Status tick_by_shortcut(const Compiled& program, Agent& agent, Subject subject, Outlet& outlet,
                                     const Frame& frame) {
  AgentCore& core = Inside::core(agent);
  if (core.shortcut == 0) return tick_steady(program, agent, subject, outlet, frame, {});
  const Shortcut& shortcut = program.shortcuts[core.shortcut - 1];
  std::int64_t margin = shortcut.guards[0].margin(subject.entity) | shortcut.guards[1].margin(subject.entity);
  for (const Range& guard : shortcut.more_guards) margin |= guard.margin(subject.entity);
  std::uint32_t* words = root_words(agent);
  if (shortcut.task == nullptr) {
    if ((margin | (load_time(words + shortcut.time_word) + shortcut.lasts - core.time - frame.flicks - 1)) < 0)
      return tick_steady(program, agent, subject, outlet, frame, {});
    advance(core, frame);
    return shortcut.status;
  }
  const Unit& leaf = *shortcut.task;
  if (margin < 0 || words[leaf.word] != task_running) return tick_steady(program, agent, subject, outlet, frame, {});
  advance(core, frame);
  Status status = running;
  if (const TaskFunction& update = leaf.as<TaskInfo>().update) {
    Busy busy(agent);
    status = update(subject.entity, subject.game, Task(agent, 0, leaf, leaf.site->data, frame.dt, false),
                    task_state(leaf, words));
    busy.finish(core.phase == AgentPhase::busy ? AgentPhase::idle : core.phase);
  }
  if (status == running && core.phase == AgentPhase::idle) return running;
  return tick_steady(program, agent, subject, outlet, frame, {true, status});
}

}  // namespace sutra::detail
