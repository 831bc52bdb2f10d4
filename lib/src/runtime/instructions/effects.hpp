// What a call does to the world: events and writes.
#pragma once

#include "runtime/batch/buffer.hpp"

namespace sutra::detail {

SUTRA_INLINE void tell_listeners(Run& run, const Route& route, const Event& event) {
  if (SUTRA_SELDOM(!run.json.empty())) run.json.forget(route.reads_only ? run.program->game_slots : UINT64_MAX);
  route.call(route.target, run.entity, run.game, event, nullptr);
}

/// Tells the observer, and the listeners or the buffer, of an action or an emit.
void fire(Run& run, const EventSite& site, const Cell& data);

SUTRA_NOINLINE void notify_now(Run& run, const EventSite& site, EventKind kind, const Cell& data);

/// Tells of a task or a state, if anything is watching.
SUTRA_INLINE void notify(Run& run, const EventSite& site, EventKind kind, const Cell& data) {
  if (run.tells_lifecycle()) notify_now(run, site, kind, data);
}

/// Without `commit`, it only finds out whether the value fits. If not, that is a run-time error.
/// `keys` are the Cells of its computed steps.
void write_property(Run& run, const PropertyWrite& write, Cell value, bool commit, const void* keys = nullptr);
[[nodiscard]] bool lacks_field(Run& run, const PropertyWrite& write);

}  // namespace sutra::detail
