#include "runtime/agent/nodes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/event_data.hpp"
#include "runtime/instructions/interpreter.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

Status call_task(Run& run, const CompiledNode& task, const TaskFunction& hook, const Cell& data, bool starting,
                 Cell* outputs) {
  run.json.forget();
  return hook(run.entity, run.game, Task(run, task, *task.site, data, run.core().dt, starting, outputs),
              run.words + task.task_state_word());
}

void end_task(Run& run, const CompiledNode& task) {
  if (const std::uint32_t mark = std::exchange(run.words[task.word], 0); mark > task_orphaned)
    release(*run.agent, mark);
}

SUTRA_NOINLINE void halt_task(Run& run, const CompiledNode& task) {
  end_task(run, task);
  const bool is_kept = task.kept() != nullptr && has_begun(*run.agent, run.instance, *task.kept());
  const Cell data = is_kept ? read_variable(*run.agent, run.instance, *task.kept(), run.scratch) : task.site->data;
  notify(run, *task.site, EventKind::halt, data);
  if (task.task->halt) call_task(run, task, task.task->halt, data, false, nullptr);
  if (is_kept) end_variables(run, task);
}

SUTRA_NOINLINE void clean_up(Run& run, const CompiledNode& node) {
  // This may be in the middle of another node's instruction.
  const Override path(run.path, run.path);
  const Override failed(run.failed, false);
  run.json.forget();
  execute(run, run.code->cleanups.find(&node)->second);
}

/// A `finally` is open while its child is ticked, so after an exception even one that cannot run may be.
bool may_be_open(const CompiledNode& node, bool thorough) { return node.can_run || (thorough && node.cleans_up); }

void halt_node(Run& run, const CompiledNode& node, bool thorough) {
  const bool marked = node.word != no_word;
  if (marked && run.words[node.word] == 0 && (!thorough || node.task != nullptr)) return;
  if (node.task != nullptr) return halt_task(run, node);
  for (const CompiledNode& child : node.children) {
    if (may_be_open(child, thorough)) halt_node(run, child, thorough);
  }
  if (node.then_word != no_word) run.words[node.then_word] = 0;
  const std::uint32_t mark = marked ? std::exchange(run.words[node.word], 0) : 0;
  if (mark == 0) return;
  if (node.place_word != no_word) run.words[node.place_word] = mark;
  if (node.kind == NodeKind::every) store_time(run.words + node.word_for(StateField::Holds::due), 0);
  if (node.kind == NodeKind::finally) clean_up(run, node);
  if (!node.variables.empty() && !run.keeps_variables) end_variables(run, node);
}

SUTRA_NOINLINE Status take_promised(Run& run, const CompiledNode& task, Cell* outputs) {
  const Promise& promise = **find_promise(*run.agent, run.words[task.word]);
  const Status status = promise.result.load();
  if (status == running) return status;
  const ArenaScope scope(run.scratch);
  const Given given = promise.read_outputs(run.program->bindings.shapes, run.scratch);
  if (!given.problem.empty()) report_given(run, given, "task", task.site->name);
  each_member(given.value, [&](std::string_view name, Cell value) {
    give_output(run, task, outputs, name, value);
    return true;
  });
  return status;
}

/// A reactive node's mark names its running child until its turn is over, so a child before that is being tried.
bool has_later_child(const Run& run, const ReactiveAncestor& around) {
  const CompiledNode& composite = *around.composite;
  const std::uint32_t mark = run.words[composite.word];
  const std::uint32_t* order = run.words + composite.word + words::children;
  return mark > 1 &&
         (composite.has_order() ? std::count(order, order + mark - 1, around.child) > 0 : around.child < mark - 1);
}

/// Of a task that has halted a later child, and ended on the same tick. That child may never get anywhere.
SUTRA_NOINLINE void note_interruption(Run& run, const CompiledNode& task) {
  const std::uint64_t tick = run.core().ticks;
  std::vector<Streak>& streaks = extras_of(*run.agent).streaks;
  std::erase_if(streaks, [tick](const Streak& each) { return each.last_tick + 1 < tick; });
  auto own = std::find_if(streaks.begin(), streaks.end(),
                          [&](const Streak& each) { return each.task == run.slot(task.word); });
  if (own == streaks.end())
    own = streaks.insert(own, {run.slot(task.word), tick});
  else if (std::exchange(own->last_tick, tick) == tick)
    return;
  if (++own->ticks % limits::interruptions != 0) return;
  run.report(make_diagnostic(
      task.site->where,
      cat("on ", grouped(limits::interruptions), " ticks in a row, the task ", in_quotes(task.site->name),
          " has halted a later branch and then ended at once, so that branch starts again for ever"),
      R"(make its "if" or its score say when it can work, put it under a "cooldown", or give the reactive node "halt": "after")"));
}

/// For a task that runs on with no new handle. Nothing could finish it, so it is halted and its node fails.
SUTRA_NOINLINE Status refuse_orphan(Run& run, const CompiledNode& task) {
  halt_task(run, task);
  run.report(make_diagnostic(
      task.site->where,
      cat("the task ", in_quotes(task.site->name),
          " lost its handle when the agent was copied or restored, and has taken no new one"),
      "in the task's update, take the handle whenever has_handle() is false, and not only when it is starting"));
  return failure;
}

