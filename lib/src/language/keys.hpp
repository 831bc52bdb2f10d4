#pragma once

#include <cstdint>
#include <initializer_list>

namespace sutra::detail {

/// A key that adjusts a node, a `use` entry, a transition, a modifier or an attribute. An export has them in this
/// order.
enum class Key : std::uint8_t {
  none,
  id,
  name,
  attribute,
  from,
  to,
  on,
  after,
  data,
  options,
  times,
  seconds,
  duration,
  succeed,
  reactive,
  shuffle,
  weights,
  order,
  apply,
  base,
  derive,
  min,
  max,
  disabled,
  score,
  bias,
  index,
  in,
  out,
  stagger,
  recheck,
  halt,
  shared,
  started_by,
  ended,
  clamp_base,
  resume,
  main,
};

/// Some values of an enum that has at most 64.
template <class Enum>
class SetOf {
 public:
  constexpr SetOf() = default;
  constexpr SetOf(std::initializer_list<Enum> values) {
    for (const Enum value : values) bits_ |= std::uint64_t{1} << static_cast<unsigned>(value);
  }
  [[nodiscard]] constexpr bool has(Enum value) const { return ((bits_ >> static_cast<unsigned>(value)) & 1U) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace sutra::detail
