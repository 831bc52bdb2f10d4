// What a scenario supplies or sends under a name that its rules do not have, so that it does nothing.
#pragma once

#include "rule_names.hpp"
#include "scenario.hpp"

namespace cli {

/// Whether there is anything to look at, as the rules' names take time to gather.
[[nodiscard]] bool speaks_of_rules(const Scenario& scenario);

/// `with` is the scenario's own definitions, as they were read.
[[nodiscard]] sutra::Diagnostics idle_names(const Scenario& scenario, const sutra::JsonText& with, RuleNames names);
/// Names that playing the scenario would fail on, for an editor, which does not play it.
[[nodiscard]] sutra::Diagnostics impossible_steps(const Scenario& scenario, const RuleNames& names,
                                                  const std::vector<std::string>& variables);
[[nodiscard]] sutra::Diagnostics unhandled_events(const Scenario& scenario, const RuleNames& names);

}  // namespace cli
