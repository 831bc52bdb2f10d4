#include "execute/calls.hpp"

#include <algorithm>

#include "agent/clock.hpp"
#include "agent/random.hpp"
#include "agent/snapshot.hpp"
#include "execute/parts.hpp"
#include "execute/units.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

void attach_run(Run& run, Agent& agent, const Compiled& current) {
  if (run.observer != nullptr) run.observer->switch_rules(Inside::program(agent) != &current);
  run.agent = &agent;
  run.program = Inside::program(agent);
  run.words = root_words(agent);
  run.cached = 0;
}

SUTRA_NOINLINE void end_everything(Run& run) {
  if (run.program->plain) return halt(run, run.program->root.lists[Phase::tree]);
  exit_root(run);
  run.queue->drain();
}

/// True after a change of bindings or listeners alone, when the agent's words mean the same under both programs.
bool has_same_layout(const Agent& agent, const Compiled& target) {
  const Compiled& own = *Inside::program(agent);
  const AgentHeap* heap = Inside::heap(agent);
  const auto state_of = [](const Unit* task) { return task->detail != nullptr ? task->as<TaskInfo>().state : nullptr; };
  return own.document == target.document && own.overrides == target.overrides && own.word_count == target.word_count &&
         (heap == nullptr || (heap->attached.empty() && heap->modifiers.empty())) &&
         std::equal(own.tasks.begin(), own.tasks.end(), target.tasks.begin(), target.tasks.end(),
                    [&](const Unit* a, const Unit* b) { return state_of(a) == state_of(b); });
}

/// What no longer stands ends under the old rules, and the agent then holds what does, under the new.
void migrate(Run& run, Agent& agent, const Compiled& target) {
  if (has_same_layout(agent, target)) {
    retain(&target);
    release(std::exchange(Inside::program(agent), &target));
    return attach_run(run, agent, target);
  }
  Carried carried = carry_over(agent, target);
  {
    // The tasks that stand are hidden from the halts, and must be there again if a hook throws.
    std::vector<std::uint32_t> marks;
    marks.reserve(carried.tasks.size());
    for (const Slot task : carried.tasks) marks.push_back(std::exchange(words_of(agent, task.instance)[task.word], 0));
    const Finally show_again([&] {
      for (std::size_t i = 0; i < marks.size(); ++i)
        words_of(agent, carried.tasks[i].instance)[carried.tasks[i].word] = marks[i];
    });
    if (run.program->plain)
      sweep(run, run.program->root.lists[Phase::tree]);
    else
      retire_root(run, carried.parts);
  }
  // An exit hook's requests name the old rules' blocks, and a goto's asker has ended in any case.
  for (Request* request = run.queue->first; request != nullptr; request = request->next) {
    if (request->does == Request::Does::go_to) request->does = Request::Does::dropped;
  }
  finish_carrying(carried, agent);
  attach_run(run, agent, target);
}

SUTRA_NOINLINE bool refuse(Run& run, const Agent& agent) {
  if (Inside::core(agent).phase == AgentPhase::stopped) return false;
  Diagnostic error{.message = "this agent belongs to other rules", .fix = "use it with the rules that spawned it"};
  if (Inside::program(agent) == nullptr)
    error = {.message = "this agent was never spawned, or was moved from",
             .fix = "get one from spawn(), once the rules compile"};
  if (is_busy(agent))
    error = {.message = "this agent is already in a call",
             .fix = "a callback may send to its own agent or stop it, but not tick it"};
  run.report(std::move(error));
  return false;
}

SUTRA_INLINE void end_call(Run& run, Busy& busy) {
  const bool stopping = busy.stop_wanted();
  if (stopping) end_everything(run);
  busy.finish(stopping ? AgentPhase::stopped : AgentPhase::idle);
}

SUTRA_INLINE void conclude(Run& run, Busy& busy, bool stopping) {
  if (run.queue->first != nullptr || (!stopping && !run.program->attributes.empty())) run.queue->drain();
  end_call(run, busy);
}

