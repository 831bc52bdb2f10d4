// `test --update`: what happened, written into the scenario's own text.
#pragma once

#include <nlohmann/json.hpp>

#include "scenario/scenario.hpp"
#include "syntax/rewrite/edits.hpp"

namespace cli {

using sutra::detail::Splices;

/// Makes the step expect these events. An expectation that still holds stays as it is written, and one of an event that
/// has changed keeps its keys. Both keep their comments.
[[nodiscard]] Splices record_step(const Scenario& scenario, const Step& step,
                                  const std::vector<nlohmann::json>& events);

}  // namespace cli
