// Walks a path to the place that a write goes to.

#include <nlohmann/json.hpp>

#include <algorithm>
#include "base/text.hpp"
#include "bindings/access.hpp"
#include "value/json.hpp"
#include "value/original.hpp"

namespace sutra::detail {

namespace {

Refusal check_json_path(const nlohmann::json* json, PropertyPath steps, const Writing& writing) {
  // JSON that was never given a key is null as a whole, and takes its first.
  for (; !steps.empty() && json != nullptr && !json->is_null(); steps = steps.subspan(1)) {
    const std::string_view step = steps.front();
    const auto index = parse_index(step);
    if (!json->is_object() && (!json->is_array() || !index))
      return cat(describe(cell_of(*json)), " has no key ", in_quotes(step));
    if (json->is_array() && *index + (steps.size() > 1 ? 1 : 0) > json->size())
      return cat("the list has ", grouped(json->size()), " items, so there is no item ", step);
    json = json->is_object() ? find_key(*json, step) : (*index < json->size() ? &(*json)[*index] : nullptr);
    if (steps.size() > 1 && json != nullptr && json->is_null()) return leads_through_null(step);
    if (json == nullptr && !writing.may_add(steps)) return leads_through_null(step);
  }
  return {};
}

}  // namespace

Refusal Access::write_in_json(nlohmann::json& root, PropertyPath steps, const Writing& writing) const {
  Cell owner = cell_of(root);
  for (std::size_t i = 0; shapes_.json_keeps_handles && i < steps.size(); owner = plain_member(owner, steps[i++])) {
    if (is_handle(owner)) return write_through(owner, steps.subspan(i), writing);
  }
  Refusal refusal = check_json_path(&root, steps, writing);
  if (!writing.commit || !refusal.empty()) return refusal;
  nlohmann::json* json = &root;
  for (const std::string_view step : steps) {
    if (json->is_array())
      json = &(*json)[parse_index(step).value_or(0)];
    else if (const nlohmann::json* found = find_key(*json, step))
      json = const_cast<nlohmann::json*>(found);
    else
      json = &(*json)[std::string(step)];
  }
  assign_json(*json, writing.value);
  return {};
}

Refusal leads_through_null(std::string_view step) {
  return cat("it leads through ", in_quotes(step), ", which is null");
}

Refusal Access::write(ShapeId shape, void* address, PropertyPath steps, const Writing& writing) const {
  return write_at(shape, address, steps, writing, {});
}

Refusal Access::write_through(Cell handle, PropertyPath steps, const Writing& writing) const {
  return write_at(handle.size, &handle.bits, steps, writing, {});
}

Refusal Access::write_in_list(const Shape& shape, void* address, PropertyPath steps, const Writing& writing,
                              std::string_view locked) const {
  const auto index = parse_index(steps.front());
  const std::size_t count = shape.type->count(address);
  if (index == count && steps.size() == 1 && shape.type->can_resize() && locked.empty()) {
    Refusal refusal =
        write_at(shape.element, construct(*shape.type->element), steps.subspan(1), {writing.value, false}, {});
    if (!writing.commit || !refusal.empty()) return refusal;
    shape.type->resize(address, count + 1);
  } else if (!index || *index >= count) {
    return cat("the list has ", grouped(count), " items, so there is no item ", steps.front());
  }
  return write_at(shape.element, const_cast<void*>(shape.type->item(address, *index)), steps.subspan(1), writing,
                  shape.has_const_items() ? steps.front() : locked);
}

Refusal Access::write_in_map(const Shape& shape, void* address, PropertyPath steps, const Writing& writing,
                             std::string_view locked) const {
  const auto key = key_for(shape, steps.front());
  if (!key) return cat("a key is ", describe(shapes_[shape.key]), ", not ", in_quotes(steps.front()));
  void* item = const_cast<void*>(shape.type->find(address, *key));
  if (item == nullptr) {
    if (steps.size() > 1) return leads_through_null(steps.front());
    if (!shape.type->can_insert())
      return cat("there is no key ", in_quotes(steps.front()), ", and its values have no default constructor");
    Refusal refusal =
        write_at(shape.element, construct(*shape.type->element), steps.subspan(1), {writing.value, false}, locked);
    if (!writing.commit || !refusal.empty()) return refusal;
    item = shape.type->insert(address, *key);
  }
  return write_at(shape.element, item, steps.subspan(1), writing, locked);
}

Refusal Access::write_at(ShapeId shape_id, void* address, PropertyPath steps, const Writing& writing,
                         std::string_view locked) const {
  const Shape& shape = shapes_[shape_id];
  // A pointer to a number or a text stands for that, so writing it writes there.
  const bool goes_on = !steps.empty() || (shape.is_pointer() && shapes_[shape.element].kind < TypeKind::json);
  if (shape.leads_away() && goes_on) {
    const void* target = nullptr;
    if (shape.is_pointer())
      target = shape.type->count(address) > 0 ? shape.type->item(address, 0) : nullptr;
    else if (game_ != nullptr)
      target = shape.handle.find(game_, handle_bytes(address, shape.type->size));
    if (target == nullptr)
      return shape.is_pointer() ? "it leads through a null pointer" : "it leads through a dead handle";
    return write_at(shape.element, const_cast<void*>(target), steps, writing,
                    shape.has_const_items() ? "what it points at" : "");
  }
  if (!locked.empty() && (steps.empty() || shape.kind == TypeKind::json))
    return cat(in_quotes(locked), " is read-only");
  if (shape.kind == TypeKind::json) return write_in_json(*static_cast<nlohmann::json*>(address), steps, writing);
  if (steps.empty()) {
    if (assign_numbers(shape_id, writing.commit ? address : nullptr, writing.value)) return {};
    Refusal refusal = check(shape_id, writing.value, Coverage::written);
    if (writing.commit && refusal.empty()) assign(shape_id, address, writing.value);
    return refusal;
  }
  if (shape.kind == TypeKind::optional) {
    if (shape.type->count(address) == 0) return "it leads through an empty optional, which is null";
    return write_at(shape.element, const_cast<void*>(shape.type->item(address, 0)), steps, writing, locked);
  }
  if (shape.kind == TypeKind::list) return write_in_list(shape, address, steps, writing, locked);
  if (shape.kind == TypeKind::map) return write_in_map(shape, address, steps, writing, locked);
  const Field* field = shape.find(steps.front());
  if (field == nullptr)
    return cat("there is no field ", in_quotes(steps.front()), " (",
               suggest(steps.front(), shape.field_names(), "bind it with field()").text, ")");
  if (field->wants_game && game_ == nullptr)
    return cat("the getter of ", in_quotes(field->name), " needs the game state, which this call does not have");
  if (!field->writable) locked = field->name;
  if (field->refers) locked = {};
  void* target = open(*field, address);
  Refusal refusal = write_at(field->shape, target, steps.subspan(1), writing, locked);
  if (writing.commit && refusal.empty() && field->set && locked.empty()) field->set(address, target);
  return refusal;
}

Cell with_value(Cell owner, PropertyPath steps, Cell value, Arena& arena) {
  if (steps.empty()) return value;
  if (const auto index = owner.tag == Tag::list ? parse_index(steps.front()) : std::nullopt;
      index && *index <= owner.size) {
    const auto items = arena.make_array<Cell>(std::max<std::size_t>(owner.size, *index + 1));
    std::copy(items_of(owner).begin(), items_of(owner).end(), items.begin());
    items[*index] = with_value(items[*index], steps.subspan(1), value, arena);
    return make_list(items);
  }
  const auto old = owner.tag == Tag::object ? members_of(owner) : std::span<const Member>();
  const auto place =
      std::find_if(old.begin(), old.end(), [&](const Member& member) { return member.key >= steps.front(); });
  const bool there = place != old.end() && place->key == steps.front();
  const auto members = arena.make_array<Member>(old.size() + (there ? 0 : 1));
  const auto changed = std::copy(old.begin(), place, members.begin());
  *changed = {steps.front(), with_value(there ? place->value : Cell(), steps.subspan(1), value, arena)};
  std::copy(place + (there ? 1 : 0), old.end(), changed + 1);
  const Original* original = original_of(owner);
  if (original == nullptr) return make_object(members);
  return with_original(make_object(members), {original->type, original->bytes, original->pointed, true}, arena);
}

}  // namespace sutra::detail
