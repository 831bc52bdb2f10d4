#include <algorithm>
#include <array>
#include <charconv>

#include "base/inside.hpp"
#include "base/text.hpp"
#include "bindings/access.hpp"
#include "bindings/unbound.hpp"

namespace sutra::detail {

std::optional<std::size_t> parse_index(std::string_view digits) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(index) : std::nullopt;
}

Cell flat_object(const Shape& shape, const void* object, void* room) {
  auto* next = static_cast<Member*>(room);
  for (const Field& field : shape.fields)
    ::new (next++) Member{field.name, load_number(field.type->kind, at_offset(object, field.offset))};
  return make_object({static_cast<Member*>(room), shape.fields.size()});
}

Cell plain_member(Cell owner, std::string_view key) {
  if (owner.tag == Tag::string && key == "length") return make_unsigned(count_characters(owner.text()));
  if (!is_list(owner)) return member_of(owner, key);
  if (key == "length") return make_unsigned(size_of(owner));
  const auto index = parse_index(key);
  return index ? item_of(owner, *index) : Cell();
}

Cell Access::load(ShapeId shape_id, const void* address) const {
  const Shape& shape = shapes_[shape_id];
  if (is_numeric(shape.kind)) {
    const Cell number = load_number(shape.kind, address);
    for (const auto& [name, value] : shape.enumerators) {
      if (value.integer() == number.integer()) return make_string(name);
    }
    return number;
  }
  Cell cell = make_cell(Tag::null);
  switch (shape.kind) {
    case TypeKind::string: return make_string(*static_cast<const std::string*>(address));
    case TypeKind::string_view: return make_string(*static_cast<const std::string_view*>(address));
    case TypeKind::c_string: {
      const auto* text = load_as<const char*>(address);
      return text != nullptr ? make_string(text) : make_null();
    }
    case TypeKind::json: return view_of(*static_cast<const nlohmann::json*>(address));
    case TypeKind::value: return Inside::cell(*static_cast<const Value*>(address));
    case TypeKind::text: return make_string(shape.type->view(address));
    case TypeKind::handle: return make_handle(shape_id, handle_bytes(address, shape.type->size));
    case TypeKind::optional:
      if (shape.type->count(address) == 0) return make_null();
      cell = load(shape.element, shape.type->item(address, 0));
      if (cell.tag == Tag::bound && shape.is_pointer()) cell.origin = Origin::pointed;
      return cell;
    default: return make_reference(Tag::bound, address, shape_id);
  }
}

Cell Access::field(const Field& field, const void* owner, bool only_base) const {
  if (!field.get) return load(field.shape, at_offset(owner, field.offset));
  if (field.wants_game && game_ == nullptr) return {};
  const TypeInfo& type = *field.type;
  alignas(8) std::array<std::byte, 8> small{};
  void* storage =
      is_numeric(type.kind) || type.points == Points::raw ? small.data() : arena_.allocate(type.size, type.align);
  const void* value = field.get(owner, game_, storage, only_base && field.has_base);
  if (value == storage) destroy_on_release(arena_, type, storage);
  // A pointer with fields of its own is looked at later, so it must outlive this call.
  if (value == small.data() && shapes_[field.shape].kind == TypeKind::record)
    value = arena_.make(load_as<void*>(value));
  return load(field.shape, value);
}

std::optional<std::size_t> Access::length(Cell list) const {
  if (list.tag != Tag::bound) return is_list(list) ? std::optional(size_of(list)) : std::nullopt;
  const Shape& shape = shapes_[list.size];
  return shape.kind == TypeKind::list ? std::optional(shape.type->count(list.address())) : std::nullopt;
}

Cell Access::item(Cell list, std::size_t index) const {
  if (list.tag != Tag::bound) return item_of(list, index);
  if (index >= length(list).value_or(0)) return {};
  const Shape& shape = shapes_[list.size];
  return load(shape.element, shape.type->item(list.address(), index));
}

std::optional<MapKey> Access::key_for(const Shape& map, std::string_view text) const {
  const Shape& key = shapes_[map.key];
  if (is_text(key.kind)) return MapKey{text};
  const Cell* named = key.find_enumerator(text);
  const std::optional<Cell> number = named != nullptr ? *named : parse_number(text);
  if (!number || number->tag == Tag::real) return std::nullopt;
  MapKey made{{}, number->bits};
  if (is_numeric(key.kind)) return store_number(key.kind, &made.bytes, *number) ? std::optional(made) : std::nullopt;
  return handle_bytes(&made.bytes, key.type->size) == made.bytes ? std::optional(made) : std::nullopt;
}

Cell Access::member(Cell owner, std::string_view key) const {
  if (is_handle(owner)) owner = follow(owner);
  if (owner.tag != Tag::bound) return plain_member(owner, key);
  if (const Field* found = shapes_[owner.size].find(key)) return field(*found, owner.address());
  if (const Shape& shape = shapes_[owner.size]; shape.kind == TypeKind::map) {
    const auto wanted = key_for(shape, key);
    const void* found = wanted ? shape.type->find(owner.address(), *wanted) : nullptr;
    return found != nullptr ? load(shape.element, found) : Cell();
  }
  const auto size = length(owner);
  if (!size) return {};
  if (key == "length") return make_unsigned(*size);
  const auto index = parse_index(key);
  return index ? item(owner, *index) : Cell();
}

