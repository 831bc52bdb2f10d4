// The instruction set. Every rule runs as this bytecode, one entity at a time in runtime/instructions/interpreter.cpp,
// or a block of rows at a time in runtime/batch/lanes.cpp. It holds addresses, so it is never stored: a save names
// nodes.
//
// A routine has a frame of registers, each a Cell, and an operand names one by its offset in bytes. Every instruction
// leaves a whole Cell, so any can read what any other wrote. Knowing a type only lets one skip the look at the tag.
//
// An instruction goes on in one of four ways, which its comment gives:
//   (nothing)   to the one after it
//   "test"      to `next` if it holds, and else to `other`
//   "leap"      to `next`, after adding `raise` to the status
//   "table"     by one of the `jump`s that follow it
// One marked "!" may instead report a run-time error, or have no answer because an operand is null or missing. It then
// goes where its DebugInfo says.
//
// The status is that of the innermost list that is being gathered, as bits: 1 if a node succeeded, 2 if one is running.
#pragma once

#include <cmath>

#include "program/ranges.hpp"

namespace sutra::detail {

/// The offset of a register in its frame.
using Register = std::uint32_t;

inline constexpr Register register_size = sizeof(Cell);
inline constexpr Register no_register = UINT32_MAX;

/// What every frame begins with.
namespace registers {
inline constexpr Register entity = 0;  // These two hold addresses.
inline constexpr Register game = register_size;
inline constexpr Register scratch_mark = 2 * register_size;    // The scratch memory as the routine found it.
inline constexpr std::uint32_t mark_count = 2;                 // How many a mark takes.
inline constexpr Register first_distance = 4 * register_size;  // Those that are kept so as to be computed once.
inline constexpr std::uint32_t distance_count = 4;
inline constexpr Register first_free = 8 * register_size;
}  // namespace registers

/// The room in a frame for a point that an instruction makes. Rooms come after the registers.
inline constexpr Register room_size = (3 * sizeof(Member) + register_size - 1) / register_size * register_size;

inline constexpr std::uint8_t succeeded = 1;
inline constexpr std::uint8_t is_running = 2;

// Below, A, B and C are the registers that `a`, `b` and `c` name, and K is `k` as a number or as the address of what is
// in brackets. "Word a" is that word of the agent. "Operands" are the 32 bytes after the instruction.
// clang-format off
#define SUTRA_FORMS(X, name) X(name) X(name##_rf) X(name##_rk) X(name##_fr) X(name##_ff) X(name##_fk)
#define SUTRA_REAL_FORMS(X, name) SUTRA_FORMS(X, name) X(name##_lr) X(name##_lf) X(name##_lk)
#define SUTRA_OPCODES(X) \
  /* Control */ \
  X(end)               /* Returns the status, with `raise` added. */ \
  X(jump)              /* Leap. */ \
  X(begin_list)        /* A = the status, which starts afresh. */ \
  X(end_list)          /* Table, by the status as a Status, which then becomes A again. */ \
  X(call_condition)    /* ! Test: the [Routine] succeeds. */ \
  X(give)              /* Makes A the routine's value. */ \
  X(take)              /* A = the value that the routine was given. */ \
  X(begin_values)      /* A node starts on its values: frees the scratch memory since mark A. */ \
  X(mark_scratch)      /* A = a mark of the scratch memory. */ \
  X(release_scratch)   /* Frees the scratch memory since mark A. */ \
  X(probe)             /* Tells the tracer: see ProbeKind. */ \
  /* Fields against constants */ \
  X(range)             /* Test: the Range in the operands holds of the entity's bytes at offset a. */ \
  X(range_and_side)    /* Test: the same, with a `take_side` of word c to mark `kind` if so, and to mark `raise` if not. */ \
  X(ranges)            /* Test: both Ranges in the operands hold, of the entity's bytes at offsets a and b. */ \
  X(range_at)          /* Test: as `range`, of the bytes at offset a of B. */ \
  X(short_range)       /* Test: the same of `kind` bytes, where the whole struct has fewer than four. */ \
  X(wide_range)        /* Test: the KeyRange in the operands holds of the 64 bits, of type `kind`, at offset a of B. */ \
  X(text_is)           /* Test: the std::string at offset a of B is the constant [Term]. */ \
  X(json_ranges)       /* ! Test: both KeyRanges in the operands hold, of the keys in cache slots a and b [JsonTests]. */ \
  /* Loads */ \
  X(constant)          /* A = the Cell whose first half is b and c, and whose bits are k. */ \
  X(move)              /* A = B. */ \
  X(load_f32)          /* A = the field at offset c of B. */ \
  X(load_i32) \
  X(load_number)       /* The same for type `kind`. */ \
  X(load_value)        /* The same for any shape, which is k. */ \
  X(load_json)         /* A = the [PropertyRead] of B. */ \
  X(begin_json)        /* Forgets the JSON of the last call. If `kind` is 1, asks for the memory that the entity is in. */ \
  X(clock)             /* A = the Clock `kind`. */ \
  X(event)             /* A = the event's data. */ \
  X(event_member)      /* A = the member of it that the [Term] names. */ \
  X(option)            /* Test: the behavior was given the option [Term]. If so, A = that. */ \
  X(member)            /* ! A = the member of B that the [Term] names. */ \
  X(index)             /* A = B[C]. */ \
  X(length)            /* A = how many items B has, which is a list of the [TypeInfo]. */ \
  X(load_variable)     /* A = the [CompiledVariable], at word b unless `kind` is 1. A point goes in room c. */ \
  X(live)               /* A = B, or null if that is a dead handle. */ \
  /* Typed arithmetic. Each has a form for each place that its operands x and y can be in: see OperandForm. */ \
  SUTRA_REAL_FORMS(X, add)            /* ! A = x + y, of reals. */ \
  SUTRA_REAL_FORMS(X, subtract) \
  SUTRA_REAL_FORMS(X, subtract_from)  /* ! A = y - x. */ \
  SUTRA_REAL_FORMS(X, multiply) \
  SUTRA_REAL_FORMS(X, divide) \
  SUTRA_REAL_FORMS(X, min) \
  SUTRA_REAL_FORMS(X, max) \
  SUTRA_REAL_FORMS(X, less)           /* Test: x < y, of reals. If y is a field, it is multiplied by K first. */ \
  SUTRA_REAL_FORMS(X, less_equal) \
  SUTRA_REAL_FORMS(X, greater) \
  SUTRA_REAL_FORMS(X, greater_equal) \
  SUTRA_REAL_FORMS(X, equal) \
  SUTRA_FORMS(X, add_int)        /* A = x + y, of integers. The result is known to fit. */ \
  SUTRA_FORMS(X, subtract_int) \
  SUTRA_FORMS(X, multiply_int) \
  SUTRA_FORMS(X, remainder_int)  /* ! */ \
  SUTRA_FORMS(X, min_int) \
  SUTRA_FORMS(X, max_int) \
  SUTRA_FORMS(X, less_int)       /* Test: x < y, of integers. */ \
  SUTRA_FORMS(X, equal_int) \
  X(to_real)           /* A = B, which is any number, as a real. */ \
  X(distance)          /* A = the distance between the Points in the operands, which have b axes of type `kind`. */ \
  X(distance_2f)       /* The same for two axes of float. */ \
  X(distance_apart)    /* The same for c axes, whose ends are pairs of numbers in the registers from B on. */ \
  /* Values of any type */ \
  X(need_number)       /* ! A = B, which must be a number, as the [string_view] needs one. */ \
  X(need_value)        /* ! A must not be missing. */ \
  X(freeze)            /* ! A = a copy of B that stays as it is. If `kind` is 1, only of what needs that to be compared. */ \
  X(arithmetic)        /* ! A = B and C joined by the Arithmetic `kind`. A point goes in the room at k. */ \
  X(number_function)   /* ! A = the NumberFunction `kind` of the number B. */ \
  X(negate)            /* A = -B. */ \
  X(extreme)           /* A = the greater of the numbers B and C; if `kind` is 1, the lesser. */ \
  X(any_distance)      /* ! A = the distance from B to C. */ \
  X(random) \
  X(random_int)        /* ! A = an integer from B to C. */ \
  X(call_builtin)       /* ! A = the Builtin `kind` of the c registers from B on. A point goes in the room at k. */ \
  X(collect)           /* ! A = the list or object [Term], whose parts are in the registers from B on. */ \
  X(pass)              /* ! Puts at c the address of B as argument k. A plain number of type `kind` is kept in A. */ \
  X(call_game)         /* A = the [Callback] of the addresses at b. `kind` is its type if that is a plain number. */ \
  X(compare)           /* ! Test: A and B stand as the Comparator `kind` says. */ \
  X(compare_variable)  /* Test: the number variable at word a and the Cell of `constant` stand so. */ \
  X(truthy)            /* ! Test. */ \
  X(present)            /* Test: A is neither missing nor null. If `kind` is 1, null will do. */ \
  X(contains)          /* ! Test: A is in B. */ \
  X(in_state)          /* Test: the [StateQuery] holds. */ \
  X(begin_loop)        /* ! A and the register after it = a LoopState for the list B. */ \
  X(next_item)         /* ! Test: loop A has another item of the list B. If so, C = that, of type `kind`. */ \
  X(keep_best)          /* ! If the score B beats A's, by the loop [Term], A and the next = it and the index of loop C. */ \
  X(best_item)          /* A = the item of the list B at index C, or null if there is none. */ \
  X(begin_gathering)    /* A = an empty list with room for every item of loop C. */ \
  X(gather_item)        /* ! Adds to list A a copy of B; or if `kind` is 1, the index of loop C's item. */ \
  X(fetch_items)        /* Puts the items of the list B in the place of their indices in A. */ \
  /* Attributes */ \
  X(call_attribute)    /* ! A = the [CompiledAttribute], or if `kind` is 1 its base. */ \
  X(apply_modifiers)   /* ! Passes A through the agent's list of modifiers for the [CompiledAttribute]. */ \
  X(need_attribute)    /* ! A must be a value that the [CompiledAttribute] can have. */ \
  X(announce)          /* Queues `changed:` for the [CompiledAttribute] unless A is what word b holds. */ \
  X(queue_is_empty)    /* Test. */ \
  /* Writes, each of A and for a [PropertyWrite] */ \
  X(store_f32)         /* ! Leap. The real goes to offset c of B. */ \
  X(store_last_f32)    /* ! Leap. The same, where A is the last real. */ \
  X(store_i32)         /* ! Leap. The same for an integer. */ \
  X(store_number)      /* ! Leap. The same for any value, to a field of type `kind`. */ \
  X(store_event)       /* ! Leap. The same, to a member of the event's data. */ \
  X(store_variable)     /* ! Leap. The same, to the variable at word b, if bit Tag of c is set. */ \
  X(write)             /* ! Leap. Any path. Its computed steps are in the registers from c on. */ \
  X(check_write)       /* ! Only asks whether it would fit. `kind` is the type of a plain field. */ \
  X(check_i32)         /* ! The same for a `store_i32`. */ \
  X(lacks_field)       /* Test: the entity has no value there. */ \
  /* Events, each for an [EventPlan] */ \
  X(fire)              /* Leap. Tells of an action with fixed data, on channel a. Here K is the [EventSite]. */ \
  X(fire_computed)     /* Leap. The same with values from registers, which need no copy. */ \
  X(fire_any)          /* ! Leap. The same with any data, and a tracer hears it too. */ \
  X(request)           /* ! Leap. Queues an emit, goto, attach or detach. A is the duration, if that is computed. */ \
  X(task)              /* ! Starts or updates the task at word a. Table, by its Status; or leap if it has only begun to run. */ \
  X(consume)           /* Leap. */ \
  X(is_consumed)       /* Test. */ \
  /* Running nodes */ \
  X(resume)            /* Table, by word a. */ \
  X(resume_apart)      /* The same. It branches on the word at once, as a wrong guess costs more the later it is found. */ \
  X(word_is)           /* Test: word a is b. */ \
  X(set_word)          /* Leap. Word a = b. */ \
  X(take_side)         /* Leap. The same, but if it was another mark the [CompiledNode] is halted first. */ \
  X(settle)            /* Leap. The same, but if it was more than c, that child of the [CompiledNode] is halted first. */ \
  X(halt)              /* Halts the [CompiledNode]. */ \
  X(draw_order)        /* ! Shuffles the [CompiledNode]'s children, by the weights A if it has any. */ \
  X(rank_children)      /* ! Orders the [CompiledNode]'s children by the scores from A on, which its bias follows. */ \
  X(pick_child)        /* Table, by the child of the shuffled [CompiledNode] whose turn A is; the last entry is for none. */ \
  X(settle_turn)       /* Leap. As `settle`, for turn A. If `kind` is 1 that child is running. */ \
  X(count_children)    /* A and B = how many of a parallel [CompiledNode] have failed and have succeeded. */ \
  X(take_items)         /* ! A = the list B for the `each` [CompiledNode], or if `kind` is 1 a copy of that. */ \
  X(next_round)         /* ! Test: the `each` [CompiledNode] has another item of the list A. */ \
  X(every)              /* Table: the last Status, at word c, until the time at word b; then 2. It is 3 if mark a is set. */ \
  X(next_period)        /* Starts the next, which is B flicks long. If `kind` is 1, a first one is a random share of that. */ \
  X(measure)           /* ! A = the number B as a time in flicks, or if `kind` is 1 as a count. */ \
  X(load_word)         /* A = word b. */ \
  X(store_word)        /* Word a = B. */ \
  X(load_time)         /* A = the time at word b. */ \
  X(store_time)        /* The time at word a = B, or if `kind` is 1 that long from now. */ \
  X(elapsed)           /* Test: it is at least K flicks after the time at word a. */ \
  X(shared_is_up)       /* Test: the time at the root's word a has come. */ \
  X(store_shared)       /* The time at the root's word a = B from now. */ \
  X(wait)              /* Unless mark a is set, sets the deadline at word b to K from now, and leaps. Table: 0 if it is up. */ \
  X(call_map)          /* A = the entity. Calls the [Callback], and a copy that it gives takes the entity's place. */ \
  X(restore_entity)    /* The entity is A again. */ \
  /* Blocks */ \
  X(is_active)         /* Test: word a is the mark of an active block. */ \
  X(after_is_up)       /* Test: the computed time of the [CompiledTransition] has passed. */ \
  X(transition)        /* Leap. Takes the [CompiledTransition]. */ \
  X(try_transitions)   /* Takes the first that is due of the machine [CompiledBlock], by their own routines. */ \
  X(call_behavior)     /* Calls the Hook `kind` of the C++ behavior of a [CompiledBlock], for its handler a. */ \
  X(prefetch_words)    /* Asks for the a bytes of this agent's words, and for those where the next one's may be. */ \
  X(detach_expired) \
  X(has_attached)      /* Test. It does not hold in a call with no agent. */ \
  X(tick_attached)     /* Ticks the Phase `kind` of the attached behaviors, and adds their status. */ \
  X(pass_attached)     /* The same where each would only succeed, so none is fetched from the heap. */ \
  X(offer_attached)    /* Test: an attached behavior consumes the event on channel a. */
// clang-format on

enum class Opcode : std::uint16_t {
#define SUTRA_ENUMERATOR(name) name,
  SUTRA_OPCODES(SUTRA_ENUMERATOR)
#undef SUTRA_ENUMERATOR
};

/// Going from one instruction to the next costs more than most arithmetic, so a typed one fetches its own operands.
/// x is B, or the entity's field at offset b. y is C, the field at offset c, or K. A field is a float for reals, and a
/// 32-bit integer for integers.
/// A real takes long to go through memory and back, so x may also be "the last real": B, where the instruction before
/// has just computed that, and the processor still has it at hand.
struct OperandForm {
  enum class In : std::uint8_t { a_register, a_field, the_constant, the_last_real };

