#include "runtime/batch/kernels.hpp"

namespace sutra::detail {
namespace {

template <class Bits>
SUTRA_INLINE void fill_with(std::uint32_t* keys, Strided fields, std::size_t count, std::uint32_t flip, int shift) {
  const auto key_at = [flip, shift](const std::byte* field) {
    const std::uint32_t bits = load_as<Bits>(field);
    return sizeof(Bits) == 4 ? float_key(bits, flip) : bits << shift;
  };
  std::size_t i = 0;
  // A fixed count, a fixed stride and no overlap are what let the compiler use vectors at -O2.
  for (; fields.stride == sizeof(Bits) && i + 64 <= count; i += 64) {
    // A block of one column is too short for the processor to see that the next will be wanted.
    const auto ahead = reinterpret_cast<std::uintptr_t>(fields.first) + (i + block_size) * sizeof(Bits);
    SUTRA_UNROLL(4)
    for (std::size_t line = 0; line < sizeof(Bits); ++line) SUTRA_PREFETCH(reinterpret_cast<void*>(ahead + 64 * line));
    SUTRA_NO_OVERLAP
    for (std::size_t j = 0; j < 64; ++j) keys[i + j] = key_at(fields.first + (i + j) * sizeof(Bits));
  }
  if (sizeof(Bits) == 4 && i == 0) {
    // Fields that are apart are gathered first, so that the rest can still use vectors.
    SUTRA_UNROLL(8)
    for (; i < count; ++i) keys[i] = load_as<Bits>(fields[i]);
    for (std::size_t j = 0; j < block_size; ++j) keys[j] = float_key(keys[j], flip);
  }
  SUTRA_UNROLL(4)
  for (; i < count; ++i) keys[i] = key_at(fields[i]);
}

SUTRA_INLINE void fill(LaneKeys& keys, KeyColumn column, Strided fields, std::size_t count) {
  const int shift = std::countr_zero(column.mask);
  if (column.mask == UINT32_MAX) return fill_with<std::uint32_t>(keys.data(), fields, count, column.flip, 0);
  if (column.mask >> shift == UINT16_MAX) return fill_with<std::uint16_t>(keys.data(), fields, count, 0, shift);
  fill_with<std::uint8_t>(keys.data(), fields, count, 0, shift);
}

template <class Bits>
constexpr auto single_bits = [] {
  std::array<Bits, 8 * sizeof(Bits)> bits{};
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = Bits{1} << i;
  return bits;
}();

/// `passes` gives all ones or all zeros.
template <class F>
SUTRA_INLINE void pack(Mask& active, F passes) {
  for (std::size_t word = 0; word < block_words; ++word) {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    SUTRA_UNROLL(4)
    for (std::size_t i = 0; i < 32; ++i) {
      low |= passes(64 * word + i) & single_bits<std::uint32_t>[i];
      high |= passes(64 * word + 32 + i) & single_bits<std::uint32_t>[i];
    }
    active[word] &= low | (std::uint64_t{high} << 32U);
  }
}

/// Vectors compare signed numbers, so both sides are moved by 2^31. A test then takes one subtraction and one
/// comparison.
SUTRA_INLINE auto range_test(const LaneKeys& keys, Range range) {
  const std::uint32_t low = range.low ^ 0x80000000U;
  const auto past = static_cast<std::int32_t>((range.span + 1) ^ 0x80000000U);
  return [&keys, low, past](std::size_t i) { return static_cast<std::int32_t>(keys[i] - low) < past ? UINT32_MAX : 0; };
}

SUTRA_INLINE void test(const LaneKeys& keys, Range range, Mask& active) { pack(active, range_test(keys, range)); }

SUTRA_INLINE void test_two(const LaneKeys& keys, Range range, const LaneKeys& other_keys, Range other, Mask& active) {
  pack(active, [first = range_test(keys, range), second = range_test(other_keys, other)](std::size_t i) {
    return first(i) & second(i);
  });
}

// These are classes, as a lambda cannot be forced inline, and so would not be built for its caller's processor.

struct CalculateAll {
  const LaneBits& a;
  const LaneBits& b;
  LaneBits& out;

