// The value that a tick works with: sixteen bytes that own nothing, so they pass in registers and never allocate.
// Whoever makes a Cell keeps what it points at alive: the Program, the entity or the tick's scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <sutra/detail/json_layout.hpp>

namespace sutra::detail {

// These two are as wide as they are so that a Cell has no padding, and its first half is one store.
enum class Tag : std::uint16_t {
  missing,  // What a path gives where it finds no value. It is never stored: see value/nothing.hpp.
  null,
  boolean,
  integer,
  big,  // An unsigned integer too large for `integer`.
  real,
  string,
  list,
  object,  // Its members are sorted by key.
  json,    // An array or object in the game's own JSON.
  bound,   // A struct or container of the game's; `size` is the index of its Shape. Never handed to the game.
};

/// Where a number came from. One written in a rule is rounded when it meets one read from a `float`.
enum class Origin : std::uint16_t {
  other,
  rule,
  single,
  handle,   // A whole number that stands for an object of the game's. `size` is the index of the handle's Shape.
  pointed,  // A bound value that was reached through a pointer, and so is equal only to itself. Or a copy of one.
  whole,    // An object that was made from a struct, and keeps that struct's unbound bytes: see value/original.hpp.
  // Of a missing value:
  inside_null,     // The path went on from null.
  inside_missing,  // The path went on from a key that is not there.
  unbound,         // What a handle leads to has no such field.
};

struct Cell {
  Tag tag = Tag::missing;
  Origin origin = Origin::other;
  std::uint32_t size = 0;
  /// The number, or the address of what it points at. 0 for `null`, and 0 or 1 for `boolean`.
  std::uint64_t bits = 0;

  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(bits); }
  [[nodiscard]] double real() const {
    double value = 0;
    std::memcpy(&value, &bits, sizeof(value));
    return value;
  }
  [[nodiscard]] const void* address() const { return reinterpret_cast<const void*>(static_cast<std::uintptr_t>(bits)); }
  [[nodiscard]] const nlohmann::json* json() const { return static_cast<const nlohmann::json*>(address()); }
  [[nodiscard]] std::string_view text() const { return {static_cast<const char*>(address()), size}; }

  [[nodiscard]] bool is_number() const { return tag >= Tag::integer && tag <= Tag::real; }
  [[nodiscard]] double to_double() const {
    if (tag == Tag::real) return real();
    return tag == Tag::big ? static_cast<double>(bits) : static_cast<double>(integer());
  }
};
static_assert(sizeof(Cell) == 16);

struct Member {
  std::string_view key;
  Cell value;
};

inline Cell make_cell(Tag tag, std::size_t size = 0) {
  Cell cell;
  cell.tag = tag;
  cell.size = static_cast<std::uint32_t>(size);
  return cell;
}

inline Cell make_reference(Tag tag, const void* address, std::size_t size = 0) {
  return {tag, Origin::other, static_cast<std::uint32_t>(size), reinterpret_cast<std::uintptr_t>(address)};
}

inline Cell make_null() { return {Tag::null}; }
inline Cell make_boolean(bool value) { return {Tag::boolean, Origin::other, 0, value ? 1U : 0U}; }
inline Cell make_integer(std::int64_t value) {
  return {Tag::integer, Origin::other, 0, static_cast<std::uint64_t>(value)};
}
inline Cell make_unsigned(std::uint64_t value) {
  return {value <= INT64_MAX ? Tag::integer : Tag::big, Origin::other, 0, value};
}

inline Cell make_real(double value, Origin origin = Origin::other) {
  Cell cell{Tag::real, origin};
  std::memcpy(&cell.bits, &value, sizeof(value));
  return cell;
}

inline Cell make_string(std::string_view value) { return make_reference(Tag::string, value.data(), value.size()); }

template <class Number>
Cell make_number(Number value) {
  if constexpr (std::is_same_v<Number, bool>) {
    return make_boolean(value);
  } else if constexpr (std::is_floating_point_v<Number>) {
    return make_real(static_cast<double>(value), std::is_same_v<Number, float> ? Origin::single : Origin::other);
  } else if constexpr (std::is_signed_v<Number>) {
    return make_integer(value);
  } else {
    return make_unsigned(value);
  }
}

/// Missing if there is no such key.
[[nodiscard]] Cell member_of(Cell object, std::string_view key);

/// The same, inline for the few keys that an event's data has.
[[nodiscard]] inline Cell quick_member_of(const Cell& object, std::string_view key) {
  if (object.tag != Tag::object || object.size > 8) return member_of(object, key);
  const auto* members = static_cast<const Member*>(object.address());
  for (std::uint32_t i = 0; i < object.size; ++i) {
    if (members[i].key == key) return members[i].value;
  }
  return {};
}

SUTRA_JSON_LAYOUT [[nodiscard]] Cell view_of(const nlohmann::json& json);

}  // namespace sutra::detail
