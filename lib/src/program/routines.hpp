#pragma once

#include "program/program.hpp"

namespace sutra::detail {

struct NamedRoutine {
  std::string name;  // A path in the rules, such as `states.chase.enter`. Several routines may have the same.
  const Routine* routine;
};

/// The routines that get native code, in an order that depends on the rules alone. Those are all of the untraced code
/// but a behavior's spare copy, which would double the time to compile.
[[nodiscard]] std::vector<NamedRoutine> routines_of(const CompiledProgram& program);

}  // namespace sutra::detail
