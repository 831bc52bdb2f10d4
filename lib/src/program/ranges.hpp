// A field compared with a constant. Whatever the type and the operator, that is one check of a range, as
// `key - low <= span` wraps around. The key of an integer is its bits; see `float_key` for the rest.
#pragma once

#include <algorithm>
#include <optional>

#include "program/terms.hpp"

namespace sutra::detail {

/// Turns a negative float's magnitude bits over, so that as signed integers floats sort by value, with NaNs at both
/// ends.
template <class Bits>
[[nodiscard]] SUTRA_INLINE Bits float_key(Bits bits, Bits flip = static_cast<Bits>(~Bits{0} >> 1U)) {
  return bits ^ (static_cast<Bits>(static_cast<std::make_signed_t<Bits>>(bits) >> (8 * sizeof(Bits) - 1)) & flip);
}

/// Of a field of 64 bits.
[[nodiscard]] SUTRA_INLINE std::uint64_t wide_key(TypeKind kind, const void* field) {
  return float_key(load_as<std::uint64_t>(field), kind == TypeKind::f64 ? std::uint64_t{INT64_MAX} : 0);
}

struct KeyRange {
  std::uint64_t low = 0;
  std::uint64_t span = UINT64_MAX;

  [[nodiscard]] bool holds(std::uint64_t key) const { return key - low <= span; }
  [[nodiscard]] KeyRange negated() const { return {low + span + 1, UINT64_MAX - span - 1}; }
};

struct FieldTest {
  Root root = Root::entity;
  TypeKind kind = TypeKind::i32;
  std::uint32_t offset = 0;
  KeyRange keys{};
};

/// A test of a field of up to 32 bits, in the one form that serves every such type with no branch. It is given four
/// bytes that hold the field.
struct Range {
  std::uint32_t flip = 0;
  std::uint32_t mask = 0;
  std::uint32_t low = 0;
  std::uint32_t span = 0;

  /// Negative if it does not hold. Two of these can be joined by `|`, which a compiler does not turn back into two
  /// branches.
  [[nodiscard]] SUTRA_INLINE std::int64_t margin(const void* bytes) const {
    const std::uint32_t above_low = (float_key(load_as<std::uint32_t>(bytes), flip) & mask) - low;
    return std::int64_t{span} - std::int64_t{above_low};
  }
  [[nodiscard]] SUTRA_INLINE bool holds_of_short(const void* field, std::size_t width) const {
    const std::uint32_t key = width == 1 ? load_as<std::uint8_t>(field) : load_as<std::uint16_t>(field);
    return key - low <= span;
  }
  [[nodiscard]] Range negated() const { return {flip, mask, low + span + 1, UINT32_MAX - span - 1}; }
};

/// Where both hold, if they look at the same key and that is one range. For a narrow field, that would depend on where
/// it lies among its four bytes, and so the bytecode on the platform.
[[nodiscard]] inline std::optional<Range> intersection(Range a, Range b) {
  if (a.flip != b.flip || a.mask != UINT32_MAX || b.mask != UINT32_MAX) return std::nullopt;
  // Each that begins inside the other starts a piece.
  const bool a_starts = a.low - b.low <= b.span;
  const bool b_starts = b.low - a.low <= a.span;
  if (a_starts == b_starts && a.low != b.low) return std::nullopt;
  if (a_starts) std::swap(a, b);
  return Range{a.flip, a.mask, b.low, std::min(b.span, a.span - (b.low - a.low))};
}

}  // namespace sutra::detail
