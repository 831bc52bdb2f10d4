// States that nothing enters, and transitions that nothing takes.
#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/lint/facts.hpp"
#include "tools/lint/lint.hpp"

namespace sutra::detail {
namespace {

/// `aimed_at` are the states that a dotted `to` enters from outside their machines.
void lint_states(const CompiledBlock& machine, const std::set<const CompiledBlock*>& aimed_at, bool is_heir,
                 Report& report) {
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
                     cat("no transition leads to the state ", in_quotes(state.name)),
                     is_heir ? R"(add one; a file's "transitions" replace all those of its base)"
                             : "add one, or remove the state");
  }
}

/// `asked_for` are the names in the rules' gotos.
void lint_transition(const CompiledTransition& transition, const std::set<std::string_view>& asked_for,
                     Report& report) {
  const Where at = where(transition.written->at, transition.path);
  Facts conditions;
  each_condition(transition, [&conditions](const Term& term) { conditions.push_back({&term, true}); });
  if (!can_all_hold(conditions, Values::any))
    return report.warning("never-taken", at, "this transition is never taken, as its conditions cannot hold",
                          R"(change them, or write "disabled": true)");
  if (transition.guard == nullptr || transition.is_triggered() || transition.on ||
      asked_for.contains(transition.written->text(Key::to)) || asked_for.contains(transition.goal->name))
    return;
  report.warning("never-taken", at, R"(an "if" only permits a transition, and no "goto" asks for this one)",
                 R"(write "when" to take it as soon as the condition holds; if the game calls go_to, silence this)");
}

/// Of two edges that are due, the earlier is taken.
void lint_shadows(const CompiledBlock& state, Report& report) {
  constexpr std::size_t most_compared = 16;
  const auto edges = state.transitions.first(std::min(state.transitions.size(), most_compared));
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const CompiledTransition& edge = *edges[i];
    // One that leaves several states may be taken from another.
    if (edge.written->from().size() != 1 || edge.written->from().front().text() == "*") continue;
    const auto is_due_too = [&edge](const CompiledTransition* earlier) {
      if (earlier->guard != nullptr) return false;
      if (earlier->after >= 0) return edge.after >= earlier->after;
      return earlier->when != nullptr && edge.when != nullptr &&
             !can_all_hold({{earlier->when, false}, {edge.when, true}}, Values::expected);
    };
    const auto before = edges.first(i);
    if (const auto earlier = std::find_if(before.begin(), before.end(), is_due_too); earlier != before.end())
      report.warning(
          "never-taken", where(edge.written->at, edge.path),
          cat("this transition is never taken, as ", to_string((*earlier)->path), " is always due before it"),
          "put the narrower one first");
  }
}

}  // namespace

void lint_machines(const CompiledProgram& program, Report& report) {
  std::set<std::string_view> asked_for;
  each_compiled_node(program, [&asked_for](const CompiledNode& node) {
    if (node.kind == NodeKind::go_to) asked_for.insert(node.written->name());
  });
  std::set<const CompiledBlock*> aimed_at;
  each_block(program, [&](const CompiledBlock& block) {
    lint_shadows(block, report);
    for (const CompiledTransition* transition : block.transitions) {
      lint_transition(*transition, asked_for, report);
      for (const CompiledBlock* state = transition->goal; state->parent != transition->machine; state = state->parent)
        aimed_at.insert(state);
    }
  });
  each_block(program, [&](const CompiledBlock& block) {
    lint_states(block, aimed_at, &block == &program.root && program.document->base.block, report);
  });
}

}  // namespace sutra::detail
