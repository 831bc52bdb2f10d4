// The inner loops of a batch. They are plain loops that the compiler vectorises, built once for every processor and,
// on x86-64, again for AVX2.
#pragma once

#include <bit>
#include <sutra/batch.hpp>

#include "program/bytecode.hpp"

namespace sutra::detail {

inline constexpr std::size_t block_size = 512;
inline constexpr std::size_t block_words = block_size / 64;

/// One bit for each row of a block.
using Mask = std::array<std::uint64_t, block_words>;

/// The bits of one value for each row of a block.
struct alignas(64) LaneBits : std::array<std::uint64_t, block_size> {};
/// One field of each row, as its Ranges see it.
struct alignas(64) LaneKeys : std::array<std::uint32_t, block_size> {};

/// Where a field is for the first row, and how far it is to the next one's.
struct Strided {
  std::byte* first = nullptr;
  std::size_t stride = 0;

  [[nodiscard]] std::byte* operator[](std::size_t row) const { return first + row * stride; }
};

enum class LaneOperation : std::uint8_t { add, subtract, multiply, divide, lesser, greater, root };
enum class IntegerOperation : std::uint8_t { add, subtract, multiply, lesser, greater };
enum class LaneTest : std::uint8_t { less, less_equal, equal, less_int, equal_int, not_finite };

/// Calls `visit(f)` with the operation as a function of two doubles.
template <class F>
SUTRA_INLINE auto with_operation(LaneOperation operation, F visit) {
  switch (operation) {
    case LaneOperation::add: return visit([](double a, double b) { return a + b; });
    case LaneOperation::subtract: return visit([](double a, double b) { return a - b; });
    case LaneOperation::multiply: return visit([](double a, double b) { return a * b; });
    case LaneOperation::divide: return visit([](double a, double b) { return a / b; });
    case LaneOperation::lesser: return visit([](double a, double b) { return lesser(a, b); });
    case LaneOperation::greater: return visit([](double a, double b) { return greater(a, b); });
    case LaneOperation::root: break;
  }
  return visit([](double a, double) { return std::sqrt(a); });
}

/// The same for two integers' bits. Those are unsigned, since the rows that are not active may hold anything.
template <class F>
SUTRA_INLINE auto with_operation(IntegerOperation operation, F visit) {
  using Bits = std::uint64_t;
  using Signed = std::int64_t;
  switch (operation) {
    case IntegerOperation::add: return visit([](Bits a, Bits b) { return a + b; });
    case IntegerOperation::subtract: return visit([](Bits a, Bits b) { return a - b; });
    case IntegerOperation::multiply: return visit([](Bits a, Bits b) { return a * b; });
    case IntegerOperation::lesser:
      return visit([](Bits a, Bits b) { return static_cast<Signed>(a) < static_cast<Signed>(b) ? a : b; });
    case IntegerOperation::greater: break;
  }
  return visit([](Bits a, Bits b) { return static_cast<Signed>(a) > static_cast<Signed>(b) ? a : b; });
}

/// The same with the test as a function of two values' bits.
template <class F>
SUTRA_INLINE auto with_test(LaneTest test, F visit) {
  using Bits = std::uint64_t;
  using std::bit_cast;
  switch (test) {
    case LaneTest::less: return visit([](Bits a, Bits b) { return bit_cast<double>(a) < bit_cast<double>(b); });
    case LaneTest::less_equal: return visit([](Bits a, Bits b) { return bit_cast<double>(a) <= bit_cast<double>(b); });
    case LaneTest::equal: return visit([](Bits a, Bits b) { return bit_cast<double>(a) == bit_cast<double>(b); });
    case LaneTest::less_int:
      return visit([](Bits a, Bits b) { return bit_cast<std::int64_t>(a) < bit_cast<std::int64_t>(b); });
    case LaneTest::equal_int: return visit([](Bits a, Bits b) { return a == b; });
    case LaneTest::not_finite: break;
  }
  return visit([](Bits a, Bits) { return !(std::fabs(bit_cast<double>(a)) <= DBL_MAX); });
}

/// Each works on a whole block, whichever rows are active.
struct Kernels {
  /// Copies the fields of `count` rows.
  void (*fill)(LaneKeys& keys, KeyColumn column, Strided fields, std::size_t count);
  /// Clears the bits of the rows that do not pass.
  void (*test)(const LaneKeys& keys, Range range, Mask& active);
  /// The same for two tests, which then share the work of packing bits.
  void (*test_two)(const LaneKeys& keys, Range range, const LaneKeys& other_keys, Range other, Mask& active);
  /// Says whether every result is finite.
  bool (*calculate)(LaneOperation operation, const LaneBits& a, const LaneBits& b, LaneBits& out);
  void (*calculate_integers)(IntegerOperation operation, const LaneBits& a, const LaneBits& b, LaneBits& out);
  void (*compare)(LaneTest test, const LaneBits& a, const LaneBits& b, Mask& active);
  void (*broadcast)(std::uint64_t bits, LaneBits& out);
  /// Writes `{first + bit, source}` for each set bit, and gives the new end. It needs room for a block and 8 more.
  Fired* (*expand)(const Mask& mask, std::uint32_t first, std::uint32_t source, Fired* out);
};

[[nodiscard]] const Kernels& portable_kernels();
/// The fastest that this processor can run.
[[nodiscard]] const Kernels& best_kernels();

}  // namespace sutra::detail
