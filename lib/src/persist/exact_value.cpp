#include "persist/exact_value.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "bindings/access.hpp"
#include "persist/save_format.hpp"
#include "value/cells.hpp"

namespace sutra::detail {
namespace {

// By Origin. A dot is a scalar that JSON holds as it is.
constexpr std::string_view whole_letters = ".WF";
constexpr std::string_view real_letters = "rwf";
constexpr char absent_letter = 'a';
constexpr char handle_letter = 'h';

using Reals = std::numeric_limits<double>;
constexpr std::array<std::pair<std::string_view, double>, 4> spelt_reals{
    {{"nan", Reals::quiet_NaN()}, {"inf", Reals::infinity()}, {"-inf", -Reals::infinity()}, {"-0", -0.0}}};

/// A copy of a plain value in which `change` has had each scalar, in order.
template <class F>
Cell with_each_scalar(Cell value, Arena& arena, F& change) {
  if (value.tag == Tag::list) {
    const auto items = arena.copy_array(items_of(value));
    for (Cell& item : items) item = with_each_scalar(item, arena, change);
    return make_list(items);
  }
  if (value.tag != Tag::object) return change(value);
  const auto members = arena.copy_array(members_of(value));
  for (Member& member : members) member.value = with_each_scalar(member.value, arena, change);
  return make_object(members);
}

char letter_of(Cell scalar) {
  if (is_handle(scalar)) return handle_letter;
  if (!scalar.is_number()) return '.';
  return (scalar.tag == Tag::real ? real_letters : whole_letters)[static_cast<std::size_t>(scalar.origin)];
}

Cell as_json(Cell scalar) {
  scalar.origin = Origin::other;
  if (scalar.tag != Tag::real) return scalar;
  for (const auto& [word, real] : spelt_reals) {
    if (std::isnan(real) ? std::isnan(scalar.real()) : make_real(real).bits == scalar.bits) return make_string(word);
  }
  return scalar;
}

std::optional<Cell> real_from(Cell saved, Origin origin) {
  if (saved.is_number()) return make_real(saved.to_double(), origin);
  for (const auto& [word, real] : spelt_reals) {
    if (saved.tag == Tag::string && saved.text() == word) return make_real(real, origin);
  }
  return std::nullopt;
}

std::optional<Cell> handle_from(Cell saved, std::string_view name, const Shapes& shapes) {
  if (!is_unsigned(saved)) return std::nullopt;
  for (const ShapeId id : shapes.handles()) {
    if (shapes[id].handle.name == name && handle_bytes(&saved.bits, shapes[id].type->size) == saved.bits)
      return make_handle(id, saved.bits);
  }
  return std::nullopt;
}

}  // namespace

Literal write_exact(Cell value, const Shapes& shapes) {
  Arena arena;
  std::string kinds;
  Literal handles;
  const auto note = [&](Cell scalar) {
    kinds += letter_of(scalar);
    if (is_handle(scalar)) handles.add(shapes[scalar.size].handle.name);
    return as_json(scalar);
  };
  Literal out = Literal::object().add("value", Value(with_each_scalar(value, arena, note)));
  kinds.erase(kinds.find_last_not_of('.') + 1);
  if (!kinds.empty()) out.add("kinds", kinds);
  if (handles.exists()) out.add("handles", std::move(handles));
  return out;
}

std::optional<Cell> read_exact(const Syntax& saved, const Shapes& shapes, Arena& arena) {
  std::string_view kinds = text_at(saved, "kinds");
  auto handles = entries_at(saved, "handles");
  bool fits = true;
  const auto mend = [&](Cell scalar) {
    const char letter = kinds.empty() ? '.' : kinds.front();
    kinds.remove_prefix(kinds.empty() ? 0 : 1);
    std::optional<Cell> made;
    if (const std::size_t whole = whole_letters.find(letter); whole != std::string_view::npos) {
      scalar.origin = static_cast<Origin>(whole);
      if (whole == 0 || scalar.is_number()) made = scalar;
    } else if (const std::size_t real = real_letters.find(letter); real != std::string_view::npos) {
      made = real_from(scalar, static_cast<Origin>(real));
    } else if (letter == absent_letter) {
      made = make_null();
    } else if (letter == handle_letter && !handles.empty()) {
      made = handle_from(scalar, handles.front().text(), shapes);
      handles = handles.subspan(1);
    }
    fits = fits && made;
    return made.value_or(Cell());
  };
  const Cell value = with_each_scalar(constant_of(*saved.find("value"), arena), arena, mend);
  return fits && kinds.empty() ? std::optional(value) : std::nullopt;
}

bool holds_handle(Cell value) {
  if (value.tag == Tag::list) return std::any_of(items_of(value).begin(), items_of(value).end(), holds_handle);
  return value.tag == Tag::object ? std::any_of(members_of(value).begin(), members_of(value).end(),
                                                [](const Member& member) { return holds_handle(member.value); })
                                  : is_handle(value);
}

}  // namespace sutra::detail