/// A node stands in for the one that is gone, so that the task's callback and the listeners see what they always do.
void halt_one_dropped(Run& run, const DroppedTask& dropped) {
  const Bindings& bindings = run.program->bindings;
  auto found = bindings.tasks.find(dropped.name);
  if (found == bindings.tasks.end()) found = bindings.tasks.find(any_task);
  const EventSite site{.program = run.program, .name = dropped.name, .id = dropped.id};
  notify(run, site, EventKind::halt, dropped.data.cell());
  if (found == bindings.tasks.end() || !found->second.halt) return;

  // Its state follows its mark, on an eight-byte boundary.
  const CompiledNode node{.kind = NodeKind::task, .word = 1, .site = &site, .task = &found->second};
  alignas(8) std::array<std::uint32_t, 2 + limits::task_state_bytes / sizeof(std::uint32_t)> own_words{};
  const ArenaScope scope(run.scratch);
  if (const TypeInfo* type = node.task_state()) {
    void* state = own_words.data() + node.task_state_word();
    const ShapeId shape = bindings.shapes.id_of(type);
    type->construct(state);
    if (run.access().check(shape, dropped.state.cell()).empty())
      run.access().assign(shape, state, dropped.state.cell());
  }
  const Override words(run.words, own_words.data());
  call_task(run, node, node.task->halt, dropped.data.cell(), false, nullptr);
}

/// Says whether it has halted a later child of a reactive node.
bool start_task(Run& run, const EventPlan& plan, const Cell& data) {
  const CompiledNode& task = *plan.node;
  // The old ends before the new starts, so that its clean-up cannot undo this start.
  bool interrupts = false;
  for (const ReactiveAncestor* around = plan.reactive; around != nullptr; around = around->outer) {
    if (!has_later_child(run, *around)) continue;
    halt_running_child(run, *around->composite);
    interrupts = true;
  }
  if (plan.keeps_data || run.tells_lifecycle())
    keep_data(run, task, data);
  else if (task.kept() != nullptr)
    end_variables(run, task);
  if (const TypeInfo* state = task.task_state()) state->construct(run.words + plan.state_word);
  run.words[task.word] = task_running;
  if (run.tells_lifecycle()) notify_now(run, *task.site, EventKind::start, as_object(run, data));
  return interrupts;
}

}  // namespace

bool will_interrupt(const Run& run, const EventPlan& plan) {
  for (const ReactiveAncestor* around = plan.reactive; around != nullptr; around = around->outer) {
    if (run.words[plan.node->word] == 0 && has_later_child(run, *around)) return true;
  }
  return false;
}

void keep_data(Run& run, const CompiledNode& task, const Cell& data) {
  if (task.kept() != nullptr)
    store_variable(*run.agent, run.instance, *task.kept(), as_object(run, data), StaticType::object);
}

void give_output(Run& run, const CompiledNode& task, Cell* outputs, std::string_view name, Cell value) {
  for (std::size_t i = 0; outputs != nullptr && i < task.writes.size(); ++i) {
    if (task.writes[i].output->text != name) continue;
    store_as(outputs + i,
             value.tag < Tag::string ? value : run.queue.keep(run, value, task.site->where).value_or(Cell()));
  }
}

void wake_waiters(Run& run, const HandlerCode& event) {
  for (const Waiter& waiter : event.waiters) {
    const auto wake = [&waiter](std::uint32_t* words) {
      if (is_active_within(*waiter.block, words) && words[waiter.await->word] != 0)
        words[waiter.await->word_for(StateField::Holds::heard)] = 1;
    };
    if (waiter.block->top->parent == nullptr) wake(root_words(*run.agent));
    for (const PoolOffset key : AttachedList::of(*run.agent)) {
      if (const Instance instance(*run.agent, key); instance.block == waiter.block->top) wake(instance.words);
    }
  }
}

Status step_task(Run& run, const EventPlan& plan, const Cell& data, Cell* outputs) {
  const CompiledNode& task = *plan.node;
  const std::uint32_t mark = run.words[task.word];
  const TaskFunction& hook = mark == 0 && task.task->start ? task.task->start : task.task->update;
  const bool interrupts = mark == 0 && start_task(run, plan, data);
  if (mark != 0) keep_for_halt(run, plan, data);
  Status status = mark > task_orphaned ? take_promised(run, task, outputs) : running;
  if (status == running && hook) status = call_task(run, task, hook, data, mark == 0, outputs);
  if (status == running && run.words[task.word] == task_orphaned) return refuse_orphan(run, task);
  if (status != running) finish_task(run, task, status, data);
  if (status != running && interrupts) note_interruption(run, task);
  return status;
}

void finish_task(Run& run, const CompiledNode& task, Status status, const Cell& data) {
  end_task(run, task);
  if (run.tells_lifecycle())
    notify_now(run, *task.site, status == success ? EventKind::success : EventKind::failure, as_object(run, data));
  if (task.kept() != nullptr) end_variables(run, task);
}

void halt(Run& run, const CompiledNode& node) {
  if (node.can_run) halt_node(run, node, false);
}

void halt(Run& run, CompiledNodes nodes) {
  for (const CompiledNode& node : nodes) halt(run, node);
}

void sweep(Run& run, CompiledNodes nodes) {
  for (const CompiledNode& node : nodes) {
    if (may_be_open(node, true)) halt_node(run, node, true);
  }
}

void halt_dropped(Run& run) {
  for (AgentExtras* extras = find_extras(*run.agent); extras != nullptr && !extras->dropped.empty();) {
    // It leaves the list first, so that it is not halted again if its callback throws.
    const DroppedTask next = std::move(extras->dropped.front());
    extras->dropped.erase(extras->dropped.begin());
    halt_one_dropped(run, next);
  }
}

void halt_running_child(Run& run, const CompiledNode& composite) {
  const std::uint32_t turn = run.words[composite.word] - 1;
  halt(run, composite.children[composite.has_order() ? run.words[composite.word + words::children + turn] : turn]);
}

}  // namespace sutra::detail
