#include "testing/outcome.hpp"

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "testing/checks.hpp"
#include "testing/matching.hpp"
#include "testing/pairing.hpp"

namespace cli {
namespace {

using nlohmann::json;
using sutra::Value;
using sutra::detail::lowered;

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
        onlookers_(onlookers),
        simulation_(scenario, {.event =
                                   [this](const Moment&, const sutra::Event& event) {
                                     events_.push_back(json::parse(simulation_.event_line(event)));
                                   },
                               .error =
                                   [this](const Moment& moment, const sutra::Diagnostic& found) {
                                     if (found.severity == sutra::Severity::error && !scenario_.expects_error)
                                       note_failure(moment);
                                     note(found);
                                   },
                               .may_tick = onlookers.may_tick,
                               .reading = onlookers.reading,
                               .tracer = onlookers.tracer,
                               .read = onlookers.read}) {}

  void run() {
    simulation_.rules.set_missing_property(sutra::MissingProperty::warn);
    bool loaded = note_all(simulation_.game.supply()) && note_all(simulation_.game.load(scenario_.rules));
    if (loaded) {
      if (onlookers_.loaded) onlookers_.loaded(simulation_.rules);
      simulation_.note_names();
      Fixture fixture(scenario_);
      loaded = simulation_.spawn_all(fixture, false);
    }
    for (std::size_t i = 0; i < scenario_.steps.size() && (loaded || scenario_.expects_error); ++i) {
      if (loaded) simulation_.play(scenario_.steps[i], i + 1);
      const bool was_fine = outcome_.failure.empty();
      compare(scenario_.steps[i], i + 1);
      // Once a step has gone wrong, the later ones only repeat the news.
      if (was_fine) outcome_.failure += missed(scenario_.steps[i], i + 1);
      if (!outcome_.failure.empty()) note_failure(simulation_.moment());
      events_.clear();
    }
    for (const Mismatch& each :
         loaded || scenario_.expects_error ? check_values(scenario_.final, simulation_) : Mismatches())
      outcome_.failure += sutra::detail::cat("  final (", place_of(each.wanted), "): ", each.text, "\n");
    compare_errors();
    if (loaded) note_idle_inputs();
    if (!outcome_.failure.empty()) outcome_.failure += std::exchange(outcome_.warnings, {}).to_string();
    outcome_.played = loaded && errors_.has_errors() == scenario_.expects_error;
    if (onlookers_.tracer != nullptr) note_coverage(loaded);
  }

 private:
  /// Errors have room of their own, so that no number of warnings can hide one.
  void note(const sutra::Diagnostic& diagnostic) {
    sutra::Diagnostics& kept = diagnostic.severity == sutra::Severity::error ? errors_ : outcome_.warnings;
    if (kept.size() < sutra::limits::diagnostics && noted_.insert(diagnostic.to_string()).second) kept.add(diagnostic);
  }

  void note_failure(const Moment& moment) {
    if (!outcome_.failed_at) outcome_.failed_at = moment;
  }
  void note_failure(const json& event) { note_failure(Moment{event["step"], event["tick"], event["entity"]}); }

  bool note_all(const sutra::Result<>& result) {
    for (const sutra::Diagnostic& diagnostic : result.diagnostics()) note(diagnostic);
    return result.ok();
  }

  /// These are mistakes of the scenario, so they fail it even if it expects the rules to give an error.
  void note_idle_inputs() {
    for (const sutra::Diagnostic& idle : simulation_.idle_inputs(sutra::Severity::error)) {
      if (idle.severity == sutra::Severity::error)
        outcome_.failure += idle.to_string();
      else
        note(idle);
    }
  }

  void note_coverage(bool loaded) {
    for (const sutra::Reach& reach : onlookers_.tracer->coverage())
      outcome_.coverage.push_back(simulation_.game.in_real_file(reach));
    const sutra::Diagnostic at = scenario_.rules.error({});
    const bool named = loaded && scenario_.rules.kind() == Value::Kind::string;
    outcome_.rules.file = named ? beside(scenario_.file, scenario_.rules.scalar().as<std::string_view>()) : at.file;
    outcome_.rules.line = named ? 1 : at.line;
    outcome_.rules.count = loaded ? 1 : 0;
    outcome_.rules = simulation_.game.in_real_file(outcome_.rules);
  }

  /// In the order of their events. Those that have none fill the gaps.
  [[nodiscard]] std::vector<json> in_order_of_events(const std::vector<json>& wanted) const {
    const Pairing pairing = pair_up(wanted, events_);
    const std::vector<std::size_t> rest = left_over(pairing, wanted.size());
    std::vector<json> ordered;
    auto next = rest.begin();
    for (const auto& expectation : pairing) {
      if (expectation || next != rest.end()) ordered.push_back(wanted[expectation ? *expectation : *next++]);
    }
    for (; next != rest.end(); ++next) ordered.push_back(wanted[*next]);
    return ordered;
  }

  void compare(const Step& step, std::size_t number) {
    // A step that asks only for some events must not be pinned to all of them by --update.
    if (!step.expect.exists() &&
        (step.includes.exists() || step.never.exists() || step.states.exists() || step.check.exists()))
      return;
    const std::vector<json> wanted =
        scenario_.any_order ? in_order_of_events(as_events(step.expect)) : as_events(step.expect);
    if (step.expect.exists() && std::equal(wanted.begin(), wanted.end(), events_.begin(), events_.end(), has)) return;
    for (auto& splice : onlookers_.updating ? record_step(scenario_, step, events_) : Splices())
      outcome_.updates.push_back(std::move(splice));
    if (!step.expect.exists() || !outcome_.failure.empty()) return;
    if (const auto first = std::mismatch(wanted.begin(), wanted.end(), events_.begin(), events_.end(), has).second;
        first != events_.end())
      note_failure(*first);
    outcome_.failure = heading(number, step.expect) + "- expected, + happened\n" + difference(wanted, events_);
  }

