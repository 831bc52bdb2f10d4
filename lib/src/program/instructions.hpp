// An instruction and its operands. Every rule runs as this bytecode, one entity at a time in the interpreter, or a
// block of rows at a time in lanes. It is never stored: a save names nodes.
#pragma once

#include <cmath>

#include "program/opcodes.hpp"
#include "program/ranges.hpp"
#include "value/arithmetic.hpp"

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

/// How many registers hold a Member, and how many arguments' addresses one holds. They are the same on every platform,
/// so that registers have the same numbers wherever native code was written.
inline constexpr std::size_t registers_a_member = 2;
inline constexpr std::size_t addresses_a_register = 2;
static_assert(sizeof(Member) <= registers_a_member * register_size &&
              addresses_a_register * sizeof(void*) <= register_size);

/// The bytes of a temporary for a point.
inline constexpr std::size_t point_bytes = 3 * sizeof(Member);

inline constexpr std::uint8_t succeeded = 1;
inline constexpr std::uint8_t is_running = 2;

/// Going from one instruction to the next costs more than most arithmetic, so a typed one fetches its own operands.
/// x is B, or the entity's field at offset b. y is C, the field at offset c, or K. A field is a float for reals, and a
/// 32-bit integer for integers.
/// A real takes long to go through memory and back, so x may also be the accumulator: B, where the instruction before
/// has just computed that, and the processor still has it at hand.
struct OperandForm {
  enum class In : std::uint8_t { a_register, a_field, the_constant, the_accumulator };

  Opcode family;  // Its form for two registers.
  In x = In::a_register;
  In y = In::a_register;

  [[nodiscard]] static constexpr bool is_typed(Opcode op) { return op >= Opcode::add && op < Opcode::to_real; }
  [[nodiscard]] static constexpr OperandForm of(Opcode op) {
    const auto number = static_cast<unsigned>(op);
    const unsigned index = op < Opcode::add_int ? (number - static_cast<unsigned>(Opcode::add)) % 9
                                                : (number - static_cast<unsigned>(Opcode::add_int)) % 6;
    return {static_cast<Opcode>(number - index), index < 6 ? static_cast<In>(index / 3) : In::the_accumulator,
            static_cast<In>(index % 3)};
  }
  [[nodiscard]] constexpr Opcode opcode() const {
    const unsigned row = x == In::the_accumulator ? 2 : static_cast<unsigned>(x);
    return static_cast<Opcode>(static_cast<unsigned>(family) + 3 * row + static_cast<unsigned>(y));
  }
  [[nodiscard]] constexpr bool is_of_integers() const { return family >= Opcode::add_int; }
};

/// The `kind` of a `task`.
enum class TaskData : std::uint8_t {
  fixed,
  computed,
  direct,  // It stays in the registers, until the task takes it as its struct or asks for an object.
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
  writing,           // The [PropertyWrite] is about to be made.
  took_item,         // [CompiledNode]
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
  std::uint8_t status = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::int32_t next = 0;   // These two are in bytes from this instruction.
  std::int32_t other = 0;  // If it has a table, this is where that ends.
  std::uint64_t k = 0;

  [[nodiscard]] SUTRA_INLINE double real() const { return load_as<double>(&k); }
  [[nodiscard]] SUTRA_INLINE std::int64_t integer() const { return static_cast<std::int64_t>(k); }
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

/// The register that the instruction takes from the accumulator, if there is one.
[[nodiscard]] inline Register accumulated_register(const Instruction& instruction) {
  if (instruction.op == Opcode::store_f32_a) return instruction.a;
  const bool takes_it =
      OperandForm::is_typed(instruction.op) && OperandForm::of(instruction.op).x == OperandForm::In::the_accumulator;
  return takes_it ? instruction.b : no_register;
}

/// Of a line that spans `gap(axis)` on each of two or three axes. With no loop, native code has each operand as a
/// constant.
template <class F>
[[nodiscard]] SUTRA_INLINE double length_of(std::uint32_t axes, F gap) {
  const double x = gap(0);
  const double y = gap(1);
  const double squares = product(x, x) + product(y, y);
  if (axes < 3) return std::sqrt(squares);
  const double z = gap(2);
  return std::sqrt(squares + product(z, z));
}

/// What `distance_apart` gives, where `number(r)` is the double in a register.
template <class F>
[[nodiscard]] SUTRA_INLINE double distance_apart(const Instruction& instruction, F number) {
  return length_of(instruction.c, [&](std::uint32_t axis) SUTRA_INLINE_LAMBDA {
    const Register from = instruction.b + 2 * axis * register_size;
    return number(from) - number(from + register_size);
  });
}

/// An axis of the unit vector. A point of no length stays at 0.
[[nodiscard]] SUTRA_INLINE double direction(double axis, double length) {
  if (SUTRA_SELDOM(length == 0)) return 0;
  return axis / length;
}

/// The operands of `distance`: where each point's axes are.
struct Point {
  Register base = 0;
  std::array<std::uint32_t, 3> offsets{};

  bool operator==(const Point&) const = default;
};

}  // namespace sutra::detail
