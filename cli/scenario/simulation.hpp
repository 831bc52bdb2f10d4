#pragma once
// A scenario being played: its steps, on entities with their agents. `run`, `test` and the editor share it.

#include <sutra/tracer.hpp>

#include "scenario/fixture.hpp"
#include "scenario/game_stand_in.hpp"

namespace cli {

/// When an event or an error happened.
struct Moment {
  std::uint64_t step = 1;
  std::uint64_t tick = 0;
  std::size_t entity = 0;
};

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
    GameStandIn::Reader read = read_text;
  };

  Simulation(const Scenario& scenario, Hooks hooks);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation() = default;

  /// Call it once the rules are loaded, if `names` or `idle_inputs` is wanted.
  void note_names();
  /// Makes the game state and the entities, once the rules are loaded. False after an error, and then nothing can be
  /// played.
  [[nodiscard]] bool set_up(Fixture& fixture);
  /// The same, and then spawns them. With `keep_agents` it makes agents even for rules that need none.
  [[nodiscard]] bool spawn_all(Fixture& fixture, bool keep_agents);
  /// Gives each entity its one tick as it is read, and keeps none of them. Says how many there were.
  std::size_t stream(Fixture& fixture);
  void play(const Step& step, std::uint64_t number);
  /// Only its `game` and `entities`.
  void lay_over(const Step& step);
  /// Moves every agent over to the rules as they now are.
  void refresh();

  /// An event as one line of JSON, without the line break. These two are for the hook that is told of it.
  [[nodiscard]] std::string event_line(const sutra::Event& event) const;
  [[nodiscard]] std::string text_of(sutra::Value data) const;
  /// The root's variables, as an object.
  [[nodiscard]] nlohmann::json variables(std::size_t entity);
  [[nodiscard]] std::string final_line();
  sutra::Result<std::string> save() const;
  sutra::Result<> resume(const sutra::JsonText& save);

  /// Each stand-in, answer or event of the scenario that had no effect. `severity` is for one that names nothing.
  [[nodiscard]] sutra::Diagnostics idle_inputs(sutra::Severity severity) const;

  /// Null if the rules need none.
  [[nodiscard]] const sutra::Agent* agent(std::size_t entity) const {
    return entity < agents_.size() ? &agents_[entity] : nullptr;
  }
  [[nodiscard]] const Moment& moment() const { return moment_; }

  GameStandIn game;
  UntypedRules& rules = game.rules;
  World& world = game.world;
  RuleNames names;  // Empty if the scenario speaks of none.

 private:
  [[nodiscard]] sutra::Probe visit(std::size_t entity);
  [[nodiscard]] std::uint64_t seed_for(std::size_t entity) const;
  /// Tells of what the world has refused. False if there was any.
  bool tell_misfits();
  void set_up_game(const Scenario& scenario);
  void add_entity(const sutra::JsonText& first, bool only);
  /// For the trace, which sees only the calls of the rules.
  void note_input(const std::string& text);
  void set_variables(const sutra::JsonText& list);
  /// Calls `give(entity)` for each that the order is for.
  template <class F>
  void for_whom(const Order& order, F give);
  void give_orders(const Step& step);
  void tick(double dt);
  void tick_one(sutra::Agent* agent, sutra::detail::Subject subject, std::size_t index, double dt);

  const Scenario& scenario_;
  Hooks hooks_;
  StandIns stand_ins_;
  bool keeps_names_;
  std::vector<sutra::Agent> agents_;  // Empty if the rules need none.
  Moment moment_;
  sutra::JsonText order_;  // The one that is being given.
};

}  // namespace cli
