#include "value/packed_value.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "value/original.hpp"

namespace sutra::detail {

namespace {

/// Items and members go first, and the texts after them, so nothing needs padding.
struct Packer {
  std::byte* parts;
  char* chars;

  std::string_view text(std::string_view from) {
    return {std::exchange(chars, chars + from.copy(chars, from.size())), from.size()};
  }

  template <class T>
  T* take(std::size_t count) {
    return static_cast<T*>(static_cast<void*>(std::exchange(parts, parts + count * sizeof(T))));
  }

  Cell pack(Cell value) {
    if (value.tag == Tag::string) return make_string(text(value.text()));
    if (value.tag == Tag::list) {
      Cell* const items = take<Cell>(value.size);
      for (std::size_t i = 0; i < value.size; ++i) ::new (items + i) Cell(pack(items_of(value)[i]));
      value.bits = make_list({items, value.size}).bits;
      return value;
    }
    if (value.tag != Tag::object) return value;
    if (const Original* original = original_of(value)) original->copy_to(take<std::byte>(original->room()));
    auto* const members = take<Member>(value.size);
    for (std::size_t i = 0; i < value.size; ++i)
      ::new (members + i) Member{text(members_of(value)[i].key), pack(members_of(value)[i].value)};
    value.bits = make_object({members, value.size}).bits;
    return value;
  }
};

}  // namespace

void PackedValue::measure(Cell value) {
  if (value.tag == Tag::string) chars_ += value.size;
  if (value.tag == Tag::list) {
    items_ += value.size;
    for (const Cell& item : items_of(value)) measure(item);
  } else if (value.tag == Tag::object) {
    members_ += value.size;
    if (const Original* original = original_of(value)) originals_ += original->room();
    for (const Member& member : members_of(value)) {
      chars_ += member.key.size();
      measure(member.value);
    }
  }
}

Cell PackedValue::write_to(void* room) const {
  return Packer{static_cast<std::byte*>(room), static_cast<char*>(at_offset(room, parts_bytes()))}.pack(value_);
}

bool is_alike(Cell copy, Cell value) {
  if (copy.tag != Tag::object || copy.origin != value.origin || copy.size != value.size || !is_flat(value))
    return false;
  return std::equal(members_of(copy).begin(), members_of(copy).end(), members_of(value).begin(),
                    [](const Member& a, const Member& b) { return same_key(a.key, b.key); });
}

bool overwrite_alike(const Cell& copy, Cell value) {
  if (!is_alike(copy, value)) return false;
  auto* own = const_cast<Member*>(members_of(copy).data());  // They are in the copy's room.
  for (const Member& member : members_of(value)) own++->value = member.value;
  return true;
}

}  // namespace sutra::detail