/// Does `work` with a queue, on an agent that may need bringing up to date first.
template <class F>
bool call(Run& run, Agent& agent, bool stopping, F work) {
  const Compiled& current = *run.program;
  const Compiled* own = Inside::program(agent);
  if (!agent.alive() || is_busy(agent) || own->lineage != current.lineage) return refuse(run, agent);
  const AgentPhase before = Inside::core(agent).phase;
  // Requests from the old rules' exit hooks point into those rules, so they must last until the drain.
  std::optional<ProgramRef> old;
  if (own != &current) old.emplace(own);
  attach_run(run, agent, current);
  run.core().shortcut = 0;
  stopping = stopping || before == AgentPhase::half_stopped;
  if (stopping) run.core().phase = AgentPhase::stopping;
  Busy busy(agent);
  Queue queue(run);
  if (before == AgentPhase::interrupted || before == AgentPhase::half_stopped) {
    if (own->plain)
      sweep(run, own->root.lists[Phase::tree]);
    else
      sweep_root(run);
  }
  if (!stopping) {
    if (own != &current) migrate(run, agent, current);
    if (own != &current || before != AgentPhase::idle) {
      if (!current.plain) enter_root(run);
      queue.drain();
    }
    work();
  }
  conclude(run, busy, stopping);
  return true;
}

}  // namespace

bool Frame::convert(double seconds) {
  if (!std::isfinite(seconds) || seconds < 0) return false;
  dt = seconds;
  flicks = frame_to_flicks(seconds);
  return true;
}

Diagnostic bad_dt() {
  return {.message = "dt is negative or not finite, so the tick did not run",
          .fix = "pass the seconds since the last tick"};
}

Diagnostic needs_agent(const Compiled& program) {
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
    enter_root(run);
    run.queue->drain(false);
    announce_attributes(run, false);
  });
}

Status tick(Run& run, Agent& agent, const Frame& frame) {
  Status status = failure;
  call(run, agent, false, [&] {
    advance(run.core(), frame);
    status = run.program->plain ? run_list(run, run.program->root.lists[Phase::tree]) : tick_root(run, Phase::tree);
  });
  return status;
}

Status tick_steady(const Compiled& program, Agent& agent, Subject subject, Outlet& outlet, const Frame& frame,
                   Remainder remainder) {
  AgentCore& core = Inside::core(agent);
  Run run(program, subject, outlet);
  run.agent = &agent;
  run.words = root_words(agent);
  run.retracing = remainder.task;
  Busy busy(agent);
  core.shortcut = 0;
  if (!remainder.begun) advance(core, frame);
  if (!program.plain) {
    Queue queue(run);
    const Status status = tick_root(run, Phase::tree);
    conclude(run, busy, false);
    if (const Part* state = current_state(program.root, run.words); state != nullptr && attached_to(agent).empty())
      core.shortcut = state->shortcut;
    return status;
  }
  const Status status =
      remainder.begun && remainder.task == running ? running : run_members(run, program.root.lists[Phase::tree]);
  end_call(run, busy);
  return status;
}

void fixed_tick(Run& run, Agent& agent, double dt) {
  call(run, agent, false, [&] {
    const Override fixed(run.core().dt, dt);
    if (!run.program->plain) tick_root(run, Phase::fixed);
  });
}

void stop(Run& run, Agent& agent) {
  if (Inside::core(agent).phase == AgentPhase::busy || Inside::core(agent).phase == AgentPhase::stopping)
    Inside::core(agent).phase = AgentPhase::stopping;
  else
    call(run, agent, true, [] {});
}

void refresh(Run& run, Agent& agent) {
  if (!is_busy(agent)) call(run, agent, false, [] {});
}

Transition ask(Run& run, Agent& agent, const Request& request) {
  for (Run* outer = run.outlet->innermost; outer != nullptr; outer = outer->queue->outer) {
    if (outer->agent != &agent) continue;
    Request kept = request;
    kept.name = outer->queue->keep(request.name);
    kept.id = outer->queue->keep(request.id);
    outer->queue->push(kept);
    return Transition::queued;
  }
  // Rules with only a tree have no queue, and nothing that a request could change.
  if (is_busy(agent) && Inside::program(agent)->plain && run.program->plain) return carry_out(run, request);
  Transition result = Transition::not_permitted;
  call(run, agent, false, [&] { result = carry_out(run, request); });
  return result;
}

}  // namespace sutra::detail
