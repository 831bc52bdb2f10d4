#include "value/curves.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace sutra::detail::curves {

namespace {

constexpr double no_answer = std::numeric_limits<double>::quiet_NaN();

/// A number as the sum of two doubles. The first terms of each series need those extra digits for the result to be the
/// nearest double nearly always.
struct Wide {
  double high;
  double low = 0;
};

constexpr Wide ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr std::array<double, 3> quarter_turn{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
/// The angles whose tangents are 0, 1/4, 1/2, 3/4 and 1.
constexpr std::array<Wide, 5> known_angles{{{0, 0},
                                            {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                            {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                            {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                            {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};

Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// By halves of 26 bits, as not every processor has a fused multiply-add.
Wide exact_product(double a, double b) {
  const auto halves = [](double x) {
    const double spread = x * (0x1p27 + 1);
    const double high = spread - (spread - x);
    return Wide{high, x - high};
  };
  const Wide x = halves(a);
  const Wide y = halves(b);
  const double product = a * b;
  return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

Wide operator-(Wide a) { return {-a.high, -a.low}; }

Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, Wide b) {
  const double first = a.high / b.high;
  return exact_sum(first, (a + -(b * Wide{first})).high / b.high);
}

/// 1/n! and so on: every `step`th of them from `first`.
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int step) {
  std::array<double, Count> terms{};
  double factorial = 1;
  int n = 1;
  for (double& term : terms) {
    for (; n <= first; ++n) factorial *= n;
    term = 1 / factorial;
    first += step;
  }
  return terms;
}

constexpr std::array<double, 12> inverse_odds{1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15,
                                              1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27};

template <std::size_t Count>
double polynomial(const std::array<double, Count>& terms, double x) {
  double sum = 0;
  for (auto term = terms.rbegin(); term != terms.rend(); ++term) sum = sum * x + *term;
  return sum;
}

/// x + sign x^3/3 + x^5/5 + sign x^7/7 and so on, for a small x.
Wide odd_series(Wide x, double sign) {
  const Wide square = x * x * Wide{sign};
  const Wide third = x * square;
  return x + (third / Wide{3} + Wide{third.high * square.high * polynomial(inverse_odds, square.high)});
}

double wide_exp(Wide x) {
  if (x.high > 710) return std::numeric_limits<double>::infinity();
  if (x.high < -746) return 0;
  static constexpr auto terms = inverse_factorials<13>(3, 1);
  const double doublings = std::round(x.high / ln2.high);
  const Wide rest = x + -(ln2 * Wide{doublings});
  const Wide square = rest * rest;
  const Wide tail =
      Wide{square.high / 2, square.low / 2} + Wide{square.high * rest.high * polynomial(terms, rest.high)};
  return std::ldexp((Wide{1} + (rest + tail)).high, static_cast<int>(doublings));
}

Wide wide_log(double x) {
  int doublings = 0;
  double fraction = std::frexp(x, &doublings);
  if (fraction * fraction < 0.5) {
    fraction *= 2;
    --doublings;
  }
  const Wide half = odd_series(Wide{fraction - 1} / exact_sum(fraction, 1), 1);
  return ln2 * Wide{static_cast<double>(doublings)} + Wide{2 * half.high, 2 * half.low};
}

/// The sine of x and this many quarter turns.
double turned_sine(double x, std::int64_t quarters) {
  if (std::fabs(x) > largest_angle) return no_answer;
  const double turns = std::round(x / quarter_turn[0]);
  Wide rest{x};
  for (const double part : quarter_turn) {
    const Wide taken = exact_product(turns, part);
    rest = rest + Wide{-taken.high} + Wide{-taken.low};
  }
  quarters += static_cast<std::int64_t>(turns);

  static constexpr auto sine_terms = inverse_factorials<9>(5, 2);
  static constexpr auto cosine_terms = inverse_factorials<9>(4, 2);
  const Wide square = rest * rest;
  const double fourth = square.high * square.high;
  const Wide result =
      (quarters & 1) == 0
          ? rest + (-(rest * square) / Wide{6} + Wide{rest.high * fourth * polynomial(sine_terms, -square.high)})
          : Wide{1} + (Wide{-square.high / 2, -square.low / 2} + Wide{fourth * polynomial(cosine_terms, -square.high)});
  return (quarters & 2) == 0 ? result.high : -result.high;
}

}  // namespace

double exp(double x) { return wide_exp({x}); }

double log(double x) { return x > 0 ? wide_log(x).high : no_answer; }

double pow(double base, double power) {
  if (power == 0 || base == 1) return 1;
  if (power == 1) return base;
  if (power == 2) return base * base;
  if (base == 0) return power > 0 ? 0 : no_answer;
  if (base < 0) {
    if (power != std::trunc(power)) return no_answer;
    return std::fmod(power, 2) == 0 ? pow(-base, power) : -pow(-base, power);
  }
  if (power == 0.5) return std::sqrt(base);
  const Wide logarithm = wide_log(base);
  const double roughly = logarithm.high * power;
  return wide_exp(std::fabs(roughly) > 1000 ? Wide{roughly} : logarithm * Wide{power});
}

double sin(double x) { return x == 0 ? x : turned_sine(x, 0); }

double cos(double x) { return turned_sine(x, 1); }

double atan2(double y, double x) {
  if (x == 0 && y == 0) return 0;
  const bool steep = std::fabs(y) > std::fabs(x);
  // Scaled to about 1, so that no product overflows.
  int scale = 0;
  const double longer = std::frexp(std::fabs(steep ? y : x), &scale);
  const Wide slope = Wide{std::ldexp(std::fabs(steep ? x : y), -scale)} / Wide{longer};
  const double quarters = std::round(4 * slope.high);
  const Wide known{quarters / 4};
  Wide angle =
      known_angles[static_cast<std::size_t>(quarters)] + odd_series((slope + -known) / (Wide{1} + slope * known), -1);
  const Wide right_angle{quarter_turn[0], quarter_turn[1]};
  if (steep) angle = right_angle + -angle;
  if (x < 0) angle = right_angle + right_angle + -angle;
  return y < 0 ? -angle.high : angle.high;
}

}  // namespace sutra::detail::curves