struct Access::Budget {
  std::size_t bytes;
  std::optional<Pointers> own_part{};

  bool spend(std::uint64_t cost) {
    const bool enough = cost <= bytes;
    bytes -= enough ? static_cast<std::size_t>(cost) : bytes;
    return enough;
  }
};

std::span<Member> Access::open_members(Cell bound, bool own_part) const {
  const Shape& shape = shapes_[bound.size];
  const bool is_map = shape.kind == TypeKind::map;
  const auto members = arena_.make_array<Member>(is_map ? shape.type->count(bound.address()) : shape.fields.size());
  std::size_t size = 0;
  for (const Field& each : shape.fields) {
    if (!own_part || !each.wants_game) members[size++] = {each.name, field(each, bound.address())};
  }
  if (!is_map) return members.first(size);
  auto add = [&](MapKey key, const void* value) {
    const Shape& key_shape = shapes_[shape.key];
    Cell name = make_string(key.text);
    if (!is_text(key_shape.kind))
      name = is_numeric(key_shape.kind) ? load(shape.key, &key.bytes) : make_unsigned(key.bytes);
    members[size++] = {name.tag == Tag::string ? arena_.copy(name.text()) : arena_.copy(to_text(name)),
                       load(shape.element, value)};
  };
  shape.type->each(bound.address(), &add, [](void* visit, MapKey key, const void* value) {
    (*static_cast<decltype(add)*>(visit))(key, value);
  });
  std::sort(members.begin(), members.end(), [](const Member& a, const Member& b) { return a.key < b.key; });
  return members;
}

bool Access::freeze_into(Cell& cell, Budget& budget, std::size_t depth) const {
  if (cell.tag == Tag::string) {
    if (!budget.spend(cell.size)) return false;
    cell = make_string(arena_.copy(cell.text()));
  }
  if (budget.own_part && cell.tag == Tag::bound && cell.origin == Origin::pointed)
    cell = budget.own_part == Pointers::as_null ? make_null() : make_unsigned(cell.bits);
  if (cell.tag == Tag::missing) cell = make_null();
  if (is_scalar(cell)) return true;
  if (depth >= limits::depth) return false;

  Original original;
  if (cell.tag == Tag::bound && shapes_[cell.size].has_unbound()) original = {shapes_[cell.size].type, cell.address()};
  if (const Original* kept = original_of(cell)) original = *kept;
  original.pointed = was_pointed_at(cell);
  if (!freeze_parts(cell, budget, depth)) return false;
  if (original.pointed) cell.origin = Origin::pointed;
  if (original.bytes != nullptr && budget.own_part != Pointers::as_null) cell = with_original(cell, original, arena_);
  return true;
}

bool Access::freeze_parts(Cell& cell, Budget& budget, std::size_t depth) const {
  if (cell.tag == Tag::bound && shapes_[cell.size].is_flat) {
    cell = flat_object(shapes_[cell.size], cell.address(),
                       arena_.allocate(shapes_[cell.size].fields.size() * sizeof(Member), alignof(Member)));
    return std::all_of(members_of(cell).begin(), members_of(cell).end(),
                       [&](const Member& member) { return budget.spend(sizeof(Cell) + member.key.size()); });
  }
  const Cell original = cell;
  if (const auto size = length(original)) {
    if (!budget.spend(std::uint64_t{*size} * sizeof(Cell))) return false;
    const auto items = arena_.make_array<Cell>(*size);
    cell = make_list(items);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!freeze_into(items[i] = item(original, i), budget, depth + 1)) return false;
    }
    return true;
  }

  std::span<Member> members;
  if (original.tag == Tag::bound) {
    members = open_members(original, budget.own_part.has_value());
  } else {
    members = arena_.make_array<Member>(size_of(original));
    each_member(original, [this, next = members.begin()](std::string_view key, Cell value) mutable {
      *next++ = {arena_.copy(key), value};
      return true;
    });
  }
  cell = make_object(members);
  for (Member& member : members) {
    if (!budget.spend(sizeof(Cell) + member.key.size()) || !freeze_into(member.value, budget, depth + 1)) return false;
  }
  return true;
}

std::optional<Cell> Access::freeze_within(Cell cell, std::size_t& bytes) const {
  Budget budget{bytes};
  const bool fits = freeze_into(cell, budget, 0);
  bytes = budget.bytes;
  return fits ? std::optional(cell) : std::nullopt;
}

std::optional<Cell> Access::freeze_own_part(Cell cell, Pointers pointers) const {
  Budget budget{SIZE_MAX, pointers};
  if (cell.origin == Origin::pointed) cell.origin = Origin::other;
  return freeze_into(cell, budget, 0) ? std::optional(cell) : std::nullopt;
}

}  // namespace sutra::detail
