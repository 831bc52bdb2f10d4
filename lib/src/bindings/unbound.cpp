#include "bindings/unbound.hpp"

#include <algorithm>

namespace sutra::detail {
namespace {

/// The type's own == can be asked only of bytes that are still those of the whole object.
bool can_ask_type(const Original& original) {
  const TypeInfo& type = *original.type;
  return type.has_equals() && type.copies_as_bytes && type.align <= alignof(Member) && !original.edited;
}

/// Of two objects whose bound fields are equal.
std::optional<bool> gaps_equal(const Shapes& shapes, const Original& a, const Original& b) {
  if (is_same_type(a.type, partial_type()) || is_same_type(b.type, partial_type())) return std::nullopt;
  if (!is_same_type(a.type, b.type) || shapes.id_of(a.type) == no_shape) return true;
  if (!a.type->copies_as_bytes || !a.type->has_no_padding) return std::nullopt;
  const Shape& shape = shapes[shapes.id_of(a.type)];
  const bool same = std::all_of(shape.gaps.begin(), shape.gaps.end(), [&](const Gap& gap) {
    return std::memcmp(at_offset(a.bytes, gap.offset), at_offset(b.bytes, gap.offset), gap.size) == 0;
  });
  // What a setter stands for is in the gaps, and a write to a copy leaves those as they were.
  const bool may_be_stale = (a.edited || b.edited) && std::any_of(shape.fields.begin(), shape.fields.end(),
                                                                  [](const Field& field) { return bool(field.get); });
  return same || !may_be_stale ? std::optional(same) : std::nullopt;
}

Cell part_of(Cell whole, std::size_t index) {
  return whole.tag == Tag::list ? items_of(whole)[index] : members_of(whole)[index].value;
}

}  // namespace

void find_gaps(Shape& shape) {
  const TypeInfo& type = *shape.type;
  shape.gaps.clear();
  if (shape.all_bound || shape.kind != TypeKind::record || type.kind != TypeKind::record || type.points != Points::no)
    return;
  std::map<std::size_t, const TypeInfo*> in_place;  // A member may be bound under two names.
  for (const Field& field : shape.fields) {
    if (!field.get) in_place.emplace(field.offset, field.type);
  }
  std::size_t end = type.members_begin;
  std::size_t members = 0;
  for (const auto& [offset, member] : in_place) {
    if (offset > end) shape.gaps.push_back({end, offset - end});
    end = std::max(end, offset + member->size);
    members += member->counts_as;
  }
  if (type.members_end > end) shape.gaps.push_back({end, type.members_end - end});
  if (members == type.member_count) shape.gaps.clear();
}

const TypeInfo* partial_type() {
  static constexpr TypeInfo partial{.name_hash = hash_text("a struct without its unbound members"),
                                    .module = &this_module};
  return &partial;
}

Cell find_unbound(Cell value) {
  if (value.tag != Tag::list && value.tag != Tag::object) return {};
  if (const Original* original = original_of(value); original != nullptr && original->type->copies_as_bytes)
    return value;
  Cell found;
  for (std::size_t i = 0; i < value.size && found.tag == Tag::missing; ++i) found = find_unbound(part_of(value, i));
  return found;
}

bool would_lose_members(const Shape& shape, Cell object) {
  const Original* original = original_of(object);
  if (original == nullptr) return false;
  return is_same_type(original->type, shape.type) ? shape.copy_loses_members()
                                                  : is_same_type(original->type, partial_type()) && shape.has_unbound();
}

bool copy_unbound(const Shape& shape, void* address, Cell object) {
  const Original* original = original_of(object);
  if (original == nullptr || !is_same_type(original->type, shape.type) || !shape.type->copies_as_bytes) return false;
  for (const Gap& gap : shape.gaps)
    std::memcpy(at_offset(address, gap.offset), at_offset(original->bytes, gap.offset), gap.size);
  return true;
}

std::optional<bool> equal_whole(const Shapes& shapes, Cell a, Cell b) {
  if (a.tag != b.tag || (a.tag != Tag::list && a.tag != Tag::object)) return equal(a, b);
  const Original* first = original_of(a);
  const Original* second = original_of(b);
  const bool are_structs = first != nullptr && second != nullptr;
  if (are_structs && is_same_type(first->type, second->type) && can_ask_type(*first) && can_ask_type(*second))
    return first->type->equals(first->bytes, second->bytes);
  if (a.size != b.size) return false;
  std::optional<bool> all = are_structs ? gaps_equal(shapes, *first, *second) : true;
  for (std::size_t i = 0; i < a.size && all != false; ++i) {
    if (a.tag == Tag::object && members_of(a)[i].key != members_of(b)[i].key) return false;
    if (const auto same = equal_whole(shapes, part_of(a, i), part_of(b, i)); same != true) all = same;
  }
  return all;
}

}  // namespace sutra::detail
