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
  nodes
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
  }
  return std::nullopt;
}

inline constexpr auto key_descriptors = descriptor_table<Key, describe_key>();

[[nodiscard]] constexpr const KeyDescriptor& info(Key key) { return key_descriptors[static_cast<std::size_t>(key)]; }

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
