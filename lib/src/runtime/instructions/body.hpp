// What the bodies of instructions work with. A body does one instruction, and says which exit it took. It knows nothing
// of how the next is reached, so the interpreter is only one way to string bodies together.
//
// A body has the usual case, and the rest is a call, so that the interpreter stays in the processor's cache.
#pragma once

#include "runtime/instructions/registers.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

/// Which of the ways on that its Flow allows.
struct Exit {
  enum Way : std::uint8_t {
    straight,
    next,
    other,
    entry,
    end,
    failed,   // Where its DebugInfo says.
    general,  // A typed instruction has met a value that it cannot take, and has done nothing. See `do_in_general`.
  };

  // NOLINTNEXTLINE(google-explicit-constructor): a body returns a Way.
  SUTRA_INLINE Exit(Way taken, std::uint32_t which = 0) : way(taken), index(which) {}
  [[nodiscard]] SUTRA_INLINE static Exit by_entry(std::size_t which) {
    return {entry, static_cast<std::uint32_t>(which)};
  }
  [[nodiscard]] SUTRA_INLINE static Exit by_test(bool holds) {
    if (!holds) return other;
    SUTRA_KEEP_BRANCH;
    return next;
  }

  Way way;
  std::uint32_t index;
};

/// A routine that is running. Its address goes to no call, so its members can stay in the processor's registers.
struct Frame {
  SUTRA_INLINE Frame(Run& in, const Routine& of, Registers frame)
      : run(in), routine(of), r(frame), words(in.words), pool(of.pool) {
    set_entity(in.entity);
    r.set_address(registers::game, in.game);
  }

  SUTRA_INLINE void set_entity(const void* address) {
    r.set_address(registers::entity, entity = static_cast<const std::byte*>(address));
  }

  /// What the instruction's `k` names.
  template <class T>
  [[nodiscard]] SUTRA_INLINE const T& subject(const Instruction& i) const {
    return *static_cast<const T*>(pool[i.k]);
  }

  /// Before anything that may report an error. Gives the term that the instruction computes.
  SUTRA_INLINE const Term* locate(const Instruction& i) const {
    const DebugInfo& debug = routine.debug_at(&i);
    if (!routine.shared) run.path = debug.path;
    run.failed = false;
    return debug.term;
  }

  /// After that.
  [[nodiscard]] SUTRA_INLINE Exit unless_failed(Exit exit) const { return run.failed ? Exit::failed : exit; }
  [[nodiscard]] SUTRA_INLINE Exit test_unless_failed(bool holds) const {
    return run.failed ? Exit::failed : Exit::by_test(holds);
  }

  /// These make the value A.
  [[nodiscard]] SUTRA_INLINE Exit give(const Instruction& i, const Cell& value) const {
    r.set(i.a, value);
    return Exit::straight;
  }
  [[nodiscard]] SUTRA_INLINE Exit give_unless_failed(const Instruction& i, const Cell& value) const {
    return unless_failed(give(i, value));
  }
  [[nodiscard]] SUTRA_INLINE Exit give_real(const Instruction& i, double value, Origin origin = Origin::other) {
    r.set_real(i.a, accumulator = value, origin);
    return Exit::straight;
  }

  Run& run;
  const Routine& routine;
  const Registers r;
  std::uint32_t* const words;
  const void* const* const pool;
  const std::byte* entity = nullptr;
  unsigned status = 0;
  double accumulator = 0;
};

/// This one is for typed arithmetic, and each other opcode has its own.
template <Opcode Op>
Exit body(Frame& f, const Instruction& i);

#define SUTRA_BODY(name) \
  template <>            \
  SUTRA_INLINE Exit body<Opcode::name>([[maybe_unused]] Frame & f, [[maybe_unused]] const Instruction& i)

// recovery.cpp

/// Does what a typed instruction could not. False after a run-time error.
[[nodiscard]] bool do_in_general(Run& run, const Routine& routine, const Instruction& i, Registers r);
/// After an instruction has failed, or has had no answer. Says whether it goes to `on_null`, and not to `on_error`.
[[nodiscard]] bool recover(Run& run, const Routine& routine, const Instruction& i, Registers r);
/// After something rare that calls the game's code, which may have moved the points.
void find_distances_again(const Routine& routine, Registers r);

}  // namespace sutra::detail
