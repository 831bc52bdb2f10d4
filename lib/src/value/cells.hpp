// What the rule format says about values: truth, equality and order. These work on any Cell but a bound one.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <span>
#include <string>
#include <sutra/detail/cell.hpp>
#include <sutra/function.hpp>

#include "base/compiler_hints.hpp"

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
[[nodiscard]] inline Cell or_zero(Cell cell) { return cell.tag == Tag::missing ? make_integer(0) : cell; }
[[nodiscard]] inline bool is_scalar(Cell cell) { return cell.tag <= Tag::string; }

/// An object whose members are all there and point at nothing, so that a copy of them is a deep one.
[[nodiscard]] inline bool is_flat(Cell cell) {
  if (cell.tag != Tag::object) return false;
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
  if (cell.tag <= Tag::big) return cell.integer() != 0;
  if (cell.tag == Tag::real) return cell.real() != 0;
  return cell.tag != Tag::string || cell.size != 0;
}

[[nodiscard]] bool equal(Cell a, Cell b);
[[nodiscard]] std::partial_ordering order(Cell a, Cell b);
[[nodiscard]] bool compare(Cell a, Comparator comparator, Cell b);

/// Whether two values are numbers that compare just as their doubles do.
[[nodiscard]] SUTRA_INLINE bool compare_as_doubles(Cell a, Cell b) {
  const auto fits = [](Cell number, Cell other) {
    // A float holds every integer of this size, so rounding one that is written in a rule would not change it.
    if (number.tag == Tag::integer) return number.bits + (1U << 24U) <= 1U << 25U;
    return number.tag == Tag::real && (number.origin != Origin::rule || other.origin != Origin::single);
  };
  return fits(a, b) && fits(b, a);
}

/// `compare`, inline for the usual numbers.
[[nodiscard]] SUTRA_INLINE bool quick_compare(Cell a, Comparator comparator, Cell b) {
  if (!compare_as_doubles(a, b)) return compare(a, comparator, b);
  const double x = a.to_double();
  const double y = b.to_double();
  // Four bits for each comparator, which say whether it holds of: unordered, less, greater, equal.
  const unsigned relation = (x <= y ? 1U : 0U) + (x >= y ? 2U : 0U);
  return ((0xC4A278U >> (4 * static_cast<unsigned>(comparator) + relation)) & 1U) != 0;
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
/// For messages: `the text "abc"`, `a list`.
[[nodiscard]] std::string describe(Cell cell);

}  // namespace sutra::detail
