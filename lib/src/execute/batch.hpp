#pragma once

#include "execute/buffer.hpp"

namespace sutra::detail {

/// Ticks a crowd into the buffer, and gives its run-time errors. The observer, if any, sees the row of `crowd.probe`.
Result<> run_batch(const Compiled& program, const Crowd& crowd, BufferState& buffer, Observer* observer);

}  // namespace sutra::detail
