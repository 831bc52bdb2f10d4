#include "base/spelling.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace sutra {
namespace {

constexpr std::size_t longest_word = 80;

/// Insertions, deletions, replacements and swaps of neighbours, in any letter case. Gives up past `most`.
std::size_t edits_between(std::string_view a, std::string_view b, std::size_t most) {
  if (std::max(a.size(), b.size()) > longest_word || a.size() > b.size() + most || b.size() > a.size() + most)
    return most + 1;
  const auto same = [&](std::size_t i, std::size_t j) {
    return detail::to_lower(a[i - 1]) == detail::to_lower(b[j - 1]);
  };
  std::array<std::array<std::uint8_t, longest_word + 1>, 3> rows{};
  for (std::size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    std::size_t least = i;
    row[0] = static_cast<std::uint8_t>(i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      int cost = static_cast<int>(j);
      if (i > 0) cost = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) cost = std::min(cost, rows[(i + 1) % 3][j - 2] + 1);
      row[j] = static_cast<std::uint8_t>(cost);
      least = std::min<std::size_t>(least, row[j]);
    }
    if (least > most) return most + 1;
  }
  return rows[a.size() % 3][b.size()];
}

std::optional<std::string> nearest_within(std::string_view word, const detail::Names& candidates, std::size_t most) {
  std::optional<std::string> best;
  for (const std::string_view candidate : candidates) {
    const std::size_t edits = edits_between(word, candidate, most);
    if (edits > most || candidate == word || edits >= std::max(word.size(), candidate.size())) continue;
    best = candidate;
    if (edits == 0) break;
    most = edits - 1;
  }
  return best;
}

/// Hashes of the word with up to two letters left out. A long word has too many pairs, so it loses only one.
std::vector<std::uint32_t> remainders_of(std::string_view word) {
  constexpr std::size_t longest_for_two = 32;
  std::vector<std::uint32_t> hashes;
  const auto shorten = [&](const auto& self, const std::string& text, std::size_t from, int letters) -> void {
    hashes.push_back(static_cast<std::uint32_t>(std::hash<std::string>()(text)));
    std::string shorter;
    for (std::size_t i = from; i < text.size() && letters > 0; ++i)
      self(self, shorter.assign(text).erase(i, 1), i, letters - 1);
  };
  if (word.size() <= longest_word) shorten(shorten, detail::lowered(word), 0, word.size() <= longest_for_two ? 2 : 1);
  return hashes;
}

}  // namespace

std::optional<std::string> nearest_spelling(std::string_view word, const std::vector<std::string_view>& candidates) {
  return nearest_within(word, candidates, std::clamp<std::size_t>((word.size() + 1) / 3, 1, 3));
}

namespace detail {

std::optional<std::string> near_miss(std::string_view word, const Names& candidates) {
  return nearest_within(word, candidates, word.size() < 8 ? 1 : 2);
}

NearMisses::NearMisses(Names candidates) : candidates_(std::move(candidates)) {
  for (std::uint32_t i = 0; i < candidates_.size(); ++i) {
    for (const std::uint32_t hash : remainders_of(candidates_[i])) by_remainder_.emplace_back(hash, i);
  }
  std::sort(by_remainder_.begin(), by_remainder_.end());
}

std::optional<std::string> NearMisses::of(std::string_view word) const {
  Names near;
  for (const std::uint32_t hash : remainders_of(word)) {
    auto entry = std::lower_bound(by_remainder_.begin(), by_remainder_.end(), std::pair(hash, std::uint32_t{0}));
    // Among names that differ only by a number, a few are as good as all.
    for (int left = 16; left > 0 && entry != by_remainder_.end() && entry->first == hash; --left, ++entry)
      near.push_back(candidates_[entry->second]);
  }
  std::sort(near.begin(), near.end());
  near.erase(std::unique(near.begin(), near.end()), near.end());
  return near_miss(word, near);
}

Advice did_you_mean(std::string_view word, std::string_view meant) {
  return Advice(cat("did you mean ", in_quotes(meant), "?")).offering(repair::respell(word, meant));
}

Advice suggest(std::string_view word, const Names& candidates, Advice otherwise) {
  const auto nearest = nearest_spelling(word, candidates);
  if (!nearest) return otherwise;
  Advice advice = did_you_mean(word, *nearest);
  for (Repair& repair : otherwise.repairs) {
    repair.effect = RepairEffect::choice;
    advice.repairs.push_back(std::move(repair));
  }
  return advice;
}

Advice suggest_or_list(std::string_view word, const Names& candidates) {
  constexpr std::size_t most = 16;
  if (candidates.empty()) return "there are none";
  const Names shown(candidates.begin(),
                    candidates.begin() + static_cast<std::ptrdiff_t>(std::min(most, candidates.size())));
  return suggest(word, candidates, cat("use one of: ", join(shown, ", "), candidates.size() > most ? ", ..." : ""));
}

std::optional<std::string> slip_for(std::string_view name, Names known) {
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

}  // namespace detail
}  // namespace sutra
