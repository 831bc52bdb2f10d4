#include "runtime/instructions/event_data.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

/// Calls `use(data)` unless there is a run-time error.
template <class F>
void with_data(Run& run, const EventPlan& plan, Registers r, F use) {
  if (plan.items.empty()) return use(plan.site->data);
  const ArenaScope scope(run.scratch);
  const Cell data = gather(plan, r);
  if (plan.needs_copy && !is_flat(data)) {
    if (!are_answers(run, *plan.site->computed, members_of(data))) return;
    const Cell copy = frozen(run, data, *plan.site->computed);
    if (run.failed) return;
    // Only the values are taken from the copy. The queue and the buffer count on the keys being the rules' own.
    auto* const members = static_cast<Member*>(r.at(plan.space));
    for (std::size_t i = 0; i < plan.items.size(); ++i) members[i].value = members_of(copy)[i].value;
  }
  use(data);
}

SUTRA_INLINE bool store_item(const EventPlan::Item& item, Registers r, void* field) {
  const void* bytes = item.bytes;
  if (bytes == nullptr) {
    if (item.source == no_register) return false;
    const Cell value = r.cell(item.source);
    if (is_numeric(item.kind)) return store_usual_number(item.kind, field, value);
    if (value.size != item.shape || (value.tag != Tag::bound && !is_handle(value))) return false;
    bytes = value.tag == Tag::bound ? value.address() : r.bits_at(item.source);
  }
  copy_few_bytes(bytes, field, item.size);
  return true;
}

bool fill_items(Run& run, const DirectData& direct, void* object) {
  return std::all_of(direct.plan.items.begin(), direct.plan.items.end(), [&](const EventPlan::Item& item) {
    void* const field = at_offset(object, item.offset);
    return store_item(item, direct.r, field) ||
           run.access().fill(item.shape, field,
                             item.source != no_register ? direct.r.cell(item.source) : item.member.value);
  });
}

SUTRA_NOINLINE void refuse_data(Run& run, ShapeId shape, const EventSite& site, const Cell& data) {
  run.report(make_diagnostic(site.where,
                             cat("the data of ", in_quotes(site.name), " does not fit its task's struct: ",
                                 run.access().check(shape, as_object(run, data), Coverage::all)),
                             "match the struct's bound fields; make a field std::optional if it may be left out"));
}

SUTRA_NOINLINE bool fill_any_struct(Run& run, const CompiledNode& task, const EventSite& site, const Cell& data,
                                    void* object) {
  const ShapeId shape = task.task->data_shape;
  const bool fits = data.tag == Tag::bound ? fill_items(run, *static_cast<const DirectData*>(data.address()), object)
                                           : run.access().fill(shape, object, data);
  if (!fits) refuse_data(run, shape, site, data);
  return fits;
}

}  // namespace

Cell as_object(Run& run, const Cell& data) {
  if (data.tag != Tag::bound) return data;
  const auto& direct = *static_cast<const DirectData*>(data.address());
  const Cell object = gather(direct.plan, direct.r);
  auto* const members = static_cast<Member*>(direct.r.at(direct.plan.space));
  Member* inner = members + object.size;
  for (Member& member : std::span(members, object.size)) {
    if (member.value.tag != Tag::bound) continue;
    member.value = flat_object(run.program->bindings.shapes[member.value.size], member.value.address(), inner);
    inner += member.value.size;
  }
  return object;
}

bool fill_task_struct(Run& run, const CompiledNode& task, const EventSite& site, const Cell& data, void* object) {
  if (SUTRA_SELDOM(data.tag != Tag::bound)) return fill_any_struct(run, task, site, data, object);
  const auto& direct = *static_cast<const DirectData*>(data.address());
  for (const EventPlan::Item& item : direct.plan.items) {
    if (SUTRA_SELDOM(!store_item(item, direct.r, at_offset(object, item.offset))))
      return fill_any_struct(run, task, site, data, object);
  }
  return true;
}

void fire_with_data(Run& run, const EventPlan& plan, Registers r) {
  with_data(run, plan, r, [&](const Cell& data) {
    fire(run, *plan.site, data);
    run.failed = false;
  });
}

void request_with_data(Run& run, const EventPlan& plan, Registers r, std::int64_t duration) {
  with_data(run, plan, r, [&](const Cell& data) { request(run, plan, data, duration, r); });
}

Status step_with_data(Run& run, const EventPlan& plan, Registers r) {
  Status status = running;
  const auto step = [&](const Cell& data) {
    status = step_task(run, plan, data, plan.outputs != no_register ? static_cast<Cell*>(r.at(plan.outputs)) : nullptr);
    run.failed = false;
  };
  // The clean-up of what it halts may write to the variables that its data is read from.
  if (const DirectData direct{plan, r}; plan.is_direct && is_as_expected(plan, r) && !will_interrupt(run, plan))
    step(direct.cell());
  else
    with_data(run, plan, r, step);
  return status;
}

}  // namespace sutra::detail
