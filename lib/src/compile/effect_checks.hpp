#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Finds writes and detaches that cannot do what they say. Each depends on other parts of the rules, so this needs the
/// whole resolved program.
void check_effects(const CompiledProgram& program, Report& report);

}  // namespace sutra::detail
