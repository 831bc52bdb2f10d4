// The value that a tick works with: sixteen bytes that own nothing, so they pass in registers and never allocate.
// Whoever makes a Cell keeps what it points at alive: the Program, the entity or the tick's scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace sutra::detail {

struct Member;

// These two are as wide as they are so that a Cell has no padding, and its first half is one store.
enum class Tag : std::uint16_t {
  missing,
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
/// The null of an empty optional is `absent`, so that `has` is false for it.
enum class Origin : std::uint16_t { other, rule, single, absent };

struct Cell {
  Tag tag = Tag::missing;
  Origin origin = Origin::other;
  std::uint32_t size = 0;
  union {
    std::int64_t integer = 0;  // Also 0 for `missing` and `null`, and 0 or 1 for `boolean`.
    std::uint64_t big;
    double real;
    const char* chars;
    const Cell* items;
    const Member* members;
    const nlohmann::json* json;
    const void* address;
  };

  [[nodiscard]] bool is_number() const { return tag == Tag::integer || tag == Tag::real || tag == Tag::big; }
  [[nodiscard]] std::string_view text() const { return {chars, size}; }
  [[nodiscard]] double to_double() const {
    if (tag == Tag::real) return real;
    return tag == Tag::big ? static_cast<double>(big) : static_cast<double>(integer);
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

inline Cell make_boolean(bool value) {
  Cell cell = make_cell(Tag::boolean);
  cell.integer = value ? 1 : 0;
  return cell;
}

inline Cell make_integer(std::int64_t value) {
  Cell cell = make_cell(Tag::integer);
  cell.integer = value;
  return cell;
}

inline Cell make_unsigned(std::uint64_t value) {
  if (value <= INT64_MAX) return make_integer(static_cast<std::int64_t>(value));
  Cell cell = make_cell(Tag::big);
  cell.big = value;
  return cell;
}

inline Cell make_real(double value, Origin origin = Origin::other) {
  Cell cell = make_cell(Tag::real);
  cell.origin = origin;
  cell.real = value;
  return cell;
}

inline Cell make_string(std::string_view value) {
  Cell cell = make_cell(Tag::string, value.size());
  cell.chars = value.data();
  return cell;
}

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

[[nodiscard]] Cell view_of(const nlohmann::json& json);

}  // namespace sutra::detail
