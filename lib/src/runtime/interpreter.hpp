#pragma once

#include "runtime/registers.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

/// Runs a routine from one of its instructions on, in a frame that is ready for that, and gives its status.
/// A routine that computes a value or a condition gives `running` after a run-time error.
Status interpret(Run& run, const Routine& routine, const Instruction* from, Registers registers, unsigned status);

/// What it puts in the scratch memory stays there, so that the caller can use the value that it gives.
Status execute_for_value(Run& run, const Routine& routine);
Status execute_with_scratch(Run& run, const Routine& routine);

/// Makes a frame in the scratch memory.
[[nodiscard]] Registers new_frame(Run& run, const Routine& routine);

SUTRA_INLINE Status execute(Run& run, const Routine& routine) {
  if (!routine.lean) return execute_with_scratch(run, routine);
  alignas(16) std::array<std::byte, Routine::small_frame> frame;  // Written before it is read.
  return interpret(run, routine, routine.code, Registers(frame.data()), 0);
}

/// For a routine that may be empty.
inline void execute_any(Run& run, const Routine& routine) {
  if (routine.code != nullptr) execute(run, routine);
}

}  // namespace sutra::detail
