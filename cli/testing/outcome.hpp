// Plays one scenario, and compares what happened with what it expects.
#pragma once

#include <functional>
#include <sutra/tracer.hpp>

#include "scenario.hpp"

namespace cli {

struct Outcome {
  std::string file;
  std::string name;
  std::string failure{};  // Empty if it passed. Safe to print.
  bool played = false;    // It ran to its end with no error that it does not expect.
  /// For each step, its events as the JSON of an `expect`, if they are not what it expects now.
  std::vector<std::pair<Step, std::vector<std::string>>> recorded{};
  std::vector<sutra::Reach> coverage{};
  sutra::JsonText scenario{};
};

/// What looks on while a scenario is played. Each may be absent.
struct Onlookers {
  sutra::Tracer* tracer = nullptr;
  std::function<void(std::string_view path)> reading{};
};

[[nodiscard]] Outcome play_scenario(const sutra::JsonText& json, const std::string& file, const Onlookers& onlookers);

}  // namespace cli
