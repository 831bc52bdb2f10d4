// What a shuffled or a parallel node does when it starts.
#include <algorithm>

#include "base/random.hpp"
#include "runtime/nodes.hpp"

namespace sutra::detail {

void draw_order(Run& run, const CompiledNode& composite, Cell given) {
  const std::span order(run.words + composite.word + words::children, composite.children.size());
  const ArenaScope scope(run.scratch);
  const auto weights = run.scratch.make_array<double>(composite.term != nullptr ? order.size() : 0);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = item_of(given, i).is_number() ? item_of(given, i).to_double() : -1;
    if (weights[i] >= 0 && weights[i] < 1e300) continue;
    run.fail(composite.term->place, "a weight must be a finite number, 0 or more", "use max(0, weight)");
    return;
  }
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
  std::uint64_t& random = run.core().random;
  for (std::size_t next = 0; next + 1 < order.size(); ++next) {
    double total = 0;
    for (std::size_t i = next; i < weights.size(); ++i) total += weights[order[i]];
    std::size_t chosen = next;
    if (total == 0) chosen += static_cast<std::size_t>(next_up_to(random, order.size() - 1 - next));
    double left = total > 0 ? next_fraction(random) * total : -1;
    for (std::size_t i = next; i < order.size() && left >= 0; ++i) {
      if (weights[order[i]] > 0) chosen = i;
      left -= weights[order[i]];
    }
    std::swap(order[next], order[chosen]);
  }
}

std::array<std::int64_t, 2> count_children(Run& run, const CompiledNode& parallel) {
  const std::span results(run.words + parallel.word + words::children, parallel.children.size());
  if (std::exchange(run.words[parallel.word], 1) == 0) std::fill(results.begin(), results.end(), 0);
  std::array<std::int64_t, 2> ended{};
  for (const std::uint32_t result : results) {
    if (result != 0) ++ended[result - 1];
  }
  return ended;
}

}  // namespace sutra::detail
