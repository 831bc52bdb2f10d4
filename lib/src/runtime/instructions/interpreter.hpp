#pragma once

#include "runtime/instructions/registers.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

/// Runs a routine from one of its instructions on, in a frame that is ready for that, and gives its status.
/// A routine that computes a value or a condition gives `running` after a run-time error.
Status interpret(Run& run, const Routine& routine, const Instruction* from, Registers registers, unsigned status,
                 double accumulator = 0);

/// What it puts in the scratch memory stays there, so that the caller can use the value that it gives.
Status execute_for_value(Run& run, const Routine& routine);
Status execute_with_scratch(Run& run, const Routine& routine);

void tell_observer(Run& run, const Instruction& probe, const void* subject, Registers r);
/// Makes a frame in the scratch memory.
[[nodiscard]] Registers new_frame(Run& run, const Routine& routine);

/// The interpreter may begin at `from`, if the instructions before that change nothing.
SUTRA_INLINE Status execute_in(Run& run, const Routine& routine, Registers frame, const Instruction* from) {
  const NativeFunction native = routine.native.get();
  if (SUTRA_USUALLY(native != nullptr)) return native(run, routine, frame.at(0));
  return interpret(run, routine, from, frame, 0);
}

SUTRA_INLINE Status execute(Run& run, const Routine& routine) {
  if (SUTRA_SELDOM(!routine.fits_stack)) return execute_with_scratch(run, routine);
  alignas(16) std::array<std::byte, Routine::small_frame> frame;  // Written before it is read.
  return execute_in(run, routine, Registers(frame.data()), routine.code);
}

/// A tick does not nest in itself, so it can have more of the stack.
SUTRA_INLINE Status execute_tick(Run& run, const Routine& tick, const Instruction* from) {
  alignas(16) std::array<std::byte, Routine::tick_frame> frame;  // Written before it is read.
  if (SUTRA_USUALLY(tick.fits_stack)) return execute_in(run, tick, Registers(frame.data()), from);
  if (SUTRA_SELDOM(tick.frame_bytes > frame.size())) return execute_with_scratch(run, tick);
  const auto* mark = ::new (frame.data() + registers::scratch_mark) Arena::Mark(run.scratch.mark());
  const Finally release([&run, mark]() SUTRA_INLINE_LAMBDA { run.scratch.release(*mark); });
  return execute_in(run, tick, Registers(frame.data()), from);
}
SUTRA_INLINE Status execute_tick(Run& run) { return execute_tick(run, run.code->tick, run.code->tick.code); }

/// The Range at `index` in the instruction's operands. Its numbers are fetched one by one, as they are used.
SUTRA_INLINE Range range_in(const Instruction& i, std::size_t index) {
  return {i.operand<std::uint32_t>(4 * index), i.operand<std::uint32_t>(4 * index + 1),
          i.operand<std::uint32_t>(4 * index + 2), i.operand<std::uint32_t>(4 * index + 3)};
}

/// One branch for both: the second comparison costs less than a second guess.
SUTRA_INLINE bool ranges_hold(const Instruction& i, const void* entity) {
  return (range_in(i, 0).margin(at_offset(entity, i.a)) | range_in(i, 1).margin(at_offset(entity, i.b))) >= 0;
}

SUTRA_INLINE Status status_of(unsigned bits) { return static_cast<Status>(bits & ~(bits >> 1U)); }

/// Goes past the tests of ranges that a routine begins with. They need no frame and no Run, and most ticks of a simple
/// rule end after them.
SUTRA_INLINE const Instruction* past_ranges(const Instruction* pc, const void* entity) {
  while (pc->op == Opcode::ranges) {
    if (ranges_hold(*pc, entity)) {
      SUTRA_KEEP_BRANCH;
      pc = pc->moved(pc->next);
    } else {
      pc = pc->moved(pc->other);
    }
  }
  return pc;
}

/// For a routine that may be empty.
inline void execute_any(Run& run, const Routine& routine) {
  if (routine.code != nullptr) execute(run, routine);
}

}  // namespace sutra::detail
