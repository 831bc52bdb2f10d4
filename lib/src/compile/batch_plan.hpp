#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Decides what a batch may do for a block of rows at once.
void plan_batch(CompiledProgram& program);

}  // namespace sutra::detail
