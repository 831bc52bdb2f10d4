#pragma once

#include "runtime/blocks.hpp"
#include "runtime/interpreter.hpp"

namespace sutra::detail {

/// Passes an event through its handlers and then, unless one consumes it, to the transitions.
SUTRA_INLINE void handle_event(Run& run, Channel channel, Cell data) {
  const HandlerCode* code = channel < run.code->events.size() ? run.code->events[channel] : nullptr;
  if (code == nullptr || !is_active(run.program->root, run.words)) return;
  alignas(Cell) std::array<std::byte, sizeof(Cell)> outer;
  copy_cell(&run.queue.event, outer.data());
  const Finally back([&] { copy_cell(outer.data(), &run.queue.event); });
  run.queue.event = data;
  run.queue.consumed = false;
  if (code->offer.code != nullptr) execute(run, code->offer);
  if (code->moves && !run.queue.consumed) move_on_event(run, run.program->root, channel);
}

}  // namespace sutra::detail