  template <class F>
  SUTRA_INLINE bool operator()(F operation) const {
    // One more than the largest exponent carries into the sign.
    constexpr std::uint64_t exponent = 0x7FF0'0000'0000'0000;
    constexpr std::uint64_t one_more = 0x0010'0000'0000'0000;
    const std::uint64_t* left = a.data();
    const std::uint64_t* right = b.data();
    std::uint64_t* results = out.data();
    std::uint64_t carries = 0;
    SUTRA_NO_OVERLAP
    for (std::size_t i = 0; i < block_size; ++i) {
      results[i] =
          std::bit_cast<std::uint64_t>(operation(std::bit_cast<double>(left[i]), std::bit_cast<double>(right[i])));
      carries |= (results[i] & exponent) + one_more;
    }
    return carries >> 63U == 0;
  }
};

struct CalculateIntegers {
  const std::uint64_t* left;
  const std::uint64_t* right;
  std::uint64_t* results;

  template <class F>
  SUTRA_INLINE void operator()(F operation) const {
    SUTRA_NO_OVERLAP
    for (std::size_t i = 0; i < block_size; ++i) results[i] = operation(left[i], right[i]);
  }
};

struct CompareAll {
  const LaneBits& a;
  const LaneBits& b;
  Mask& active;

  template <class F>
  SUTRA_INLINE void operator()(F holds) const {
    for (std::size_t word = 0; word < block_words; ++word) {
      const std::uint64_t* left = a.data() + 64 * word;
      const std::uint64_t* right = b.data() + 64 * word;
      std::uint64_t bits = 0;
      for (std::size_t i = 0; i < 64; ++i)
        bits |= (holds(left[i], right[i]) ? UINT64_MAX : 0) & single_bits<std::uint64_t>[i];
      active[word] &= bits;
    }
  }
};

SUTRA_INLINE bool calculate_all(LaneOperation operation, const LaneBits& a, const LaneBits& b, LaneBits& out) {
  return with_operation(operation, CalculateAll{a, b, out});
}

SUTRA_INLINE void calculate_integers(IntegerOperation operation, const LaneBits& a, const LaneBits& b, LaneBits& out) {
  with_operation(operation, CalculateIntegers{a.data(), b.data(), out.data()});
}

SUTRA_INLINE void compare_all(LaneTest tested, const LaneBits& a, const LaneBits& b, Mask& active) {
  with_test(tested, CompareAll{a, b, active});
}

SUTRA_INLINE void broadcast(std::uint64_t bits, LaneBits& out) {
  for (std::size_t i = 0; i < block_size; ++i) out[i] = bits;
}

SUTRA_INLINE Fired* expand(const Mask& mask, std::uint32_t first, std::uint32_t source, Fired* out) {
  for (std::uint64_t bits : mask) {
    Fired* const end = out + std::popcount(bits);
    // Six at a time whether there are that many or not, as the wasted writes cost less than a wrong guess at the count.
    do {
      SUTRA_UNROLL(6)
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

#ifdef SUTRA_AVX2
template <auto Kernel>
struct Avx2;

template <class R, class... Arguments, R (*Kernel)(Arguments...)>
struct Avx2<Kernel> {
  SUTRA_AVX2 static R call(Arguments... arguments) { return Kernel(arguments...); }
};
#endif

}  // namespace

const Kernels& portable_kernels() {
  static constexpr Kernels kernels{fill,        test,      test_two, calculate_all, calculate_integers,
                                   compare_all, broadcast, expand};
  return kernels;
}

const Kernels& best_kernels() {
#ifdef SUTRA_AVX2
  static constexpr Kernels avx2{Avx2<fill>::call,
                                Avx2<test>::call,
                                Avx2<test_two>::call,
                                Avx2<calculate_all>::call,
                                Avx2<calculate_integers>::call,
                                Avx2<compare_all>::call,
                                Avx2<broadcast>::call,
                                Avx2<expand>::call};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("popcnt")) return avx2;
#endif
  return portable_kernels();
}

}  // namespace sutra::detail
