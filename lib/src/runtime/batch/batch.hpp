#pragma once

#include "runtime/batch/buffer.hpp"

namespace sutra::detail {

/// Ticks the rows into the buffer, and gives their run-time errors. The observer, if any, sees the row of
/// `input.probe`. With agents, the buffer needs its `migrator`.
Result<> run_batch(const CompiledProgram& program, const BatchInput& input, BufferState& buffer,
                   const Channels& channels, Observer* observer);

}  // namespace sutra::detail
