// What native code is written from: a routine's bytecode, without what may differ where that code runs. The code is
// right for any routine that has the same.
#pragma once

#include <optional>

#include "program/bytecode.hpp"

namespace sutra::detail {

/// Which of the two structs' offsets are constants in native code. It reads any others from the bytecode that it stands
/// in for, which costs a tick of plain comparisons a sixth more.
struct FixedLayout {
  bool entity = false;
  bool game = false;
};

struct PortableInstruction {
  using Index = std::uint32_t;  // Of an instruction in the routine.

  /// Where an exit goes, and what it adds to the status.
  struct Way {
    Index to = 0;
    std::uint8_t status = 0;
  };

  Index index = 0;
  /// With 0 for each operand that varies or is not used. It takes nothing from the accumulator.
  Instruction instruction{};
  std::array<bool, 4> varies{};  // Of a, b, c and k.
  /// If it is wide. Nothing for one that varies.
  std::vector<std::optional<std::uint32_t>> operands{};
  /// The registers that its body reads from the frame, as it passes them to a call, and those that the call writes.
  std::vector<Register> reads_in_frame{};
  std::vector<Register> writes_in_frame{};
  Register live_end = 0;

  std::optional<Way> next{};  // For a straight one too.
  std::optional<Way> other{};
  std::vector<Way> table{};
  std::optional<Way> on_error{};
  std::optional<Way> on_null{};

  template <class F>
  void each_way(F visit) const {
    for (const auto& way : {next, other, on_error, on_null}) {
      if (way) visit(*way);
    }
    for (const Way& way : table) visit(way);
  }
};

struct PortableCode {
  PortableCode(const Routine& routine, FixedLayout fixed);

  [[nodiscard]] std::uint64_t hash() const;

  std::vector<PortableInstruction> instructions;  // The entries of tables are in those that have them.
  std::uint32_t kept_distances = 0;
};

/// The forms that a routine's native code may have, the fastest first. The last serves every platform. Another comes
/// before it if the routine is mostly reads of a struct that is laid out alike on the usual platforms.
[[nodiscard]] std::vector<PortableCode> native_forms(const CompiledProgram& program, const Routine& routine);

}  // namespace sutra::detail
