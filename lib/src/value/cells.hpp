// What the rule format says about values: truth, equality and order. These work on any Cell but a bound one.
#pragma once

#include <array>
#include <cmath>
#include <compare>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <sutra/detail/cell.hpp>
#include <sutra/function.hpp>

#include "base/memory.hpp"

namespace sutra::detail {

enum class Comparator : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal };

/// In the order of Comparator.
inline constexpr std::array<std::string_view, 6> comparator_symbols{"==", "!=", "<", "<=", ">", ">="};

[[nodiscard]] inline Cell make_list(std::span<const Cell> items) {
  return make_reference(Tag::list, items.data(), items.size());
}

/// The members are sorted by key.
[[nodiscard]] inline Cell make_object(std::span<const Member> members) {
  return make_reference(Tag::object, members.data(), members.size());
}

[[nodiscard]] inline std::span<const Cell> items_of(Cell list) {
  return {static_cast<const Cell*>(list.address()), list.size};
}
[[nodiscard]] inline std::span<const Member> members_of(Cell object) {
  return {static_cast<const Member*>(object.address()), object.size};
}
[[nodiscard]] inline bool is_scalar(Cell cell) { return cell.tag <= Tag::string; }

/// Of texts that are from one to two Parts long.
template <class Part>
[[nodiscard]] SUTRA_INLINE bool ends_match(const char* a, const char* b, std::size_t size) {
  const std::size_t last = size - sizeof(Part);
  return load_as<Part>(a) == load_as<Part>(b) && load_as<Part>(a + last) == load_as<Part>(b + last);
}

