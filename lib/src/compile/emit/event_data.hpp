// Computes a node's data. Its values stay in registers, and become an object or a task's struct only in the
// instruction that uses them.
#pragma once

#include "compile/emit/routine_builder.hpp"

namespace sutra::detail {

[[nodiscard]] EventPlan& emit_data(RoutineBuilder& out, const CompiledNode& node);
/// The same, and `direct` where it can be.
[[nodiscard]] EventPlan& emit_task_data(RoutineBuilder& out, const CompiledNode& task);

}  // namespace sutra::detail
