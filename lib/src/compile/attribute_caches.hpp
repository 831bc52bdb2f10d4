#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Sets each attribute's `cache`. One has none if a limit or a modifier reads more than its value and its options.
void choose_caches(CompiledProgram& program);

}  // namespace sutra::detail
