// Actions, requests and tasks.
#pragma once

#include "runtime/agent/nodes.hpp"
#include "runtime/instructions/body.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/event_data.hpp"

namespace sutra::detail {

SUTRA_BODY(fire) {
  const auto& site = subject<EventSite>(f, i);
  if (BufferState* buffer = f.run.sink->buffer; SUTRA_SELDOM(buffer != nullptr))
    buffer->add(f.run.sink->row, site, site.data);
  else
    tell_listeners(f.run, f.run.sink->routes[i.a], Event(site, site.data, f.run.entity));
  return Exit::next;
}

SUTRA_BODY(fire_computed) {
  const auto& plan = subject<EventPlan>(f, i);
  Cell data = gather(plan, f.memory);
  if (BufferState* buffer = f.run.sink->buffer; SUTRA_SELDOM(buffer != nullptr))
    buffer->add(f.run.sink->row, *plan.site, data, true);
  else
    tell_listeners(f.run, f.run.sink->routes[i.a], Event(*plan.site, data, f.run.entity));
  return Exit::next;
}

SUTRA_BODY(fire_any) {
  f.locate();
  fire_with_data(f.run, subject<EventPlan>(f, i), f.memory);
  return f.unless_failed(Exit::next);
}

SUTRA_BODY(request) {
  const auto& plan = subject<EventPlan>(f, i);
  f.locate();
  request_with_data(f.run, plan, f.memory, i.a == no_register ? plan.node->amount : f.r.integer(i.a));
  return f.unless_failed(Exit::next);
}

/// Of a task that is running, and that has no handle and no outputs.
SUTRA_INLINE Exit update_task(const auto& f, const EventPlan& plan, const Cell& data) {
  Run& run = f.run;
  run.json.forget();
  const Status status =
      plan.update(plan.update_target, run.entity, run.game,
                  Task(run, *plan.node, *plan.site, data, run.core().dt, false, nullptr), f.words + plan.state_word);
  if (SUTRA_USUALLY(status == running)) return Exit::by_entry(static_cast<unsigned>(running));
  finish_task(run, *plan.node, status, data);
  return Exit::by_entry(static_cast<unsigned>(status));
}

SUTRA_BODY(task) {
  const auto& plan = subject<EventPlan>(f, i);
  if (SUTRA_USUALLY(f.words[i.a] == task_running)) {
    const auto data = i.kind_as<TaskData>();
    if (data == TaskData::fixed) return update_task(f, plan, plan.site->data);
    if (data == TaskData::computed) {
      Cell object = gather(plan, f.memory);
      keep_for_halt(f.run, plan, object);
      return update_task(f, plan, object);
    }
    if (data == TaskData::direct && is_as_expected(plan, f.memory)) {
      DirectData direct{plan, f.memory};
      Cell view = direct.cell();
      keep_for_halt(f.run, plan, view);
      return update_task(f, plan, view);
    }
  }
  f.locate();
  const Status status = step_with_data(f.run, plan, f.memory);
  return f.unless_failed(status == running ? Exit::next : Exit::by_entry(static_cast<unsigned>(status)));
}

SUTRA_BODY(consume) {
  f.run.queue.consumed = true;
  return Exit::next;
}

SUTRA_BODY(is_consumed) { return Exit::by_test(f.run.queue.consumed); }

}  // namespace sutra::detail
