#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Finds what each variable and each term is expected to be. It sets the variables' `storage` and the terms'
/// `expected`, and reports the members that an expected struct does not have.
void infer_types(CompiledProgram& program, Report& report);

}  // namespace sutra::detail
