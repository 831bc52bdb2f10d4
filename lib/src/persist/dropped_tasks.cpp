// The tasks of a save that do not carry on, in the order in which a reload would halt them.
#include "persist/restore_context.hpp"
#include "persist/save_format.hpp"

namespace sutra::detail {
namespace {

void drop_task(const RestoreContext& context, const Syntax& entry) {
  Arena arena;
  // A task's only variable is its kept data.
  const auto kept = entries_at(entry, "variables");
  const Syntax* saved = !kept.empty() ? kept.data() : entry.find("data");
  const Cell data = saved != nullptr ? context.exact(*saved, arena).value_or(Cell()) : Cell();
  extras_of(context.agent)
      .dropped.push_back({std::string(text_at(entry, "name")), std::string(text_at(entry, "id")),
                          KeptValue(is_object(data) ? data : make_object({})),
                          KeptValue(context.value_at(entry, "exactState", "state", arena).value_or(Cell()))});
}

void drop_among(const RestoreContext& context, std::span<const SavedNode> entries) {
  for (const SavedNode& entry : entries) {
    if (entry.running && !entry.resumed && text_at(*entry.json, "kind") == "task") drop_task(context, *entry.json);
    drop_among(context, entry.children);
    drop_among(context, entry.otherwise);
  }
}

void drop_within(const RestoreContext& context, const SavedBlock& block, std::span<const SavedBlock> attached = {}) {
  if (block.state != nullptr) drop_within(context, *block.state);
  for (const Phase phase : all_phases) drop_among(context, block.lists[phase]);
  for (const std::span<const SavedBlock> behaviors : {attached, std::span<const SavedBlock>(block.use)}) {
    for (auto each = behaviors.rbegin(); each != behaviors.rend(); ++each) drop_within(context, *each);
  }
}

}  // namespace

void note_dropped_tasks(const RestoreContext& context, const Snapshot& snapshot) {
  for (const Syntax& earlier : entries_at(**context.from.save, "dropped")) drop_task(context, earlier);
  drop_within(context, *snapshot.root, snapshot.attached);
}

}  // namespace sutra::detail
