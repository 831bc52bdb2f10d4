// `test --update`: what happened, written into the scenario's own text.
#pragma once

#include <nlohmann/json.hpp>

#include "scenario.hpp"

namespace cli {

/// A stretch of a file, and what takes its place.
struct Splice {
  std::size_t offset;
  std::size_t length;
  std::string text;
};

/// Makes the step expect these events. An expectation that still holds stays as it is written, and one of an event that
/// has changed keeps its keys. Both keep their comments.
[[nodiscard]] Splice record_step(const Scenario& scenario, const Step& step, const std::vector<nlohmann::json>& events);
/// The splices are in the order of the file.
[[nodiscard]] std::string spliced(std::string_view file, const std::vector<Splice>& splices);

}  // namespace cli
