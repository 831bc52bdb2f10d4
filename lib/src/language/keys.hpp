#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "language/descriptors.hpp"

namespace sutra::detail {

/// A key that adjusts a node, a `use` entry, a transition, a modifier or an attribute.
enum class Key : std::uint8_t {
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
  in,
  out,
  stagger,
  recheck,
  halt,
  shared,
  started_by,
  ended,
  clamp_base,
};

/// What a key's value must be.
enum class Expects : std::uint8_t {
  anything,
  name,
  names,
  object,
  writes,
  flag,
  yes,
  number,
  integer,
  count,
  seconds,
  weights,
  quorum,
  formula,
  nodes,
  chosen_name,  // A name, or an expression that gives one.
  items,
  outputs,
  halt_order,
  outcome,
  ending,
};

struct KeyDescriptor {
  std::string_view word;
  Expects expects;
};

constexpr std::optional<KeyDescriptor> describe_key(Key key) {
  using Is = KeyDescriptor;
  switch (key) {
    case Key::id: return Is{"id", Expects::anything};
    case Key::name: return Is{"name", Expects::name};
    case Key::attribute: return Is{"attribute", Expects::name};
    case Key::from: return Is{"from", Expects::names};
    case Key::to: return Is{"to", Expects::name};
    case Key::on: return Is{"on", Expects::name};
    case Key::after: return Is{"after", Expects::seconds};
    case Key::data: return Is{"data", Expects::object};
    case Key::options: return Is{"options", Expects::object};
    case Key::times: return Is{"times", Expects::count};
    case Key::seconds: return Is{"seconds", Expects::seconds};
    case Key::duration: return Is{"for", Expects::seconds};
    case Key::succeed: return Is{"succeed", Expects::quorum};
    case Key::reactive: return Is{"reactive", Expects::flag};
    case Key::shuffle: return Is{"shuffle", Expects::flag};
    case Key::weights: return Is{"weights", Expects::weights};
    case Key::order: return Is{"order", Expects::integer};
    case Key::apply: return Is{"apply", Expects::formula};
    case Key::base: return Is{"base", Expects::number};
    case Key::derive: return Is{"derive", Expects::formula};
    case Key::min: return Is{"min", Expects::number};
    case Key::max: return Is{"max", Expects::number};
    case Key::disabled: return Is{"disabled", Expects::flag};
    case Key::score: return Is{"score", Expects::formula};
    case Key::bias: return Is{"bias", Expects::number};
    case Key::in: return Is{"in", Expects::items};
    case Key::out: return Is{"out", Expects::outputs};
    case Key::stagger: return Is{"stagger", Expects::flag};
    case Key::recheck: return Is{"recheck", Expects::flag};
    case Key::halt: return Is{"halt", Expects::halt_order};
    case Key::shared: return Is{"shared", Expects::name};
    case Key::started_by: return Is{"after", Expects::outcome};
    case Key::ended: return Is{"ended", Expects::ending};
    case Key::clamp_base: return Is{"clampBase", Expects::flag};
  }
  return std::nullopt;
}

inline constexpr auto key_descriptors = descriptor_table<Key, describe_key>();

[[nodiscard]] constexpr const KeyDescriptor& info(Key key) { return key_descriptors[static_cast<std::size_t>(key)]; }

/// Whether a string there is an expression.
[[nodiscard]] constexpr bool takes_expression(Key key) {
  return info(key).expects == Expects::formula || info(key).expects == Expects::items;
}

class Keys {
 public:
  constexpr Keys() = default;
  constexpr Keys(std::initializer_list<Key> keys) {
    for (const Key key : keys) bits_ |= std::uint64_t{1} << static_cast<unsigned>(key);
  }
  [[nodiscard]] constexpr bool has(Key key) const { return ((bits_ >> static_cast<unsigned>(key)) & 1U) != 0; }

 private:
  std::uint64_t bits_ = 0;
};
static_assert(key_descriptors.size() <= 64);

}  // namespace sutra::detail
