#pragma once

// The paths that rules write to: the keys of a `set`, and the values of an `out`.

#include <string_view>
#include <vector>

#include "syntax/json_tree.hpp"

namespace sutra::detail {

struct Target {
  struct Step {
    std::string_view text;
    JsonRef computed{};  // The expression between its brackets, unless that is a number or is in quotes.
  };

  std::string_view text;
  SourcePos place;
  std::vector<Step> steps{};  // Empty if it is not a well-formed path.

  [[nodiscard]] bool is_computed() const;
};

[[nodiscard]] Target target_in_key(const JsonRef& member);
[[nodiscard]] Target target_in_string(const JsonRef& string);

}  // namespace sutra::detail
