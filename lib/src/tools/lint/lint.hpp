// Warnings about rules that compile but cannot be what their author meant.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// The code of every warning that the library gives. A file's `silence` may name any of them.
inline constexpr auto warning_codes = std::to_array<std::string_view>({
    "never-runs",       "always-true",      "unused",           "unreachable-state", "restarts-task",
    "event-near-miss",  "unknown-property", "unheard-action",   "idle-key",          "key-case",
    "else-without-if",  "undefined-name",   "missing-property", "no-longer-stands",  "nodes-replaced",
    "definitions-only", "too-many",         "out-of-scope",     "not-a-sequence",    "random-guard",
    "guard-undone",     "name-as-index",    "never-taken",      "unhandled-event",   "lost-on-resume",
});

/// The nodes up to the last that can be running, with that one.
[[nodiscard]] inline CompiledNodes through_last_running(CompiledNodes nodes) {
  while (!nodes.empty() && !nodes.back().can_run) nodes = nodes.first(nodes.size() - 1);
  return nodes;
}

/// Those children of a reactive node that are tried while a later one is running.
[[nodiscard]] inline CompiledNodes tried_again(const CompiledNode& node) {
  const std::size_t last = node.reactive && !node.has_order() ? through_last_running(node.children).size() : 0;
  return node.children.first(last > 0 ? last - 1 : 0);
}

template <class F>
void each_condition(const CompiledTransition& transition, const F& visit) {
  for (const Term* term : {transition.guard, transition.when}) {
    if (term != nullptr) visit(*term);
  }
}

void lint(const CompiledProgram& program, Report& report);
void lint_branches(const CompiledProgram& program, Report& report);
void lint_timing(const CompiledProgram& program, Report& report);
void lint_guards(const CompiledProgram& program, Report& report);
void lint_resuming(const CompiledProgram& program, Report& report);
void lint_machines(const CompiledProgram& program, Report& report);
/// `entities` are samples.
void lint_properties(const CompiledProgram& program, std::span<const Value> entities, Report& report);

}  // namespace sutra::detail
