// The meaning of every kind of node.
#include "execute/units.hpp"

#include <algorithm>

#include "agent/clock.hpp"
#include "agent/random.hpp"
#include "execute/evaluate.hpp"
#include "execute/queue.hpp"

namespace sutra::detail {

/// A reactive node that is trying an earlier child while a later one is still running.
struct Reactive {
  Reactive* outer;
  const Unit* later;
};

namespace {

void halt_unit(Run& run, const Unit& unit, bool thorough);

SUTRA_INLINE void halt_one(Run& run, const Unit& unit) {
  if (unit.can_run) halt_unit(run, unit, false);
}

SUTRA_INLINE Status stay(const Run& run, const Unit& leaf) {
  run.core().shortcut = leaf.shortcut;
  return running;
}

// Tasks

void end_task(Run& run, const Unit& unit) {
  if (std::exchange(run.words[unit.word], 0) == task_promised) drop_held(*run.agent, run.slot(unit.word));
}

void halt_task(Run& run, const Unit& unit) {
  end_task(run, unit);
  notify(run, *unit.site, EventKind::halt, unit.site->data);
  if (const TaskFunction& hook = unit.as<TaskInfo>().halt) {
    run.cached = 0;
    hook(run.entity, run.game, Task(*run.agent, run.instance, unit, unit.site->data, run.core().dt, false),
         task_state(unit, run.words));
  }
}

SUTRA_NOINLINE void start_task(Run& run, const Unit& unit, const Cell& data) {
  // The old ends before the new starts, so that its clean-up cannot undo this start.
  for (Reactive* around = run.reactive; around != nullptr; around = around->outer) {
    if (around->later != nullptr) halt_one(run, *std::exchange(around->later, nullptr));
  }
  if (const TypeInfo* state = unit.as<TaskInfo>().state) state->construct(task_state(unit, run.words));
  run.words[unit.word] = task_running;
  notify(run, *unit.site, EventKind::start, data);
}

SUTRA_INLINE Status step_task(Run& run, const Unit& unit, const Cell& data) {
  const TaskInfo& task = unit.as<TaskInfo>();
  const std::uint32_t mark = run.words[unit.word];
  const TaskFunction* hook = &task.update;
  Status status = running;
  if (run.retracing != running) {
    status = std::exchange(run.retracing, running);
  } else if (mark == 0) {
    start_task(run, unit, data);
    if (task.start) hook = &task.start;
  } else if (mark == task_promised) {
    status = find_held(*run.agent, run.slot(unit.word))->promise->result;
  }
  if (status == running && *hook) {
    run.cached = 0;
    status = (*hook)(run.entity, run.game, Task(*run.agent, run.instance, unit, data, run.core().dt, mark == 0),
                     task_state(unit, run.words));
  }
  if (status == running) return stay(run, unit);
  end_task(run, unit);
  notify(run, *unit.site, status == success ? EventKind::success : EventKind::failure, data);
  return status;
}

/// A node that has a run-time error fails, so what was running in it must end.
SUTRA_NOINLINE Status give_up(Run& run, const Unit& unit) {
  halt_one(run, unit);
  return failure;
}

Status task(Run& run, const Unit& unit) { return step_task(run, unit, unit.site->data); }

Status task_with_computed_data(Run& run, const Unit& unit) {
  const ArenaScope scope(run.scratch);
  const auto data = compute_data(run, *unit.site);
  return data ? step_task(run, unit, *data) : give_up(run, unit);
}

void halt_unit(Run& run, const Unit& unit, bool thorough) {
  const bool marked = !unit.is_list();
  if (marked && run.words[unit.word] == 0 && (!thorough || unit.kind == Kind::task)) return;
  if (unit.kind == Kind::task) return halt_task(run, unit);
  for (const Unit& child : unit.children) {
    if (child.can_run) halt_unit(run, child, thorough);
  }
  if (marked) run.words[unit.word] = 0;
}

// Instant nodes

Status action(Run& run, const Unit& unit) {
  const ArenaScope scope(run.scratch);
  const auto data = compute_data(run, *unit.site);
  if (data) fire(run, *unit.site, unit.site->computed != nullptr ? *data : unit.site->data);
  return data ? success : failure;
}

Status set(Run& run, const Unit& unit) {
  run.begin_values(unit.path);
  return apply_writes(run, unit.writes) ? success : failure;
}

Status map(Run& run, const Unit& unit) {
  const ArenaScope scope(run.scratch);
  void* seen = run.entity;
  if (unit.detail != nullptr) {
    const Callback& callback = unit.as<Callback>();
    if (callback.result != nullptr) seen = run.scratch.allocate(callback.result->size, callback.result->align);
    run.cached = 0;
    callback.call(run.entity, run.game, nullptr, seen);
    if (callback.result != nullptr) run.scratch.on_release(callback.result->destroy, seen);
  } else if (set(run, unit) == failure) {
    return give_up(run, unit);
  }
  const Override entity(run.entity, seen);
  const Status status = run_list(run, unit.children);
  run.cached = 0;
  return unit.has_then ? status : std::max(status, success);
}

Status list(Run& run, const Unit& unit) { return run_members(run, unit.children); }

Status subtree_with_options(Run& run, const Unit& unit) {
  const ArenaScope scope(run.scratch);
  run.begin_values(unit.path);
  const Local options{run.locals, &unit, evaluate_frozen(run, *unit.term)};
  if (run.failed) return give_up(run, unit);
  const Override locals(run.locals, &options);
  return run_list(run, unit.children);
}

// Branches and composites

SUTRA_INLINE Status take_side(Run& run, const Unit& unit, bool held) {
  const std::uint32_t side = held ? 1 : 2;
  std::uint32_t* mark = unit.can_run ? &run.words[unit.word] : nullptr;
  if (mark != nullptr && *mark == 3 - side) halt_unit(run, unit, false);
  if (!held && !unit.has_else) return failure;
  const Status status = run_members(run, held ? unit.then_side() : unit.else_side());
  if (mark != nullptr) *mark = status == running ? side : 0;
  return status;
}

Status branch(Run& run, const Unit& unit) {
  if (run.retracing != running) return take_side(run, unit, run.words[unit.word] == 1);
  const auto held = decide(run, *unit.term, unit.path);
  return held ? take_side(run, unit, *held) : give_up(run, unit);
}

Status quick_branch(Run& run, const Unit& unit) {
  return take_side(run, unit, run.retracing != running ? run.words[unit.word] == 1 : unit.range.holds(run.entity));
}

SUTRA_NOINLINE bool draw_order(Run& run, const Unit& unit) {
  const std::span order(run.words + unit.word + words::children, unit.children.size());
  const ArenaScope scope(run.scratch);
  run.begin_values(unit.path);
  const auto weights = run.scratch.make_array<double>(unit.term != nullptr ? order.size() : 0);
  const Cell given = unit.term != nullptr ? evaluate_frozen(run, *unit.term) : Cell();
  for (std::size_t i = 0; i < weights.size() && !run.failed; ++i) {
    weights[i] = item_of(given, i).is_number() ? item_of(given, i).to_double() : -1;
    if (!(weights[i] >= 0 && weights[i] < 1e300))
      run.fail(unit.term->place, "a weight must be a finite number, 0 or more", "use max(0, weight)");
  }
  if (run.failed) return false;
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
  std::uint64_t& random = run.core().random;
  for (std::size_t next = 0; next + 1 < order.size(); ++next) {
    double total = 0;
    for (std::size_t i = next; i < weights.size(); ++i) total += weights[order[i]];
    std::size_t chosen = next;
    if (total == 0) chosen += next_up_to(random, order.size() - 1 - next);
    double left = total > 0 ? next_fraction(random) * total : -1;
    for (std::size_t i = next; i < order.size() && left >= 0; ++i) {
      if (weights[order[i]] > 0) chosen = i;
      left -= weights[order[i]];
    }
    std::swap(order[next], order[chosen]);
  }
  return true;
}

/// A sequence goes on while its children succeed, and a selector while they fail. Its mark is the running child's turn,
/// plus 1.
template <bool Shuffled, bool IsReactive>
Status composite(Run& run, const Unit& unit) {
  const Status goes_on = unit.kind == Kind::sequence ? success : failure;
  const std::uint32_t was = unit.can_run ? run.words[unit.word] : 0;
  if (Shuffled && was == 0 && !draw_order(run, unit)) return failure;
  const auto child = [&](std::size_t turn) -> const Unit& {
    return unit.children[Shuffled ? run.words[unit.word + words::children + turn] : turn];
  };

  Status status = goes_on;
  std::size_t turn = 0;
  if (IsReactive && was > 1 && run.retracing == running) {
    Reactive self{run.reactive, &child(was - 1)};
    run.reactive = &self;
    while (status == goes_on && turn < was - 1) status = run_unit(run, child(turn++));
    run.reactive = self.outer;
    if (status != goes_on && self.later != nullptr) halt_one(run, *self.later);
  } else if (was > 0) {
    turn = was - 1;
  }
  while (status == goes_on && turn < unit.children.size()) status = run_unit(run, child(turn++));
  if (unit.can_run) run.words[unit.word] = status == running ? static_cast<std::uint32_t>(turn) : 0;
  return status;
}

Status parallel(Run& run, const Unit& unit) {
  const std::size_t count = unit.children.size();
  // A child's word is 0 while it is unfinished, and then its status plus 1.
  std::uint32_t* results = unit.can_run ? run.words + unit.word + words::children : nullptr;
  std::array<std::size_t, 2> ended{};
  if (results != nullptr && std::exchange(run.words[unit.word], 1) == 0) std::fill_n(results, count, 0);
  for (std::size_t i = 0; results != nullptr && i < count; ++i) {
    if (results[i] != 0) ++ended[results[i] - 1];
  }
  const auto settled = [&] { return ended[1] >= unit.split || count - ended[0] < unit.split; };
  for (std::size_t i = 0; i < count && !settled(); ++i) {
    if (results != nullptr && results[i] != 0) continue;
    const Status status = run_unit(run, unit.children[i]);
    if (status == running) continue;
    ++ended[static_cast<std::size_t>(status)];
    if (results != nullptr) results[i] = static_cast<std::uint32_t>(status) + 1;
  }
  if (!settled()) return running;
  halt_one(run, unit);
  return ended[1] >= unit.split ? success : failure;
}

// Decorators and timers

Status forced(Run& run, const Unit& unit) {
  const Status status = run_members(run, unit.children);
  if (status == running) return running;
  return unit.kind == Kind::succeed || (unit.kind == Kind::invert && status == failure) ? success : failure;
}

Status repeated(Run& run, const Unit& unit) {
  const Status again = unit.kind == Kind::repeat ? success : failure;
  std::uint32_t* own = run.words + unit.word;
  if (own[0] == 0) {
    const auto times = unit.term != nullptr ? measure(run, *unit.term, unit.path) : 0.0;
    if (!times) return failure;
    own[words::count] = 0;
    own[words::limit] = static_cast<std::uint32_t>(std::clamp<double>(*times, 0, UINT32_MAX));
  }
  const std::int64_t limit = unit.term != nullptr ? own[words::limit] : unit.amount;
  if (limit == 0 && own[0] == 0) return again;
  Status status = run_members(run, unit.children);
  if (status == again && (limit < 0 || ++own[words::count] < limit)) status = running;
  own[0] = status == running ? 1 : 0;
  return status;
}

/// Negative after a run-time error.
SUTRA_INLINE std::int64_t duration(Run& run, const Unit& unit) {
  if (unit.term == nullptr) return unit.amount;
  const auto seconds = measure(run, *unit.term, unit.path);
  return seconds ? to_flicks(*seconds) : -1;
}

SUTRA_INLINE bool start_timer(Run& run, const Unit& unit) {
  const std::int64_t flicks = duration(run, unit);
  if (flicks < 0) return false;
  store_time(run.words + unit.word + words::deadline, run.now() + flicks);
  run.words[unit.word] = 1;
  return true;
}

SUTRA_INLINE std::int64_t time_left(const Run& run, const Unit& unit) {
  return load_time(run.words + unit.word + words::deadline) - run.now();
}

Status wait(Run& run, const Unit& unit) {
  if (run.words[unit.word] == 0 && !start_timer(run, unit)) return failure;
  if (time_left(run, unit) > 0) return stay(run, unit);
  run.words[unit.word] = 0;
  return success;
}

Status timeout(Run& run, const Unit& unit) {
  if (run.words[unit.word] == 0 && !start_timer(run, unit)) return failure;
  const Status status = run_members(run, unit.children);
  if (status == running) return time_left(run, unit) > 0 ? running : give_up(run, unit);
  run.words[unit.word] = 0;
  return status;
}

Status cooldown(Run& run, const Unit& unit) {
  std::uint32_t* own = run.words + unit.word;
  if (own[0] == 0) {
    if (const std::int64_t left = time_left(run, unit); left > 0) {
      if (run.observer != nullptr) run.observer->cooling(left);
      return failure;
    }
    const std::int64_t flicks = duration(run, unit);
    if (flicks < 0) return failure;
    store_time(own + words::duration, flicks);
  }
  const Status status = run_members(run, unit.children);
  if (status == success) store_time(own + words::deadline, run.now() + load_time(own + words::duration));
  own[0] = status == running ? 1 : 0;
  return status;
}

}  // namespace

Status run_observed(Run& run, const Unit& unit) {
  run.observer->begin(unit);
  const Status status = unit.kind == Kind::branch ? branch(run, unit) : unit.run(run, unit);
  run.observer->end(unit, status);
  return status;
}

Unit::Runner runner_for(const Unit& unit) {
  switch (unit.kind) {
    case Kind::none: return list;
    case Kind::branch: return unit.quick ? quick_branch : branch;
    case Kind::action: return action;
    case Kind::map: return map;
    case Kind::subtree: return unit.term != nullptr ? subtree_with_options : list;
    case Kind::set: return set;
    case Kind::task: return unit.site->computed != nullptr ? task_with_computed_data : task;
    case Kind::sequence:
    case Kind::selector:
      if (unit.shuffled) return unit.reactive ? composite<true, true> : composite<true, false>;
      return unit.reactive ? composite<false, true> : composite<false, false>;
    case Kind::parallel: return parallel;
    case Kind::invert:
    case Kind::succeed:
    case Kind::fail: return forced;
    case Kind::repeat:
    case Kind::retry: return repeated;
    case Kind::wait: return wait;
    case Kind::timeout: return timeout;
    case Kind::cooldown: return cooldown;
    case Kind::emit:
    case Kind::consume:
    case Kind::go_to:
    case Kind::attach:
    case Kind::detach: break;
  }
  return run_request;
}

Status run_list(Run& run, Units units) {
  Status status = units.empty() ? success : failure;
  for (const Unit& unit : units) status = std::max(status, run_unit(run, unit));
  return status;
}

void halt(Run& run, Units units) {
  for (const Unit& unit : units) halt_one(run, unit);
}

void sweep(Run& run, Units units) {
  for (const Unit& unit : units) {
    if (unit.can_run) halt_unit(run, unit, true);
  }
}

}  // namespace sutra::detail
