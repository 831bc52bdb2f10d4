// When the gaps in an agent's pool are closed, every offset that the agent holds has to follow its entry.
#pragma once

#include "runtime/agent/memory.hpp"

namespace sutra::detail {

struct PoolMove {
  PoolOffset from;
  PoolOffset to;
};

/// Between calls, once the entries have moved. There is a move for each, and they have kept their order.
void relocate(Agent& agent, std::span<const PoolMove> moves) noexcept;

}  // namespace sutra::detail
