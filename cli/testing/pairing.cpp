#include "testing/pairing.hpp"

#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "scenario/scenario.hpp"
#include "testing/matching.hpp"

namespace cli {
namespace {

using nlohmann::json;
using Keys = std::vector<std::string>;

/// Almost always the same for two values that match, as its numbers are rounded.
void add_likeness(std::string& out, const json& value) {
  if (!value.is_structured()) {
    out += value.is_number() ? json(value.get<float>()).dump() : sutra::Value(value).to_string();
    return;
  }
  for (const auto& [key, item] : value.items()) add_likeness(out += key, item);
}

std::string likeness(const json& event, const Keys& keys) {
  std::string out;
  for (const std::string& key : keys) {
    if (event.contains(key)) add_likeness(out += ',', event[key]);
  }
  return out;
}

/// A maximum matching in a bipartite graph. A look-up pairs nearly all, and augmenting paths find the rest.
class Matcher {
 public:
  Matcher(const std::vector<json>& wanted, const std::vector<json>& got)
      : wanted_(wanted), got_(got), pairing_(got.size()), event_of_(wanted.size()) {}

  Pairing run() {
    std::map<std::pair<std::size_t, Keys>, std::vector<std::size_t>, std::greater<>> fullest_first;
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      Keys keys;
      for (const auto& member : wanted_[i].items()) {
        if (!is_note(member.key())) keys.push_back(member.key());
      }
      fullest_first[{keys.size(), keys}].push_back(i);
    }
    for (const auto& [form, alike] : fullest_first) look_up(form.second, alike);
    const std::vector<std::size_t> unpaired = left_over(pairing_, wanted_.size());
    if (unpaired.empty()) return std::move(pairing_);
    for (std::size_t i = 0; i < got_.size(); ++i) by_name_[likeness(got_[i], {"name"})].push_back(i);
    everything_.resize(got_.size());
    std::iota(everything_.begin(), everything_.end(), 0);
    for (const std::size_t each : unpaired) augment(each);
    return std::move(pairing_);
  }

 private:
  void look_up(const Keys& keys, const std::vector<std::size_t>& alike) {
    std::map<std::string, std::vector<std::size_t>> free;
    for (std::size_t i = got_.size(); i-- > 0;) {
      if (!pairing_[i]) free[likeness(got_[i], keys)].push_back(i);
    }
    for (const std::size_t each : alike) {
      std::vector<std::size_t>& events = free[likeness(wanted_[each], keys)];
      if (events.empty() || !has(wanted_[each], got_[events.back()])) continue;
      pairing_[events.back()] = each;
      event_of_[each] = events.back();
      events.pop_back();
    }
  }

  /// What a search that failed has seen can help no other, so it stays marked until the pairing changes.
  void augment(std::size_t start) {
    for (std::deque<std::size_t> open{start}; !open.empty(); open.pop_front()) {
      const json& wanted = wanted_[open.front()];
      if (!tried_.insert(sutra::Value(wanted).to_string()).second) continue;
      for (const std::size_t event : wanted.contains("name") ? by_name_[likeness(wanted, {"name"})] : everything_) {
        if (!has(wanted, got_[event]) || !reached_from_.emplace(event, open.front()).second) continue;
        if (!pairing_[event]) return shift_along(event);
        open.push_back(pairing_[event].value_or(0));
      }
    }
  }

  void shift_along(std::optional<std::size_t> event) {
    while (event) {
      const std::size_t expectation = reached_from_[*event];
      pairing_[*event] = expectation;
      std::swap(event, event_of_[expectation]);
    }
    reached_from_.clear();
    tried_.clear();
  }

  const std::vector<json>& wanted_;
  const std::vector<json>& got_;
  Pairing pairing_;
  std::vector<std::optional<std::size_t>> event_of_;
  std::map<std::string, std::vector<std::size_t>> by_name_;
  std::vector<std::size_t> everything_;
  std::map<std::size_t, std::size_t> reached_from_;
  std::set<std::string> tried_;
};

}  // namespace

Pairing pair_up(const std::vector<json>& wanted, const std::vector<json>& got) { return Matcher(wanted, got).run(); }

std::vector<std::size_t> left_over(const Pairing& pairing, std::size_t wanted) {
  std::vector<bool> paired(wanted);
  for (const auto& expectation : pairing) {
    if (expectation) paired[*expectation] = true;
  }
  std::vector<std::size_t> rest;
  for (std::size_t i = 0; i < wanted; ++i) {
    if (!paired[i]) rest.push_back(i);
  }
  return rest;
}

}  // namespace cli
