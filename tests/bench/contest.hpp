// A contestant does a workload's frames, one at a time. The first of each workload is the baseline of those after it.
#pragma once

#include <functional>
#include <optional>
#include <sutra/sutra.hpp>

#include "workloads/world.hpp"

namespace bench {

using Rules = sutra::Sutra<Entity, Game>;

struct Entrant {
  std::function<void(std::size_t frame)> run;
  /// Of the events of the last `run`.
  std::function<std::uint64_t()> checksum;
  std::function<std::string()> remark{};
  /// Called before each `run`, outside the timing.
  std::function<void()> before{};
};

struct Contestant {
  std::string workload;
  std::string name;
  std::string baseline;   // Empty for a baseline.
  std::size_t runs = 16;  // Calls of `run` in a round.
  double units = 10'000;  // What one of those does: entity ticks, or nodes.
  std::function<Entrant()> enter;
};

using Contest = std::vector<Contestant>;

struct Score {
  std::string name;
  std::string baseline;
  double nanoseconds = 1e300;
  std::optional<std::uint64_t> checksum{};
  double tolerance = 0;  // By what share of it the checksum may be off.
  std::string remark{};
};

/// Every workload's contestants.
[[nodiscard]] Contest whole_contest();

/// How rules run.
enum class Code : std::uint8_t { interpreted, native };
/// Call it once the rules are loaded and bound. The program that writes the native code has one of its own.
void run_as(Code code, sutra::RuleSet& rules);

/// The contestants `native` and `agents`, with the runs and units of the last, which is their baseline.
void add_agents(Contest& contest, const std::function<Entrant(Code)>& enter);

void add_tree_workloads(Contest& contest);
void add_agent_workloads(Contest& contest);
void add_battle_workloads(Contest& contest);
void add_ordinary_workloads(Contest& contest);
void add_squad_workload(Contest& contest);
void add_colony_workload(Contest& contest);
void add_call_measures(Contest& contest);
void add_one_node_measures(Contest& contest);
void add_form_measures(Contest& contest);
void add_change_measures(Contest& contest);
void add_growth_measures(Contest& contest);
void add_debugger_measures(Contest& contest);
/// Scale, threads and loading.
void add_other_measures(Contest& contest);

/// Sixteen frames of 10,000 entities, which every contestant shares.
std::vector<Frame>& frames();
[[nodiscard]] std::string workload_file(const std::string& name);
/// Binds the fields and loads the workload, or ends the program.
void prepare(Rules& rules, const std::string& workload);
void require(const sutra::Result<>& result);
/// The size of the largest, as a remark.
[[nodiscard]] std::string bytes_an_agent(const std::vector<sutra::Agent>& agents);

/// Listeners that record action `aN` as event N.
void record_actions(Rules& rules, Events& out);
[[nodiscard]] std::uint64_t checksum_of(const sutra::EventStore& store, std::span<const sutra::Fired> events,
                                        const Entity* entities);

}  // namespace bench
