// What a block of rows costs in lanes, and what it would cost as native code, one row after another. The library reads
// no clock, so these are estimates. They are in tenths of a nanosecond, and were fitted on x86-64 with AVX2.
#pragma once

#include <algorithm>

#include "program/instructions.hpp"

namespace sutra::detail {

class BlockCosts {
 public:
  explicit BlockCosts(std::size_t rows) : in_lanes_(block), native_(rows * call) {}

  /// `rows` have reached an instruction.
  void add_step(const Instruction& i, std::size_t rows) {
    in_lanes_ += step + rows * row_in_lanes(i.op);
    native_ += rows * row_in_native_code(i.op);
  }
  /// Lanes do not branch. A processor guesses wrong about as often as the rarer way is taken.
  void add_branch(std::size_t one_way, std::size_t other_way) { native_ += std::min(one_way, other_way) * wrong_guess; }
  /// The interpreter finishes their ticks.
  void add_hand_overs(std::size_t rows) { in_lanes_ += rows * hand_over; }

  [[nodiscard]] bool favour_lanes() const { return in_lanes_ <= native_; }

 private:
  static constexpr std::size_t block = 400;
  static constexpr std::size_t step = 400;
  static constexpr std::size_t hand_over = 200;
  static constexpr std::size_t call = 30;
  static constexpr std::size_t wrong_guess = 80;

  static std::size_t row_in_lanes(Opcode op) {
    if (op == Opcode::ranges || op == Opcode::fire || op == Opcode::jump) return 1;
    if (!OperandForm::is_typed(op)) return 10;
    const OperandForm form = OperandForm::of(op);
    if (form.family == Opcode::remainder_int) return 20;
    return form.x == OperandForm::In::a_field || form.y == OperandForm::In::a_field ? 4 : 1;
  }
  static std::size_t row_in_native_code(Opcode op) {
    if (op == Opcode::fire || op == Opcode::fire_computed) return op == Opcode::fire ? 20 : 100;
    return op == Opcode::ranges || OperandForm::is_typed(op) ? 2 : 5;
  }

  std::size_t in_lanes_;
  std::size_t native_;
};

}  // namespace sutra::detail
