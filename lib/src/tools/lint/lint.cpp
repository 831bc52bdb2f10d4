#include "tools/lint/lint.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "syntax/expression.hpp"

namespace sutra::detail {
namespace {

/// Whether every way through the node begins a task or a wait.
bool always_takes_time(const CompiledNode& node) {
  if (node.kind == NodeKind::task || node.kind == NodeKind::wait || node.kind == NodeKind::await)
    return node.amount != 0;
  const bool may_skip = node.kind == NodeKind::branch || node.kind == NodeKind::cooldown ||
                        node.kind == NodeKind::each || node.kind == NodeKind::every || node.kind == NodeKind::limit;
  if (may_skip || !node.can_run) return false;
  if (node.kind == NodeKind::selector) return !node.has_order() && always_takes_time(node.children.front());
  return std::any_of(node.children.begin(), node.children.end(), always_takes_time);
}

void lint_restarts(const CompiledNode& node, Report& report) {
  if (node.kind != NodeKind::sequence || !node.reactive || node.shuffled) return;
  const auto first = std::find_if(node.children.begin(), node.children.end(), always_takes_time);
  if (first == node.children.end() ||
      std::none_of(first + 1, node.children.end(), [](const CompiledNode& later) { return later.can_run; }))
    return;
  report.warning(
      "restarts-task", where(first->written->at, first->path),
      "the reactive sequence starts this again whenever a later step is running, so that step never finishes",
      "keep only conditions before the last step, and put the tasks in a plain sequence there");
}

/// `"ammo": "ammo - 1"` writes that very text, which nobody means.
void lint_writes(const JsonRef& writes, const Path* path, Report& report) {
  for (const Syntax& write : writes->items()) {
    if (!write.is(Tag::string)) continue;
    const Expression* parsed = expression_of(writes.with(write));
    if (parsed == nullptr || parsed->parts.empty() || !mentions(*parsed, first_name(write.key))) continue;
    report.warning("forgotten-expr", where(writes.with(write), path),
                   cat("this writes the text ", in_quotes(write.text()), ", and does not compute it"),
                   cat(R"(write {"$expr": )", in_quotes(write.text()), "}"));
  }
}

/// `aimed_at` are the states that a dotted `to` enters from outside their machines.
void lint_states(const CompiledBlock& machine, const std::set<const CompiledBlock*>& aimed_at, Report& report) {
  std::vector<bool> reached(machine.states.size());
  std::vector<std::uint32_t> open(machine.states.empty() ? 0 : 1, machine.initial);
  for (const CompiledBlock& state : machine.states) {
    if (aimed_at.contains(&state)) open.push_back(state.state_index());
  }
  while (!open.empty()) {
    const std::uint32_t state = open.back();
    open.pop_back();
    if (reached[state]) continue;
    reached[state] = true;
    for (const CompiledTransition* transition : machine.states[state].transitions) open.push_back(transition->to);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const CompiledBlock& state = machine.states[i];
    if (!reached[i])
      report.warning("unreachable-state", state.site->where,
                     cat("no transition leads to the state ", in_quotes(state.name)), "add one, or remove the state");
  }
}

void lint_events(const CompiledProgram& program, Report& report) {
  std::set<std::string_view> handled;
  each_block(program, [&](const CompiledBlock& block) {
    for (const CompiledHandler& handler : block.handlers) handled.insert(handler.name);
    for (const CompiledTransition* transition : block.transitions) {
      if (transition->on) handled.insert(transition->written->text(Key::on));
    }
  });
  each_compiled_node(program, [&handled](const CompiledNode& node) {
    if (node.kind == NodeKind::await) handled.insert(node.written->name());
  });
  const Names names(handled.begin(), handled.end());
  each_compiled_node(program, [&](const CompiledNode& node) {
    const auto meant = node.kind == NodeKind::emit && !handled.contains(node.site->name)
                           ? near_miss(node.site->name, names)
                           : std::nullopt;
    if (!meant) return;
    report.warning("event-near-miss", where(node.written->subject, node.path),
                   cat("nothing handles the event ", in_quotes(node.site->name)),
                   cat("did you mean ", in_quotes(*meant), "?"));
  });
}

void lint_silence(const Block& root, Report& report) {
  const Names known(warning_codes.begin(), warning_codes.end());
  for (const std::string_view code : silenced_in(root)) {
    if (std::find(known.begin(), known.end(), code) != known.end()) continue;
    report.warning("unknown-key", where(root.at, nullptr),
                   cat("there is no warning named ", in_quotes(code), " to silence"), suggest_or_list(code, known));
  }
}

}  // namespace

void lint(const CompiledProgram& program, Report& report) {
  lint_branches(program, report);
  each_compiled_node(program, [&report](const CompiledNode& node) {
    lint_restarts(node, report);
    if (node.kind == NodeKind::set) lint_writes(node.written->subject, node.path, report);
  });
  std::set<const CompiledBlock*> aimed_at;
  each_block(program, [&aimed_at](const CompiledBlock& block) {
    for (const CompiledTransition* transition : block.transitions) {
      for (const CompiledBlock* state = transition->goal; state->parent != transition->machine; state = state->parent)
        aimed_at.insert(state);
    }
  });
  each_block(program, [&](const CompiledBlock& block) { lint_states(block, aimed_at, report); });
  lint_events(program, report);
  lint_silence(*program.document, report);
}

}  // namespace sutra::detail
