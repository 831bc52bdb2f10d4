#include "testing/outcome.hpp"

#include <algorithm>

#include "simulation.hpp"
#include "testing/matching.hpp"
#include "testing/rule_names.hpp"

namespace cli {
namespace {

using nlohmann::json;
using sutra::Value;

std::string lowered(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::string place_of(const sutra::JsonText& value) {
  const sutra::Diagnostic at = value.error({});
  return sutra::printable(at.file) + ":" + std::to_string(at.line);
}

std::string heading(std::size_t step, const sutra::JsonText& at) {
  return "  step " + std::to_string(step) + " (" + place_of(at) + "): ";
}

std::string when(const json& event) {
  return "on tick " + event["tick"].dump() + " for entity " + event["entity"].dump();
}

class Trial {
 public:
  Trial(const Scenario& scenario, Outcome& outcome, const Onlookers& onlookers)
      : scenario_(scenario),
        outcome_(outcome),
        simulation_(scenario, {.event =
                                   [this](const Moment& moment, const sutra::Event& event) {
                                     events_.push_back(json::parse(event_line(moment, event)));
                                   },
                               .error = [this](const Moment&, const sutra::Diagnostic& found) { note_in_tick(found); },
                               .reading = onlookers.reading,
                               .tracer = onlookers.tracer}) {}

  void run() {
    simulation_.rules.set_missing_property(sutra::MissingProperty::warn);
    const bool loaded = note_all(simulation_.supply()) && note_all(simulation_.load(scenario_.rules));
    if (loaded) {
      note_names();
      Fixture fixture(scenario_);
      simulation_.spawn_all(fixture, false);
    }
    for (std::size_t i = 0; i < scenario_.steps.size() && (loaded || scenario_.expects_error); ++i) {
      if (loaded) simulation_.play(scenario_.steps[i], i + 1);
      if (scenario_.steps[i].reload.exists()) note_names();
      const bool was_fine = outcome_.failure.empty();
      compare(scenario_.steps[i], i + 1, events_);
      // Once a step has gone wrong, the later ones only repeat the news.
      if (was_fine) outcome_.failure += missed(scenario_.steps[i], i + 1);
      events_.clear();
    }
    if (scenario_.final.exists() && (loaded || scenario_.expects_error)) compare_final();
    compare_errors();
    if (!outcome_.failure.empty()) {
      if (loaded) warn_of_stand_ins();
      outcome_.failure += warnings_.to_string();
    }
    outcome_.played = loaded && diagnostics_.has_errors() == scenario_.expects_error;
  }

 private:
  void note_names() {
    const auto names_any = [](const Step& step) { return step.never.exists() || !step.tasks.empty(); };
    if (!scenario_.tasks.empty() || std::any_of(scenario_.steps.begin(), scenario_.steps.end(), names_any))
      names_.add(simulation_.rules);
  }

  void warn_of_stand_ins() {
    for (std::size_t i = 0; i <= scenario_.steps.size(); ++i) {
      const sutra::JsonText tasks = (i == 0 ? scenario_.at : scenario_.steps[i - 1].at)["tasks"];
      for (std::size_t n = 0; n < tasks.size(); ++n) {
        const std::optional<std::string> fix = names_.fix_for("start", std::string(tasks[n].key()));
        if (!fix) continue;
        sutra::Diagnostic unused = tasks[n].key_error("the rules have no task of this name", *fix);
        unused.severity = sutra::Severity::warning;
        note_in_tick(unused);
      }
    }
  }

  void note(const sutra::Diagnostic& diagnostic) {
    if (diagnostics_.size() < sutra::limits::diagnostics) diagnostics_.add(diagnostic);
  }

  bool note_all(const sutra::Result<>& result) {
    for (const sutra::Diagnostic& diagnostic : result.diagnostics()) note(diagnostic);
    return result.ok();
  }

  void note_in_tick(const sutra::Diagnostic& diagnostic) {
    if (diagnostic.severity == sutra::Severity::error)
      note(diagnostic);
    else if (warnings_.size() < sutra::limits::diagnostics)
      warnings_.add(diagnostic);
  }

  void compare(const Step& step, std::size_t number, std::vector<json> got) {
    // A step that asks only for some events must not be pinned to all of them by --update.
    if (!step.expect.exists() && (step.includes.exists() || step.never.exists() || step.states.exists())) return;
    std::vector<json> wanted;
    for (std::size_t i = 0; i < step.expect.size(); ++i) wanted.push_back(as_event(step.expect[i].to_json()));
    std::vector<std::string> record;
    record.reserve(got.size());
    for (const json& event : got) record.push_back(brief(event, nullptr, simulation_.entities.size() > 1));
    if (scenario_.at["x-any-order"].scalar()) {
      const auto before = [](const json& a, const json& b) {
        return std::pair(Value(a)["kind"].as<std::string_view>(), Value(a)["name"].as<std::string_view>()) <
               std::pair(Value(b)["kind"].as<std::string_view>(), Value(b)["name"].as<std::string_view>());
      };
      std::stable_sort(wanted.begin(), wanted.end(), before);
      std::stable_sort(got.begin(), got.end(), before);
    }
    if (step.expect.exists() && std::equal(wanted.begin(), wanted.end(), got.begin(), got.end(), has)) return;
    outcome_.recorded.emplace_back(step, std::move(record));
    if (!step.expect.exists() || !outcome_.failure.empty()) return;
    outcome_.failure = heading(number, step.expect) + "- expected, + happened\n" + difference(wanted, got);
  }

  /// What the step's `includes`, `never` and `states` find wrong.
  [[nodiscard]] std::string missed(const Step& step, std::size_t number) const {
    std::string text = missing_event(step, number);
    for (std::size_t i = 0; i < step.never.size(); ++i) {
      const json banned = as_event(step.never[i].to_json());
      const auto found =
          std::find_if(events_.begin(), events_.end(), [&](const json& event) { return has(banned, event); });
      if (found != events_.end())
        text += heading(number, step.never[i]) + brief(*found, banned, false) + " happened " + when(*found) +
                ", and never should\n";
      else if (Value(banned)["name"].kind() == Value::Kind::string) {
        if (const auto fix =
                names_.fix_for(Value(banned)["kind"].as<std::string_view>(), banned["name"].get<std::string>()))
          text += heading(number, step.never[i]) + "the rules cannot give " + brief(banned, banned, false) +
                  ", so this checks nothing; " + sutra::printable(*fix) + "\n";
      }
    }
    const std::vector<std::string> active = simulation_.states(0);
    for (std::size_t i = 0; i < step.states.size(); ++i) {
      if (std::find(active.begin(), active.end(), step.states[i].scalar().as<std::string_view>()) != active.end())
        continue;
      const json names = active;
      text += heading(number, step.states[i]) + "the state " + step.states[i].to_string() +
              " is not active; these are: " + Value(names).to_string() + "\n";
    }
    return text;
  }

  [[nodiscard]] std::string missing_event(const Step& step, std::size_t number) const {
    auto next = events_.begin();
    for (std::size_t i = 0; i < step.includes.size(); ++i) {
      const json wanted = as_event(step.includes[i].to_json());
      const auto fits = [&](const json& event) { return has(wanted, event); };
      if (next = std::find_if(next, events_.end(), fits); next != events_.end()) {
        ++next;
        continue;
      }
      std::string text = heading(number, step.includes[i]) + brief(wanted, wanted, false) + " did not happen";
      if (const auto early = std::find_if(events_.begin(), events_.end(), fits); early != events_.end())
        return text + " after " + step.includes[i - 1].to_string() + ", only " + when(*early) + "\n";
      const auto namesake = std::find_if(events_.begin(), events_.end(), [&](const json& event) {
        return Value(wanted)["name"] == Value(event)["name"];
      });
      return text + (namesake == events_.end()
                         ? "\n"
                         : "; " + when(*namesake) + " there was " + brief(*namesake, wanted, false) + "\n");
    }
    return {};
  }

  void compare_keys(const sutra::JsonText& wanted, Value got, const std::string& whose) {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const Value value = got[wanted[i].key()];
      if (value.exists() && same(wanted[i].to_json(), value.to_json())) continue;
      outcome_.failure += "  final (" + place_of(wanted[i]) + "): " + sutra::printable(wanted[i].key()) + " of " +
                          whose + " is " + (value.exists() ? value.to_string() : "missing") + ", not " +
                          wanted[i].to_string() + "\n";
    }
  }

  void compare_final() {
    for (const std::string_view key : {"entities", "variables"}) {
      const sutra::JsonText wanted = scenario_.final[key];
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        const std::string entity = "entity " + std::to_string(i);
        if (i >= simulation_.entities.size())
          outcome_.failure += "  final (" + place_of(wanted[i]) + "): there is no " + entity + "\n";
        else if (key == "entities")
          compare_keys(wanted[i], simulation_.entities[i], entity);
        else
          compare_keys(wanted[i], simulation_.variables(i), "the variables of " + entity);
      }
    }
    compare_keys(scenario_.final["game"], simulation_.game, "the game");
  }

