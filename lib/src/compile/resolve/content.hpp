// A hash of what a node says, by which a reload or a restore tells it from its neighbours. Saves hold it, so it depends
// on no layout, note or platform. It leaves out any `finally`, so that adding one restarts nothing.
// The upper half is of its outline alone: the kinds and names in it, with no number, data or condition.
#pragma once

#include <unordered_map>

#include "document/document.hpp"

namespace sutra::detail {

class ContentHasher {
 public:
  [[nodiscard]] std::uint64_t of(const Node& node);

 private:
  std::unordered_map<const Node*, std::uint64_t> known_;  // Only nodes that have nodes in them.
};

}  // namespace sutra::detail
