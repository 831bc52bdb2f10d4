#include "bindings/unbound.hpp"

#include <algorithm>

namespace sutra::detail {
namespace {

std::optional<bool> gaps_equal(const Shape& shape, const void* a, const void* b) {
  if (!shape.has_unbound && !shape.type->has_no_padding) return true;
  if (!shape.type->copies_as_bytes) return shape.has_unbound ? std::nullopt : std::optional(true);
  const auto differs = [&](const Gap& gap) {
    return !gap.may_be_padding && std::memcmp(at_offset(a, gap.offset), at_offset(b, gap.offset), gap.size) != 0;
  };
  if (std::none_of(shape.gaps.begin(), shape.gaps.end(), differs)) return true;
  return shape.type->has_no_padding ? std::optional(false) : std::nullopt;
}

}  // namespace

void find_gaps(Shape& shape) {
  const TypeInfo& type = *shape.type;
  shape.gaps.clear();
  shape.has_unbound = false;
  if (shape.kind != TypeKind::record || type.kind != TypeKind::record || type.points != Points::no || type.size == 0)
    return;
  std::vector<const Field*> in_place;
  for (const Field& field : shape.fields) {
    // Nothing tells which bytes a setter stands for, so the setters are what a copy of it means.
    if (field.set || field.refers) return;
    if (!field.get) in_place.push_back(&field);
  }
  const bool has_getters = in_place.size() < shape.fields.size();
  std::sort(in_place.begin(), in_place.end(), [](const Field* a, const Field* b) { return a->offset < b->offset; });
  std::size_t end = type.members_begin;
  const auto add_gap = [&](std::size_t until, bool may_be_padding) {
    if (until <= end || (may_be_padding && !type.copies_as_bytes)) return;
    shape.gaps.push_back({end, until - end, may_be_padding});
    shape.has_unbound = shape.has_unbound || (!may_be_padding && !has_getters);
  };
  const auto only_aligns = [&](std::size_t next, std::size_t align) {
    return next < end + align && !type.has_no_padding;
  };
  for (const Field* field : in_place) {
    add_gap(field->offset, only_aligns(field->offset, field->type->align));
    end = std::max(end, field->offset + field->type->size);
  }
  add_gap(type.members_end, only_aligns(type.size, type.align));
}

bool holds_unbound(const Shapes& shapes, Cell value) {
  if (value.tag != Tag::list && value.tag != Tag::object) return false;
  const Original* original = original_of(value);
  const ShapeId shape = original != nullptr ? shapes.id_of(original->type) : no_shape;
  bool found = shape != no_shape && shapes[shape].has_unbound;
  for (std::size_t i = 0; i < value.size && !found; ++i)
    found = holds_unbound(shapes, value.tag == Tag::list ? items_of(value)[i] : members_of(value)[i].value);
  return found;
}

bool would_lose_members(const Shape& shape, Cell object) {
  const Original* original = original_of(object);
  return original != nullptr && original->type == shape.type && shape.copy_loses_members();
}

void copy_unbound(const Shape& shape, void* address, Cell object) {
  const Original* original = original_of(object);
  if (original == nullptr || original->type != shape.type || !shape.type->copies_as_bytes) return;
  for (const Gap& gap : shape.gaps)
    std::memcpy(at_offset(address, gap.offset), at_offset(original->bytes, gap.offset), gap.size);
}

std::optional<bool> unbound_parts_equal(const Shapes& shapes, Cell a, Cell b) {
  if (a.tag != b.tag || (a.tag != Tag::list && a.tag != Tag::object)) return true;
  std::optional<bool> all = true;
  const Original* first = original_of(a);
  const Original* second = original_of(b);
  if (first != nullptr && second != nullptr && first->type == second->type && shapes.id_of(first->type) != no_shape)
    all = gaps_equal(shapes[shapes.id_of(first->type)], first->bytes, second->bytes);
  for (std::size_t i = 0; i < a.size && all != false; ++i) {
    const auto same = a.tag == Tag::list ? unbound_parts_equal(shapes, items_of(a)[i], items_of(b)[i])
                                         : unbound_parts_equal(shapes, members_of(a)[i].value, members_of(b)[i].value);
    if (same != true) all = same;
  }
  return all;
}

}  // namespace sutra::detail
