// What native code is made of: the instructions' own bodies, given constant operands and registers that are locals.
#pragma once

#include <sutra/version.hpp>

#include "runtime/instructions/bodies.hpp"

namespace sutra::detail {

/// A register as a local variable. It has its value both as bits and as a real, and the compiler drops the one that
/// nothing reads. So a real stays in a floating-point register, and a tag that is known costs nothing.
struct LocalRegister {
  std::uint64_t head;
  std::uint64_t bits;
  double real;
};

/// Each index must be a constant once the body is inlined, and no call may be given the locals' address.
class InLocals {
 public:
  static constexpr bool is_in_frame = false;

  SUTRA_INLINE InLocals(LocalRegister* locals, std::uint32_t kept_distances)
      : locals_(locals), kept_distances_(kept_distances) {}

  [[nodiscard]] SUTRA_INLINE std::uint64_t head(Register r) const { return at(r).head; }
  [[nodiscard]] SUTRA_INLINE std::uint64_t bits(Register r) const { return at(r).bits; }
  [[nodiscard]] SUTRA_INLINE double real(Register r) const { return at(r).real; }
  [[nodiscard]] SUTRA_INLINE Cell cell(Register r) const { return cell_from(head(r), bits(r)); }

  SUTRA_INLINE void set_head(Register r, std::uint64_t value) const { at(r).head = value; }
  SUTRA_INLINE void set_bits(Register r, std::uint64_t value) const {
    at(r).bits = value;
    at(r).real = load_as<double>(&value);
  }
  SUTRA_INLINE void set_bits(Register r, double value) const {
    at(r).bits = load_as<std::uint64_t>(&value);
    at(r).real = value;
  }
  SUTRA_INLINE void load(Register to, const void* from) const {
    set_head(to, load_as<std::uint64_t>(from));
    set_bits(to, load_as<std::uint64_t>(at_offset(from, 8)));
  }
  SUTRA_INLINE void copy(Register from, void* to) const { Registers(to).set(0, head(from), bits(from)); }

  [[nodiscard]] SUTRA_INLINE std::uint32_t kept_distances() const { return kept_distances_; }
  SUTRA_INLINE void load_distances(Registers frame) const {
    static_assert(registers::distance_count == 4);
    load_distance(frame, 0);
    load_distance(frame, 1);
    load_distance(frame, 2);
    load_distance(frame, 3);
  }

 private:
  [[nodiscard]] SUTRA_INLINE LocalRegister& at(Register r) const { return locals_[r / register_size]; }
  SUTRA_INLINE void load_distance(Registers frame, std::uint32_t index) const {
    const Register r = registers::first_distance + index * register_size;
    if (index >= kept_distances_) return;
    set_head(r, head_of({Tag::real}));
    set_bits(r, frame.real(r));
  }

  LocalRegister* locals_;
  std::uint32_t kept_distances_;
};

/// What one piece of a long routine leaves for the next.
struct Relay {
  static constexpr std::uint32_t ended = UINT32_MAX;
  /// A routine that has more keeps them all in its frame.
  static constexpr std::uint32_t most_locals = 64;

  std::uint32_t at = 0;  // The instruction to go on from.
  unsigned status = 0;
  std::array<std::array<std::uint64_t, 2>, most_locals> registers;  // Written before they are read.
};

/// Gives the number of the next piece, or `Relay::ended`.
using NativePiece = std::uint32_t (*)(Run& run, const Routine& routine, void* frame, Relay& relay);

SUTRA_INLINE Status run_pieces(const NativePiece* pieces, Run& run, const Routine& routine, void* frame) {
  Relay relay;
  std::uint32_t piece = pieces[0](run, routine, frame, relay);
  while (piece != Relay::ended) piece = pieces[piece](run, routine, frame, relay);
  return status_of(relay.status);
}

/// The exit that an instruction took: one of these, or the number of an entry in its table.
using Took = std::uint32_t;
namespace exits {
inline constexpr Took next = UINT32_MAX;
inline constexpr Took other = UINT32_MAX - 1;
inline constexpr Took failed = UINT32_MAX - 2;
}  // namespace exits

template <class Storage>
class NativeFrame : public Frame<Storage> {
 public:
  using Frame<Storage>::r;
  using Frame<Storage>::memory;

  SUTRA_INLINE NativeFrame(Run& in, const Routine& of, void* frame, Storage values)
      : Frame<Storage>(in, of, RegistersIn<Storage>(values), Registers(frame)) {}

