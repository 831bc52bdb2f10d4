// The calls that a game makes on an agent. Each checks the agent, brings it up to date with the rules, does its work,
// and drains the queue.
#pragma once

#include <bit>

#include "base/clock.hpp"
#include "runtime/agent/attributes.hpp"
#include "runtime/agent/handlers.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {

/// The length of a tick, converted once for as long as it stays the same.
struct TickLength {
  double dt = 0;
  std::int64_t flicks = 0;

  [[nodiscard]] bool is(double seconds) const {
    return std::bit_cast<std::uint64_t>(seconds) == std::bit_cast<std::uint64_t>(dt);
  }
  /// False if `seconds` is negative, not a number, or longer than a clock can count.
  bool set(double seconds) { return seconds == dt || convert(seconds); }

 private:
  bool convert(double seconds);
};

[[nodiscard]] Diagnostic bad_dt();
[[nodiscard]] Diagnostic needs_agent(const CompiledProgram& program);

void spawn(Run& run, Agent& agent, std::uint64_t seed);
Status tick(Run& run, Agent& agent, TickLength length);
void fixed_tick(Run& run, Agent& agent, double dt);
void stop(Run& run, Agent& agent);
void refresh(Run& run, Agent& agent);
/// From inside a call on the same agent, this only joins that call's queue.
Transition ask(Run& run, Agent& agent, const Request& request);

// The usual calls are here, so that their callers can inline them.

/// Marks the agent as busy, and leaves the Run clean. If an exception ends the call, the agent's next call clears up.
class AgentCall {
 public:
  SUTRA_INLINE AgentCall(Run& run, Agent& agent, AgentPhase phase = AgentPhase::busy)
      : run_(run), phase_(Inside::core(agent).phase) {
    run.agent = &agent;
    run.words = root_words(agent);
    phase_ = phase;
  }
  AgentCall(const AgentCall&) = delete;
  AgentCall& operator=(const AgentCall&) = delete;
  SUTRA_INLINE ~AgentCall() {
    if (!finished_) abandon(run_);
    run_.agent = nullptr;
  }

  /// Drains the queue, and stops the agent if that was asked for.
  SUTRA_INLINE void finish() {
    if (SUTRA_SELDOM(run_.queue.used() || phase_ != AgentPhase::busy))
      conclude(run_);
    else
      phase_ = AgentPhase::idle;
    finished_ = true;
  }

 private:
  static void conclude(Run& run);
  static void abandon(Run& run);

  Run& run_;
  AgentPhase& phase_;
  bool finished_ = false;
};

void take_back_time(Run& run, AgentCore& core, std::int64_t flicks);

SUTRA_INLINE void advance(Run& run, AgentCore& core, TickLength length) {
  core.time += length.flicks;
  core.dt = length.dt;
  ++core.ticks;
  if (core.time > longest_time) [[unlikely]]
    take_back_time(run, core, length.flicks);
}

/// Whether the agent needs no checks, no observer and no bringing up to date.
[[nodiscard]] SUTRA_INLINE bool is_steady(const Agent& agent, const CompiledProgram* program) {
  using Flags = std::array<std::uint8_t, 4>;
  constexpr auto tested = std::bit_cast<std::uint32_t>(Flags{UINT8_MAX, 1, 1, 0});
  constexpr auto usual = std::bit_cast<std::uint32_t>(Flags{static_cast<std::uint8_t>(AgentPhase::idle)});
  const auto flags = load_as<std::uint32_t>(at_offset(&Inside::core(agent), offsetof(AgentCore, phase)));
  return SUTRA_USUALLY(Inside::program(agent) == program) && SUTRA_USUALLY((flags & tested) == usual);
}

SUTRA_INLINE Status tick_steady(Run& run, Agent& agent, TickLength length) {
  AgentCall call(run, agent);
  advance(run, Inside::core(agent), length);
  const Status status = execute_tick(run);
  call.finish();
  return status;
}

/// Nothing is queued, so the event needs no turn of its own. The members of `data` are the call's, and may be changed.
SUTRA_INLINE void send_steady(Run& run, Agent& agent, Channel channel, Cell data) {
  AgentCall call(run, agent);
  run.json.forget();
  run.queue.begin_own_event(data);
  handle_event(run, channel);
  run.queue.end_event();
  if (run.queue.empty() && run.code->announce.code != nullptr) announce_attributes(run);
  call.finish();
}

}  // namespace sutra::detail
