// The public views of an event and of a task.
#include <algorithm>

#include "runtime/run.hpp"
#include "value/json.hpp"

namespace sutra {

std::string_view to_string(EventKind kind) {
  constexpr std::array<std::string_view, 8> names{"action",  "emit", "start", "success",
                                                  "failure", "halt", "enter", "exit"};
  return names[static_cast<std::size_t>(kind)];
}

std::string NodeRef::path() const { return detail::to_string(site_->where.path); }
std::string_view NodeRef::id() const { return site_->id; }

bool TickReport::held(std::string_view condition) const {
  return std::find(conditions_.begin(), conditions_.end(), condition) != conditions_.end();
}
bool TickReport::fired(std::string_view action) const {
  return std::find(actions_.begin(), actions_.end(), action) != actions_.end();
}

EventKind Event::kind() const { return site_->kind; }
std::string_view Event::name() const { return site_->name; }

nlohmann::json Event::payload() const {
  detail::Arena arena;
  const detail::Access access(site_->program->bindings.shapes, arena);
  detail::Cell entity = access.load(site_->program->entity_shape, entity_);
  if (entity.tag == detail::Tag::bound) entity = access.freeze(entity, SIZE_MAX).value_or(detail::Cell());
  nlohmann::json payload = detail::is_object(entity) ? detail::to_json(entity) : nlohmann::json::object();
  if (detail::is_object(*data_)) payload.update(detail::to_json(*data_));
  return payload;
}

std::string_view Task::name() const { return node_->site->name; }
NodeRef Task::node() const { return NodeRef(*node_->site); }
bool Task::has_handle() const { return detail::words_of(*agent_, instance_)[node_->word] == detail::task_promised; }

TaskHandle Task::handle() const {
  std::uint32_t& mark = detail::words_of(*agent_, instance_)[node_->word];
  if (mark == 0) return {};
  auto& promise = detail::hold(*agent_, {instance_, node_->word}).promise;
  if (!promise) promise = std::make_shared<detail::Promise>();
  mark = detail::task_promised;
  return TaskHandle(promise);
}

}  // namespace sutra
