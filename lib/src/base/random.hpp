// SplitMix64. Its whole state is one number, and unlike the distributions in <random> it is the same everywhere.
#pragma once

#include <cstdint>

namespace sutra::detail {

[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

inline constexpr std::uint64_t random_step = 0x9e3779b97f4a7c15;

[[nodiscard]] constexpr std::uint64_t next_bits(std::uint64_t& state) { return scramble(state += random_step); }

/// How many draws lead from 0 to this state.
[[nodiscard]] constexpr std::uint64_t steps_to(std::uint64_t state) { return state * 0xf1de83e19937733d; }
static_assert(steps_to(random_step) == 1);

/// From 0 up to, but not including, 1.
[[nodiscard]] constexpr double next_fraction(std::uint64_t& state) {
  return static_cast<double>(next_bits(state) >> 11U) * 0x1p-53;
}

/// From 0 to `most`, each equally likely.
[[nodiscard]] constexpr std::uint64_t next_up_to(std::uint64_t& state, std::uint64_t most) {
  if (most == UINT64_MAX) return next_bits(state);
  const std::uint64_t uneven = (0 - (most + 1)) % (most + 1);
  std::uint64_t bits = next_bits(state);
  while (bits < uneven) bits = next_bits(state);
  return bits % (most + 1);
}

}  // namespace sutra::detail
