#include "execute/parts.hpp"

#include <algorithm>

#include "execute/evaluate.hpp"
#include "execute/units.hpp"

namespace sutra::detail {
namespace {

Status run_own(Run& run, const Part& part, Units units) {
  run.queue->part = &part;
  return run_list(run, units);
}

void call_native(Run& run, const Part& part, Hook hook, Message* message = nullptr) {
  const Held* held = part.native != nullptr ? find_held(*run.agent, run.slot(part.word)) : nullptr;
  if (held == nullptr || held->behavior.get() == nullptr) return;
  run.queue->part = &part;
  run.cached = 0;
  held->behavior.get()->dispatch(hook, run, run.entity, run.game, run.core().dt, message);
}

/// Computes a behavior's options if they are not fixed, and makes its C++ object if it has one.
SUTRA_NOINLINE void prepare_behavior(Run& run, const Part& part) {
  const ArenaScope scope(run.scratch);
  run.begin_values(part.path);
  const Slot slot = run.slot(part.word);
  const Held* held = find_held(*run.agent, slot);
  Cell given = held != nullptr ? held->options.cell() : Cell();
  if (given.tag == Tag::missing && part.given_options != nullptr) given = evaluate_frozen(run, *part.given_options);
  if (part.native == nullptr) {
    hold(*run.agent, slot).options = KeptValue(given);
    return;
  }
  if (held != nullptr && held->behavior.get() != nullptr) return;
  Literal options =
      part.default_options != nullptr ? Literal(Value(evaluate_frozen(run, *part.default_options))) : Literal::object();
  if (run.failed) options = Literal::object();
  each_member(given, [&options](std::string_view key, Cell value) { return options.add(key, Value(value)).exists(); });
  const KeptValue merged(view_of(options, run.scratch));
  OwnedBehavior made(*part.native, Value(merged.cell()));
  hold(*run.agent, slot) = {.slot = slot, .options = merged, .behavior = std::move(made)};
}

void give_defaults(Run& run, const Part& part) {
  apply_defaults(run, part);
  for (const Part& used : part.use) {
    if (run.words[used.word] != part_detached && (used.given_options == nullptr || used.given_options->is_constant()))
      give_defaults(run, used);
  }
}

void halt_lists(Run& run, const Part& part, void (*how)(Run&, Units)) {
  run.queue->part = &part;
  how(run, part.lists[Phase::tree]);
  how(run, part.lists[Phase::fixed]);
}

/// Calls `visit` for each active block inside this one, and `own` for itself, in the order of exit.
template <class Visit, class Own>
void in_exit_order(Run& run, const Part& part, Visit visit, Own own) {
  if (const Part* state = current_state(part, run.words); state != nullptr && is_active(*state, run.words))
    visit(*state);
  own();
  const auto attached = part.parent == nullptr ? attached_to(*run.agent) : std::span<Instance>();
  for (auto instance = attached.rbegin(); instance != attached.rend(); ++instance) {
    const InstanceScope inside(run, *instance);
    if (is_active(*instance->part, run.words)) visit(*instance->part);
  }
  for (auto used = part.use.rbegin(); used != part.use.rend(); ++used) {
    if (is_active(*used, run.words)) visit(*used);
  }
}

void retire(Run& run, const Part& part, const std::set<Slot>& kept) {
  if (part.parent != nullptr && !kept.contains(run.slot(part.word))) return exit_part(run, part);
  in_exit_order(
      run, part, [&](const Part& inner) { retire(run, inner, kept); }, [&] { halt_lists(run, part, sweep); });
}

void sweep_part(Run& run, const Part& part) {
  if (run.words[part.word] == part_exiting) return exit_part(run, part);
  in_exit_order(
      run, part, [&](const Part& inner) { sweep_part(run, inner); }, [&] { halt_lists(run, part, sweep); });
}

Status tick_part(Run& run, const Part& part, Phase phase) {
  if (run.observer != nullptr) run.observer->ticking(part);
  std::optional<Status> status;
  const auto note = [&status](Status more) { status = std::max(status.value_or(failure), more); };
  each_behavior(run, part, [&](const Part& behavior) {
    note(tick_part(run, behavior, phase));
    return true;
  });
  if (part.native != nullptr) call_native(run, part, phase == Phase::tree ? Hook::update : Hook::fixed_update);
  if (!part.lists[phase].empty()) note(run_own(run, part, part.lists[phase]));
  if (!part.states.empty()) {
    if (phase == Phase::tree) take_due_way(run, part);
    if (const Part* state = current_state(part, run.words)) note(tick_part(run, *state, phase));
  }
  return status.value_or(success);
}

/// False once the event is consumed.
bool offer_event(Run& run, const Part& part, Channel channel) {
  if (!each_behavior(run, part, [&](const Part& behavior) { return offer_event(run, behavior, channel); }))
    return false;
  for (const Handler& handler : part.handlers) {
    if (handler.event != channel) continue;
    if (run.observer != nullptr) run.observer->handling(handler);
    Message message(run, handler.name);
    if (handler.native)
      call_native(run, part, Hook::event, &message);
    else
      run_own(run, part, handler.units);
  }
  const Part* state = current_state(part, run.words);
  return !run.queue->consumed && (state == nullptr || offer_event(run, *state, channel));
}

/// Says whether any machine in the block moved.
bool move_on_event(Run& run, const Part& part, Channel channel) {
  bool beside = false;
  each_behavior(run, part, [&](const Part& behavior) {
    beside = move_on_event(run, behavior, channel) || beside;
    return true;
  });
  const Part* state = current_state(part, run.words);
  return (state != nullptr && (move_on_event(run, *state, channel) || take_way_on(run, part, channel))) || beside;
}

}  // namespace

void enter_part(Run& run, const Part& part) {
  std::uint32_t* own = run.words + part.word;
  const bool fresh = !is_active(part, run.words);
  if (part.native != nullptr || (part.given_options != nullptr && !part.given_options->is_constant()))
    prepare_behavior(run, part);
  if (!part.defaults.empty() || !part.use.empty()) give_defaults(run, part);
  if (fresh) {
    // The root's second word counts the entries. Their order settles ties between modifiers.
    std::uint32_t& entries = root_words(*run.agent)[run.program->root.word + 1];
    own[0] = entries = std::clamp(entries + 1, part_first_entry, part_last_entry);
    if (!part.modifiers.empty()) add_modifiers(*run.agent, part, run.instance);
    if (part.site != nullptr) notify(run, *part.site, EventKind::enter, run.queue->event);
  }
  for (const Part& used : part.use) {
    if (run.words[used.word] != part_detached) enter_part(run, used);
  }
  for (Instance& instance : part.parent == nullptr ? attached_to(*run.agent) : std::span<Instance>()) {
    const InstanceScope inside(run, instance);
    enter_part(run, *instance.part);
  }
  if (fresh) {
    if (part.native != nullptr) call_native(run, part, Hook::attached);
    if (!part.lists[Phase::enter].empty()) run_own(run, part, part.lists[Phase::enter]);
  }
  if (const Part* state = current_state(part, run.words))
    enter_part(run, *state);
  else if (!part.states.empty())
    enter_state(run, part, part.initial);
}

void exit_part(Run& run, const Part& part) {
  in_exit_order(
      run, part, [&](const Part& inner) { exit_part(run, inner); },
      [&] {
        halt_lists(run, part, sweep);
        if (std::exchange(run.words[part.word], part_exiting) == part_exiting) return;
        if (part.site != nullptr) notify(run, *part.site, EventKind::exit, run.queue->event);
        if (!part.lists[Phase::exit].empty()) run_own(run, part, part.lists[Phase::exit]);
        if (part.native != nullptr) call_native(run, part, Hook::detached);
      });
  run.queue->drop_gotos_of(part);
  if (!part.modifiers.empty()) remove_modifiers(*run.agent, run.slot(part.word));
  if (part.site == nullptr) drop_held(*run.agent, run.slot(part.word));
  // Its words, and those of all inside it, are one stretch. Its timers and cooldowns go with them.
  std::fill(run.words + (part.parent == nullptr ? 0 : part.word), run.words + part.end_word, 0);
}

void enter_root(Run& run) { enter_part(run, run.program->root); }

void exit_root(Run& run) {
  if (is_active(run.program->root, run.words)) exit_part(run, run.program->root);
  if (AgentHeap* heap = Inside::heap(*run.agent)) heap->attached.clear();
}

void retire_root(Run& run, const std::set<Slot>& kept) { retire(run, run.program->root, kept); }
void sweep_root(Run& run) { sweep_part(run, run.program->root); }

Status tick_root(Run& run, Phase phase) {
  if (phase == Phase::tree && run.program->attaches) detach_expired(run);
  return tick_part(run, run.program->root, phase);
}

void handle_event(Run& run, Channel channel, Cell data) {
  const Part& root = run.program->root;
  if (run.program->plain || !is_active(root, run.words)) return;
  const Override event(run.queue->event, data);
  run.queue->consumed = false;
  if (offer_event(run, root, channel) && run.program->has_event_ways) move_on_event(run, root, channel);
}

}  // namespace sutra::detail
