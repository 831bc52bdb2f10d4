// An agent's clock counts flicks, of 1/705,600,000 s. Every usual frame rate divides that, so timers never drift.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace sutra::detail {

inline constexpr std::int64_t flicks_per_second = 705'600'000;
/// About 200 years. A clock goes no further, and two such times add up without overflow.
inline constexpr std::int64_t longest_time = INT64_MAX / 2;

[[nodiscard]] inline double to_seconds(std::int64_t flicks) { return static_cast<double>(flicks) / flicks_per_second; }

/// A time that is not NaN. A negative one is 0.
[[nodiscard]] inline std::int64_t to_flicks(double seconds) {
  const double flicks = seconds * flicks_per_second;
  if (flicks >= static_cast<double>(longest_time)) return longest_time;
  // A time that has been through a float, as 0.04f has, is a few flicks off. Nobody means that, so one that is
  // the nearest float to a number with four decimals is taken as that number.
  if (static_cast<double>(static_cast<float>(seconds)) == seconds && seconds > 0) {
    const double round = std::round(seconds * 1e4) / 1e4;
    if (static_cast<float>(round) == static_cast<float>(seconds)) return std::llround(round * flicks_per_second);
  }
  return flicks > 0 ? std::llround(flicks) : 0;
}

/// A number of rounds that is not NaN. It is kept in one word.
[[nodiscard]] inline std::int64_t to_count(double rounds) {
  return static_cast<std::int64_t>(std::clamp<double>(rounds, 0, UINT32_MAX));
}

/// As `to_flicks`, but n frames of 1/n s are never short of a second, even where n does not divide the flicks.
[[nodiscard]] inline std::int64_t frame_to_flicks(double dt) {
  if (dt > 1e-6 && dt <= 1) {
    const double rate = std::round(1 / dt);
    if (std::fabs(dt * rate - 1) < 2e-7)
      return (flicks_per_second + static_cast<std::int64_t>(rate) - 1) / static_cast<std::int64_t>(rate);
  }
  return to_flicks(dt);
}

}  // namespace sutra::detail
