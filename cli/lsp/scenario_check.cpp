#include "lsp/scenario_check.hpp"

#include "base/text.hpp"
#include "scenario/idle_names.hpp"
#include "scenario/simulation.hpp"

namespace cli::lsp {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): the server is the workspace's front.

namespace {

class ScenarioChecker {
 public:
  ScenarioChecker(const std::string& path, const Opener& open) : path_(path), open_(open) {}

  sutra::Diagnostics check(const sutra::JsonText& json) {
    const sutra::Result<Scenario> scenario = read_scenario(json, path_);
    sutra::Diagnostics found = scenario.diagnostics();
    if (!scenario || !scenario->rules.exists() || scenario->expects_error) return found;
    // Most scenarios of a file play the same rules. What is wrong with those is then shown at the first.
    std::string inputs = cat(scenario->rules.text(), json["with"].text(), json["files"].text());
    for (const auto& [name, answer] : scenario->assume)
      inputs += cat(name, answer.kind() == sutra::Value::Kind::boolean ? "?" : answer.text());
    for (const Step& step : scenario->steps) inputs += step.reload.text();
    const auto [known, is_new] = loads_.try_emplace(inputs);
    Loaded& rules = known->second;
    if (is_new) found.add(load(*scenario, rules));
    if (!rules.is_sound) return found;
    found.add(idle_names(*scenario, rules.names, rules.names_with_definitions, sutra::Severity::error));
    found.add(misfits(*scenario, rules));
    found.add(impossible_steps(*scenario, rules.names_with_definitions, rules.variables));
    return found;
  }

 private:
  struct Loaded {
    bool is_sound = true;
    RuleNames names;
    RuleNames names_with_definitions;
    std::vector<std::string> variables;
    Scenario first;
    std::optional<Simulation> simulation;
    sutra::Diagnostics errors;
  };

  /// What does not fit the game's types, or leads nowhere. Only a run can tell what a step's paths and handles lead to.
  static sutra::Diagnostics misfits(const Scenario& scenario, Loaded& loaded) {
    Fixture fixture(scenario);
    static_cast<void>(loaded.simulation->set_up(fixture));
    World& world = loaded.simulation->world;
    const auto lay = [&world](const World::Spot& object, const sutra::JsonText& keys) {
      for (std::size_t i = 0; i < keys.size(); ++i) {
        if (first_name(keys[i].key()) != keys[i].key()) return;
      }
      world.lay_over(object, keys, true);
    };
    for (const Step& step : scenario.steps) {
      lay(world.game(), step.game);
      for (std::size_t i = 0; i < std::min(step.entities.size(), world.size()); ++i)
        lay(world.entity(i), step.entities[i]);
    }
    loaded.errors.add(world.take_errors(true));
    return std::exchange(loaded.errors, {});
  }

  /// What is wrong in another file is shown where the scenario names it, as it may be wrong only for this scenario.
  [[nodiscard]] sutra::Diagnostics placed(const sutra::Result<>& result, const sutra::JsonText& named) const {
    sutra::Diagnostics found;
    for (const sutra::Diagnostic& each : result.diagnostics()) {
      const std::string place =
          each.file.substr(each.file.rfind('/') + 1) + (each.line > 0 ? ":" + std::to_string(each.line) : "");
      if (each.file == path_ && each.line > 0)
        found.add(each);
      else if (each.severity == sutra::Severity::error)
        found.add(named.error(cat(place, ": ", each.message), each.fix));
    }
    return found;
  }

  sutra::Diagnostics load(const Scenario& scenario, Loaded& loaded) const {
    Simulation& simulation = loaded.simulation.emplace(
        loaded.first = scenario,
        Simulation::Hooks{
            .error = [&loaded](const Moment&, const sutra::Diagnostic& error) { loaded.errors.add(error); },
            .read = [this](std::string_view wanted) -> sutra::Result<std::string> {
              const File& file = open_(normalised(std::string(wanted)));
              return file.exists() ? sutra::Result<std::string>(file.source().text) : file.json.errors;
            }});
    const auto take = [&](const sutra::JsonText& rules) {
      sutra::Result<> result = simulation.game.load(rules);
      loaded.is_sound = loaded.is_sound && result.ok();
      if (!loaded.is_sound) return result;
      loaded.names.add(simulation.rules);
      for (std::string& name : simulation.rules.variables()) loaded.variables.push_back(std::move(name));
      return result;
    };
    sutra::Diagnostics found =
        placed(simulation.game.supply(), scenario.with.empty() ? scenario.at : scenario.with.back());
    found.add(placed(take(scenario.rules), scenario.rules));
    // A later step's rules may need what that step assumes, so only their names count.
    for (const Step& step : scenario.steps) {
      if (step.reload.exists()) static_cast<void>(take(step.reload));
    }
    loaded.names_with_definitions = simulation.game.with_supplied(loaded.names);
    return found;
  }

  const std::string& path_;
  const Opener& open_;
  ByName<Loaded> loads_;
};

}  // namespace

sutra::Diagnostics check_scenarios(const File& file, const Opener& open) {
  ScenarioChecker checker(file.source().name, open);
  const std::vector<sutra::JsonText> scenarios = cli::scenarios_in(json_text_of(file.json.root));
  sutra::Diagnostics found = repeated_names(scenarios);
  // What is wrong with a shared set-up is wrong for each scenario.
  std::set<std::string> told;
  for (const sutra::JsonText& scenario : scenarios) {
    if (found.size() >= sutra::limits::diagnostics) break;
    for (const sutra::Diagnostic& each : checker.check(scenario)) {
      if (told.insert(each.to_string()).second) found.add(each);
    }
  }
  return found;
}

}  // namespace cli::lsp
