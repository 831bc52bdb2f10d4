#include "runtime/nodes.hpp"

#include <algorithm>

#include "runtime/effects.hpp"

namespace sutra::detail {
namespace {

Status call_task(Run& run, const CompiledNode& task, const TaskFunction& hook, const Cell& data, bool starting) {
  run.json.forget();
  return hook(run.entity, run.game, Task(*run.agent, run.instance, task, data, run.core().dt, starting),
              run.words + task.task_state_word());
}

void end_task(Run& run, const CompiledNode& task) {
  if (std::exchange(run.words[task.word], 0) == task_promised) drop_held(*run.agent, run.slot(task.word));
}

SUTRA_NOINLINE void halt_task(Run& run, const CompiledNode& task) {
  end_task(run, task);
  notify(run, *task.site, EventKind::halt, task.site->data);
  if (task.task->halt) call_task(run, task, task.task->halt, task.site->data, false);
}

void halt_node(Run& run, const CompiledNode& node, bool thorough) {
  const bool marked = node.has_mark();
  if (marked && run.words[node.word] == 0 && (!thorough || node.task != nullptr)) return;
  if (node.task != nullptr) return halt_task(run, node);
  for (const CompiledNode& child : node.children) {
    if (child.can_run) halt_node(run, child, thorough);
  }
  if (marked) run.words[node.word] = 0;
}

/// A reactive node's mark names its running child until its turn is over, so a child before that is being tried.
void halt_later_child(Run& run, const ReactiveAncestor& around) {
  const CompiledNode& composite = *around.composite;
  const std::uint32_t mark = run.words[composite.word];
  const std::uint32_t* order = run.words + composite.word + words::children;
  if (mark > 1 &&
      (composite.shuffled ? std::count(order, order + mark - 1, around.child) > 0 : around.child < mark - 1))
    halt_running_child(run, composite);
}

void start_task(Run& run, const EventPlan& plan, const Cell& data) {
  const CompiledNode& task = *plan.node;
  // The old ends before the new starts, so that its clean-up cannot undo this start.
  for (const ReactiveAncestor* around = plan.reactive; around != nullptr; around = around->outer)
    halt_later_child(run, *around);
  if (const TypeInfo* state = task.task_state()) state->construct(run.words + plan.state_word);
  run.words[task.word] = task_running;
  notify(run, *task.site, EventKind::start, data);
}

}  // namespace

Status step_task(Run& run, const EventPlan& plan, const Cell& data) {
  const CompiledNode& task = *plan.node;
  const std::uint32_t mark = run.words[task.word];
  const TaskFunction& hook = mark == 0 && task.task->start ? task.task->start : task.task->update;
  if (mark == 0) start_task(run, plan, data);
  Status status = mark == task_promised ? find_held(*run.agent, run.slot(task.word))->promise->result.load() : running;
  if (status == running && hook) status = call_task(run, task, hook, data, mark == 0);
  if (status != running) finish_task(run, task, status, data);
  return status;
}

void finish_task(Run& run, const CompiledNode& task, Status status, const Cell& data) {
  end_task(run, task);
  notify(run, *task.site, status == success ? EventKind::success : EventKind::failure, data);
}

void halt(Run& run, const CompiledNode& node) {
  if (node.can_run) halt_node(run, node, false);
}

void halt(Run& run, CompiledNodes nodes) {
  for (const CompiledNode& node : nodes) halt(run, node);
}

void sweep(Run& run, CompiledNodes nodes) {
  for (const CompiledNode& node : nodes) {
    if (node.can_run) halt_node(run, node, true);
  }
}

void halt_running_child(Run& run, const CompiledNode& composite) {
  const std::uint32_t turn = run.words[composite.word] - 1;
  halt(run, composite.children[composite.shuffled ? run.words[composite.word + words::children + turn] : turn]);
}

}  // namespace sutra::detail