  /// The instruction as the running rules have it, for the operands that vary.
  [[nodiscard]] SUTRA_INLINE const Instruction& operator[](std::uint32_t index) const { return this->code[index]; }
  [[nodiscard]] SUTRA_INLINE std::uint32_t operand(std::uint32_t index, std::size_t which) const {
    return (*this)[index].template operand<std::uint32_t>(which);
  }

  /// Does the instruction at `index`. Operands come and exits go as plain numbers: in a long function, GCC leaves the
  /// stores to a struct even if nothing reads it.
  template <Opcode Op, std::uint8_t Kind = 0, std::uint8_t Status = 0>
  SUTRA_INLINE Took step(std::uint32_t index, std::uint32_t a = 0, std::uint32_t b = 0, std::uint32_t c = 0,
                         std::uint64_t k = 0) {
    Instruction i{.op = Op, .kind = Kind, .status = Status, .a = a, .b = b, .c = c, .k = k};
    return take<Op>(index, i);
  }
  /// The same for a wide one.
  template <Opcode Op, std::uint8_t Kind = 0, std::uint8_t Status = 0>
  SUTRA_INLINE Took step(std::uint32_t index, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint64_t k,
                         std::uint32_t w0, std::uint32_t w1, std::uint32_t w2, std::uint32_t w3, std::uint32_t w4 = 0,
                         std::uint32_t w5 = 0, std::uint32_t w6 = 0, std::uint32_t w7 = 0) {
    std::array<Instruction, 2> wide{{{.op = Op, .kind = Kind, .status = Status, .a = a, .b = b, .c = c, .k = k}}};
    std::array operands{w0, w1, w2, w3, w4, w5, w6, w7};
    std::memcpy(static_cast<void*>(&wide[1]), &operands, sizeof(Instruction));
    return take<Op>(index, wide[0]);
  }

  /// These two are for the registers that a body passes to a call.
  SUTRA_INLINE void put_in_frame(Register which) const {
    if constexpr (!Storage::is_in_frame) r.copy(which, memory.at(which));
  }
  SUTRA_INLINE void take_from_frame(Register which) const {
    if constexpr (!Storage::is_in_frame) r.load(which, memory.at(which));
  }

  SUTRA_INLINE void hand_on(Relay& relay, Register which) const {
    r.copy(which, &relay.registers[which / register_size]);
  }
  SUTRA_INLINE void take_over(const Relay& relay, Register which) const {
    r.load(which, &relay.registers[which / register_size]);
  }
  SUTRA_INLINE std::uint32_t leave(Relay& relay, std::uint32_t piece, std::uint32_t at) const {
    relay.at = at;
    relay.status = this->status;
    return piece;
  }

 private:
  static constexpr bool can_go_general(Opcode op) {
    return info(op).has(effects::fails) && (OperandForm::is_typed(op) || info(op).k == OperandRole::write);
  }

  template <Opcode Op>
  SUTRA_INLINE Took take(std::uint32_t index, const Instruction& i) {
    this->pc = this->code + index;
    Exit exit = body(Doing<Op>(), *this, i);
    if constexpr (can_go_general(Op)) {
      if (SUTRA_SELDOM(exit.way == Exit::general)) exit = in_general<Op>(i);
    }
    if (exit.way == Exit::entry) return exit.index;
    return exit.way == Exit::failed ? exits::failed : (exit.way == Exit::other ? exits::other : exits::next);
  }

  template <Opcode Op>
  SUTRA_INLINE Exit in_general(const Instruction& i) {
    constexpr OpcodeRow row = info(Op);
    constexpr bool is_write = row.k == OperandRole::write;
    if constexpr (is_write) put_in_frame(i.a);
    if constexpr (!is_write && row.roles[1] == OperandRole::in) put_in_frame(i.b);
    if constexpr (!is_write && row.roles[2] == OperandRole::in) put_in_frame(i.c);
    if (!do_in_general(this->run, this->routine, this->index(), memory.at(0))) return Exit::failed;
    if constexpr (row.has(effects::accumulates))
      r.set_real(i.a, memory.real(i.a));
    else if constexpr (!is_write)
      take_from_frame(i.a);
    return row.flow == Flow::jump ? Exit::next : Exit::straight;
  }
};

namespace registers {
/// The register of this number.
[[nodiscard]] SUTRA_INLINE constexpr Register r(std::uint32_t number) { return number * register_size; }
}  // namespace registers

}  // namespace sutra::detail
