// Each enum of the language is described by one `switch` with no default, so a value that has no descriptor is a
// compiler error. The tables are built from those.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

namespace sutra::detail {

/// `Describe` gives nothing only for the number past the enum's last value.
template <class Enum, auto Describe>
constexpr auto descriptor_table() {
  constexpr std::size_t count = [] {
    std::size_t values = 0;
    while (Describe(static_cast<Enum>(values))) ++values;
    return values;
  }();
  std::array<typename decltype(Describe(Enum{}))::value_type, count> table{};
  for (std::size_t i = 0; i < count; ++i) table[i] = *Describe(static_cast<Enum>(i));
  return table;
}

}  // namespace sutra::detail
