#include "phrases.hpp"

namespace {

class Writer {
 public:
  Writer(const Grammar& grammar, RandomRules& random) : grammar_(grammar), random_(random) {}

  std::string fill(std::string pattern) {
    const std::string serial = std::to_string(++serial_);
    for (std::size_t at = pattern.find('#'); at != std::string::npos; at = pattern.find('#'))
      pattern.replace(at, 1, serial);
    const std::size_t outer = offers_.size();
    std::string made;
    std::size_t done = 0;
    for (std::size_t at = pattern.find('@'); at != std::string::npos; at = pattern.find('@', done)) {
      made += pattern.substr(done, at - done);
      done = std::min(pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1), pattern.size());
      const std::string kind = pattern.substr(at + 1, done - at - 1);
      if (pattern[done] == '=') {
        const std::size_t end = pattern.find(';', done);
        offers_.emplace_back(kind, pattern.substr(done + 1, end - done - 1));
        done = end + 1;
      } else {
        made += blank(kind);
      }
    }
    offers_.resize(outer);
    return made + pattern.substr(done);
  }

 private:
  std::string blank(const std::string& kind) {
    const Phrase& phrase = grammar_.at(kind);
    std::size_t& depth = depths_[kind];
    if (!phrase.nested.empty() && depth < phrase.depth && random_.below(phrase.depth - depth + 2) > 1) {
      ++depth;
      std::string made = fill_one_of(phrase.nested);
      --depth;
      return made;
    }
    Strings offered;
    for (const auto& [of, text] : offers_) {
      if (of == kind) offered.push_back(text);
    }
    return fill_one_of(!offered.empty() && random_.below(2) == 0 ? offered : phrase.plain);
  }
  std::string fill_one_of(const Strings& patterns) { return fill(patterns[random_.below(patterns.size())]); }

  const Grammar& grammar_;
  RandomRules& random_;
  std::vector<std::pair<std::string, std::string>> offers_;
  std::map<std::string, std::size_t> depths_;
  int serial_ = 0;
};

}  // namespace

std::string random_text(const Grammar& grammar, const std::string& pattern, RandomRules& random) {
  return Writer(grammar, random).fill(pattern);
}
