// Warnings about rules that compile but cannot be what their author meant.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// The code of every warning that the library gives. A file's `silence` may name any of them.
inline constexpr std::array<std::string_view, 20> warning_codes{
    "never-runs",     "always-true",      "unused",           "unreachable-state", "restarts-task",
    "forgotten-expr", "event-near-miss",  "unknown-property", "unheard-action",    "unknown-key",
    "key-case",       "else-without-if",  "undefined-name",   "missing-property",  "no-longer-stands",
    "nodes-replaced", "definitions-only", "too-many",         "out-of-scope",      "writes-copy",
};

void lint(const CompiledProgram& program, Report& report);
void lint_branches(const CompiledProgram& program, Report& report);
void lint_properties(const CompiledProgram& program, std::span<const Value> entities, Report& report);

}  // namespace sutra::detail
