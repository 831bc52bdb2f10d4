#include "tools/workspace/groups.hpp"

#include <algorithm>
#include <numeric>

namespace sutra::detail {

std::vector<Mention> in_order(std::vector<Mention> mentions) {
  // A project has a million mentions in a few thousand files, so only the files' names are compared.
  const auto by_name = [](const Source* a, const Source* b) { return a->name < b->name; };
  std::map<const Source*, std::vector<Mention>, decltype(by_name)> by_file;
  std::vector<Mention>* last = nullptr;
  for (const Mention& mention : mentions) {
    if (last == nullptr || last->back().place.source != mention.place.source) last = &by_file[mention.place.source];
    last->push_back(mention);
  }
  mentions.clear();
  for (auto& [source, some] : by_file) {
    std::stable_sort(some.begin(), some.end(),
                     [](const Mention& a, const Mention& b) { return a.place.range.begin < b.place.range.begin; });
    mentions.insert(mentions.end(), some.begin(), some.end());
  }
  return mentions;
}

Groups::Groups(const Index& index) : mentions_(in_order(index.mentions)), leaders_(index.symbols.all.size()) {
  std::iota(leaders_.begin(), leaders_.end(), std::size_t{0});
  for (std::size_t i = 1; i < mentions_.size(); ++i) {
    if (share_place(mentions_[i], mentions_[i - 1]))
      leaders_[leader(mentions_[i].symbol->number)] = leader(mentions_[i - 1].symbol->number);
  }
}

std::size_t Groups::leader(std::size_t symbol) {
  for (; leaders_[symbol] != symbol; symbol = leaders_[symbol]) leaders_[symbol] = leaders_[leaders_[symbol]];
  return symbol;
}

std::vector<Mention> Groups::all_of(const Symbol* symbol) {
  std::vector<Mention> found;
  const std::size_t wanted = leader(symbol->number);
  std::copy_if(mentions_.begin(), mentions_.end(), std::back_inserter(found),
               [&](const Mention& each) { return leader(each.symbol->number) == wanted; });
  return found;
}

std::vector<std::pair<SymbolKind, std::size_t>> Groups::pattern() {
  std::vector<std::pair<SymbolKind, std::size_t>> all;
  std::vector<std::size_t> firsts(leaders_.size(), SIZE_MAX);
  for (const Mention& mention : mentions_) {
    if (is_field(mention)) continue;
    std::size_t& first = firsts[leader(mention.symbol->number)];
    first = std::min(first, all.size());
    all.emplace_back(mention.symbol->kind, first);
  }
  return all;
}

}  // namespace sutra::detail
