// Transitions between states.
#include "base/clock.hpp"
#include "base/text.hpp"
#include "runtime/agent/blocks.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {
namespace {

/// A computed time is kept as its length plus 1, so that one which a reload has just added can be told from 0.
std::int64_t computed_time(Run& run, const CompiledTransition& transition) {
  std::uint32_t* kept = run.words + transition.after_word;
  if (load_time(kept) == 0) {
    const bool fine = execute_with_scratch(run, run.code->transitions[transition.index].after) == success;
    store_time(kept, (fine ? run.value.integer() : longest_time) + 1);
  }
  return load_time(kept) - 1;
}

SUTRA_NOINLINE bool passes(Run& run, const Routine& test) {
  return test.code == nullptr || execute(run, test) == success;
}

/// Takes the transition if its guard holds.
bool try_transition(Run& run, const CompiledTransition& transition) {
  const bool open = passes(run, run.code->transitions[transition.index].allows);
  if (open) take_transition(run, transition);
  return open;
}

bool take_transition_on(Run& run, const CompiledBlock& state, Channel channel) {
  for (const CompiledTransition* transition : state.transitions) {
    if (transition->on == channel && try_transition(run, *transition)) return true;
  }
  return false;
}

struct Heading {
  Way way{};
  std::uint32_t instance = 0;
};

/// In the innermost active machine that has it.
Heading find_active_state(Run& run, const CompiledBlock& block, std::string_view name, decltype(find_own_state) find) {
  Heading found;
  each_behavior(run, block, [&](const CompiledBlock& behavior, std::string_view) {
    return (found = find_active_state(run, behavior, name, find)).way.goal == nullptr;
  });
  const CompiledBlock* current = current_state(block, run.words);
  if (found.way.goal == nullptr && current != nullptr) found = find_active_state(run, *current, name, find);
  return found.way.goal != nullptr ? found : Heading{{&block, find(block, name)}, run.instance};
}

Heading find_heading(Run& run, const Request& request) {
  if (run.program->plain) return {};
  if (request.asker == nullptr) {
    const Heading by_name = find_active_state(run, run.program->root, request.name, find_own_state);
    return by_name.way.goal != nullptr ? by_name
                                       : find_active_state(run, run.program->root, request.name, find_inner_state);
  }
  const Way way =
      request.target != nullptr ? Way{request.target->parent, request.target} : find_way(request.asker, request.name);
  return {way, way.goal != nullptr && way.goal->top->parent != nullptr ? request.instance : 0};
}

}  // namespace

void enter_state(Run& run, const CompiledBlock& machine, const CompiledBlock* goal) {
  const CompiledBlock* next = goal;
  while (next != nullptr && next->parent != &machine) next = next->parent;
  std::uint32_t state = next != nullptr ? next->state_index() : machine.initial;
  if (machine.history_word != no_word) {
    std::uint32_t& last = run.words[machine.history_word];
    if (next == nullptr && last != 0) state = last - 1;
    last = state + 1;
  }
  run.words[machine.machine_word + words::state] = state + 1;
  if (machine.notes_endings) run.words[machine.machine_word + words::ended] = 0;
  store_time(run.words + machine.machine_word + words::entered, run.now());
  enter_block(run, machine.states[state], goal);
  for (const CompiledTransition* transition : machine.states[state].transitions) {
    if (transition->computed_after == nullptr) continue;
    store_time(run.words + transition->after_word, 0);
    computed_time(run, *transition);
  }
}

void take_transition(Run& run, const CompiledTransition& transition) {
  exit_block(run, *current_state(*transition.machine, run.words));
  if (const Routine& actions = run.code->transitions[transition.index].actions; actions.code != nullptr)
    run_hook(run, actions);
  enter_state(run, *transition.machine, transition.goal);
}

bool computed_time_is_up(Run& run, const CompiledTransition& transition) {
  const std::int64_t entered = load_time(run.words + transition.machine->machine_word + words::entered);
  return run.now() - entered >= computed_time(run, transition);
}

void take_due_transition(Run& run, const CompiledBlock& machine) {
  const CompiledBlock* state = current_state(machine, run.words);
  if (state == nullptr) return;
  for (const CompiledTransition* transition : state->transitions) {
    const Routine& is_due = run.code->transitions[transition->index].is_due;
    if (is_due.code != nullptr && passes(run, is_due)) return take_transition(run, *transition);
  }
}

bool move_on_event(Run& run, const CompiledBlock& block, Channel channel) {
  bool beside = false;
  each_behavior(run, block, [&](const CompiledBlock& behavior, std::string_view) {
    beside = move_on_event(run, behavior, channel) || beside;
    return true;
  });
  const CompiledBlock* state = current_state(block, run.words);
  return (state != nullptr && (move_on_event(run, *state, channel) || take_transition_on(run, *state, channel))) ||
         beside;
}

Transition go_to(Run& run, const Request& request) {
  const Where at = request.site != nullptr ? request.site->where : Where();
  const Heading to = find_heading(run, request);
  if (to.way.goal == nullptr) {
    run.report(make_diagnostic(at, cat("no active machine has a state named ", in_quotes(request.name)),
                               "check its spelling"));
    return Transition::not_permitted;
  }
  const InstanceScope inside(run, to.instance);
  const CompiledBlock* from = current_state(*to.way.machine, run.words);
  if (from == nullptr) return Transition::refused;
  const Override event(run.queue.event, request.data);
  bool permitted = false;
  for (const CompiledTransition* transition : from->transitions) {
    if (transition->goal != to.way.goal) continue;
    if (try_transition(run, *transition)) return Transition::taken;
    permitted = true;
  }
  if (permitted) return Transition::refused;
  run.report(make_diagnostic(
      at, cat("no transition permits going from ", in_quotes(from->name), " to ", in_quotes(request.name)),
      cat(R"(add {"from": )", in_quotes(from->name), R"(, "to": )", in_quotes(request.name), R"(} to "transitions")")));
  return Transition::not_permitted;
}

}  // namespace sutra::detail
