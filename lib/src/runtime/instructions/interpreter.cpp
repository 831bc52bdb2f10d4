// The one loop that runs every rule. It strings the instructions' bodies together, as their rows say.
#include "runtime/instructions/interpreter.hpp"

#include "runtime/instructions/bodies.hpp"

namespace sutra::detail {
namespace {

template <Opcode Op>
constexpr OpcodeRow row = info(Op);

/// A test for the next opcode is found wrong sooner than a jump through the table is. Those after `ranges` take an
/// eighth off the benchmark `states`, and those after `resume` 5% off `patrol`. No other has earned 5%.
constexpr bool often_follows(Opcode first, Opcode second) {
  using enum Opcode;
  if (first == ranges) return second == ranges || second == end;
  return first == resume && (second == task || second == wait);
}

}  // namespace

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these are statements.

// Where the compiler has labels as values, each exit ends in a jump of its own, which the processor guesses better than
// one that they all share.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#define DISPATCH goto* table[static_cast<std::size_t>(pc->op)]
#else
#pragma warning(disable : 4102)  // Most labels are then not used.
#define DISPATCH continue
#endif

#define TRY_FIRST(name, second) \
  if constexpr (often_follows(Opcode::name, Opcode::second)) { if (pc->op == Opcode::second) goto label_##second; }

#define GO(name, target) { \
    pc = target; \
    if constexpr (!row<Opcode::name>.has(effects::accumulates)) SUTRA_DISCARD(f.accumulator); \
    TRY_FIRST(name, task) TRY_FIRST(name, ranges) TRY_FIRST(name, end) TRY_FIRST(name, wait) \
    DISPATCH; }

#define CASE(name, ...) \
  case Opcode::name: label_##name: \
    exit = body(Doing<Opcode::name>(), f, *pc); \
    if constexpr (row<Opcode::name>.has(effects::fails)) { \
      if (exit.way == Exit::failed) goto failed; \
      if (exit.way == Exit::general) goto general; \
    } \
    if constexpr (row<Opcode::name>.flow == Flow::straight) { \
      GO(name, pc + (row<Opcode::name>.has(effects::wide) ? 2 : 1)) \
    } else if constexpr (row<Opcode::name>.flow == Flow::test) { \
      if (exit.way == Exit::next) { SUTRA_KEEP_BRANCH; GO(name, pc->moved(pc->next)) } \
      GO(name, pc->moved(pc->other)) \
    } else if constexpr (row<Opcode::name>.flow == Flow::end) { \
      return status_of(f.status | pc->status); \
    } else { \
      if (exit.way == Exit::entry) pc += 1 + exit.index; \
      f.status |= pc->status; \
      GO(name, pc->moved(pc->next)) \
    }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

Status interpret(Run& run, const Routine& routine, const Instruction* from, Registers registers, unsigned status,
                 double accumulator) {
#ifdef __GNUC__
#define SUTRA_LABEL(name, ...) &&label_##name,
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): its size is not known here.
  static const void* const labels[] = {SUTRA_OPCODES(SUTRA_LABEL)};
#undef SUTRA_LABEL
  const void* const* table = labels;
  SUTRA_KEEP_APART(table);
#endif
  Frame<InFrame> f(run, routine, registers, registers);
  f.status = status;
  f.accumulator = accumulator;
  const Instruction*& pc = f.pc = from;
  Exit exit = Exit::straight;

  for (;;) {
#ifdef __GNUC__
    DISPATCH;
#endif
    switch (pc->op) { SUTRA_OPCODES(CASE) }
    SUTRA_UNREACHABLE;
  general:
    if (!do_in_general(run, routine, f.index(), registers.at(0))) goto failed;
    f.accumulator = registers.real(pc->a);
    f.status |= pc->status;
    pc = info(pc->op).flow == Flow::jump ? pc->moved(pc->next) : pc + 1;
    DISPATCH;
  failed:
    pc = pc->moved(f.recover() ? f.debug().on_null : f.debug().on_error);
    SUTRA_DISCARD(f.accumulator);
    DISPATCH;
  }
}

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#undef CASE
#undef GO
#undef TRY_FIRST
#undef DISPATCH

Registers new_frame(Run& run, const Routine& routine) {
  static_assert(sizeof(Arena::Mark) <= registers::mark_count * register_size);
  const Registers frame(run.scratch.allocate(routine.frame_bytes, 16));
  store_as(frame.at(registers::scratch_mark), run.scratch.mark());
  return frame;
}

Status execute_for_value(Run& run, const Routine& routine) {
  return execute_in(run, routine, new_frame(run, routine), routine.code);
}

Status execute_with_scratch(Run& run, const Routine& routine) {
  const ArenaScope scope(run.scratch);
  return execute_for_value(run, routine);
}

}  // namespace sutra::detail
