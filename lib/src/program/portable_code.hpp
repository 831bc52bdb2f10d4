// A routine's bytecode without what depends on the platform, or on the rest of the rules. Native code is written from
// this alone, so it is right for any routine that has the same.
#pragma once

#include <optional>

#include "program/bytecode.hpp"

namespace sutra::detail {

/// Native code reads such an operand from the bytecode that it stands in for.
[[nodiscard]] constexpr bool varies(OperandRole role) {
  return role >= OperandRole::temporary && role <= OperandRole::channel;
}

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
  explicit PortableCode(const Routine& routine);

  [[nodiscard]] std::uint64_t hash() const;

  std::vector<PortableInstruction> instructions;  // The entries of tables are in those that have them.
  std::uint32_t kept_distances = 0;
};

}  // namespace sutra::detail
