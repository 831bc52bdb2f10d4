// The public views of an event and of a task.
#include <algorithm>

#include "base/text.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/instructions/event_data.hpp"
#include "runtime/instructions/values.hpp"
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

bool Value::fill(const detail::TypeInfo& type, void* object) const {
  if (site_ == nullptr && run_ == nullptr) return false;
  const detail::Cell value = !exists() && type.kind == detail::TypeKind::optional ? detail::make_null() : cell_;
  const auto fill_by = [&](const detail::Shapes& shapes) {
    detail::Arena arena;
    const detail::Access access(shapes, arena);
    const detail::ShapeId shape = shapes.id_of(&type);
    if (access.assign_numbers(shape, object, value)) return true;
    const bool fits = value.tag != detail::Tag::missing && access.check(shape, value, detail::Coverage::kept).empty();
    if (fits) access.assign(shape, object, value);
    return fits;
  };
  const detail::Shapes& known = (site_ != nullptr ? site_->program : run_->program)->bindings.shapes;
  if (known.id_of(&type) != detail::no_shape) return fill_by(known);
  // Such as a list of a bound struct, where no field is one.
  detail::Shapes more = known;
  more.intern(&type);
  return fill_by(more);
}

void Value::report_misread(detail::Cell cell, const detail::EventSite* site, detail::Run* run) {
  using detail::cat;
  if (run == nullptr && (site == nullptr || !site->program->lineage || !site->program->lineage->on_error)) return;
  const bool is_missing = cell.tag == detail::Tag::missing;
  std::string_view key(reinterpret_cast<const char*>(&cell.bits), is_missing ? sizeof(cell.bits) : 0);
  key = key.substr(0, key.find('\0'));
  const std::string what =
      key.empty() ? detail::describe(cell)
                  : cat("the missing key ", detail::in_quotes(cat(key, key.size() == sizeof(cell.bits) ? "..." : "")));
  Diagnostic error = detail::make_diagnostic(
      site != nullptr ? site->where : detail::Where(),
      cat("the game called as<T>() on ", what,
          site != nullptr && !site->name.empty() ? " in the data of " + detail::in_quotes(site->name) : "",
          is_missing ? "" : ", which does not fit that type"),
      is_missing ? "check its spelling; if it may be missing, give as<T>() a fallback"
                 : "ask for the type that it has, with every member of a struct bound, or give as<T>() a fallback");
  if (run == nullptr)
    site->program->lineage->on_error(error);
  else if (run->sink->error)
    run->sink->error(std::move(error));
}

EventKind Event::kind() const { return site_->kind; }
std::string_view Event::name() const { return site_->name; }

nlohmann::json Event::payload() const {
  detail::Arena arena;
  const detail::Access access(site_->program->bindings.shapes, arena);
  detail::Cell entity = access.load(site_->program->entity_shape, entity_);
  if (entity.tag == detail::Tag::bound) entity = access.freeze_own_part(entity).value_or(detail::Cell());
  nlohmann::json payload = detail::is_object(entity) ? detail::to_json(entity) : nlohmann::json::object();
  if (detail::is_object(*data_)) payload.update(detail::to_json(*data_));
  return payload;
}

std::string_view Task::name() const { return node_->site->name; }
NodeRef Task::node() const { return NodeRef(*node_->site); }
bool Task::has_handle() const { return run_->words[node_->word] > detail::task_orphaned; }

void Task::give(std::string_view name, detail::AnyValue value) const {
  const auto takes_it = [name](const detail::PropertyWrite& write) { return write.output->text == name; };
  if (outputs_ == nullptr || std::none_of(node_->writes.begin(), node_->writes.end(), takes_it)) return;
  detail::with_given(*run_, value, "output", name,
                     [&](detail::Cell cell) { detail::give_output(*run_, *node_, outputs_, name, cell); });
}

detail::Cell Task::gather_data() const { return detail::as_object(*run_, *data_); }

bool Task::read_data(void* object) const { return detail::fill_task_struct(*run_, *node_, *site_, *data_, object); }

void Task::give_outputs(const void* object, Status status) const {
  if (outputs_ == nullptr) return;
  const detail::ArenaScope scope(run_->scratch);
  const detail::Shape& shape = run_->program->bindings.shapes[node_->task->outputs_shape];
  for (const detail::PropertyWrite& write : node_->writes) {
    const detail::Field& field = *shape.find(write.output->text);
    const detail::Cell value = run_->access().field(field, object);
    const bool is_optional = field.type->kind == detail::TypeKind::optional;
    if (is_optional ? value.tag != detail::Tag::null : status == success)
      detail::give_output(*run_, *node_, outputs_, field.name, value);
  }
}

TaskHandle Task::handle() const {
  const std::uint32_t& mark = run_->words[node_->word];
  if (mark == 0) return {};
  if (!has_handle()) detail::give_promise(*run_->agent, run_->slot(node_->word), std::make_shared<detail::Promise>());
  return TaskHandle(*detail::find_promise(*run_->agent, mark));
}

}  // namespace sutra
