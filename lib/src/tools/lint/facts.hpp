// Decides whether some conditions can all come out as given. It may say yes when they cannot, but never no when they
// can, so a warning that rests on it is no false alarm.
#pragma once

#include "program/terms.hpp"

namespace sutra::detail {

struct Fact {
  const Term* term;
  bool holds;
};

using Facts = std::vector<Fact>;

enum class Values : std::uint8_t {
  any,
  expected,  // A property that is ordered against a number holds a number, and not NaN.
};

[[nodiscard]] bool can_all_hold(const Facts& facts, Values values);

}  // namespace sutra::detail
