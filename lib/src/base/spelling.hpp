#pragma once

#include <sutra/diagnostics.hpp>

namespace sutra::detail {

using Names = std::vector<std::string_view>;

/// Stricter than `nearest_spelling`, for deciding that a word is a mistake rather than for helping with one.
[[nodiscard]] std::optional<std::string> near_miss(std::string_view word, const Names& candidates);

/// `did you mean "x"?`, or else `otherwise`.
[[nodiscard]] std::string suggest(std::string_view word, const Names& candidates, std::string_view otherwise);

/// `did you mean "x"?`, or else the first few candidates.
[[nodiscard]] std::string suggest_or_list(std::string_view word, const Names& candidates);

}  // namespace sutra::detail
