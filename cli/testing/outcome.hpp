// Plays one scenario, and compares what happened with what it expects.
#pragma once

#include <functional>
#include <sutra/tracer.hpp>

#include "console/input.hpp"
#include "scenario/simulation.hpp"
#include "testing/update.hpp"

namespace cli {

struct Outcome {
  std::string file;
  std::string name;
  std::string failure{};          // Empty if it passed. Safe to print.
  sutra::Diagnostics warnings{};  // Of one that passed. Those of a failure are in its text, which they often explain.
  bool played = false;            // It ran to its end with no error that it does not expect.
  Splices updates{};              // What would make its steps expect what happened.
  std::vector<sutra::Reach> coverage{};
  sutra::Reach rules{};  // Where they begin. It counts 1 if they loaded.
  double seconds = 0;
  sutra::JsonText scenario{};
  std::optional<Moment> failed_at{};  // Where it first went wrong, if that was in a step.
};

/// What looks on while a scenario is played. Each may be absent.
struct Onlookers {
  sutra::Tracer* tracer = nullptr;
  std::function<void(std::string_view path)> reading{};
  bool updating = false;
  std::function<bool(double dt)> may_tick{};
  std::function<sutra::Result<std::string>(std::string_view path)> read = read_text;
  std::function<void(sutra::RuleSet& rules)> loaded{};
};

[[nodiscard]] Outcome play_scenario(const sutra::JsonText& json, const std::string& file, const Onlookers& onlookers);

}  // namespace cli
