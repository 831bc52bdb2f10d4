#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// The program must have resolved with no errors. `traced` adds the probes.
void emit_program(const CompiledProgram& program, Bytecode& code, bool traced);

/// Runs a term whose parts are all constants. Nothing if it has no answer.
[[nodiscard]] std::optional<Cell> evaluate_constant(const CompiledProgram& program, const Term& term, Arena& into);

}  // namespace sutra::detail
