#include <algorithm>
#include <set>
#include <thread>

#include "api/inspection.hpp"
#include "commands/commands.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "scenario/why.hpp"

namespace cli {
namespace {

using Clock = std::chrono::steady_clock;

/// A flag beats the scenario.
void apply_flags(const RunOptions& options, Scenario& scenario) {
  for (const std::string& assumption : options.assume) {
    // Either side may hold an equals sign, so it is the first one that JSON follows.
    sutra::JsonText answer;
    std::size_t equals = 0;
    while (!answer.exists() && (equals = assumption.find('=', equals + 1)) != std::string::npos)
      answer = *sutra::JsonText::parse(assumption.substr(equals + 1), "--assume");
    if (!answer.exists())
      fail({.message = "--assume takes NAME=true, NAME=false or NAME= and any JSON, not \"" + assumption + "\"",
            .fix = "a text needs its quotes: --assume 'mood=\"calm\"'"},
           bad_call);
    scenario.assume[assumption.substr(0, equals)] = answer;
    for (Step& step : scenario.steps) step.assume.erase(assumption.substr(0, equals));
  }
  if (!options.game.empty()) {
    scenario.game = require(read_json(options.game));
    scenario.more_game = {};
    require(check_object(scenario.game, "the game state"));
  }
  scenario.seed = options.seed.value_or(scenario.seed);
  scenario.dt = options.dt.value_or(scenario.dt);
  for (Step& step : scenario.steps) {
    if (options.dt) step.dt = options.dt;
    if (options.ticks && step.ticks > 0) step.ticks = *options.ticks;
  }
  if (options.watch && !options.ticks) scenario.steps.push_back({.ticks = UINT64_MAX});
}

std::string text_line(const Moment& moment, const sutra::Event& event, const Simulation& simulation) {
  std::string line = "tick " + std::to_string(moment.tick) + ", entity " + std::to_string(moment.entity) + ": ";
  if (event.kind() != sutra::EventKind::action) line.append(to_string(event.kind())).append(" ");
  line += sutra::printable(event.name());
  return event.data().size() == 0 ? line : line + " " + simulation.text_of(event.data());
}

class Runner {
 public:
  Runner(const RunOptions& options, Fixture& fixture)
      : options_(options),
        fixture_(fixture),
        tracer_(options.trace.empty() ? 1 : 0),
        simulation_(fixture.scenario, hooks()) {
    if (!options.trace.empty()) keep_values(sutra::detail::Inside::state(tracer_));
  }

  int run() {
    load();
    const std::vector<Step>& steps = fixture_.scenario.steps;
    std::size_t entities = 0;
    streaming_ = can_stream();
    if (streaming_) {
      entities = simulation_.stream(fixture_);
    } else {
      if (!options_.resume.empty())
        resume();
      else if (!simulation_.spawn_all(fixture_, options_.watch || !options_.save.empty()))
        return bad_input;
      entities = simulation_.world.size();
      for (const Step& step : steps) total_ += options_.watch ? 0 : step.ticks * entities;
      for (std::size_t i = 0; i < steps.size() && !interrupted(); ++i) simulation_.play(steps[i], i + 1);
    }
    finish(entities);
    return errors_ > 0 ? bad_input : fine;
  }

 private:
  [[nodiscard]] bool as_text() const { return options_.format == "text"; }

  Simulation::Hooks hooks() {
    Simulation::Hooks hooks;
    hooks.event = [this](const Moment& moment, const sutra::Event& event) {
      ++events_;
      print((as_text() ? text_line(moment, event, simulation_) : simulation_.event_line(event)) + "\n");
    };
    hooks.error = [this](const Moment& moment, const sutra::Diagnostic& diagnostic) { show_once(moment, diagnostic); };
    hooks.entity_ticked = [this](const Moment& moment) {
      progress_.update(++done_, total_);
      if (!options_.why.empty()) why_.after_tick(moment, tracer_);
      if (streaming_) why_.finish();
    };
    if (options_.watch) hooks.may_tick = [this](double dt) { return wait_and_poll(dt); };
    if (!options_.trace.empty() || !options_.why.empty()) hooks.tracer = &tracer_;
    return hooks;
  }

  void load() {
    sutra::RuleSet& rules = simulation_.rules;
    rules.set_missing_property(options_.strict ? sutra::MissingProperty::fail : sutra::MissingProperty::warn);
    std::vector<sutra::JsonText> with;
    with.reserve(options_.with.size());
    for (const std::string& path : options_.with) with.push_back(require(read_json(path)));
    require(simulation_.game.supply(with));
    require(options_.rules == "-" ? simulation_.game.load(require(read_json("-")))
                                  : simulation_.game.load_file(options_.rules));
    if (options_.watch) catch_interrupt();
    simulation_.note_names();
    if (!options_.why.empty()) why_.require_in(rules);
  }