  /// What the step's `includes`, `never`, `states` and `check` find wrong.
  [[nodiscard]] std::string missed(const Step& step, std::size_t number) {
    std::string text = missing_event(step, number);
    for (std::size_t i = 0; i < step.never.size(); ++i) {
      const json banned = as_event(step.never[i].to_json());
      const auto found =
          std::find_if(events_.begin(), events_.end(), [&](const json& event) { return has(banned, event); });
      if (found != events_.end()) note_failure(*found);
      if (found != events_.end())
        text += heading(number, step.never[i]) + brief(*found, banned, false) + " happened " + when(*found) +
                ", and never should\n";
      else if (const std::string lack = never_possible(banned); !lack.empty())
        text += heading(number, step.never[i]) + lack + ", so this checks nothing\n";
      else if (Value(banned)["name"].kind() == Value::Kind::string) {
        if (const auto fix = simulation_.names.fix_for(Value(banned)["kind"].as<std::string_view>(),
                                                       banned["name"].get<std::string>()))
          text += heading(number, step.never[i]) + "the rules cannot give " + brief(banned, banned, false) +
                  ", so this checks nothing; " + sutra::printable(fix->text) + "\n";
      }
    }
    for (const Mismatches& some : {check_states(step.states, simulation_), check_values(step.check, simulation_)}) {
      for (const Mismatch& each : some) text += sutra::detail::cat(heading(number, each.wanted), each.text, "\n");
    }
    return text;
  }

  [[nodiscard]] std::string never_possible(const json& banned) const {
    if (scenario_.entity_count() == 0) return "there are no entities";
    using Use = RuleNames::Use;
    const RuleNames& names = simulation_.names;
    const auto name = Value(banned)["name"].as<std::string_view>("");
    const bool has_own_data =
        (names.has(Use::action, name) || names.has(Use::task, name)) && !names.has(Use::datum, "$expr");
    const json data = has_own_data ? banned.value("data", json()) : json();
    for (auto each = data.begin(); data.is_object() && each != data.end(); ++each) {
      if (!names.has(Use::datum, each.key())) return "no node has " + Value(each.key()).to_string() + " in its data";
    }
    const Value entity = Value(banned)["entity"];
    return entity.exists() && entity.as<std::size_t>(SIZE_MAX) >= scenario_.entity_count()
               ? "there is no entity " + entity.to_string()
               : "";
  }

  [[nodiscard]] std::string missing_event(const Step& step, std::size_t number) const {
    if (scenario_.any_order) {
      const std::vector<json> wanted = as_events(step.includes);
      const std::vector<std::size_t> rest = left_over(pair_up(wanted, events_), wanted.size());
      return rest.empty() ? ""
                          : heading(number, step.includes[rest[0]]) + brief(wanted[rest[0]], wanted[rest[0]], false) +
                                " did not happen\n";
    }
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

  /// All that the diagnostics say. An excerpt of the very line that lists the words would hold them all.
  [[nodiscard]] std::string said() const {
    const sutra::JsonText words = scenario_.at["error"];
    const sutra::Diagnostic first = words.error({});
    const std::size_t last_line =
        first.line + static_cast<std::size_t>(std::count(words.text().begin(), words.text().end(), '\n'));
    std::string text;
    for (const sutra::Diagnostics* some : {&errors_, &std::as_const(outcome_.warnings)}) {
      for (sutra::Diagnostic each : *some) {
        if (each.file == first.file && each.line >= first.line && each.line <= last_line) each.excerpt.clear();
        text += each.to_string();
      }
    }
    return lowered(text);
  }

  void compare_errors() {
    if (!errors_.has_errors() && scenario_.expects_error)
      outcome_.failure += "  it should end in an error, and did not\n";
    if (!errors_.has_errors()) return;
    const std::string text = scenario_.expects_error ? said() : "";
    std::string lacking;
    for (const std::string& word : scenario_.error_words) {
      if (text.find(lowered(sutra::printable(word))) == std::string::npos) lacking += " " + Value(word).to_string();
    }
    if (!lacking.empty()) outcome_.failure += "  the diagnostics lack" + lacking + ":\n";
    if (!lacking.empty() || !scenario_.expects_error) outcome_.failure += errors_.to_string();
  }

  const Scenario& scenario_;
  Outcome& outcome_;
  const Onlookers& onlookers_;

  Simulation simulation_;
  std::vector<json> events_;
  sutra::Diagnostics errors_;
  std::set<std::string> noted_;
};

}  // namespace

Outcome play_scenario(const sutra::JsonText& text, const std::string& file, const Onlookers& onlookers) {
  Outcome outcome{.file = file, .name = text["name"].scalar().as<std::string>(place_of(text)), .scenario = text};
  const auto start = std::chrono::steady_clock::now();
  const sutra::Result<Scenario> scenario = read_scenario(text, file);
  if (scenario) outcome.warnings = scenario.diagnostics();
  if (!scenario)
    outcome.failure = scenario.diagnostics().to_string();
  else if (!scenario->rules.exists())
    outcome.failure = text.error("this scenario has no \"rules\"", R"(add "rules": "file.json")").to_string();
  else
    Trial(*scenario, outcome, onlookers).run();
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

}  // namespace cli