  Opcode family;  // Its form for two registers.
  In x = In::a_register;
  In y = In::a_register;

  [[nodiscard]] static constexpr bool is_typed(Opcode op) { return op >= Opcode::add && op < Opcode::to_real; }
  [[nodiscard]] static constexpr OperandForm of(Opcode op) {
    const auto number = static_cast<unsigned>(op);
    const unsigned index = op < Opcode::add_int ? (number - static_cast<unsigned>(Opcode::add)) % 9
                                                : (number - static_cast<unsigned>(Opcode::add_int)) % 6;
    return {static_cast<Opcode>(number - index), index < 6 ? static_cast<In>(index / 3) : In::the_last_real,
            static_cast<In>(index % 3)};
  }
  [[nodiscard]] constexpr Opcode opcode() const {
    const unsigned row = x == In::the_last_real ? 2 : static_cast<unsigned>(x);
    return static_cast<Opcode>(static_cast<unsigned>(family) + 3 * row + static_cast<unsigned>(y));
  }
  [[nodiscard]] constexpr bool is_of_integers() const { return family >= Opcode::add_int; }
};

/// Whether the instruction leaves A as the last real, if that is a real.
[[nodiscard]] constexpr bool leaves_last_real(Opcode op) {
  return (op >= Opcode::add && op < Opcode::less) || op == Opcode::load_f32 || op == Opcode::clock ||
         op == Opcode::to_real || op == Opcode::distance_2f || op == Opcode::distance_apart;
}

/// The `kind` of a `task`.
enum class TaskData : std::uint8_t {
  fixed,
  computed,
  remembered,  // What is not a number is read from variables, which no callback can change.
  any,
};

/// What a `probe` tells, and of which [thing].
enum class ProbeKind : std::uint8_t {
  begin_node,        // [CompiledNode]
  end_node,          // With Status a.
  begin_condition,   // [Term]
  end_condition,     // a is 1 if it held.
  no_answer,         // The condition has none, for the reason that the Run has.
  operand,           // A is a value that the condition is decided by.
  scalar_operand,    // The same, unless it is a list or an object.
  wrote,             // A went to the [PropertyWrite].
  cooling,           // [CompiledNode]
  ticking,           // [CompiledBlock]
  handling,          // [CompiledHandler]
  begin_transition,  // [CompiledTransition]
  end_transition,    // a is 1 if it is taken.
};

struct Instruction {
  Opcode op = Opcode::end;
  std::uint8_t kind = 0;
  std::uint8_t raise = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::int32_t next = 0;  // These two are in bytes from this instruction.
  std::int32_t other = 0;
  std::uint64_t k = 0;

