// Symbols that share a place must share a name, so they make one group.
#pragma once

#include "tools/workspace/index.hpp"

namespace sutra::detail {

/// By their files' names, and then by their places there.
[[nodiscard]] std::vector<Mention> in_order(std::vector<Mention> mentions);
[[nodiscard]] inline bool share_place(const Mention& a, const Mention& b) {
  return a.place.range.begin == b.place.range.begin && a.place.source == b.place.source;
}

class Groups {
 public:
  explicit Groups(const Index& index);

  [[nodiscard]] std::vector<Mention> all_of(const Symbol* symbol);
  /// What each place means, with no names in it: its kind, and the first place that means the same. Fields are left
  /// out, as an index may only guess at them.
  [[nodiscard]] std::vector<std::pair<SymbolKind, std::size_t>> pattern();

 private:
  std::size_t leader(std::size_t symbol);

  std::vector<Mention> mentions_;
  std::vector<std::size_t> leaders_;  // By the symbols' numbers.
};

}  // namespace sutra::detail
