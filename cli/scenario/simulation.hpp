// A scenario being played: the rules, the entities with their agents, and the game state. `run` and `test` share it.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <sutra/tracer.hpp>

#include "console/input.hpp"
#include "scenario/fixture.hpp"
#include "scenario/rule_names.hpp"
#include "scenario/stand_ins.hpp"

namespace cli {

/// When an event or an error happened.
struct Moment {
  std::uint64_t step = 1;
  std::uint64_t tick = 0;
  std::size_t entity = 0;
};

/// An event as one line of JSON, without the line break.
[[nodiscard]] std::string event_line(const Moment& moment, const sutra::Event& event);

class Simulation {
 public:
  struct Hooks {
    std::function<void(const Moment&, const sutra::Event&)> event{};
    std::function<void(const Moment&, const sutra::Diagnostic&)> error{};
    std::function<void(const Moment&)> entity_ticked{};
    /// Before each tick. False ends the step's ticks.
    std::function<bool(double dt)> may_tick{};
    /// Before a file is read.
    std::function<void(std::string_view path)> reading{};
    sutra::Tracer* tracer = nullptr;
    std::function<sutra::Result<std::string>(std::string_view path)> read = read_text;
  };

  Simulation(const Scenario& scenario, Hooks hooks);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation() = default;

  /// Gives the rules the scenario's `with`, then `more`, then its `assume`. Call it before they are loaded.
  sutra::Result<> supply(const std::vector<sutra::JsonText>& more = {});
  /// `rules` is a path relative to the scenario, or the rules themselves.
  sutra::Result<> load(const sutra::JsonText& rules);
  /// What `supply` has read of the scenario's own definitions.
  [[nodiscard]] const sutra::JsonText& with() const { return with_; }
  sutra::Result<> load_file(const std::string& path);
  /// Call it once the rules are loaded, if `names` or `idle_inputs` is wanted.
  void note_names();
  /// Call it once the rules are loaded. With `keep_agents` it makes agents even for rules that need none.
  void spawn_all(Fixture& fixture, bool keep_agents);
  /// Gives each entity its one tick as it is read, and keeps none of them. Says how many there were.
  std::size_t stream(Fixture& fixture);
  void play(const Step& step, std::uint64_t number);
  /// Moves every agent over to the rules as they now are.
  void refresh();

  /// An entity's active states, and the root's variables as an object.
  [[nodiscard]] std::vector<std::string> states(std::size_t entity) const;
  [[nodiscard]] nlohmann::json variables(std::size_t entity);
  [[nodiscard]] std::string final_line();
  sutra::Result<std::string> save() const;
  sutra::Result<> resume(const sutra::JsonText& save);

  /// Each stand-in, answer or event of the scenario that had no effect. `severity` is for one that names nothing.
  [[nodiscard]] sutra::Diagnostics idle_inputs(sutra::Severity severity) const;
  /// A place in one of the scenario's `files` is really in the scenario.
  [[nodiscard]] sutra::Reach in_real_file(sutra::Reach reach) const;

  [[nodiscard]] const std::vector<sutra::Agent>& agents() const { return agents_; }
  [[nodiscard]] const Moment& moment() const { return moment_; }

  Rules rules;
  RuleNames names;  // Empty if the scenario speaks of none.
  std::vector<nlohmann::json> entities;
  nlohmann::json game = nlohmann::json::object();

 private:
  [[nodiscard]] sutra::Probe visit(std::size_t entity);
  [[nodiscard]] std::uint64_t seed_for(std::size_t entity) const;
  [[nodiscard]] sutra::Result<std::string> read(std::string_view path);
  /// Rules cannot compile while a condition of the game's has an answer that is neither true nor false. That is then
  /// the error to show, and not that the condition has none.
  template <class Source>
  sutra::Result<> reload(const Source& source);
  void describe_from(const sutra::JsonText& source);
  void describe_from(const std::string& path);
  void assume(const Assumptions& assumptions);
  void lay_over(const Step& step);
  void set_variables(const sutra::JsonText& list);
  void send(const Send& event);
  void tick(double dt);
  void tick_one(sutra::Agent* agent, nlohmann::json& entity, std::size_t index, double dt);

  const Scenario& scenario_;
  Hooks hooks_;
  StandIns stand_ins_;
  bool keeps_names_;
  bool is_loading_ = false;
  std::map<std::string, sutra::JsonText, std::less<>> files_;
  // What the load that is under way has read. A file may be a pipe, which can be read only once.
  std::map<std::string, sutra::Result<std::string>, std::less<>> texts_;
  sutra::JsonText with_;
  std::vector<sutra::Agent> agents_;  // Empty if the rules need none.
  Moment moment_;
};

}  // namespace cli
