// An object that is made from a struct with unbound members keeps that struct's bytes, just ahead of its own members.
// Whatever copies such an object either takes them along or gives a plain one.
#pragma once

#include <sutra/detail/type_info.hpp>

#include "base/arena.hpp"
#include "value/cells.hpp"

namespace sutra::detail {

struct Original {
  const TypeInfo* type = nullptr;
  const void* bytes = nullptr;  // Of a type that does not copy as bytes, none are kept.
  bool pointed = false;         // It stands in for the Origin that the object would otherwise have.
  bool edited = false;          // A rule has written inside the object since the bytes were taken.

  /// What a copy needs, ahead of the members.
  [[nodiscard]] std::size_t room() const {
    if (!type->copies_as_bytes) return sizeof(Original);
    return (type->members_end + alignof(Member) - 1) / alignof(Member) * alignof(Member) + sizeof(Original);
  }
  /// Copies itself into that room. The members are to follow.
  void copy_to(void* start) const;
};
static_assert(sizeof(Original) % alignof(Member) == 0);

/// Null for any other value.
[[nodiscard]] inline const Original* original_of(Cell object) {
  return object.origin == Origin::whole ? static_cast<const Original*>(object.address()) - 1 : nullptr;
}

/// Whether it was reached through a pointer, or is a copy of what was.
[[nodiscard]] inline bool was_pointed_at(Cell cell) {
  return cell.origin == Origin::pointed || (cell.origin == Origin::whole && original_of(cell)->pointed);
}
/// The same object, which now keeps a copy of the struct's bytes.
[[nodiscard]] Cell with_original(Cell object, const Original& original, Arena& arena);

}  // namespace sutra::detail
