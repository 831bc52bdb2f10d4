#include <algorithm>
#include <array>
#include <charconv>

#include "base/inside.hpp"
#include "bindings/access.hpp"

namespace sutra::detail {

std::optional<std::size_t> parse_index(std::string_view digits) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(index) : std::nullopt;
}

Cell plain_member(Cell owner, std::string_view key) {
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
      return text != nullptr ? make_string(text) : cell;
    }
    case TypeKind::json: return view_of(*static_cast<const nlohmann::json*>(address));
    case TypeKind::value: return Inside::cell(*static_cast<const Value*>(address));
    case TypeKind::optional:
      cell.origin = Origin::absent;
      return shape.type->count(address) == 0 ? cell : load(shape.element, shape.type->item(address, 0));
    default: return make_reference(Tag::bound, address, shape_id);
  }
}

Cell Access::field(const Field& field, const void* owner) const {
  if (!field.get) return load(field.shape, at_offset(owner, field.offset));
  const TypeInfo& type = *field.type;
  alignas(8) std::array<std::byte, 8> small{};
  void* storage = is_numeric(type.kind) ? small.data() : arena_.allocate(type.size, type.align);
  const void* value = field.get(owner, storage, false);
  if (value == storage) arena_.on_release(type.destroy, storage);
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

Cell Access::member(Cell owner, std::string_view key) const {
  if (owner.tag != Tag::bound) return plain_member(owner, key);
  if (const Field* found = shapes_[owner.size].find(key)) return field(*found, owner.address());
  const auto size = length(owner);
  if (!size) return {};
  if (key == "length") return make_unsigned(*size);
  const auto index = parse_index(key);
  return index ? item(owner, *index) : Cell();
}

bool Access::freeze_into(Cell& cell, std::size_t& bytes, std::size_t depth) const {
  const auto spend = [&bytes](std::uint64_t cost) {
    const bool enough = cost <= bytes;
    bytes -= enough ? static_cast<std::size_t>(cost) : bytes;
    return enough;
  };
  if (cell.tag == Tag::string) {
    if (!spend(cell.size)) return false;
    cell = make_string(arena_.copy(cell.text()));
  }
  cell = or_zero(cell);
  if (is_scalar(cell)) return true;
  if (depth >= limits::depth) return false;

  const Cell original = cell;
  if (const auto size = length(original)) {
    if (!spend(std::uint64_t{*size} * sizeof(Cell))) return false;
    const auto items = arena_.make_array<Cell>(*size);
    cell = make_list(items);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!freeze_into(items[i] = item(original, i), bytes, depth + 1)) return false;
    }
    return true;
  }
  const bool bound = original.tag == Tag::bound;
  const std::size_t size = bound ? shapes_[original.size].fields.size() : size_of(original);
  if (!spend(std::uint64_t{size} * sizeof(Cell))) return false;
  const auto members = arena_.make_array<Member>(size);
  cell = make_object(members);
  const auto copy = [&, next = members.begin()](std::string_view key, Cell value) mutable {
    *next = {arena_.copy(key), value};
    return spend(key.size()) && freeze_into((next++)->value, bytes, depth + 1);
  };
  if (!bound) return each_member(original, copy);
  const auto& fields = shapes_[original.size].fields;
  return std::all_of(fields.begin(), fields.end(), [&, copy = copy](const Field& each) mutable {
    return copy(each.name, field(each, original.address()));
  });
}

std::optional<Cell> Access::freeze(Cell cell, std::size_t bytes) const {
  return freeze_into(cell, bytes, 0) ? std::optional(cell) : std::nullopt;
}

}  // namespace sutra::detail
