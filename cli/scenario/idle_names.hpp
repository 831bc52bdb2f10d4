// What a scenario supplies or sends under a name that its rules do not have, so that it does nothing.
#pragma once

#include "scenario/rule_names.hpp"
#include "scenario/scenario.hpp"

namespace cli {

/// Whether there is anything to look at, as the rules' names take time to gather.
[[nodiscard]] bool speaks_of_rules(const Scenario& scenario);

/// `with` is the scenario's own definitions, as they were read. A test that supplies what names nothing checks less
/// than it seems to, so there `severity` is that of an error.
/// `names` are those of the rules, and `all_names` those with the scenario's own definitions.
[[nodiscard]] sutra::Diagnostics idle_names(const Scenario& scenario, const RuleNames& names,
                                            const RuleNames& all_names, sutra::Severity severity);
/// An error for each answer that is for a condition, and is neither true nor false.
[[nodiscard]] sutra::Diagnostics misfit_answers(const Assumptions& answers, const RuleNames& names);
/// Names that playing the scenario would fail on, for an editor, which does not play it.
[[nodiscard]] sutra::Diagnostics impossible_steps(const Scenario& scenario, const RuleNames& names,
                                                  const std::vector<std::string>& variables);
[[nodiscard]] sutra::Diagnostics unhandled_events(const Scenario& scenario, const RuleNames& names);

}  // namespace cli