  /// Only if nothing needs an entity again, and spawning one can have no effect on another.
  [[nodiscard]] bool can_stream() {
    const bool one_tick = !fixture_.scenario.at.exists() && options_.ticks.value_or(1) == 1 && !options_.watch;
    return one_tick && !options_.final && options_.save.empty() && options_.resume.empty() &&
           !simulation_.rules.has_blocks() && !fixture_.has_handles();
  }

  void show_once(const Moment& moment, sutra::Diagnostic diagnostic) {
    const bool is_error = diagnostic.severity == sutra::Severity::error;
    errors_ += is_error ? 1 : 0;
    const std::string place = diagnostic.file + ":" + std::to_string(diagnostic.line) + ":" +
                              std::to_string(diagnostic.column) + diagnostic.path;
    if (!shown_.insert(diagnostic.line == 0 || !is_error ? place + diagnostic.message : place).second) {
      repeats_ += is_error ? 1 : 0;
      return;
    }
    if (!diagnostic.path.empty())
      diagnostic.path += ", for entity " + std::to_string(moment.entity) + " on tick " + std::to_string(moment.tick);
    show(diagnostic);
  }

  void resume() {
    require(simulation_.resume(require(read_json(options_.resume, "--save"))));
    World& world = simulation_.world;
    if (!options_.game.empty()) world.lay_over(world.game(), fixture_.scenario.game, true);
    require(sutra::Result<>(world.take_errors()));
    if (options_.seed)
      show(sutra::Diagnostic{.severity = sutra::Severity::warning,
                             .message = "--seed does nothing here, as a save holds each entity's random numbers",
                             .fix = "leave it out, or start a new run"});
  }

  bool wait_and_poll(double dt) {
    flush_output();
    next_tick_ =
        std::max(next_tick_, Clock::now() - std::chrono::seconds(1)) +
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(std::clamp(dt, 0.001, 3600.0)));
    do {
      std::this_thread::sleep_until(std::min(next_tick_, next_poll_));
      if (Clock::now() < next_poll_) continue;
      next_poll_ = Clock::now() + std::chrono::milliseconds(100);
      const sutra::Result<bool> reloaded = simulation_.rules.poll();
      show(reloaded.diagnostics());
      if (!reloaded.ok()) note("The old rules go on.\n");
      if (!*reloaded) continue;
      note("Reloaded " + sutra::printable(options_.rules) + ".\n");
      shown_.clear();
      simulation_.refresh();
    } while (Clock::now() < next_tick_ && !interrupted());
    return !interrupted();
  }

  void finish(std::size_t entities) {
    why_.finish();
    show(simulation_.idle_inputs(sutra::Severity::warning));
    if (as_text() && events_ == 0)
      print("Nothing fired in " + count_of(simulation_.moment().tick, "tick") + " of " +
            count_of(entities, "entity", "entities") + ".\n");
    if (options_.final) print(simulation_.final_line() + "\n");
    if (repeats_ > 0) note("Those errors happened " + count_of(repeats_, "more time") + ".\n");
    if (!options_.trace.empty()) print_to(options_.trace, tracer_.to_json());
    if (!options_.save.empty()) print_to(options_.save, require(simulation_.save()));
  }

  const RunOptions& options_;
  Fixture& fixture_;
  sutra::Tracer tracer_;
  Simulation simulation_;
  WhyNot why_{options_.why, as_text()};
  bool streaming_ = false;
  Progress progress_;
  std::set<std::string> shown_;
  std::uint64_t events_ = 0;
  std::uint64_t errors_ = 0;
  std::uint64_t repeats_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t total_ = 0;
  Clock::time_point next_tick_ = Clock::now();
  Clock::time_point next_poll_ = Clock::now();
};

}  // namespace

int run(const RunOptions& options) {
  if (options.fixture.empty() && options.resume.empty())
    fail({.message = "run needs a FIXTURE", .fix = "sutra-cli run RULES FIXTURE, where FIXTURE holds the entities"},
         bad_call);
  std::vector<std::string> inputs = options.with;
  inputs.insert(inputs.end(), {options.rules, options.fixture, options.game, options.resume});
  if (std::count(inputs.begin(), inputs.end(), "-") > 1)
    fail({.message = "only one input can be standard input"}, bad_call);
  if (options.watch && options.rules == "-") fail({.message = "--watch needs the rules in a file"}, bad_call);
  plan_output("--save", options.save);
  plan_output("--trace", options.trace);
  if (!options.watch && (!options.save.empty() || !options.trace.empty())) outlast_closed_output();

  Fixture fixture = options.fixture.empty() ? Fixture(Scenario()) : Fixture(options.fixture, options.scenario);
  apply_flags(options, fixture.scenario);
  return Runner(options, fixture).run();
}

}  // namespace cli
