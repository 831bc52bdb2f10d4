// The members of a struct that the game has not bound. Rules cannot see them, but a copy must take them along and a
// comparison must count them. The Original of an object has their bytes.
#pragma once

#include "bindings/bindings.hpp"
#include "value/original.hpp"

namespace sutra::detail {

inline constexpr std::string_view cannot_copy_whole =
    "a copy would lose this struct's unbound members, as it is large or not trivially copyable";

/// Sets the shape's `gaps` and `has_unbound` from its fields.
void find_gaps(Shape& shape);

/// Whether any part of a frozen value came from a struct that is sure to have unbound members.
[[nodiscard]] bool holds_unbound(const Shapes& shapes, Cell value);
/// Whether the object came from a struct of this shape whose unbound members cannot be copied.
[[nodiscard]] bool would_lose_members(const Shape& shape, Cell object);
/// Does nothing unless the object came from a struct of this shape.
void copy_unbound(const Shape& shape, void* address, Cell object);
/// Of two frozen values whose bound parts are equal. Nothing if there is no telling.
[[nodiscard]] std::optional<bool> unbound_parts_equal(const Shapes& shapes, Cell a, Cell b);

}  // namespace sutra::detail
