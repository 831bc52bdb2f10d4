// What the bodies of instructions work with. A body does one instruction, and says which exit it took. It knows nothing
// of how the next is reached: the interpreter strings bodies together in a loop, and native code one after another.
//
// A body has the usual case, and the rest is a call, so that both stay in the processor's cache. It declares no local
// struct `const`, as GCC 12 keeps those in memory.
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
  [[nodiscard]] SUTRA_INLINE static Exit by_test(bool holds) { return holds ? next : other; }

  Way way;
  std::uint32_t index;
};

// recovery.cpp

/// Does what a typed instruction could not. False after a run-time error.
[[nodiscard]] bool do_in_general(Run& run, const Routine& routine, std::size_t index, void* frame);
/// After an instruction has failed, or has had no answer. Says whether it goes to `on_null`, and not to `on_error`.
[[nodiscard]] bool goes_to_null(Run& run, const Routine& routine, std::size_t index);
void find_distances(const Run& run, const Routine& routine, void* frame);

/// A routine that is running. Its address goes to no call, so its members can stay in the processor's registers.
template <class Storage>
struct Frame {
  SUTRA_INLINE Frame(Run& in, const Routine& of, RegistersIn<Storage> values, Registers frame)
      : run(in), routine(of), r(values), memory(frame), words(in.words), pool(of.pool), code(of.code) {
    set_entity(in.entity);
    r.set_address(registers::game, in.game);
  }

  SUTRA_INLINE void set_entity(const void* address) {
    r.set_address(registers::entity, entity = static_cast<const std::byte*>(address));
  }

  [[nodiscard]] SUTRA_INLINE std::size_t index() const {
    return static_cast<std::size_t>(pc - (Storage::is_in_frame ? routine.code : code));
  }
  [[nodiscard]] SUTRA_INLINE const DebugInfo& debug() const { return routine.debug[index()]; }
  /// Before anything that may report an error. Gives the term that the instruction computes.
  SUTRA_INLINE const Term* locate() const {
    const DebugInfo& here = debug();
    if (!routine.shared) run.path = here.path;
    run.failed = false;
    return here.term;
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
    if constexpr (Storage::is_in_frame) accumulator = value;
    r.set_real(i.a, value, origin);
    return Exit::straight;
  }

  /// After something rare that calls the game's code, which may have moved the points.
  SUTRA_INLINE void find_distances_again() const {
    if constexpr (Storage::is_in_frame) {
      if (!routine.distances.empty()) find_distances(run, routine, memory.at(0));
    } else if (r.kept_distances() > 0) {
      find_distances(run, routine, memory.at(0));
      r.load_distances(memory);
    }
  }
  /// After an instruction has failed. Says whether it goes to `on_null`, and not to `on_error`.
  SUTRA_INLINE bool recover() const {
    if (goes_to_null(run, routine, index())) return true;
    find_distances_again();
    return false;
  }

  Run& run;
  const Routine& routine;
  const RegistersIn<Storage> r;
  /// The frame, with its temporaries. Of the registers, a body finds here only those of `reads_in_frame`.
  const Registers memory;
  std::uint32_t* const words;
  const void* const* const pool;
  const Instruction* const code;
  /// The instruction where the routine has it. Native code gives a body a copy, whose operands are constants.
  const Instruction* pc = nullptr;
  const std::byte* entity = nullptr;
  unsigned status = 0;
  double accumulator = 0;
};

/// What the instruction's `k` names.
template <class T, class Storage>
[[nodiscard]] SUTRA_INLINE const T& subject(const Frame<Storage>& f, const Instruction& i) {
  return *static_cast<const T*>(f.pool[i.k]);
}

/// Chooses among the overloads of `body`.
template <Opcode Op>
struct Doing {};

#define SUTRA_BODY(name)                                                          \
  template <class Storage>                                                        \
  SUTRA_INLINE Exit body(Doing<Opcode::name>, [[maybe_unused]] Frame<Storage>& f, \
                         [[maybe_unused]] const Instruction& i)

}  // namespace sutra::detail
