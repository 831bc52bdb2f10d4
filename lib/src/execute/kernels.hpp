// The inner loops of a batch. They are plain loops that the compiler vectorises, built once for every processor and,
// on x86-64, again for AVX2.
#pragma once

#include "execute/buffer.hpp"

namespace sutra::detail {

[[nodiscard]] constexpr bool is_narrow(TypeKind kind) {
  return is_numeric(kind) && kind != TypeKind::i64 && kind != TypeKind::u64 && kind != TypeKind::f64;
}

struct Kernels {
  /// Copies `count` fields, which start at `from`, into the lane as keys.
  void (*fill)(LaneKeys& lane, TypeKind kind, const std::byte* from, std::size_t count);
  /// Clears the bits of the entities that do not pass, and says whether any is left.
  bool (*test)(const LaneKeys& lane, const Test& test, Mask& active);
  /// The same for two tests of fields of up to 32 bits, which then share the work of packing bits.
  bool (*test_two)(const LaneKeys& lane, const Test& test, const LaneKeys& other_lane, const Test& other, Mask& active);
  /// Writes `{first + bit, source}` for each set bit, and gives the new end. It needs room for a block and 8 more.
  Fired* (*expand)(const Mask& mask, std::uint32_t first, std::uint32_t source, Fired* out);
};

[[nodiscard]] const Kernels& portable_kernels();
/// The fastest that this processor can run.
[[nodiscard]] const Kernels& best_kernels();

}  // namespace sutra::detail
