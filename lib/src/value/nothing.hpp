// What is not there. `null` is a value. A missing Cell is not: it is what a path gives where a key is not there, or
// where it would have to look inside nothing. A path passes such a Cell on with no test, and whatever uses the path's
// value then finds it. Its text names the part of the path that is at fault, for the error. (A missing
// `sutra::Value` is apart from this: it keeps the start of its key in its bits, and never enters the rules.)
#pragma once

#include "value/cells.hpp"

namespace sutra::detail {

[[nodiscard]] SUTRA_INLINE bool is_nothing(const Cell& cell) { return cell.tag <= Tag::null; }

/// `name` must last as long as the rules.
[[nodiscard]] inline Cell make_missing(std::string_view name, Origin cause = Origin::other) {
  return {Tag::missing, cause, static_cast<std::uint32_t>(name.size()), reinterpret_cast<std::uintptr_t>(name.data())};
}

/// Only the last key of the path is not there. Rules may ask about such a key, and it then counts as null.
[[nodiscard]] inline bool is_missing_key(const Cell& cell) {
  return cell.tag == Tag::missing && cell.origin == Origin::other;
}

/// It is null or comes of reading inside null, so no key is misspelt.
[[nodiscard]] inline bool comes_of_null(const Cell& cell) {
  return cell.tag == Tag::null || cell.origin == Origin::inside_null;
}

/// What a path gives when it goes on from `nothing`, which is called `name`.
[[nodiscard]] inline Cell inside_of(Cell nothing, std::string_view name) {
  if (nothing.tag == Tag::null) return make_missing(name, Origin::inside_null);
  return is_missing_key(nothing) ? make_missing(nothing.size > 0 ? nothing.text() : name, Origin::inside_missing)
                                 : nothing;
}

}  // namespace sutra::detail
