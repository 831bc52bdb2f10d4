// Bytecode as text, for tests and for work on the compiler.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// A line for each instruction, such as `3  less_fk @4 25 -> 4 else 7`. `r` is a register, `w` a word of the agent, `t`
/// a temporary and `@` an offset. After an arrow, `+s` and `+r` add success and running to the status.
[[nodiscard]] std::string disassemble(const Routine& routine);
/// Of what the instruction names in the pool. It may be empty.
[[nodiscard]] std::string subject_name(const Routine& routine, const Instruction& i);

}  // namespace sutra::detail
