// What the rule format says about values: truth, equality and order. These work on any Cell but a bound one.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <sutra/detail/cell.hpp>
#include <sutra/function.hpp>

namespace sutra::detail {

enum class Comparator : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal };

[[nodiscard]] inline Cell make_list(std::span<const Cell> items) {
  Cell cell = make_cell(Tag::list, items.size());
  cell.items = items.data();
  return cell;
}

/// The members are sorted by key.
[[nodiscard]] inline Cell make_object(std::span<const Member> members) {
  Cell cell = make_cell(Tag::object, members.size());
  cell.members = members.data();
  return cell;
}

[[nodiscard]] inline std::span<const Cell> items_of(Cell list) { return {list.items, list.size}; }
[[nodiscard]] inline std::span<const Member> members_of(Cell object) { return {object.members, object.size}; }
[[nodiscard]] inline Cell or_zero(Cell cell) { return cell.tag == Tag::missing ? make_integer(0) : cell; }
[[nodiscard]] inline bool is_scalar(Cell cell) { return cell.tag <= Tag::string; }

[[nodiscard]] bool is_list(Cell cell);
[[nodiscard]] bool is_object(Cell cell);
[[nodiscard]] std::size_t size_of(Cell cell);
/// Missing if there is no such item or key.
[[nodiscard]] Cell item_of(Cell list, std::size_t index);
[[nodiscard]] Cell member_of(Cell object, std::string_view key);

/// Calls `visit(key, value)` for each member in key order, until it returns false. Says whether none did.
bool each_member(Cell object, bool (*visit)(void*, std::string_view, Cell), void* context);
template <class F>
bool each_member(Cell object, F visit) {
  return each_member(
      object, [](void* f, std::string_view key, Cell value) { return (*static_cast<F*>(f))(key, value); }, &visit);
}

[[nodiscard]] inline bool truthy(Cell cell) {
  if (cell.tag <= Tag::big) return cell.integer != 0;
  if (cell.tag == Tag::real) return cell.real != 0;
  return cell.tag != Tag::string || cell.size != 0;
}

[[nodiscard]] bool equal(Cell a, Cell b);
[[nodiscard]] std::partial_ordering order(Cell a, Cell b);
[[nodiscard]] bool compare(Cell a, Comparator comparator, Cell b);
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
