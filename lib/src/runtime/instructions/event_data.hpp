// The data of an action, a request or a task, on its way from the registers to the game.
#pragma once

#include "runtime/instructions/registers.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

/// Builds it as an object in the frame. The plan must have items.
SUTRA_INLINE Cell gather(const EventPlan& plan, Registers r) {
  auto* const members = static_cast<Member*>(r.at(plan.space));
  Member* next = members;
  const EventPlan::Item* item = plan.items.data();
  const EventPlan::Item* const end = item + plan.items.size();
  do {
    ::new (&next->key) std::string_view(item->member.key);
    copy_cell(item->source == no_register ? &item->member.value : r.at(item->source), &next++->value);
  } while (++item != end);
  return make_object({members, plan.items.size()});
}

/// Whether a task's data can go straight to its struct: no value is missing, or needs a copy.
SUTRA_INLINE bool is_as_expected(const EventPlan& plan, Registers r) {
  for (const EventPlan::Item* item : plan.unsure) {
    if (r.is_struct(item->source, item->view)) continue;
    Cell value = r.cell(item->source);
    const bool is_kept = item->is_of_variable && (value.tag == Tag::list || value.tag == Tag::object);
    if ((value.tag == Tag::missing || value.tag >= Tag::string) && !is_kept && !is_flat(value)) return false;
  }
  return true;
}

/// Data that is still in the registers. A task has it as a bound Cell.
struct DirectData {
  const EventPlan& plan;
  Registers r;

  [[nodiscard]] SUTRA_INLINE Cell cell() const { return make_reference(Tag::bound, this); }
};

/// The same data, and if it is still in the registers as an object in the frame.
[[nodiscard]] Cell as_object(Run& run, const Cell& data);
/// Fills a task's new struct. False after a run-time error.
[[nodiscard]] bool fill_task_struct(Run& run, const CompiledNode& task, const EventSite& site, const Cell& data,
                                    void* object);

// These take data of any kind. After a run-time error, `run.failed` is set.
void fire_with_data(Run& run, const EventPlan& plan, Registers r);
void request_with_data(Run& run, const EventPlan& plan, Registers r, std::int64_t duration);
[[nodiscard]] Status step_with_data(Run& run, const EventPlan& plan, Registers r);

}  // namespace sutra::detail
