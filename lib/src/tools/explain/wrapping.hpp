#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sutra::detail {

/// It stands before an `and` or an `or` where a line may break. A file's own text has its controls escaped.
inline constexpr std::string_view joint_sign = "\x01";

/// The text without those signs, in lines of that width if they allow it. It breaks outside brackets first, and a line
/// that starts inside brackets is indented by their depth.
[[nodiscard]] std::vector<std::string> wrapped(std::string_view text, std::size_t width);

}  // namespace sutra::detail
