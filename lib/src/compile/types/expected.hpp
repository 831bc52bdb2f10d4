// What a value is expected to be, from all that the rules give it. Null fits any expectation.
//
// The game, a save or older rules may still bring something else. So an expectation chooses the quick way and the size
// of a variable, and the instruction that takes that way checks it first.
#pragma once

#include "bindings/bindings.hpp"
#include "language/builtins.hpp"

namespace sutra::detail {

struct Expected {
  enum class Is : std::uint8_t {
    null,  // That is all that it has been given so far.
    flag,
    number,
    text,
    point,   // An object of an x and a y, and perhaps a z, that is no struct of the game's.
    object,  // Any other such object.
    bound,   // A struct, a map or a handle of the game's.
    anything,
  };

  Is is = Is::null;
  std::uint8_t lists = 0;  // It is a list of such values, or a list of those lists.
  bool or_point = false;   // Of a struct with axes: a plain point may stand in for it.
  ShapeId shape = no_shape;

  bool operator==(const Expected&) const = default;

  [[nodiscard]] static Expected anything() { return {Is::anything}; }
  [[nodiscard]] static Expected of(Cell constant);
  [[nodiscard]] static Expected of(const Shapes& shapes, ShapeId shape);

  [[nodiscard]] Expected in_list() const;
  [[nodiscard]] Expected item() const;
  /// `no_shape` unless it is one value of the game's.
  [[nodiscard]] ShapeId bound_shape() const { return lists == 0 ? shape : no_shape; }
};

/// Of a value that may be either.
[[nodiscard]] Expected either(const Shapes& shapes, Expected a, Expected b);
/// Of `owner[computed]`, and of `owner.key`.
[[nodiscard]] Expected item_of(const Shapes& shapes, Expected owner);
[[nodiscard]] Expected member_of(const Shapes& shapes, Expected owner, std::string_view key);
/// Of arithmetic on the two.
[[nodiscard]] Expected result_of(const Shapes& shapes, Expected a, Expected b);
[[nodiscard]] Expected given_by(Builtin builtin, Expected first_argument);

[[nodiscard]] inline bool is_axis(std::string_view key) { return key == "x" || key == "y" || key == "z"; }
/// Whether these are the keys of a point.
[[nodiscard]] bool has_only_axes(Cell object);

}  // namespace sutra::detail
