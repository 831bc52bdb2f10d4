#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Gives each block, node, variable and attribute its place among an agent's words.
void lay_out_agent(CompiledProgram& program);

}  // namespace sutra::detail
