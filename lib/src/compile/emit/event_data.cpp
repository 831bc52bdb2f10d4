#include "compile/emit/event_data.hpp"

#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

using Item = EventPlan::Item;

/// Gives the term that it has computed.
const Term& emit_item(RoutineBuilder& out, const Term& written, Item& item) {
  const Term* object = written.is_constant() || item.view != no_shape ? nullptr : scalarized(out, written);
  const Term& value = object != nullptr ? *object : written;
  item.member.value = value.value;
  if (value.is_constant())
    item.source = no_register;
  else
    item.source = item.view != no_shape ? emit_struct_copy(out, value, item.view, false) : emit_value(out, value);
  return value;
}

std::span<Item> new_items(RoutineBuilder& out, const Term* data) {
  const auto items = data != nullptr ? out.arena().make_array<Item>(data->parts.size()) : std::span<Item>();
  for (std::size_t i = 0; i < items.size(); ++i) items[i].member.key = members_of(data->value)[i].key;
  return items;
}

EventPlan& emit_items(RoutineBuilder& out, const CompiledNode& node, std::span<Item> items) {
  EventPlan& plan = *out.arena().make(EventPlan{.site = node.site, .node = &node, .items = items});
  out.begin_values(node.path);
  std::vector<const Item*> unsure;
  std::size_t members = items.size();
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Term& value = emit_item(out, (*node.site->computed)[i], items[i]);
    if (items[i].view != no_shape) members += out.shapes()[items[i].view].fields.size();
    if (items[i].view != no_shape || (!value.is_constant() && type_of(out, value).needs_copy()))
      unsure.push_back(&items[i]);
  }
  plan.needs_copy = !unsure.empty();
  if (plan.needs_copy) plan.unsure = out.arena().copy_array(unsure);
  const RegisterScope scope(out);
  plan.space = out.allocate(members * registers_a_member);
  return plan;
}

bool is_of_variable(const Term& term) {
  return term.op == TermKind::member || term.op == TermKind::index ? is_of_variable(term[0])
                                                                   : term.op == TermKind::variable;
}

/// Whether the keys are fields at an offset, and none that the struct needs is left out.
bool fits_struct(const Shape& shape, std::span<const Item> items) {
  std::size_t given = 0;
  for (const Field& field : shape.fields) {
    const bool is_given = given < items.size() && items[given].member.key == field.name;
    if (is_given ? field.get || !field.writable : field.type->kind != TypeKind::optional) return false;
    given += is_given ? 1 : 0;
  }
  return shape.kind == TypeKind::record && given == items.size();
}

void aim_at_field(RoutineBuilder& out, const Shape& owner, const Term& value, Item& item) {
  const Field& field = *owner.find(item.member.key);
  const Shape& shape = out.shapes()[field.shape];
  item.kind = plain_kind(shape);
  item.size = static_cast<std::uint8_t>(std::min<std::size_t>(shape.type->size, UINT8_MAX));
  item.shape = field.shape;
  item.offset = static_cast<std::uint32_t>(field.offset);
  const bool may_be_struct = item.view == field.shape || (value.expected == no_shape && value.op != TermKind::object);
  item.view = may_be_struct && shape.is_small_struct() && !value.is_constant() ? field.shape : no_shape;
  const Shape& inner = out.shapes()[out.shapes().unwrapped(field.shape)];
  if (!value.is_constant() || !owner.type->copies_as_bytes || shape.type->size > UINT8_MAX) return;
  if (!is_numeric(inner.kind) && !inner.is_small_struct()) return;
  const Access access(out.shapes(), out.arena());
  if (void* bytes = access.construct(*shape.type); bytes != nullptr && access.fill(field.shape, bytes, value.value))
    item.bytes = bytes;
}

}  // namespace

SUTRA_NOINLINE EventPlan& emit_data(RoutineBuilder& out, const CompiledNode& node) {
  return emit_items(out, node, new_items(out, node.site->computed));
}

SUTRA_NOINLINE EventPlan& emit_task_data(RoutineBuilder& out, const CompiledNode& task) {
  const std::span<Item> items = new_items(out, task.site->computed);
  const Shape* own = task.task->data != nullptr ? &out.shapes()[task.task->data_shape] : nullptr;
  if (items.empty() || out.traced() || (own != nullptr && !fits_struct(*own, items)))
    return emit_items(out, task, items);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Term& value = (*task.site->computed)[i];
    items[i].view = small_struct_of(out, value);
    items[i].is_of_variable = is_of_variable(value);
    if (own != nullptr) aim_at_field(out, *own, value, items[i]);
  }
  EventPlan& plan = emit_items(out, task, items);
  plan.is_direct = own != nullptr || plan.needs_copy;
  return plan;
}

}  // namespace sutra::detail
