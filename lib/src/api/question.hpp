#pragma once
// An expression that is asked from outside the rules: by a breakpoint, by `evaluate_condition` or by a scenario's
// check. It is compiled as small rules of its own, with the definitions of the rules that it is about. Those get copies
// of the agent's variables, states, cooldowns and clock, so that asking changes nothing.

#include "tools/trace/values.hpp"

namespace sutra::detail {

/// Each with the value that rules read.
[[nodiscard]] std::vector<std::pair<std::string_view, Cell>> resolved_attributes(const Agent& agent, Subject subject);

class Question {
 public:
  /// What the names in a question mean.
  struct Rules {
    const Block& document;
    const Document& overrides;
    const Bindings& bindings;
  };

  /// Where several live variables have one name, it means that of `owner`, or else the innermost.
  explicit Question(std::string text, std::string owner = {}) : text_(std::move(text)), owner_(std::move(owner)) {}

  /// As an `if`. `event` is what `event.x` reads. The agent's rules must be the same for every call.
  Result<bool> holds(const Agent& agent, Subject subject, Cell event);
  /// The same with no agent, so it is an error if the condition needs one.
  Result<bool> holds(const Rules& rules, Subject subject);
  Result<Literal> value(const Agent& agent, Subject subject);
  /// What would be wrong with it as an `if` for any agent, whichever variables that has at the time.
  Result<> check(const CompiledProgram& rules);

  /// A key that is missing then comes with a warning, whatever the rules do about one.
  bool warns_of_missing = false;

 private:
  using Values = std::map<std::string_view, Cell>;

  /// `keys` are those of the small rules, but for their tree.
  Result<> compile(const Rules& rules, Literal keys, bool as_condition);
  /// It does not exist if the condition does not hold.
  Result<Literal> answer(const Agent* agent, const Values& values, Subject subject, Cell event) const;
  Result<Literal> ask_agent(const Agent& agent, Subject subject, Cell event, bool as_condition);

  std::string text_;
  std::string owner_;
  std::string compiled_from_;
  ProgramRef program_;
};

}  // namespace sutra::detail
