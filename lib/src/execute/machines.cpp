// Transitions between states.
#include "agent/clock.hpp"
#include "execute/evaluate.hpp"
#include "execute/parts.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

/// A computed time is kept as its length plus 1, so that one which a reload has just added can be told from 0.
std::int64_t time_after(Run& run, const Way& way) {
  if (way.computed_after == nullptr) return way.after;
  std::uint32_t* kept = run.words + way.after_word;
  if (load_time(kept) == 0) {
    const auto seconds = measure(run, *way.computed_after, way.path);
    store_time(kept, (seconds ? to_flicks(*seconds) : longest_time) + 1);
  }
  return load_time(kept) - 1;
}

bool allows(Run& run, const Term* condition, const Way& way) {
  if (condition == nullptr) return true;
  return decide(run, *condition, way.path).value_or(false);
}

/// Takes the way if its trigger, where one is given, and its guard both hold.
bool try_way(Run& run, const Part& machine, const Way& way, const Term* trigger) {
  if (run.observer != nullptr) run.observer->begin(way);
  const bool open = allows(run, trigger, way) && allows(run, way.guard, way);
  if (run.observer != nullptr) run.observer->end(way, open);
  if (!open) return false;
  exit_part(run, *current_state(machine, run.words));
  enter_state(run, machine, way.to);
  return true;
}

struct Found {
  const Part* machine = nullptr;
  std::uint32_t state = 0;
  std::uint32_t instance = 0;
};

/// The innermost active machine that has the state.
Found find_active_machine(Run& run, const Part& part, std::string_view state) {
  Found found;
  each_behavior(run, part, [&](const Part& behavior) {
    return (found = find_active_machine(run, behavior, state)).machine == nullptr;
  });
  const Part* current = current_state(part, run.words);
  if (found.machine == nullptr && current != nullptr) found = find_active_machine(run, *current, state);
  if (found.machine != nullptr) return found;
  const auto [machine, index] = find_machine(&part, state);
  return machine == &part ? Found{machine, index, run.instance} : Found();
}

Found find_target(Run& run, const Request& request) {
  if (run.program->plain) return {};
  if (request.asker == nullptr) return find_active_machine(run, run.program->root, request.name);
  const auto [machine, state] =
      request.target != nullptr ? std::pair(request.target, request.state) : find_machine(request.asker, request.name);
  return {machine, state, machine != nullptr && machine->top->parent != nullptr ? request.instance : 0};
}

}  // namespace

void enter_state(Run& run, const Part& machine, std::uint32_t state) {
  run.words[machine.machine_word + words::state] = state + 1;
  store_time(run.words + machine.machine_word + words::entered, run.now());
  enter_part(run, machine.states[state]);
  for (const Way* way : machine.states[state].ways) {
    if (way->computed_after == nullptr) continue;
    store_time(run.words + way->after_word, 0);
    time_after(run, *way);
  }
}

void take_due_way(Run& run, const Part& machine) {
  const Part* state = current_state(machine, run.words);
  if (state == nullptr) return;
  for (const Way* way : state->ways) {
    if (way->quick_when && run.observer == nullptr && !way->quick_when->holds(run.entity)) continue;
    const bool timed = way->after >= 0 || way->computed_after != nullptr;
    const bool due =
        timed ? run.now() - load_time(run.words + machine.machine_word + words::entered) >= time_after(run, *way)
              : way->when != nullptr;
    if (due && try_way(run, machine, *way, way->when)) return;
  }
}

bool take_way_on(Run& run, const Part& machine, Channel channel) {
  for (const Way* way : current_state(machine, run.words)->ways) {
    if (way->on == channel && try_way(run, machine, *way, nullptr)) return true;
  }
  return false;
}

Transition go_to(Run& run, const Request& request) {
  const Where at = request.site != nullptr ? request.site->where : Where();
  const Found found = find_target(run, request);
  if (found.machine == nullptr) {
    run.report(make_diagnostic(at, cat("no active machine has a state named ", in_quotes(request.name)),
                               "check its spelling"));
    return Transition::not_permitted;
  }
  const InstanceScope inside(run, found.instance);
  const Part* from = current_state(*found.machine, run.words);
  if (from == nullptr) return Transition::refused;
  const Override event(run.queue->event, request.data);
  bool permitted = false;
  for (const Way* way : from->ways) {
    if (way->to != found.state) continue;
    if (try_way(run, *found.machine, *way, nullptr)) return Transition::taken;
    permitted = true;
  }
  if (permitted) return Transition::refused;
  run.report(make_diagnostic(
      at, cat("no transition permits going from ", in_quotes(from->name), " to ", in_quotes(request.name)),
      cat(R"(add {"from": )", in_quotes(from->name), R"(, "to": )", in_quotes(request.name), R"(} to "transitions")")));
  return Transition::not_permitted;
}

}  // namespace sutra::detail
