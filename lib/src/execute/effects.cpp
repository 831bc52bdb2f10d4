// What a call does to the world: events, errors and writes.
#include <algorithm>

#include "execute/buffer.hpp"
#include "execute/evaluate.hpp"
#include "execute/queue.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

Refusal write_one(Run& run, const Write& write, Cell value, bool commit) {
  if (write.root == Root::event) {
    if (commit && run.queue != nullptr) run.queue->change_event(write.steps, value);
    return {};
  }
  void* base = run.base(write.root);
  if (write.direct && store_number(write.kind, commit ? at_offset(base, write.offset) : nullptr, value)) return {};
  const ShapeId shape = write.root == Root::entity ? run.program->entity_shape : run.program->game_shape;
  const Access access = run.access();
  const bool one_key = write.steps.size() > 1 && !write.whole.empty() &&
                       member_of(access.load(shape, base), write.whole).tag != Tag::missing;
  return access.write(shape, base, one_key ? Steps(&write.whole, 1) : write.steps, value, commit);
}

}  // namespace

InstanceScope::InstanceScope(Run& run, std::uint32_t key)
    : key_(run.instance, key), words_(run.words, words_of(*run.agent, key)) {}

void Run::report(Diagnostic diagnostic) {
  if (observer != nullptr) observer->failed(diagnostic);
  cached = 0;
  if (outlet->error) outlet->error(std::move(diagnostic));
}

Cell Run::fail(Place place, std::string_view message, std::string_view fix) {
  failed = true;
  if (outlet->error) report(make_diagnostic({place, path}, std::string(message), std::string(fix)));
  return {};
}

void fire(Run& run, const Site& site, const Cell& data) {
  const Event event(site, data, run.entity, run.observer != nullptr ? run.observer->report : nullptr);
  if (run.observer != nullptr) run.observer->event(event);
  if (run.outlet->buffer != nullptr) return run.outlet->buffer->add(run.outlet->row, site, data);
  const Route route = run.outlet->routes[site.channel];
  run.cached &= route.reads_only ? ~run.program->game_slots : 0;
  route.call(route.target, run.entity, run.game, event, nullptr);
}

void notify_now(Run& run, const Site& site, EventKind kind, const Cell& data) {
  Site moment = site;
  moment.kind = kind;
  const Event event(moment, data, run.entity);
  if (run.observer != nullptr) run.observer->event(event);
  const Route route = run.outlet->lifecycle;
  run.cached = 0;
  if (route.call != nullptr) route.call(route.target, run.entity, run.game, event, nullptr);
}

std::optional<Cell> compute_data(Run& run, const Site& site) {
  if (site.computed == nullptr) return site.data;
  run.begin_values(site.where.path);
  const Cell data = evaluate_frozen(run, *site.computed);
  return run.failed ? std::nullopt : std::optional(data);
}

bool apply_writes(Run& run, std::span<const Write> writes) {
  const ArenaScope scope(run.scratch);
  const auto values = run.scratch.make_array<Cell>(writes.size());
  for (std::size_t i = 0; i < writes.size() && !run.failed; ++i) values[i] = evaluate_frozen(run, *writes[i].value);
  // A lone write checks itself.
  for (int pass = writes.size() == 1 ? 1 : 0; pass < 2; ++pass) {
    for (std::size_t i = 0; i < writes.size() && !run.failed; ++i) {
      const Refusal refusal = write_one(run, writes[i], values[i], pass == 1);
      if (!refusal.empty())
        run.fail(writes[i].place, cat("cannot write to ", in_quotes(writes[i].written), ": ", refusal),
                 "give it a value that fits, perhaps with clamp()");
      else if (pass == 1 && run.observer != nullptr)
        run.observer->wrote(writes[i], values[i]);
    }
  }
  run.cached = 0;
  return !run.failed;
}

void apply_defaults(Run& run, const Part& part) {
  if (!run.program->bindings.types.entity_writable) return;
  for (const Write& write : part.defaults) {
    const ArenaScope scope(run.scratch);
    const Cell held = run.access().member(run.access().load(run.program->entity_shape, run.entity), write.whole);
    run.begin_values(part.path);
    if (held.tag == Tag::missing || held.origin == Origin::absent) apply_writes(run, {&write, 1});
  }
}

}  // namespace sutra::detail
