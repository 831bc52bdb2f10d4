// What running nodes do seldom: start, end, halt and shuffle.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

// nodes.cpp
/// The task's step, whatever its mark says.
Status step_task(Run& run, const EventPlan& plan, const Cell& data, Cell* outputs);
/// Whether that step will start it, and first halt a later child of a reactive node.
[[nodiscard]] bool will_interrupt(const Run& run, const EventPlan& plan);
void keep_data(Run& run, const CompiledNode& task, const Cell& data);
/// A halt is told the data of the task's last tick. Copying that takes time, so it is kept only if something will hear.
SUTRA_INLINE void keep_for_halt(Run& run, const EventPlan& plan, const Cell& data) {
  if (SUTRA_SELDOM(plan.keeps_data) || SUTRA_SELDOM(run.tells_lifecycle())) keep_data(run, *plan.node, data);
}
/// Puts a copy among the outputs, if the node asks for one of that name.
void give_output(Run& run, const CompiledNode& task, Cell* outputs, std::string_view name, Cell value);
/// Marks each running `await` of the event.
void wake_waiters(Run& run, const HandlerCode& event);
void finish_task(Run& run, const CompiledNode& task, Status status, const Cell& data);

/// Halts what is running, innermost first and left to right.
void halt(Run& run, const CompiledNode& node);
void halt(Run& run, CompiledNodes nodes);
/// The same, but it trusts no parent's mark, so it also clears up after an exception or a reload.
void sweep(Run& run, CompiledNodes nodes);
/// Halts the tasks that a restore has dropped.
void halt_dropped(Run& run);
/// Halts the child that a composite's mark says is running.
void halt_running_child(Run& run, const CompiledNode& composite);

// composites.cpp
/// `weights` is a list, or missing if there are none.
void draw_order(Run& run, const CompiledNode& composite, Cell weights);
/// The scores are Cells, with the bias after them. It halts a running child that has none left.
void rank_children(Run& run, const CompiledNode& selector, const void* scores);
[[nodiscard]] SUTRA_INLINE double score_at(const void* scores, std::uint32_t index) {
  return load_as<double>(at_offset(scores, index * sizeof(Cell) + offsetof(Cell, bits)));
}
/// Whether `rank_children` would change nothing, as on most ticks. It errs toward no. `words` are the selector's.
[[nodiscard]] SUTRA_INLINE bool ranking_stands(const std::uint32_t* words, std::uint32_t count, const void* scores) {
  // NaN counts as ranked, and then fails the test of the order.
  std::uint32_t ranked = 0;
  SUTRA_UNROLL(8)
  for (std::uint32_t i = 0; i < count; ++i) ranked += score_at(scores, i) <= 0 ? 0U : 1U;
  const std::uint32_t* const order = words + words::children;
  const std::uint32_t current_turn = words[0] - 1;
  if (SUTRA_SELDOM(current_turn >= ranked || (ranked < count && order[ranked] != count))) return false;
  double before = HUGE_VAL;
  for (std::uint32_t turn = 0; turn < ranked; ++turn) {
    const double score = score_at(scores, order[turn]);
    if (SUTRA_SELDOM(order[turn] == count || !(score > 0))) return false;
    const double biased = turn == current_turn ? score + score_at(scores, count) : score;
    if (SUTRA_SELDOM(!(biased < before)) && (turn == 0 || biased != before || order[turn - 1] > order[turn]))
      return false;
    before = biased;
  }
  return true;
}
/// The list that an `each` goes through. If its rounds can take time, the agent keeps the copy.
[[nodiscard]] Cell take_items(Run& run, const CompiledNode& each, Cell list, bool copies);
/// Gives the `each` its next item. False if there is none, or after a run-time error.
[[nodiscard]] bool next_round(Run& run, const CompiledNode& each, Cell list);
/// The same from the variable that it keeps its list in, or that it loops over.
[[nodiscard]] bool next_round(Run& run, const CompiledNode& each);
/// `due` is the node's time.
void next_period(Run& run, std::uint32_t* due, std::int64_t period, bool staggers);
/// Starts a parallel unless it is running, and gives how many children have failed and how many have succeeded.
[[nodiscard]] std::array<std::int64_t, 2> count_children(Run& run, const CompiledNode& parallel);

}  // namespace sutra::detail
