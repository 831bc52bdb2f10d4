// What a scenario's tasks do in place of the game's.
#pragma once

#include <nlohmann/json.hpp>
#include <sutra/task.hpp>

#include "scenario/scenario.hpp"

namespace cli {

class StandIns {
 public:
  explicit StandIns(const Casting& first);

  /// For the starts from now on. Tasks that are running keep the stand-ins that they have.
  void recast(const Casting& tasks);
  /// Ends these tasks on their next tick, for each entity that is running them.
  void finish(const Step& step, std::size_t entities);
  /// A warning for each `finish` that found no task running.
  [[nodiscard]] sutra::Diagnostics idle_finishes() const;
  /// `state` is the task's own, in its agent.
  /// It gives the stand-in that ends the task now, or null if that runs on.
  [[nodiscard]] const StandIn* tick(std::size_t entity, const sutra::Task& task, std::uint64_t& state);

  /// How far each entity is in each list of stand-ins. Empty if there are no lists.
  [[nodiscard]] nlohmann::json save() const;
  sutra::Result<> resume(const sutra::JsonText& saved);

 private:
  struct Role {
    std::vector<StandIn> all;  // Those of the scenario, then those of each step so far.
    std::size_t first = 0;     // Where the list that now serves begins.
    std::map<std::size_t, std::size_t> starts{};
  };

  struct Ending {
    StandIn stand_in;
    sutra::JsonText written;
    bool was_used = false;
  };

  [[nodiscard]] const StandIn* ending_for(std::size_t entity, const sutra::Task& task);

  std::vector<Ending> endings_;
  std::map<std::pair<std::string, std::size_t>, std::size_t> due_;  // By task and entity, an index into those.
  std::map<std::string, Role, std::less<>> roles_;
};

}  // namespace cli
