#include "bindings/type_index.hpp"

#include <algorithm>
#include <utility>

namespace sutra::detail {

void TypeIndex::add(const TypeInfo* type, ShapeId id) {
  if (2 * ++count_ > slots_.size()) {
    std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(16, 2 * slots_.size())));
    // A record may match two that have one name. It must go on finding the earlier.
    std::sort(old.begin(), old.end(), [](const Slot& a, const Slot& b) { return a.id < b.id; });
    for (const Slot& slot : old) {
      if (slot.type != nullptr) place(slot);
    }
  }
  place({type, id});
}

void TypeIndex::place(Slot slot) {
  std::size_t at = home_of(*slot.type);
  while (slots_[at].type != nullptr) at = after(at);
  slots_[at] = slot;
}

}  // namespace sutra::detail
