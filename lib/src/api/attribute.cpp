#include <algorithm>
#include <set>
#include <sutra/attribute.hpp>

#include "base/scope.hpp"
#include "base/weak_list.hpp"

namespace sutra::detail {

AttributeNode::Sources AttributeNode::downstream() {
  // A depth-first walk with its own stack, as a chain may be long. Read backwards, the order in which nodes finish has
  // each after all its sources.
  Sources finished;
  std::set<const AttributeNode*> seen{this};
  std::vector<std::pair<std::shared_ptr<AttributeNode>, std::size_t>> open{{shared_from_this(), dependents_.size()}};
  while (!open.empty()) {
    auto& [node, left] = open.back();
    if (left == 0) {
      finished.push_back(std::move(node));
      open.pop_back();
    } else if (auto next = node->dependents_[--left].lock(); next && seen.insert(next.get()).second) {
      open.emplace_back(next, next->dependents_.size());
    }
  }
  std::reverse(finished.begin(), finished.end());
  return finished;
}

void AttributeNode::settle() {
  stale_ = true;
  // A modifier that changes its own attribute, or a source of it, brings another round and not a recursion.
  if (calculating_) return;
  const Override calculating(calculating_, true);
  for (std::size_t round = 0; round < limits::queue_chain && std::exchange(stale_, false); ++round) recalculate();
}

void AttributeNode::changed() {
  const Sources affected = downstream();
  for (const auto& node : affected) node->settle();
  for (const auto& node : affected) node->announce();
}

Result<> AttributeNode::set_sources(Sources sources) {
  const Sources below = downstream();
  if (std::find_first_of(below.begin(), below.end(), sources.begin(), sources.end()) != below.end()) {
    return Diagnostic{.message = "this attribute would depend on itself",
                      .fix = "derive it from attributes that are not derived from it"};
  }
  const auto is_stale = [this](const std::weak_ptr<AttributeNode>& dependent) {
    return dependent.expired() || dependent.lock().get() == this;
  };
  for (const auto& old : sources_) std::erase_if(old->dependents_, is_stale);
  sources_ = std::move(sources);
  for (const auto& source : sources_) {
    auto& dependents = source->dependents_;
    if (dependents.empty() || dependents.back().lock().get() != this) add_weak(dependents, weak_from_this());
  }
  return {};
}

std::size_t AttributeNode::dependent_count() const {
  return static_cast<std::size_t>(std::count_if(dependents_.begin(), dependents_.end(),
                                                [](const auto& dependent) { return !dependent.expired(); }));
}

}  // namespace sutra::detail
