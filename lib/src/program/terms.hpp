// Conditions and values as they run. A comparison object and an expression become the same Terms.
#pragma once

#include "bindings/access.hpp"
#include "json/source.hpp"

namespace sutra::detail {

enum class Root : std::uint8_t { entity, game, event };

/// A property of the entity or the game state.
struct Read {
  static constexpr std::uint32_t cache_slots = 64;

  Root root = Root::entity;
  ShapeId shape = no_shape;
  std::uint32_t offset = 0;  // In a struct.
  // In JSON:
  std::uint32_t slot = cache_slots;  // Where a tick remembers what it found, if there is room.
  std::string_view whole{};          // A key spelt like the whole path, which wins.
  Steps steps{};
};

/// A field compared with a constant. Whatever the type and the operator, that is one check of a range, as
/// `key - low <= span` wraps around. The key of an integer is its bits; see `float_key` for the rest.
struct Test {
  Root root = Root::entity;
  TypeKind kind = TypeKind::i32;
  std::uint32_t offset = 0;
  std::uint32_t lane = 0;  // Its field's place among those that a batch copies out.
  std::uint64_t low = 0;   // For a string: 1 if the test is for equality.
  std::uint64_t span = 0;
  std::string_view text{};
};

/// Turns a negative float's magnitude bits over, so that as signed integers floats sort by value, with NaNs at both
/// ends.
template <class Bits>
[[nodiscard]] SUTRA_INLINE Bits float_key(Bits bits, Bits flip = static_cast<Bits>(~Bits{0} >> 1U)) {
  return bits ^ (static_cast<Bits>(static_cast<std::make_signed_t<Bits>>(bits) >> (8 * sizeof(Bits) - 1)) & flip);
}

/// A Test of a field of up to 32 bits, in the one form that serves every such type with no branch.
struct Range {
  std::uint32_t offset = 0;
  std::uint32_t flip = 0;
  std::uint32_t mask = 0;
  std::uint32_t low = 0;
  std::uint32_t span = 0;

  /// Negative if it does not hold. Two of these can be joined by `|`, which a compiler does not turn back into two
  /// branches.
  [[nodiscard]] SUTRA_INLINE std::int64_t margin(const void* base) const {
    const std::uint32_t above_low = (float_key(load_as<std::uint32_t>(at_offset(base, offset)), flip) & mask) - low;
    return std::int64_t{span} - std::int64_t{above_low};
  }
  [[nodiscard]] SUTRA_INLINE bool holds(const void* base) const { return margin(base) >= 0; }
  [[nodiscard]] Range negated() const { return {offset, flip, mask, low + span + 1, UINT32_MAX - span - 1}; }
};

struct Call {
  const Callback* callback = nullptr;
  ShapeId result = no_shape;
  std::span<const ShapeId> parameters{};
};

enum class Op : std::uint8_t {
  constant,
  number,  // A plain numeric field: `which` is its TypeKind.
  read,
  member,  // `value` is the key, and `detail` the Field if that is known.
  index,
  local,   // A loop's variable, a modifier's `value`, or a subtree's computed options. `detail` identifies it.
  option,  // Of the behavior in `detail`; its part is the default.
  event,
  clock,
  attribute,
  list,
  object,  // `value` has its keys.
  minus,
  arithmetic,
  choice,
  builtin,
  loop,
  call,
  // These give booleans.
  test,  // Its part is the comparison that it stands for.
  comparison,
  contains,
  has,
  in_state,
  all,
  any,
  negation,
  named,
};

enum class Clock : std::uint8_t { time, dt, tick };

/// What is known of a value before the rules run.
enum class Sort : std::uint8_t { unknown, flag, number, text, list, object };

struct Term {
  Op op = Op::constant;
  std::uint8_t which = 0;  // Which comparator, operation, function or clock.
  Sort sort = Sort::unknown;
  bool typed = false;    // Its sort comes from a C++ type, so a clash is an error when the rules compile.
  bool watched = false;  // It ends a path whose absence the game wants to hear of.
  std::uint16_t height = 1;
  ShapeId shape = no_shape;
  std::uint32_t weight = 1;  // The terms in it, up to a cap.
  std::span<const Term* const> parts{};
  Cell value{};
  const void* detail = nullptr;
  Place place{};
  std::string_view text{};  // As written; of `named`, the name.

  template <class T>
  [[nodiscard]] const T& as() const {
    return *static_cast<const T*>(detail);
  }
  [[nodiscard]] const Term& operator[](std::size_t index) const { return *parts[index]; }
  [[nodiscard]] bool is_constant() const { return op == Op::constant; }
};

[[nodiscard]] inline const Term& unnamed(const Term& term) { return term.op == Op::named ? unnamed(term[0]) : term; }

}  // namespace sutra::detail
