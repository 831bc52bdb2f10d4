// Nodes that take time, where their neighbours start them too often or never let them finish.
#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/lint/lint.hpp"

namespace sutra::detail {
namespace {

bool may_skip_children(const CompiledNode& node) {
  return node.kind == NodeKind::branch || node.kind == NodeKind::cooldown || node.kind == NodeKind::each ||
         node.kind == NodeKind::every || node.kind == NodeKind::limit;
}

/// Whether every way through the node begins a task or a wait.
bool always_takes_time(const CompiledNode& node) {
  if (node.kind == NodeKind::task || node.kind == NodeKind::wait || node.kind == NodeKind::await)
    return node.amount != 0;
  if (may_skip_children(node) || !node.can_run) return false;
  if (node.kind == NodeKind::selector) return !node.has_order() && always_takes_time(node.children.front());
  return std::any_of(node.children.begin(), node.children.end(), always_takes_time);
}

bool is_instant_step(const CompiledNode& node) {
  return node.kind == NodeKind::action || node.kind == NodeKind::set || node.kind == NodeKind::emit;
}

/// The task that each try of this node starts, with no test before it. Null if there is none.
const CompiledNode* unguarded_task(const CompiledNode& node) {
  if (node.kind == NodeKind::task) return &node;
  if (may_skip_children(node) || node.kind == NodeKind::succeed || node.has_order()) return nullptr;
  for (const CompiledNode& child : node.children) {
    if (const CompiledNode* task = child.can_run ? unguarded_task(child) : nullptr) return task;
    if (node.kind == NodeKind::sequence && !is_instant_step(child)) break;
  }
  return nullptr;
}

void lint_restarts(const CompiledNode& sequence, Report& report) {
  for (const CompiledNode& step : tried_again(sequence)) {
    // With "halt": "after", a task that succeeds at once is a test that interrupts nothing.
    if (!always_takes_time(step) || (sequence.written->halts_after() && unguarded_task(step) != nullptr)) continue;
    return report.warning(
        "restarts-task", where(step.written->at, step.path),
        "the reactive sequence starts this again whenever a later step is running, so that step never finishes",
        "keep only conditions before the last step, and put the tasks in a plain sequence there");
  }
}

/// Tasks side by side are the usual way to do two things at once, but a wait beside a step is meant to follow it.
void lint_list(CompiledNodes list, Report& report) {
  const auto is_step = [](const CompiledNode& node) { return is_instant_step(node) || always_takes_time(node); };
  const auto is_pause = [](const CompiledNode& node) {
    return (node.kind == NodeKind::wait || node.kind == NodeKind::await) && always_takes_time(node);
  };
  const auto pause = std::find_if(list.begin(), list.end(), is_pause);
  if (pause == list.end() || std::count_if(list.begin(), list.end(), is_step) < 2) return;
  report.warning("not-a-sequence", where(pause->written->at, pause->path),
                 "a list runs all of its nodes on every tick, so the others do not wait for this one",
                 R"(write {"sequence": [...]}, or "parallel" if they belong together)");
}

}  // namespace

void lint_timing(const CompiledProgram& program, Report& report) {
  each_block(program, [&report](const CompiledBlock& block) {
    each_own_list(block, [&report](CompiledNodes nodes) { lint_list(nodes, report); });
  });
  each_compiled_node(program, [&report](const CompiledNode& node) {
    const Children children = info(node.kind).children;
    if (node.kind == NodeKind::sequence) lint_restarts(node, report);
    const std::size_t leader = node.leads_then ? 1 : 0;
    if (children == Children::list || children == Children::watched_list)
      lint_list(node.children.subspan(leader), report);
    if (children != Children::sides) return;
    lint_list(node.then_side().subspan(leader), report);
    lint_list(node.else_side(), report);
  });
}

}  // namespace sutra::detail
