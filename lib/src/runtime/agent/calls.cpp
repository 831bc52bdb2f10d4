#include "runtime/agent/calls.hpp"

#include "base/random.hpp"
#include "base/text.hpp"
#include "runtime/agent/blocks.hpp"
#include "runtime/agent/nodes.hpp"

namespace sutra::detail {
namespace {

/// Runs under the agent's own rules, which a reload may have replaced.
void follow_agent(Run& run, const CompiledProgram& current) {
  const CompiledProgram& own = *Inside::program(*run.agent);
  if (run.observer != nullptr) run.observer->switch_rules(&own != &current ? &own : nullptr);
  run.use(own);
  run.words = root_words(*run.agent);
  run.json.forget();
}

SUTRA_NOINLINE void refuse(Run& run, const Agent& agent) {
  if (Inside::core(agent).phase == AgentPhase::stopped) return;
  Diagnostic error{.message = "this agent belongs to other rules", .fix = "use it with the rules that spawned it"};
  if (Inside::program(agent) != nullptr && Inside::program(agent)->lineage == run.program->lineage)
    error = {.message = "this agent has moved on to newer rules than this Program's",
             .fix = "call program() again after each edit or reload"};
  if (Inside::program(agent) == nullptr)
    error = {.message = "this agent was never spawned, or was moved from",
             .fix = "get one from spawn(), once the rules compile"};
  if (is_busy(agent))
    error = {.message = "this agent is already in a call",
             .fix = "a callback may send to its own agent or stop it, but not tick it"};
  run.report(std::move(error));
}

/// Does `work` on an agent that may need bringing up to date first. `work` announces the attributes if it queues
/// nothing.
template <class F>
void call(Run& run, Agent& agent, bool stopping, F work) {
  const CompiledProgram& current = *run.program;
  const CompiledProgram* own = Inside::program(agent);
  if (!agent.alive() || is_busy(agent) || own->lineage != current.lineage || own->serial > current.serial)
    return refuse(run, agent);
  const AgentPhase before = Inside::core(agent).phase;
  // Requests from the old rules' exit hooks point into those rules, so they must last until the drain.
  const ProgramRef old(own != &current ? own : nullptr);
  const Finally back_to_current([&] { run.use(current); });
  stopping = stopping || before == AgentPhase::half_stopped;
  AgentCall scope(run, agent, stopping ? AgentPhase::stopping : AgentPhase::busy);
  follow_agent(run, current);
  if (before != AgentPhase::idle) halt_dropped(run);
  if (was_interrupted(before)) sweep_root(run);
  if (!stopping) {
    if (own != &current) {
      run.sink->migrator->migrate(run, current);
      follow_agent(run, current);
    }
    if (own != &current || before != AgentPhase::idle) {
      if (!current.plain) enter_block(run, current.root);
      // With nothing new to enter, a restored agent stands as it did, and its call announces what it would have.
      if (before != AgentPhase::restored || own != &current || !run.queue.empty()) run.queue.drain(run);
    }
    work();
  }
  scope.finish();
  if (Inside::core(agent).untidy) tidy(agent);
}

void announce_if_idle(Run& run) {
  if (run.queue.empty()) announce_attributes(run);
}

}  // namespace

void AgentCall::conclude(Run& run) {
  if (!run.queue.empty()) run.queue.drain(run);
  const bool stopping = run.core().phase == AgentPhase::stopping;
  if (stopping && run.program->plain) {
    halt(run, run.program->root.lists[Phase::tree]);
  } else if (stopping) {
    exit_root(run);
    run.queue.drain(run);
  }
  run.queue.clear();
  run.core().phase = stopping ? AgentPhase::stopped : AgentPhase::idle;
}

void AgentCall::abandon(Run& run) {
  run.queue.clear();
  AgentPhase& phase = run.core().phase;
  phase = phase == AgentPhase::stopping ? AgentPhase::half_stopped : AgentPhase::interrupted;
}

bool TickLength::convert(double seconds) {
  if (!std::isfinite(seconds) || seconds < 0 || seconds >= to_seconds(longest_time)) return false;
  dt = seconds;
  flicks = frame_to_flicks(seconds);
  return true;
}

Diagnostic bad_dt() {
  return {.message = "dt is negative, not finite or more than 200 years, so the tick did not run",
          .fix = "pass the seconds since the last tick"};
}

SUTRA_NOINLINE void take_back_time(Run& run, AgentCore& core, std::int64_t flicks) {
  core.time -= flicks;
  run.report({.message = "this dt would take the agent's clock past its limit of 200 years, so the clock did not move",
              .fix = "pass the seconds since the last tick"});
}

Diagnostic needs_agent(const CompiledProgram& program) {
  return {.message = cat("these rules ", program.agent_reason, ", so each entity needs an agent"),
          .fix = "make one with rules.spawn(entity, seed), and call rules.tick(agent, entity, dt)"};
}

void spawn(Run& run, Agent& agent, std::uint64_t seed) {
  if (agent.alive())
    return run.report(
        {.message = "this agent is still alive, so it cannot be spawned again", .fix = "stop() it first"});
  agent = blank_agent(*run.program);
  Inside::core(agent).random = scramble(seed);
  if (run.program->plain) return;
  call(run, agent, false, [&] {
    enter_block(run, run.program->root);
    run.queue.drain(run, false);
    {
      // The values at spawn are not announced.
      const Override quiet(run.queue.quiet, true);
      announce_attributes(run);
    }
    announce_if_idle(run);
  });
}

Status tick(Run& run, Agent& agent, TickLength length) {
  Status status = failure;
  call(run, agent, false, [&] {
    advance(run, run.core(), length);
    status = execute(run, run.code->tick);
  });
  return status;
}

void fixed_tick(Run& run, Agent& agent, double dt) {
  call(run, agent, false, [&] {
    {
      const Override fixed(run.core().dt, dt);
      execute_any(run, run.code_of(run.program->root).lists[Phase::fixed]);
    }
    announce_if_idle(run);
  });
}

void stop(Run& run, Agent& agent) {
  if (Inside::core(agent).phase == AgentPhase::busy || Inside::core(agent).phase == AgentPhase::stopping)
    Inside::core(agent).phase = AgentPhase::stopping;
  else
    call(run, agent, true, [] {});
}

void refresh(Run& run, Agent& agent) {
  if (!is_busy(agent)) call(run, agent, false, [&] { announce_if_idle(run); });
}

Transition ask(Run& run, Agent& agent, const Request& request) {
  for (Run* outer = run.sink->innermost; outer != nullptr; outer = outer->outer) {
    if (outer->agent != &agent) continue;
    if (outer->observer != nullptr) outer->observer->asked(request);
    Request kept = request;
    kept.name = outer->queue.keep(request.name);
    kept.id = outer->queue.keep(request.id);
    outer->queue.push(*outer, kept);
    return Transition::queued;
  }
  // Rules with only a tree have nothing that a request could change.
  if (is_busy(agent) && Inside::program(agent)->plain && run.program->plain) return carry_out(run, request);
  Transition result = Transition::not_permitted;
  call(run, agent, false, [&] {
    if (run.observer != nullptr) run.observer->asked(request);
    result = carry_out(run, request);
    announce_if_idle(run);
  });
  return result;
}

}  // namespace sutra::detail
