// The condition of a breakpoint. It is compiled as small rules of its own, with the definitions of the agent's rules
// and copies of its variables, states and clock, so that asking it changes nothing in the agent.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

class BreakCondition {
 public:
  explicit BreakCondition(std::string text) : text_(std::move(text)) {}

  /// `event` is what `event.x` reads. The agent's rules are the same for every call.
  Result<bool> holds(const Agent& agent, Subject subject, Cell event);
  /// What would be wrong for any agent, whichever variables it has at the time.
  Result<> check(const CompiledProgram& rules);

 private:
  Result<> compile(const CompiledProgram& rules, const std::map<std::string_view, Cell>& values,
                   const std::vector<std::string>& states);

  std::string text_;
  std::string compiled_from_;
  ProgramRef program_;
};

}  // namespace sutra::detail
