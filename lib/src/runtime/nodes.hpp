// What running nodes do seldom: start, end, halt and shuffle.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

// nodes.cpp
/// The task's step, whatever its mark says.
Status step_task(Run& run, const EventPlan& plan, const Cell& data);
void finish_task(Run& run, const CompiledNode& task, Status status, const Cell& data);

/// Halts what is running, innermost first and left to right.
void halt(Run& run, const CompiledNode& node);
void halt(Run& run, CompiledNodes nodes);
/// The same, but it trusts no parent's mark, so it also clears up after an exception or a reload.
void sweep(Run& run, CompiledNodes nodes);
/// Halts the child that a composite's mark says is running.
void halt_running_child(Run& run, const CompiledNode& composite);

// composites.cpp
/// `weights` is a list, or missing if there are none.
void draw_order(Run& run, const CompiledNode& composite, Cell weights);
/// Starts a parallel unless it is running, and gives how many children have failed and how many have succeeded.
[[nodiscard]] std::array<std::int64_t, 2> count_children(Run& run, const CompiledNode& parallel);

}  // namespace sutra::detail
