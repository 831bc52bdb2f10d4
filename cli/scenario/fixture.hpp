// One entity, a list of them, JSON Lines, or a scenario. Each is read as a scenario whose entities come one at a time.
#pragma once

#include "scenario/scenario.hpp"

namespace cli {

class Fixture {
 public:
  /// Ends the program if the file is bad. The name, unless it is empty, picks one of a list of scenarios.
  Fixture(const std::string& path, const std::string& scenario_name);
  explicit Fixture(Scenario given) : scenario(std::move(given)), list_(scenario.entities) {}

  /// After the last entity, a value that does not exist.
  [[nodiscard]] sutra::JsonText next_entity();

  /// Whether one of its entities may lead to another, as far as can be told without reading them all.
  [[nodiscard]] bool has_handles() const;

  Scenario scenario;

 private:
  std::optional<sutra::JsonStream> lines_;
  std::vector<sutra::JsonText> read_ahead_;
  sutra::JsonText list_;
  std::size_t next_ = 0;
};

}  // namespace cli
