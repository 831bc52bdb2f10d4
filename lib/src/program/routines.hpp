#pragma once

#include "program/program.hpp"

namespace sutra::detail {

struct NamedRoutine {
  std::string name;  // A path in the rules, such as `states.chase.enter`. Several routines may have the same.
  const Routine* routine;
};

/// Every routine of the untraced code, in an order that depends on the rules alone.
[[nodiscard]] std::vector<NamedRoutine> routines_of(const CompiledProgram& program);

}  // namespace sutra::detail
