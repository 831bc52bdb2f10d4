#pragma once

#include "runtime/agent/blocks.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {

/// Passes the queue's event through its handlers and then, unless one consumes it, to the transitions. The root is
/// active.
SUTRA_INLINE void handle_event(Run& run, Channel channel) {
  const HandlerCode* code = channel < run.code->events.size() ? run.code->events[channel] : nullptr;
  if (code == nullptr) return;
  run.queue.consumed = false;
  if (code->offer.code != nullptr) execute(run, code->offer);
  if (!code->moves || run.queue.consumed) return;
  if (!code->waiters.empty()) wake_waiters(run, *code);
  move_on_event(run, run.program->root, channel);
}

}  // namespace sutra::detail
