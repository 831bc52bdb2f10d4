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

void lint_starving(const CompiledNode& selector, Report& report) {
  for (const CompiledNode& child : selector.written->halts_after() ? CompiledNodes() : tried_again(selector)) {
    const CompiledNode* task = unguarded_task(child);
    if (task == nullptr) continue;
    report.warning("starves-branch", where(child.written->at, child.path),
                   cat("the reactive selector starts ", in_quotes(task->site->name),
                       " on every tick, and that halts the running branch below, even if the task then fails"),
                   R"(guard it with an "if", or give the selector "halt": "after")");
  }
}

/// `under` is the decorator that holds the list, if one does.
void lint_list(CompiledNodes list, const CompiledNode* under, Report& report) {
  const auto is_step = [](const CompiledNode& node) { return is_instant_step(node) || always_takes_time(node); };
  // Outside a decorator, tasks side by side are the usual way to do two things at once.
  const auto is_pause = [under](const CompiledNode& node) {
    const bool has_then = node.kind != NodeKind::none && !node.written->then.empty();
    return (under != nullptr || has_then || node.kind == NodeKind::wait || node.kind == NodeKind::await) &&
           always_takes_time(node);
  };
  const auto pause = std::find_if(list.begin(), list.end(), is_pause);
  if (pause == list.end() || std::count_if(list.begin(), list.end(), is_step) < 2) return;
  report.warning("not-a-sequence", where(pause->written->at, pause->path),
                 pause->written->then.empty()
                     ? "a list runs all of its nodes on every tick, so the others do not wait for this one"
                     : R"("then" runs on every tick that this node does, and does not wait for it to end)",
                 under != nullptr ? cat("write {", in_quotes(children_word(under->kind)),
                                        R"(: {"sequence": [...]}}, or "parallel" if they belong together)")
                                  : R"(write {"sequence": [...]}, or "parallel" if they belong together)");
}

}  // namespace

void lint_timing(const CompiledProgram& program, Report& report) {
  each_block(program, [&report](const CompiledBlock& block) {
    each_own_list(block, [&report](CompiledNodes nodes) { lint_list(nodes, nullptr, report); });
  });
  each_compiled_node(program, [&report](const CompiledNode& node) {
    const Children children = info(node.kind).children;
    if (node.kind == NodeKind::sequence) lint_restarts(node, report);
    if (node.kind == NodeKind::selector) lint_starving(node, report);
    if (children == Children::list || children == Children::watched_list)
      lint_list(node.children, holds_nodes(node.kind) ? &node : nullptr, report);
    if (children != Children::sides) return;
    lint_list(node.then_side(), nullptr, report);
    lint_list(node.else_side(), nullptr, report);
  });
}

}  // namespace sutra::detail
