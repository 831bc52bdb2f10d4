#pragma once

#include "base/advice.hpp"

namespace sutra::detail {

using Names = std::vector<std::string_view>;

/// Stricter than `nearest_spelling`, for deciding that a word is a mistake rather than for helping with one.
[[nodiscard]] std::optional<std::string> near_miss(std::string_view word, const Names& candidates);

/// The same for a name that users choose. They number their names, so `aura17` is no slip for `aura18`.
[[nodiscard]] std::optional<std::string> slip_for(std::string_view name, Names known);

/// `near_miss` for many words and many candidates. Words that are near have something in common once a letter or two is
/// left out of each, so only those candidates are measured.
class NearMisses {
 public:
  explicit NearMisses(Names candidates);
  [[nodiscard]] std::optional<std::string> of(std::string_view word) const;

 private:
  Names candidates_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_remainder_;  // A hash, and a candidate's index.
};

/// `did you mean "x"?`. It only offers the respelling, as the word may be a name that is yet to be defined.
[[nodiscard]] Advice did_you_mean(std::string_view word, std::string_view meant);

/// `did you mean "x"?`, or else `otherwise`. The repairs of `otherwise` are offered in both cases.
[[nodiscard]] Advice suggest(std::string_view word, const Names& candidates, Advice otherwise);

/// `did you mean "x"?`, or else the first few candidates.
[[nodiscard]] Advice suggest_or_list(std::string_view word, const Names& candidates);

}  // namespace sutra::detail