  [[nodiscard]] SUTRA_INLINE double real() const { return load_as<double>(&k); }
  [[nodiscard]] SUTRA_INLINE std::int64_t integer() const { return static_cast<std::int64_t>(k); }
  template <class T>
  [[nodiscard]] SUTRA_INLINE const T& get() const {
    return *reinterpret_cast<const T*>(static_cast<std::uintptr_t>(k));
  }
  template <class Enum>
  [[nodiscard]] SUTRA_INLINE Enum kind_as() const {
    return static_cast<Enum>(kind);
  }
  /// Item `index` of its operands, taken as an array of T.
  template <class T>
  [[nodiscard]] SUTRA_INLINE T operand(std::size_t index = 0) const {
    return load_as<T>(at_offset(this + 1, index * sizeof(T)));
  }
  [[nodiscard]] SUTRA_INLINE const Instruction* moved(std::int32_t bytes) const {
    return reinterpret_cast<const Instruction*>(reinterpret_cast<const std::byte*>(this) + bytes);
  }
};
static_assert(sizeof(Instruction) == 32);

/// What a `present` tests.
[[nodiscard]] SUTRA_INLINE bool is_present(const Instruction& test, Tag tag) {
  return tag > (test.kind != 0 ? Tag::missing : Tag::null);
}

/// The register that the instruction takes from the last real, if there is one.
[[nodiscard]] inline Register last_real_of(const Instruction& instruction) {
  if (instruction.op == Opcode::store_last_f32) return instruction.a;
  const bool takes_it =
      OperandForm::is_typed(instruction.op) && OperandForm::of(instruction.op).x == OperandForm::In::the_last_real;
  return takes_it ? instruction.b : no_register;
}

/// What `distance_apart` gives, where `number(r)` is the double in a register.
template <class F>
[[nodiscard]] SUTRA_INLINE double distance_apart(const Instruction& instruction, F number) {
  double sum = 0;
  for (Register r = instruction.b, end = r + 2 * instruction.c * register_size; r != end; r += 2 * register_size) {
    const double gap = number(r) - number(r + register_size);
    sum += gap * gap;
  }
  return std::sqrt(sum);
}

/// The operands of `distance`: where each point's axes are.
struct Point {
  Register base = 0;
  std::array<std::uint32_t, 3> offsets{};

  bool operator==(const Point&) const = default;
};

}  // namespace sutra::detail
