#include "execute/kernels.hpp"

#include <bit>

#if defined(__GNUC__) && !defined(__clang__)
#define SUTRA_NO_OVERLAP _Pragma("GCC ivdep")
#else
#define SUTRA_NO_OVERLAP
#endif

namespace sutra::detail {
namespace {

template <class Bits, bool Real>
SUTRA_INLINE void put_key(std::uint32_t* low, std::uint32_t* high, const std::byte* from) {
  Bits bits = load_as<Bits>(from);
  if constexpr (Real) bits = float_key(bits);
  *low = static_cast<std::uint32_t>(bits);
  if constexpr (sizeof(Bits) == 8) *high = static_cast<std::uint32_t>(bits >> 32U);
}

template <class Bits, bool Real>
SUTRA_INLINE void fill_with(std::uint32_t* low, std::uint32_t* high, const std::byte* from, std::size_t stride,
                            std::size_t count) {
  std::size_t i = 0;
  // A fixed count, a fixed stride and no overlap are what let the compiler use vectors at -O2.
  for (; stride == sizeof(Bits) && i + 64 <= count; i += 64) {
    SUTRA_NO_OVERLAP
    for (std::size_t j = 0; j < 64; ++j) put_key<Bits, Real>(low + i + j, high + i + j, from + (i + j) * sizeof(Bits));
  }
#pragma GCC unroll 4
  for (; i < count; ++i) put_key<Bits, Real>(low + i, high + i, from + i * stride);
}

SUTRA_INLINE void fill(LaneKeys& lane, TypeKind kind, const std::byte* from, std::size_t count) {
  std::uint32_t* low = lane.low.data();
  std::uint32_t* high = lane.high.data();
  switch (kind) {
    case TypeKind::f64: return fill_with<std::uint64_t, true>(low, high, from, lane.stride, count);
    case TypeKind::i64:
    case TypeKind::u64: return fill_with<std::uint64_t, false>(low, high, from, lane.stride, count);
    case TypeKind::f32: return fill_with<std::uint32_t, true>(low, high, from, lane.stride, count);
    case TypeKind::i32:
    case TypeKind::u32: return fill_with<std::uint32_t, false>(low, high, from, lane.stride, count);
    case TypeKind::i16:
    case TypeKind::u16: return fill_with<std::uint16_t, false>(low, high, from, lane.stride, count);
    default: return fill_with<std::uint8_t, false>(low, high, from, lane.stride, count);
  }
}

constexpr std::array<std::uint32_t, 32> single_bits = [] {
  std::array<std::uint32_t, 32> bits{};
  for (std::uint32_t i = 0; i < 32; ++i) bits[i] = 1U << i;
  return bits;
}();

/// `passes` gives all ones or all zeros.
template <class F>
SUTRA_INLINE bool pack(Mask& active, F passes) {
  std::uint64_t any = 0;
  for (std::size_t word = 0; word < block_words; ++word) {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 32; ++i) {
      low |= passes(64 * word + i) & single_bits[i];
      high |= passes(64 * word + 32 + i) & single_bits[i];
    }
    any |= active[word] &= low | (std::uint64_t{high} << 32U);
  }
  return any != 0;
}

/// Vectors compare signed numbers, so both sides are moved by 2^31. A test then takes one subtraction and one
/// comparison.
SUTRA_INLINE auto narrow_test(const LaneKeys& lane, const Test& tested) {
  const std::uint32_t low = static_cast<std::uint32_t>(tested.low) ^ 0x80000000U;
  const auto past = static_cast<std::int32_t>((static_cast<std::uint32_t>(tested.span) + 1) ^ 0x80000000U);
  return [&lane, low, past](std::size_t i) {
    return static_cast<std::int32_t>(lane.low[i] - low) < past ? UINT32_MAX : 0;
  };
}

SUTRA_INLINE bool test(const LaneKeys& lane, const Test& tested, Mask& active) {
  if (is_narrow(tested.kind)) return pack(active, narrow_test(lane, tested));
  return pack(active, [&lane, low = tested.low, span = tested.span](std::size_t i) {
    return (lane.low[i] | (std::uint64_t{lane.high[i]} << 32U)) - low <= span ? UINT32_MAX : 0;
  });
}

SUTRA_INLINE bool test_two(const LaneKeys& lane, const Test& tested, const LaneKeys& other_lane, const Test& other,
                           Mask& active) {
  return pack(active, [first = narrow_test(lane, tested), second = narrow_test(other_lane, other)](std::size_t i) {
    return first(i) & second(i);
  });
}

SUTRA_INLINE Fired* expand(const Mask& mask, std::uint32_t first, std::uint32_t source, Fired* out) {
  for (std::uint64_t bits : mask) {
    Fired* const end = out + std::popcount(bits);
    // Six at a time whether there are that many or not, as the wasted writes cost less than a wrong guess at the count.
    do {
#pragma GCC unroll 6
      for (int i = 0; i < 6; ++i) {
        *out++ = {first + static_cast<std::uint32_t>(std::countr_zero(bits)), source};
        bits &= bits - 1;
      }
    } while (bits != 0);
    out = end;
    first += 64;
  }
  return out;
}

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#define SUTRA_AVX2 [[gnu::target("avx2,bmi,popcnt")]]
SUTRA_AVX2 void fill_avx2(LaneKeys& lane, TypeKind kind, const std::byte* from, std::size_t count) {
  fill(lane, kind, from, count);
}
SUTRA_AVX2 bool test_avx2(const LaneKeys& lane, const Test& tested, Mask& active) { return test(lane, tested, active); }
SUTRA_AVX2 bool test_two_avx2(const LaneKeys& lane, const Test& tested, const LaneKeys& other_lane, const Test& other,
                              Mask& active) {
  return test_two(lane, tested, other_lane, other, active);
}
SUTRA_AVX2 Fired* expand_avx2(const Mask& mask, std::uint32_t first, std::uint32_t source, Fired* out) {
  return expand(mask, first, source, out);
}
#endif

}  // namespace

const Kernels& portable_kernels() {
  static constexpr Kernels kernels{fill, test, test_two, expand};
  return kernels;
}

const Kernels& best_kernels() {
#ifdef SUTRA_AVX2
  static constexpr Kernels avx2{fill_avx2, test_avx2, test_two_avx2, expand_avx2};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("popcnt")) return avx2;
#endif
  return portable_kernels();
}

}  // namespace sutra::detail
