// RuleSet and Program: batches.
#include "execute/batch.hpp"
#include "execute/rows.hpp"
#include "front/calling.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

/// A listener that adds to a deque or an ECS storage spoils its iterators, but moves none of its entities.
Items by_address(const Items& rows, BufferState& buffer) {
  std::vector<void*>& addresses = buffer.addresses;
  addresses.resize(std::max(addresses.size(), rows.count));
  buffer.each(
      [&](Fired event) { return event.row < rows.count && (addresses[event.row] = rows[event.row]) != nullptr; });
  return {.count = rows.count, .first = &addresses, .find = [](void* all, std::size_t row) {
            return (*static_cast<std::vector<void*>*>(all))[row];
          }};
}

}  // namespace

Result<> detail::tick_crowd(const Compiled* program, const Crowd& crowd, EventStore& events) {
  if (program == nullptr)
    return Diagnostic{.message = "there are no compiled rules to run",
                      .fix = "see what compile() or program() reported"};
  const ProbeScope probing(crowd.probe.row < crowd.rows.count ? crowd.probe.probe : Probe(), *program, CallKind::tick);
  return run_batch(*program, crowd, Inside::state(events), probing.observer());
}

Result<> detail::Front::run_crowd(Crowd crowd, EventStore& events) {
  const Compiled* program = engine_->current();
  if (program == nullptr) return engine_->compile();
  if (Result<> admitted = engine_->admit(); !admitted) return admitted;
  const Engine::InCall call(*engine_);
  crowd.game = engine_->complete({nullptr, crowd.game}).game;
  return tick_crowd(program, crowd, events);
}

void detail::Front::deliver_events(const EventStore& events, Crowd crowd) {
  BufferState& buffer = Inside::state(events);
  if (buffer.program.get() == nullptr) return;
  with_run(*engine_, {nullptr, crowd.game}, {}, CallKind::send, [&](Run& run) {
    if (buffer.program->lineage != run.program->lineage)
      return run.report(
          {.message = "these events come from other rules", .fix = "deliver them with the rules that made them"});
    const Override in_use(buffer.in_use, true);
    const Rows rows(*buffer.program.get(), crowd, run.scratch);
    if (auto refusal = rows.check()) return run.report(std::move(*refusal));
    // Inside a call, the buffer may come from rules that have not taken over yet, and so have channels with no route.
    if (buffer.program.get() != run.program && engine_->depth > 1) engine_->listeners->route();
    if (crowd.rows.find != nullptr) crowd.rows = by_address(crowd.rows, buffer);
    buffer.each([&](Fired event) {
      if (crowd.rows.follow != nullptr) crowd.rows.follow(crowd.rows);
      if (event.row >= crowd.rows.count) {
        run.report({.message = "an event is for an entity past the end of those given",
                    .fix = "pass the entities that were ticked, and remove none until deliver() has returned"});
        return false;
      }
      rows.with(event.row, [&](void* entity) {
        run.entity = entity;
        fire(run, buffer.site_of(event), buffer.data_of(event));
      });
      return true;
    });
  });
}

}  // namespace sutra
