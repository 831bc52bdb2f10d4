#pragma once

// Exponentials and angles. Each C library rounds these in its own way, which would make two machines in one game drift
// apart, so they are built here from the operations that IEEE 754 defines to the last bit. The arguments are finite.

namespace sutra::detail::curves {

[[nodiscard]] double exp(double x);
/// NaN at 0 and below.
[[nodiscard]] double log(double x);
/// NaN for a fraction of a negative base, and for a negative power of 0.
[[nodiscard]] double pow(double base, double power);
/// NaN past `largest_angle`.
[[nodiscard]] double sin(double x);
[[nodiscard]] double cos(double x);
[[nodiscard]] double atan2(double y, double x);

/// Past this, neighbouring doubles are a good part of a turn apart.
inline constexpr double largest_angle = 0x1p50;

}  // namespace sutra::detail::curves
