#pragma once

#include "base/spelling.hpp"
#include "base/text.hpp"

namespace sutra::detail {

/// `near_miss` for a name that the game gives. Games number their names, so `aura17` is no slip for `aura18`.
[[nodiscard]] inline std::optional<std::string> slip_for(std::string_view name, Names known) {
  const auto without_digits = [](std::string_view text) {
    std::string rest(text);
    std::erase_if(rest, is_digit);
    return rest;
  };
  std::optional<std::string> meant = near_miss(name, known);
  if (!meant || without_digits(*meant) != without_digits(name)) return meant;
  std::erase_if(known,
                [&, stem = without_digits(name)](std::string_view each) { return without_digits(each) == stem; });
  return near_miss(name, known);
}

}  // namespace sutra::detail
