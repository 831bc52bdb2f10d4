#include "value/original.hpp"

#include <memory>

namespace sutra::detail {

void Original::copy_to(void* start) const {
  void* const header = at_offset(start, room() - sizeof(Original));
  ::new (header)
      Original{type, type->copies_as_bytes ? std::memcpy(start, bytes, type->members_end) : start, pointed, edited};
}

Cell with_original(Cell object, const Original& original, Arena& arena) {
  void* const start = arena.allocate(original.room() + object.size * sizeof(Member), alignof(Member));
  original.copy_to(start);
  auto* const members = static_cast<Member*>(at_offset(start, original.room()));
  std::uninitialized_copy(members_of(object).begin(), members_of(object).end(), members);
  Cell whole = make_object({members, object.size});
  whole.origin = Origin::whole;
  return whole;
}

}  // namespace sutra::detail
