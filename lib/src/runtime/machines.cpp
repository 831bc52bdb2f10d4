// Transitions between states.
#include "base/clock.hpp"
#include "base/text.hpp"
#include "runtime/blocks.hpp"
#include "runtime/interpreter.hpp"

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

struct Destination {
  const CompiledBlock* state = nullptr;
  std::uint32_t instance = 0;
};

/// In the innermost active machine that has it.
Destination find_active_state(Run& run, const CompiledBlock& block, std::string_view name) {
  Destination found;
  each_behavior(run, block, [&](const CompiledBlock& behavior, std::string_view) {
    return (found = find_active_state(run, behavior, name)).state == nullptr;
  });
  const CompiledBlock* current = current_state(block, run.words);
  if (found.state == nullptr && current != nullptr) found = find_active_state(run, *current, name);
  return found.state != nullptr ? found : Destination{find_own_state(block, name), run.instance};
}

Destination find_destination(Run& run, const Request& request) {
  if (run.program->plain) return {};
  if (request.asker == nullptr) return find_active_state(run, run.program->root, request.name);
  const CompiledBlock* state = request.target != nullptr ? request.target : find_state(request.asker, request.name);
  return {state, state != nullptr && state->top->parent != nullptr ? request.instance : 0};
}

}  // namespace

void enter_state(Run& run, const CompiledBlock& machine, std::uint32_t state) {
  run.words[machine.machine_word + words::state] = state + 1;
  store_time(run.words + machine.machine_word + words::entered, run.now());
  enter_block(run, machine.states[state]);
  for (const CompiledTransition* transition : machine.states[state].transitions) {
    if (transition->computed_after == nullptr) continue;
    store_time(run.words + transition->after_word, 0);
    computed_time(run, *transition);
  }
}

void take_transition(Run& run, const CompiledTransition& transition) {
  exit_block(run, *current_state(*transition.machine, run.words));
  enter_state(run, *transition.machine, transition.to);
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
  const Destination to = find_destination(run, request);
  if (to.state == nullptr) {
    run.report(make_diagnostic(at, cat("no active machine has a state named ", in_quotes(request.name)),
                               "check its spelling"));
    return Transition::not_permitted;
  }
  const InstanceScope inside(run, to.instance);
  const CompiledBlock* from = current_state(*to.state->parent, run.words);
  if (from == nullptr) return Transition::refused;
  const Override event(run.queue.event, request.data);
  bool permitted = false;
  for (const CompiledTransition* transition : from->transitions) {
    if (transition->to != to.state->state_index()) continue;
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
