// RuleSet and Program: batches.
#include "api/calling.hpp"
#include "persist/reload.hpp"
#include "runtime/batch/batch.hpp"
#include "runtime/batch/rows.hpp"
#include "runtime/instructions/effects.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

/// A listener that adds to a deque or an ECS storage spoils its iterators, but moves none of its entities.
Items by_address(const Items& rows, BufferState& buffer) {
  std::vector<void*>& addresses = buffer.addresses;
  addresses.resize(std::max(addresses.size(), rows.count));
  buffer.each([&](std::uint32_t row, const EventSite&, const Cell&) {
    return row < rows.count && (addresses[row] = rows[row]) != nullptr;
  });
  return {.count = rows.count, .first = &addresses, .find = [](void* all, std::size_t row) {
            return (*static_cast<std::vector<void*>*>(all))[row];
          }};
}

Result<> tick_rows(const CompiledProgram& program, const Channels& channels, const BatchInput& input,
                   EventStore& events, bool on_rules_thread) {
  BufferState& buffer = Inside::state(events);
  buffer.on_rules_thread = on_rules_thread;
  if (input.agents != nullptr && !buffer.migrator) buffer.sink.migrator = (buffer.migrator = make_migrator()).get();
  const std::size_t row = input.probe.row;
  const ProbeScope probing(row < input.rows.count ? input.probe.probe : Probe(), program, CallKind::tick);
  if (probing.observer() != nullptr) {
    const bool has_agent = input.agents != nullptr && row < input.agents->count;
    prepare_for_probe(program, has_agent ? static_cast<const Agent*>((*input.agents)[row]) : nullptr);
  }
  return run_batch(program, input, buffer, channels, probing.observer());
}

}  // namespace

Result<> detail::tick_batch(const CompiledProgram* program, const BatchInput& input, EventStore& events) {
  if (program == nullptr)
    return Diagnostic{.message = "there are no compiled rules to run",
                      .fix = "see what compile() or program() reported"};
  return tick_rows(*program, program->channels, input, events, false);
}

Result<> detail::Front::run_batch(BatchInput input, EventStore& events) {
  const CompiledProgram* program = engine_->current();
  if (program == nullptr) return engine_->compile();
  if (Result<> admitted = engine_->admit(); !admitted) return admitted;
  const Engine::InCall call(*engine_);
  input.game = engine_->complete({nullptr, input.game}).game;
  return tick_rows(*program, engine_->channels, input, events, true);
}

void detail::Front::deliver_events(const EventStore& events, BatchInput input) {
  BufferState& buffer = Inside::state(events);
  if (buffer.program.get() == nullptr) return;
  with_run(*engine_, {nullptr, input.game}, nullptr, {}, CallKind::send, [&](Run& run) {
    if (buffer.program->lineage != run.program->lineage)
      return run.report(
          {.message = "these events come from other rules", .fix = "deliver them with the rules that made them"});
    const Override in_use(buffer.in_use, true);
    const Rows rows(*buffer.program.get(), input, run.scratch);
    if (auto refusal = rows.check(true)) return run.report(std::move(*refusal));
    if (input.rows.find != nullptr) input.rows = by_address(input.rows, buffer);
    buffer.each([&](std::uint32_t row, const EventSite& site, const Cell& data) {
      if (input.rows.follow != nullptr) input.rows.follow(input.rows);
      if (row >= input.rows.count) {
        run.report({.message = "an event is for an entity past the end of those given",
                    .fix = "pass the entities that were ticked, and remove none until deliver() has returned"});
        return false;
      }
      rows.each(row, row + 1, [&](std::size_t /*row*/, void* entity) {
        run.entity = entity;
        const Route route = site.kind <= EventKind::emit ? run.sink->routes[site.channel] : run.sink->lifecycle;
        if (route.call != nullptr) tell_listeners(run, route, Event(site, data, entity));
      });
      return true;
    });
  });
}

}  // namespace sutra
