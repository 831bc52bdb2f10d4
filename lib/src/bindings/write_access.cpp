// Every write is checked in full before any of it is made, so one that is refused leaves the entity as it was.
#include <cmath>

#include "base/text.hpp"
#include "bindings/access.hpp"
#include "bindings/unbound.hpp"
#include "value/arithmetic.hpp"
#include "value/json.hpp"

namespace sutra::detail {
namespace {

using Json = nlohmann::json;

Refusal misfit(const Shape& shape, Cell value) { return cat("it takes ", describe(shape), ", not ", describe(value)); }

Cell as_stored(const Shape& shape, Cell value) {
  const Cell* named = value.tag == Tag::string ? shape.find_enumerator(value.text()) : nullptr;
  return named != nullptr ? *named : value;
}

}  // namespace

void Access::assign_json(Json& json, Cell value) const {
  if (value.tag == Tag::string && json.is_string() && json.get_ref<const std::string&>() == value.text()) return;
  json = to_json(value, shapes_.json_keeps_handles);
}

bool store_number(TypeKind kind, void* address, Cell value) {
  return with_number_type(kind, [address, value](auto stored) {
    using T = decltype(stored);
    if constexpr (std::is_same_v<T, bool>) {
      if (value.tag != Tag::boolean) return false;
      stored = value.integer() != 0;
    } else if constexpr (std::is_floating_point_v<T>) {
      if (!value.is_number()) return false;
      if constexpr (std::is_same_v<T, float>)
        stored = to_float(value.to_double());
      else
        stored = value.to_double();
      if (std::isinf(stored) && !std::isinf(value.to_double())) return false;
    } else {
      const auto bits = fit_integer(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
      if (!bits) return false;
      stored = static_cast<T>(*bits);
    }
    if (address != nullptr) store_as(address, stored);
    return true;
  });
}

std::string describe(const Shape& shape) {
  if (!shape.enumerators.empty()) return cat("one of ", join(shape.enumerator_names(), ", "));
  if (is_text(shape.kind)) return "text";
  if (shape.kind == TypeKind::handle) return cat("a handle of the type ", shape.handle.name);
  if (!is_numeric(shape.kind)) return shape.kind == TypeKind::list ? "a list" : "an object";
  return with_number_type(shape.kind, [](auto type) -> std::string {
    using Limits = std::numeric_limits<decltype(type)>;
    if constexpr (std::is_same_v<decltype(type), bool>)
      return "true or false";
    else if constexpr (!Limits::is_integer)
      return sizeof(type) == 4 ? "a number that fits a float" : "a number";
    else
      return cat("a whole number from ", std::to_string(Limits::lowest()), " to ", std::to_string(Limits::max()));
  });
}

void* Access::construct(const TypeInfo& type) const {
  if (!type.can_construct()) return nullptr;
  void* object = arena_.allocate(type.size, type.align);
  type.construct(object);
  destroy_on_release(arena_, type, object);
  return object;
}

Refusal Access::check_list(const Shape& shape, Cell value, Coverage coverage) const {
  if (!is_list(value)) return misfit(shape, value);
  if (shape.type->const_items) return "this kind of list is read-only";
  if (!shape.type->can_resize()) {
    const std::size_t count = shape.type->size / shape.type->element->size;
    const ArenaScope scope(arena_);
    const void* empty = construct(*shape.type);
    if (empty != nullptr && shape.type->count(empty) != count) return "this kind of list is read-only";
    if (size_of(value) != count) return cat("it takes ", grouped(count), " items, not ", grouped(size_of(value)));
  }
  for (std::size_t i = 0, size = size_of(value); i < size; ++i) {
    if (const Refusal refusal = check(shape.element, item_of(value, i), coverage); !refusal.empty())
      return cat("item ", std::to_string(i), ": ", refusal);
  }
  return {};
}

Refusal Access::check_record(const Shape& shape, Cell value, Coverage coverage) const {
  if (!is_object(value)) return misfit(shape, value);
  if (would_lose_members(shape, value))
    return cat(shape.copy_loses_members() ? cannot_copy_whole : "a save has left out this struct's unbound members",
               "; ", how_to_bind_whole);
  Refusal refusal;
  each_member(value, [&](std::string_view key, Cell member) {
    const Field* field = shape.find(key);
    if (field == nullptr)
      refusal = cat("it has no field ", in_quotes(key), " (",
                    suggest(key, shape.field_names(), "bind it with field()").text, ")");
    else if (!field->writable || (field->wants_game && game_ == nullptr))
      refusal = cat(in_quotes(key), " is read-only");
    else if (const Refusal inner = check(field->shape, member, coverage); !inner.empty())
      refusal = cat(in_quotes(key), ": ", inner);
    return refusal.empty();
  });
  for (const Field& field : shape.fields) {
    const bool needed = coverage != Coverage::some && field.writable && !field.refers && !field.inherited &&
                        (field.type->kind != TypeKind::optional ||
                         (coverage == Coverage::written && !shapes_[field.shape].is_pointer()));
    if (refusal.empty() && needed && member_of(value, field.name).tag == Tag::missing)
      refusal = cat(in_quotes(field.name), " is missing");
  }
  return refusal;
}

Refusal Access::check_map(const Shape& shape, Cell value, Coverage coverage) const {
  if (!is_object(value)) return misfit(shape, value);
  if (!shape.type->can_insert()) return "its values have no default constructor, so it is read-only";
  Refusal refusal;
  each_member(value, [&](std::string_view key, Cell member) {
    if (!key_for(shape, key))
      refusal = cat("a key is ", describe(shapes_[shape.key]), ", not ", in_quotes(key));
    else if (const Refusal inner = check(shape.element, member, coverage); !inner.empty())
      refusal = cat(in_quotes(key), ": ", inner);
    return refusal.empty();
  });
  return refusal;
}

Refusal Access::check_handle(ShapeId id, Cell value) const {
  const Shape& shape = shapes_[id];
  if (value.tag == Tag::null && shape.handle.none) return {};
  if (value.tag == Tag::null)
    return cat("no handle of the type ", shape.handle.name,
               " stands for null; give handle() the one that does, or use a std::optional");
  if (is_handle(value) && value.size != id)
    return cat("it takes ", describe(shape), ", not ", describe(shapes_[value.size]));
  const bool is_whole = value.tag == Tag::integer || value.tag == Tag::big;
  return is_whole && handle_bytes(&value.bits, shape.type->size) == value.bits ? "" : misfit(shape, value);
}

Refusal Access::check(ShapeId shape_id, Cell value, Coverage coverage) const {
  const Shape& shape = shapes_[shape_id];
  // Only data that is checked before it is computed has such a gap.
  if (value.tag == Tag::bound) return {};
  if (is_numeric(shape.kind))
    return store_number(shape.kind, nullptr, as_stored(shape, value)) ? Refusal() : misfit(shape, value);
  if (is_text(shape.kind) && value.tag != Tag::string) return misfit(shape, value);
  switch (shape.kind) {
    case TypeKind::string:
    case TypeKind::json: return {};
    // A view of the value would outlive it in an entity, but not in a listener's or a function's argument.
    case TypeKind::string_view:
    case TypeKind::value: return coverage > Coverage::written ? "" : "it is a view, which is read-only";
    case TypeKind::c_string: return coverage == Coverage::all ? "" : "it is a view, which is read-only";
    case TypeKind::text:
      return value.size <= shape.type->capacity
                 ? ""
                 : cat("it has room for ", grouped(shape.type->capacity), " bytes, not ", grouped(value.size));
    case TypeKind::handle: return check_handle(shape_id, value);
    case TypeKind::map: return check_map(shape, value, coverage);
    case TypeKind::optional:
      if (shape.is_pointer()) return "it is a pointer, which rules cannot point elsewhere; make it a handle";
      if (!shape.type->can_resize()) return "it has no default constructor, so it is read-only";
      return value.tag == Tag::null ? Refusal() : check(shape.element, value, coverage);
    case TypeKind::list: return check_list(shape, value, coverage);
    default: return check_record(shape, value, coverage);
  }
}

void* Access::open(const Field& field, void* owner) const {
  if (!field.get) return at_offset(owner, field.offset);
  void* copy = arena_.allocate(field.type->size, field.type->align);
  void* value = const_cast<void*>(field.get(owner, game_, copy, true));
  if (value == copy) destroy_on_release(arena_, *field.type, copy);
  return value;
}

void Access::assign(ShapeId shape_id, void* address, Cell value) const {
  const Shape& shape = shapes_[shape_id];
  const auto item_at = [&](std::size_t index) { return const_cast<void*>(shape.type->item(address, index)); };
  switch (shape.kind) {
    case TypeKind::string: *static_cast<std::string*>(address) = value.text(); break;
    case TypeKind::string_view: *static_cast<std::string_view*>(address) = value.text(); break;
    case TypeKind::c_string: store_as(address, arena_.copy(cat(value.text(), std::string_view("\0", 1))).data()); break;
    case TypeKind::json: assign_json(*static_cast<Json*>(address), value); break;
    case TypeKind::text: shape.type->assign(address, value.text()); break;
    case TypeKind::handle: {
      const std::uint64_t bytes = value.tag == Tag::null ? shape.handle.none.value_or(0) : value.bits;
      std::memcpy(address, &bytes, shape.type->size);
      break;
    }
    case TypeKind::map:
      shape.type->resize(address, 0);
      each_member(value, [&](std::string_view key, Cell member) {
        assign(shape.element, shape.type->insert(address, *key_for(shape, key)), member);
        return true;
      });
      break;
    case TypeKind::value: *static_cast<Value*>(address) = Value(value); break;
    case TypeKind::optional:
      shape.type->resize(address, value.tag == Tag::null ? 0 : 1);
      if (value.tag != Tag::null) assign(shape.element, item_at(0), value);
      break;
    case TypeKind::list:
      if (shape.type->can_resize()) shape.type->resize(address, size_of(value));
      for (std::size_t i = 0, size = std::min(size_of(value), shape.type->count(address)); i < size; ++i)
        assign(shape.element, item_at(i), item_of(value, i));
      break;
    case TypeKind::record: {
      const bool is_whole = copy_unbound(shape, address, value);
      each_member(value, [&](std::string_view key, Cell member) {
        const Field& field = *shape.find(key);
        void* target = open(field, address);
        // The bytes have brought the value along, and a setter might change more than that.
        if (is_whole && field.set && is_scalar(member) && equal(load(field.shape, target), member)) return true;
        assign(field.shape, target, member);
        if (field.set) field.set(address, target);
        return true;
      });
      break;
    }
    default: store_number(shape.kind, address, as_stored(shape, value));
  }
}

namespace {

SUTRA_INLINE bool fill_flat(const Shape& shape, void* address, const Cell& value) {
  if (!shape.is_flat || value.tag != Tag::object || value.origin == Origin::whole || value.size != shape.fields.size())
    return false;
  const Member* given = members_of(value).data();
  for (const Field& field : shape.fields) {
    if (!same_key(field.name, given->key) ||
        !store_usual_number(field.type->kind, at_offset(address, field.offset), given->value))
      return false;
    ++given;
  }
  return true;
}

}  // namespace

bool Access::fill_in_order(const Shape& shape, void* address, std::span<const Member> members) const {
  auto given = members.begin();
  for (const Field& field : shape.fields) {
    if (given == members.end() || !same_key(field.name, given->key)) {
      if (field.type->kind != TypeKind::optional) return false;
      continue;
    }
    if (field.get || !field.writable) return false;
    void* const target = at_offset(address, field.offset);
    const Cell& value = given++->value;
    if (!fill_flat(shapes_[field.shape], target, value) && !fill(field.shape, target, value)) return false;
  }
  return given == members.end();
}

bool Access::assign_numbers(ShapeId shape_id, void* address, Cell value) const {
  const Shape& shape = shapes_[shape_id];
  if (shape.kind != TypeKind::record || value.tag != Tag::object || value.origin == Origin::whole ||
      value.size != shape.fields.size() || !shape.gaps.empty())
    return false;
  const Member* const members = members_of(value).data();
  for (std::size_t i = 0; i < value.size; ++i) {
    const Field& field = shape.fields[i];
    if (std::uint64_t unused = 0; field.get || !field.writable || !same_key(field.name, members[i].key) ||
                                  !shapes_[field.shape].is_plain_number() || is_handle(members[i].value) ||
                                  !store_usual_number(field.type->kind, &unused, members[i].value))
      return false;
  }
  for (std::size_t i = 0; address != nullptr && i < value.size; ++i)
    store_usual_number(shape.fields[i].type->kind, at_offset(address, shape.fields[i].offset), members[i].value);
  return true;
}

bool Access::fill(ShapeId shape_id, void* address, Cell value) const {
  const Shape& shape = shapes_[shape_id];
  if (shape.is_plain_number()) return quick_store(shape.kind, address, value);
  if (shape.kind == TypeKind::record && value.tag == Tag::object && value.origin != Origin::whole &&
      fill_in_order(shape, address, members_of(value)))
    return true;
  if (shape.kind == TypeKind::optional && value.is_number() && !shape.is_pointer() && shape.type->can_resize()) {
    shape.type->resize(address, 1);
    return fill(shape.element, const_cast<void*>(shape.type->item(address, 0)), value);
  }
  if (!check(shape_id, value, Coverage::all).empty()) return false;
  assign(shape_id, address, value);
  return true;
}

}  // namespace sutra::detail