  void compare_errors() {
    if (!diagnostics_.has_errors() && scenario_.expects_error)
      outcome_.failure += "  it should end in an error, and did not\n";
    if (!diagnostics_.has_errors()) return;
    const std::string text = diagnostics_.to_string();
    const std::string lower = lowered(text);
    std::string lacking;
    for (const std::string& word : scenario_.error_words) {
      if (lower.find(lowered(sutra::printable(word))) == std::string::npos) lacking += " " + Value(word).to_string();
    }
    if (!lacking.empty()) outcome_.failure += "  the diagnostics lack" + lacking + ":\n";
    if (!lacking.empty() || !scenario_.expects_error) outcome_.failure += text;
  }

  const Scenario& scenario_;
  Outcome& outcome_;

  Simulation simulation_;
  RuleNames names_;
  std::vector<json> events_;
  sutra::Diagnostics diagnostics_;
  sutra::Diagnostics warnings_;  // Shown only with a failure, which they often explain.
};

}  // namespace

Outcome play_scenario(const sutra::JsonText& text, const std::string& file, const Onlookers& onlookers) {
  Outcome outcome{.file = file, .name = text["name"].scalar().as<std::string>(place_of(text)), .scenario = text};
  const sutra::Result<Scenario> scenario = read_scenario(text, file);
  if (!scenario)
    outcome.failure = scenario.diagnostics().to_string();
  else if (!scenario->rules.exists())
    outcome.failure = text.error("this scenario has no \"rules\"", R"(add "rules": "file.json")").to_string();
  else
    Trial(*scenario, outcome, onlookers).run();
  return outcome;
}

}  // namespace cli
