#include "tools/native/pieces.hpp"

#include <algorithm>
#include <numeric>

namespace sutra::detail {
namespace {

/// For each index, how dear it is to cut the code just before it: the places that are reached from across the cut. A
/// loop would cross it in every round.
std::vector<std::int64_t> costs_of_cuts(const PortableCode& code) {
  constexpr std::int64_t cost_of_a_loop = 100;
  const std::size_t size = code.instructions.back().index + 1;
  std::vector<std::int64_t> changes(size + 1);
  std::vector<bool> is_reached(size);
  for (const PortableInstruction& each : code.instructions) {
    each.each_way([&](PortableInstruction::Way way) {
      const bool goes_back = way.to <= each.index;
      if (!goes_back && is_reached[way.to]) return;
      is_reached[way.to] = true;
      const auto [first, last] = std::minmax(way.to, each.index);
      changes[first + 1] += goes_back ? cost_of_a_loop : 1;
      changes[last + 1] -= goes_back ? cost_of_a_loop : 1;
    });
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  for (const PortableInstruction& each : code.instructions) changes[each.index] += each.live_end / register_size;
  return changes;
}

}  // namespace

std::vector<Piece> split_into_pieces(const PortableCode& code, std::size_t longest) {
  const std::vector<std::int64_t> costs = costs_of_cuts(code);
  std::vector<Piece> pieces;
  Piece rest = code.instructions;
  while (rest.size() > longest) {
    std::size_t length = longest;
    for (std::size_t shorter = longest - 1; shorter > longest / 2; --shorter) {
      if (costs[rest[shorter].index] < costs[rest[length].index]) length = shorter;
    }
    pieces.push_back(rest.first(length));
    rest = rest.subspan(length);
  }
  pieces.push_back(rest);
  return pieces;
}

}  // namespace sutra::detail
