#include "value/value_store.hpp"

#include <new>

#include "value/original.hpp"

namespace sutra::detail {

namespace {

struct Room {
  std::size_t items = 0;
  std::size_t members = 0;
  std::size_t chars = 0;
  std::size_t originals = 0;  // In bytes.

  void add(Cell value) {
    if (value.tag == Tag::string) chars += value.size;
    if (value.tag == Tag::list) {
      items += value.size;
      for (const Cell& item : items_of(value)) add(item);
    } else if (value.tag == Tag::object) {
      members += value.size;
      if (const Original* original = original_of(value)) originals += original->room();
      for (const Member& member : members_of(value)) {
        chars += member.key.size();
        add(member.value);
      }
    }
  }
};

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

std::size_t counted_bytes(Cell value) {
  Room room;
  room.add(value);
  return (room.items + room.members) * sizeof(Cell) + room.chars + room.originals;
}

bool ValueStore::assign_alike(Cell value) {
  if (cell_.tag != Tag::object || cell_.origin != value.origin || cell_.size != value.size || !is_flat(value))
    return false;
  const auto from = members_of(value);
  auto* const own = const_cast<Member*>(members_of(cell_).data());  // They are in the buffer.
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!same_key(own[i].key, from[i].key)) return false;
  }
  for (std::size_t i = 0; i < from.size(); ++i) own[i].value = from[i].value;
  return true;
}

void ValueStore::assign(Cell value) {
  Room room;
  room.add(value);
  const std::size_t parts = room.items * sizeof(Cell) + room.members * sizeof(Member) + room.originals;
  const std::size_t words = (parts + room.chars + 7) / 8;
  if (buffer_.size() < words) {
    cell_ = {};
    buffer_.resize(words);
  }
  auto* const start = static_cast<std::byte*>(static_cast<void*>(buffer_.data()));
  cell_ = Packer{start, static_cast<char*>(static_cast<void*>(start + parts))}.pack(value);
}

}  // namespace sutra::detail
