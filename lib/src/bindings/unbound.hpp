// The members of a struct that the game has not bound. Rules cannot see them, but a copy must take them along and a
// comparison must count them. The Original of an object has their bytes.
#pragma once

#include "bindings/bindings.hpp"
#include "value/original.hpp"

namespace sutra::detail {

inline constexpr std::string_view cannot_copy_whole =
    "a copy could lose this struct's unbound members, as it is large or not trivially copyable";
inline constexpr std::string_view how_to_bind_whole =
    "bind each of its members; if they all are and it has a constructor or a base, say so with rules.all_bound<T>()";
inline constexpr std::string_view cannot_compare_whole =
    "these structs may have unbound members, which cannot be compared";
inline constexpr std::string_view how_to_compare_whole =
    "give the struct an operator==, compare a field such as an id, or bind each of its members and call "
    "rules.all_bound<T>()";

/// Sets the shape's `gaps` from its fields.
void find_gaps(Shape& shape);

/// The type in the Original of an object that has come back from a save without its unbound members.
[[nodiscard]] const TypeInfo* partial_type();

/// The first part of a frozen value that keeps the bytes of unbound members. Missing if there is none.
[[nodiscard]] Cell find_unbound(Cell value);
/// Whether the object came from a struct of this shape, and lacks that struct's unbound members.
[[nodiscard]] bool would_lose_members(const Shape& shape, Cell object);
/// False, with nothing written, unless the object came from a struct of this shape and has its unbound members.
bool copy_unbound(const Shape& shape, void* address, Cell object);
/// Of two frozen values. Nothing if they differ at most in unbound members, and there is no telling.
[[nodiscard]] std::optional<bool> equal_whole(const Shapes& shapes, Cell a, Cell b);

}  // namespace sutra::detail