/// Most keys are short, and then a call of `memcmp` takes longer than this.
[[nodiscard]] SUTRA_INLINE bool same_key(std::string_view a, std::string_view b) {
  const std::size_t size = a.size();
  if (size != b.size()) return false;
  if (size - 4 <= 4) return ends_match<std::uint32_t>(a.data(), b.data(), size);
  if (size - 8 <= 8) return ends_match<std::uint64_t>(a.data(), b.data(), size);
  for (std::size_t i = 0; i < size; ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

/// The value under a key, where the cell is an object with few members. Null leaves the question open.
[[nodiscard]] SUTRA_INLINE const Cell* find_at_once(const Cell& object, std::string_view key) {
  constexpr std::uint32_t few = 8;
  if (object.tag != Tag::object || object.size > few) return nullptr;
  for (const Member& member : members_of(object)) {
    if (same_key(member.key, key)) return &member.value;
  }
  return nullptr;
}

/// A whole number that is not negative, so that its `bits` are its value.
[[nodiscard]] inline bool is_unsigned(Cell cell) {
  return cell.tag == Tag::big || (cell.tag == Tag::integer && cell.integer() >= 0);
}

[[nodiscard]] inline bool has_fraction(Cell cell) {
  return cell.tag == Tag::real && std::isfinite(cell.real()) && cell.real() != std::trunc(cell.real());
}

/// An object whose members are all there and point at nothing, so that a copy of them is a deep one.
[[nodiscard]] inline bool is_flat(Cell cell) {
  if (cell.tag != Tag::object || cell.origin == Origin::whole) return false;
  for (const Member& member : members_of(cell)) {
    if (member.value.tag == Tag::missing || member.value.tag >= Tag::string) return false;
  }
  return true;
}

[[nodiscard]] bool is_list(Cell cell);
[[nodiscard]] bool is_object(Cell cell);
[[nodiscard]] std::size_t size_of(Cell cell);
/// Missing if there is no such item.
[[nodiscard]] Cell item_of(Cell list, std::size_t index);

/// Calls `visit(key, value)` for each member in key order, until it returns false. Says whether none did.
bool each_member(Cell object, bool (*visit)(void*, std::string_view, Cell), void* context);
template <class F>
bool each_member(Cell object, F visit) {
  return each_member(
      object, [](void* f, std::string_view key, Cell value) { return (*static_cast<F*>(f))(key, value); }, &visit);
}

[[nodiscard]] inline bool truthy(Cell cell) {
  if (cell.tag == Tag::missing) return false;
  if (cell.tag <= Tag::big) return cell.integer() != 0 || cell.origin == Origin::handle;
  if (cell.tag == Tag::real) return cell.real() != 0;
  return cell.tag != Tag::string || cell.size != 0;
}

/// Whether `truthy` is all there is to say of it. A list or a missing value may be an error as a condition.
[[nodiscard]] SUTRA_INLINE bool is_plain_condition(Cell cell) { return cell.tag != Tag::missing && is_scalar(cell); }

[[nodiscard]] bool equal(Cell a, Cell b);
/// As in Sutra.js: beside a number, null, a boolean and a text that spells a number all count as numbers.
[[nodiscard]] std::partial_ordering order(Cell a, Cell b);
[[nodiscard]] bool compare(Cell a, Comparator comparator, Cell b);

/// An integer, or its bits.
[[nodiscard]] SUTRA_INLINE bool fits_i32(std::integral auto whole) {
  return static_cast<std::int64_t>(whole) == static_cast<std::int32_t>(whole);
}

/// A float holds every integer of this size, so rounding one that is written in a rule would not change it.
[[nodiscard]] SUTRA_INLINE bool fits_float(std::int64_t whole) {
  return static_cast<std::uint64_t>(whole) + (1U << 24U) <= 1U << 25U;
}

/// Handles of two types stand for different things, whatever their numbers.
[[nodiscard]] SUTRA_INLINE bool are_unlike_handles(Cell a, Cell b) {
  return a.origin == Origin::handle && b.origin == Origin::handle && a.size != b.size;
}

/// Whether two values are numbers that compare just as their doubles do.
[[nodiscard]] SUTRA_INLINE bool compare_as_doubles(Cell a, Cell b) {
  const auto fits = [](Cell number, Cell other) {
    if (number.tag == Tag::integer) return fits_float(number.integer());
    return number.tag == Tag::real && (number.origin != Origin::rule || other.origin != Origin::single);
  };
  return fits(a, b) && fits(b, a) && !are_unlike_handles(a, b);
}

[[nodiscard]] SUTRA_INLINE bool compare_reals(double x, Comparator comparator, double y) {
  if (SUTRA_IS_CONSTANT(comparator)) {
    if (comparator <= Comparator::not_equal) return (x == y) == (comparator == Comparator::equal);
    if (comparator <= Comparator::less_equal) return comparator == Comparator::less ? x < y : x <= y;
    return comparator == Comparator::greater ? x > y : x >= y;
  }
  // With no branch. Four bits for each comparator, which say whether it holds of: unordered, less, greater, equal.
  const unsigned relation = (x <= y ? 1U : 0U) + (x >= y ? 2U : 0U);
  return ((0xC4A278U >> (4 * static_cast<unsigned>(comparator) + relation)) & 1U) != 0;
}

/// Whether two values are numbers or texts alike, or are plain values that are only asked whether they are equal.
/// Comparing any others may be an error, or may need to know whether a handle is dead.
[[nodiscard]] SUTRA_INLINE bool compare_plainly(Cell a, Comparator comparator, Cell b) {
  if (a.origin == Origin::handle || b.origin == Origin::handle) return false;
  if ((a.is_number() && b.is_number()) || (a.tag == Tag::string && b.tag == Tag::string)) return true;
  const auto is_plain = [](Cell cell) { return cell.tag != Tag::missing && is_scalar(cell); };
  return comparator <= Comparator::not_equal && is_plain(a) && is_plain(b);
}

/// `compare`, inline for the usual numbers and names.
[[nodiscard]] SUTRA_INLINE bool quick_compare(Cell a, Comparator comparator, Cell b) {
  if (a.tag == Tag::string && b.tag == Tag::string && comparator <= Comparator::not_equal && a.size <= 16)
    return same_key(a.text(), b.text()) == (comparator == Comparator::equal);
  return compare_as_doubles(a, b) ? compare_reals(a.to_double(), comparator, b.to_double()) : compare(a, comparator, b);
}

/// The comparator that gives the same answer with its two sides swapped.
[[nodiscard]] Comparator mirrored(Comparator comparator);

/// A decimal number with nothing around it.
[[nodiscard]] std::optional<Cell> parse_number(std::string_view text);
/// The nearest `float`, or an infinity.
[[nodiscard]] float to_float(double number);

/// JSON text on one line. NaN and the infinities, which JSON lacks, are null.
void append_json(std::string& out, Cell cell);
[[nodiscard]] std::string to_text(Cell cell);
/// For messages: a number, or `NaN` or `-infinity`.
[[nodiscard]] std::string spelled(Cell number);
/// For messages: `the text "abc"`, `a list`.
[[nodiscard]] std::string describe(Cell cell);

}  // namespace sutra::detail
