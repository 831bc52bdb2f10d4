#include "bindings/bindings.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "bindings/unbound.hpp"

namespace sutra::detail {
namespace {

template <class Fields>
auto position_of(Fields& fields, std::string_view name) {
  return std::lower_bound(fields.begin(), fields.end(), name,
                          [](const Field& field, std::string_view wanted) { return field.name.compare(wanted) < 0; });
}

}  // namespace

const Field* Shape::find(std::string_view name) const {
  const auto found = position_of(fields, name);
  return found != fields.end() && found->name == name ? &*found : nullptr;
}

const Cell* Shape::find_enumerator(std::string_view name) const {
  for (const auto& enumerator : enumerators) {
    if (enumerator.first == name) return &enumerator.second;
  }
  return nullptr;
}

Names Shape::field_names() const {
  Names names;
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

Names Shape::enumerator_names() const {
  Names names;
  for (const auto& enumerator : enumerators) names.push_back(enumerator.first);
  return names;
}

ShapeId Shapes::intern(const TypeInfo* type) {
  if (const ShapeId known = id_of(type); known != no_shape || type == nullptr) return known;
  const ShapeId element = intern(type->element);
  const ShapeId key = intern(type->key);
  has_pointers_ = has_pointers_ || type->points != Points::no;
  shapes_.push_back({type, type->kind, element, key});
  const auto id = static_cast<ShapeId>(shapes_.size() - 1);
  ids_.add(type, id);
  find_gaps(shapes_[id]);
  for (std::size_t i = 0; i < type->base_count; ++i) {
    const BaseClass base = type->base(i);
    if (base.type != nullptr) heirs_.push_back({id, base});
    if (id_of(base.type) == no_shape) continue;
    for (const Field& field : shapes_[id_of(base.type)].fields) inherit(id, base.offset, field);
    settle(id);
  }
  return id;
}

ShapeId Shapes::unwrapped(ShapeId id) const {
  while (id != no_shape && shapes_[id].kind == TypeKind::optional) id = shapes_[id].element;
  return id;
}

ShapeId Shapes::followed(ShapeId id) const {
  id = unwrapped(id);
  return id != no_shape && shapes_[id].kind == TypeKind::handle ? shapes_[id].element : id;
}

bool Shapes::has_links() const {
  return std::any_of(shapes_.begin(), shapes_.end(), [](const Shape& shape) {
    return shape.leads_away() || std::any_of(shape.fields.begin(), shape.fields.end(),
                                             [](const Field& field) { return field.refers || field.wants_game; });
  });
}

bool Shapes::has_getters() const {
  return std::any_of(shapes_.begin(), shapes_.end(), [](const Shape& shape) {
    return std::any_of(shape.fields.begin(), shape.fields.end(),
                       [](const Field& field) { return static_cast<bool>(field.get); });
  });
}

bool Shapes::binds(std::string_view name) const {
  return std::any_of(shapes_.begin(), shapes_.end(),
                     [name](const Shape& shape) { return shape.find(name) != nullptr; });
}

bool Shapes::reaches_getter(ShapeId id) const {
  return reaches(id, [](const Shape& shape) {
    return std::any_of(shape.fields.begin(), shape.fields.end(),
                       [](const Field& field) { return static_cast<bool>(field.get); });
  });
}

bool Shapes::reaches_list(ShapeId id) const {
  return reaches(id, [](const Shape& shape) { return shape.kind == TypeKind::list || shape.kind == TypeKind::map; });
}

bool Shapes::reaches(ShapeId id, bool (*is_wanted)(const Shape&)) const {
  std::vector<bool> seen(shapes_.size());
  for (std::vector<ShapeId> open{id}; !open.empty();) {
    const ShapeId next = open.back();
    open.pop_back();
    if (next == no_shape || seen[next]) continue;
    seen[next] = true;
    if (is_wanted(shapes_[next])) return true;
    open.push_back(shapes_[next].element);
    for (const Field& field : shapes_[next].fields) open.push_back(field.shape);
  }
  return false;
}

void Shapes::add_fields(const TypeInfo* owner, std::span<FieldInfo> fields) {
  if (fields.empty()) return;
  std::vector<Field> bound;
  for (FieldInfo& field : fields) {
    const ShapeId shape = intern(field.type);
    bound.push_back({std::move(field), shape});
  }
  const ShapeId owner_id = intern(owner);
  for (const Heir& heir : heirs_) {
    if (!is_same_type(heir.base.type, owner)) continue;
    for (const Field& field : bound) inherit(heir.shape, heir.base.offset, field);
    settle(heir.shape);
  }
  for (Field& field : bound) put_field(owner_id, std::move(field));
  settle(owner_id);
}

void Shapes::inherit(ShapeId heir, std::size_t base_offset, Field field) {
  const Field* own = shapes_[heir].find(field.name);
  if (shapes_[heir].kind != TypeKind::record || (own != nullptr && !own->inherited)) return;
  field.inherited = true;
  field.offset += base_offset;
  if (field.get && base_offset != 0) {
    field.get = [get = field.get, base_offset](const void* owner, void* game, void* storage, bool copy) {
      return get(at_offset(owner, base_offset), game, storage, copy);
    };
  }
  if (field.set && base_offset != 0)
    field.set = [set = field.set, base_offset](void* owner, void* value) { set(at_offset(owner, base_offset), value); };
  put_field(heir, std::move(field));
}

void Shapes::put_field(ShapeId owner_id, Field field) {
  field.owner = owner_id;
  auto& fields = shapes_[owner_id].fields;
  auto position = position_of(fields, field.name);
  if (position == fields.end() || position->name != field.name) position = fields.emplace(position);
  *position = std::move(field);
}

void Shapes::settle(ShapeId id) {
  Shape& whole = shapes_[id];
  if (whole.fields.empty()) return;
  // A pointer or a container that the game gives fields of its own is known by those alone.
  if (whole.is_pointer() || whole.kind == TypeKind::map || !whole.type->side_by_side) {
    whole.kind = TypeKind::record;
    whole.element = no_shape;
  }
  find_axes(whole);
  find_gaps(whole);
}

void Shapes::find_axes(Shape& shape) const {
  shape.axes = {};
  shape.is_flat = shape.kind == TypeKind::record &&
                  std::all_of(shape.fields.begin(), shape.fields.end(), [this](const Field& field) {
                    return !field.get && field.writable && shapes_[field.shape].is_plain_number();
                  });
  Axes axes;
  for (const std::string_view name : {"x", "y", "z"}) {
    const Field* field = shape.find(name);
    if (field == nullptr && name == "z") break;
    if (field == nullptr || field->get || !shapes_[field->shape].is_plain_number()) return;
    if (field->type->kind == TypeKind::boolean || (axes.count > 0 && field->type->kind != axes.kind)) return;
    axes.kind = field->type->kind;
    axes.offsets[axes.count++] = static_cast<std::uint32_t>(field->offset);
  }
  if (shape.kind == TypeKind::record) shape.axes = axes;
}

void Shapes::add_handle(const TypeInfo* type, HandleInfo handle) {
  const ShapeId target = intern(handle.target);
  const ShapeId id = intern(type);
  if (shapes_[id].kind != TypeKind::handle) handles_.push_back(id);
  shapes_[id] = {.type = type, .kind = TypeKind::handle, .element = target, .handle = std::move(handle)};
  for (Shape& shape : shapes_) find_axes(shape);
}

void Shapes::mark_all_bound(const TypeInfo* type) {
  Shape& shape = shapes_[intern(type)];
  shape.all_bound = true;
  find_gaps(shape);
  for (Shape& each : shapes_) find_axes(each);
}

void Shapes::add_enumerator(const TypeInfo* type, std::string_view name, Cell value) {
  const ShapeId id = intern(type);
  auto& enumerators = shapes_[id].enumerators;
  if (enumerators.empty()) return set_enumerators(type, {{std::string(name), value}});
  std::erase_if(enumerators, [name](const auto& enumerator) { return enumerator.first == name; });
  enumerators.emplace_back(name, value);
}

void Shapes::set_enumerators(const TypeInfo* type, std::vector<std::pair<std::string, Cell>> all) {
  if (all.empty()) return;
  const ShapeId id = intern(type);
  shapes_[id].enumerators = std::move(all);
  // A struct that holds the enum is no longer one of plain numbers.
  for (Shape& shape : shapes_) {
    if (shape.is_flat || shape.axes.count > 0) find_axes(shape);
  }
}

void Shapes::merge(const Shapes& other) {
  for (const Shape& shape : other.shapes_) {
    const ShapeId id = intern(shape.type);
    if (shape.kind == TypeKind::handle && shapes_[id].kind != TypeKind::handle) add_handle(shape.type, shape.handle);
    std::vector<FieldInfo> fields;
    for (const Field& field : shape.fields) {
      const Field* known = shapes_[id].find(field.name);
      if (!field.inherited && (known == nullptr || known->inherited)) fields.push_back(field);
    }
    add_fields(shape.type, fields);
    if (shape.all_bound) mark_all_bound(shape.type);
    if (shapes_[id].enumerators.empty()) {
      set_enumerators(shape.type, shape.enumerators);
      continue;
    }
    for (const auto& [name, value] : shape.enumerators) {
      if (shapes_[id].find_enumerator(name) == nullptr) add_enumerator(shape.type, name, value);
    }
  }
}

void Bindings::intern_types_of(const Callback& callback) {
  shapes.intern(callback.result);
  for (const TypeInfo* parameter : callback.parameters) shapes.intern(parameter);
}

void Bindings::add_task(std::string_view name, TaskInfo task) {
  shapes.intern(task.state);
  task.data_shape = shapes.intern(task.data);
  task.outputs_shape = shapes.intern(task.outputs);
  tasks[std::string(name)] = std::move(task);
}

void Bindings::merge(const Bindings& other) {
  shapes.merge(other.shapes);
  for (const auto& [name, task] : other.tasks) {
    if (!tasks.contains(name)) add_task(name, task);
  }
  values.insert(other.values.begin(), other.values.end());
  events.insert(other.events.begin(), other.events.end());
  descriptions.insert(other.descriptions.begin(), other.descriptions.end());
}

}  // namespace sutra::detail
