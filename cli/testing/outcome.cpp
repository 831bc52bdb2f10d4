#include "testing/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "simulation.hpp"

namespace cli {
namespace {

using nlohmann::json;
using sutra::Value;

/// Equal, but a fraction in a test need only be right to nine digits.
bool same(const json& wanted, const json& got) {
  if (wanted.is_number_float() && got.is_number()) {
    return std::fabs(wanted.get<double>() - got.get<double>()) <=
           1e-9 * std::max(std::fabs(wanted.get<double>()), std::fabs(got.get<double>()));
  }
  if (!wanted.is_structured() || wanted.type() != got.type()) return Value(wanted) == Value(got);
  if (wanted.size() != got.size()) return false;
  for (auto a = wanted.begin(), b = got.begin(); a != wanted.end(); ++a, ++b) {
    if ((wanted.is_object() && a.key() != b.key()) || !same(*a, *b)) return false;
  }
  return true;
}

bool has(const json& wanted, const json& got) {
  for (auto key = wanted.begin(); key != wanted.end(); ++key) {
    const bool note = got.contains("kind") && (key.key() == "comment" || key.key().starts_with("x-"));
    if (!note && (!got.contains(key.key()) || !same(*key, got[key.key()]))) return false;
  }
  return true;
}

json as_event(const json& item) {
  if (item.is_string()) return {{"kind", "action"}, {"name", item}};
  return item.is_array() ? json{{"kind", item[0]}, {"name", item[1]}} : item;
}

/// The shortest way to write an event that has the keys of `like`, and says which entity if there are several.
std::string brief(const json& event, const json& like, bool with_entity) {
  std::string more;
  for (const char* key : {"entity", "step", "tick", "data", "payload", "path"}) {
    const bool wanted = like.contains(key) || (with_entity && std::string_view(key) == "entity") ||
                        (like.is_null() && std::string_view(key) == "data" && !event[key].empty());
    if (wanted && event.contains(key)) more += ", \"" + std::string(key) + "\": " + Value(event[key]).to_string();
  }
  const std::string kind = Value(event)["kind"].to_string();
  const std::string name = Value(event)["name"].to_string();
  if (!event.contains("name")) return Value(event).to_string();
  if (!more.empty() || !event.contains("kind"))
    return "{" + (event.contains("kind") ? "\"kind\": " + kind + ", " : "") + "\"name\": " + name + more + "}";
  return event["kind"] == "action" ? name : "[" + kind + ", " + name + "]";
}

/// Lines with `-` for what was expected and did not happen, and `+` for the reverse.
std::string difference(const std::vector<json>& wanted, const std::vector<json>& got) {
  constexpr std::size_t look_ahead = 20;
  constexpr std::size_t most_lines = 40;
  std::vector<std::string> lines;
  for (std::size_t w = 0, g = 0; w < wanted.size() || g < got.size();) {
    std::size_t skipped = 0;
    while (w < wanted.size() && skipped < look_ahead && g + skipped < got.size() && !has(wanted[w], got[g + skipped]))
      ++skipped;
    const bool comes = w < wanted.size() && g + skipped < got.size() && skipped < look_ahead;
    if (comes && skipped == 0) {
      lines.push_back("  " + brief(got[g++], wanted[w++], false));
    } else if (w < wanted.size() && !comes) {
      lines.push_back("- " + brief(wanted[w], wanted[w], false));
      if (g < got.size() && Value(wanted[w])["name"] == Value(got[g])["name"])
        lines.push_back("+ " + brief(got[g++], wanted[w], false));
      ++w;
    } else {
      lines.push_back("+ " + brief(got[g++], json::object(), false));
    }
  }
  const auto first = std::find_if(lines.begin(), lines.end(), [](const std::string& line) { return line[0] != ' '; });
  lines.erase(lines.begin(), first - std::min<std::ptrdiff_t>(first - lines.begin(), 3));
  std::string text;
  for (std::size_t i = 0; i < lines.size() && i <= most_lines; ++i)
    text += "    " + (i < most_lines ? lines[i] : "...") + "\n";
  return text;
}

std::string lowered(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::string place_of(const sutra::JsonText& value) {
  const sutra::Diagnostic at = value.error({});
  return sutra::printable(at.file) + ":" + std::to_string(at.line);
}

class Trial {
 public:
  Trial(const Scenario& scenario, Outcome& outcome, bool with_coverage)
      : scenario_(scenario),
        outcome_(outcome),
        simulation_(scenario, {.event =
                                   [this](const Moment& moment, const sutra::Event& event) {
                                     events_.push_back(json::parse(event_line(moment, event)));
                                   },
                               .error = [this](const Moment&, const sutra::Diagnostic& found) { note_in_tick(found); },
                               .tracer = with_coverage ? &tracer_ : nullptr}) {}

  void run() {
    simulation_.rules.set_missing_property(sutra::MissingProperty::warn);
    const sutra::Result<> loaded = simulation_.load(scenario_.rules);
    for (const sutra::Diagnostic& diagnostic : loaded.diagnostics()) note(diagnostic);
    if (loaded) {
      Fixture fixture(scenario_);
      simulation_.spawn_all(fixture, false);
    }
    for (std::size_t i = 0; i < scenario_.steps.size() && (loaded || scenario_.expects_error); ++i) {
      if (loaded) simulation_.play(scenario_.steps[i], i + 1);
      compare(scenario_.steps[i], i + 1, std::exchange(events_, {}));
    }
    if (scenario_.final.exists() && (loaded || scenario_.expects_error)) compare_final();
    compare_errors();
    if (!outcome_.failure.empty()) outcome_.failure += warnings_.to_string();
    outcome_.played = loaded && diagnostics_.has_errors() == scenario_.expects_error;
    outcome_.coverage = tracer_.coverage();
  }

 private:
  void note(const sutra::Diagnostic& diagnostic) {
    if (diagnostics_.size() < sutra::limits::diagnostics) diagnostics_.add(diagnostic);
  }

  void note_in_tick(const sutra::Diagnostic& diagnostic) {
    if (diagnostic.severity == sutra::Severity::error)
      note(diagnostic);
    else if (warnings_.size() < sutra::limits::diagnostics)
      warnings_.add(diagnostic);
  }

  void compare(const Step& step, std::size_t number, std::vector<json> got) {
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
    // Once a step has gone wrong, the later ones only repeat the news.
    if (!step.expect.exists() || !outcome_.failure.empty()) return;
    outcome_.failure = "  step " + std::to_string(number) + " (" + place_of(step.expect) +
                       "): - expected, + happened\n" + difference(wanted, got);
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
    const sutra::JsonText entities = scenario_.final["entities"];
    for (std::size_t i = 0; i < entities.size(); ++i) {
      if (i < simulation_.entities.size())
        compare_keys(entities[i], simulation_.entities[i], "entity " + std::to_string(i));
      else
        outcome_.failure += "  final (" + place_of(entities[i]) + "): there is no entity " + std::to_string(i) + "\n";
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
  sutra::Tracer tracer_{1};
  Simulation simulation_;
  std::vector<json> events_;
  sutra::Diagnostics diagnostics_;
  sutra::Diagnostics warnings_;  // Shown only with a failure, which they often explain.
};

}  // namespace

Outcome play_scenario(const sutra::JsonText& text, const std::string& file, bool with_coverage) {
  Outcome outcome{.file = file, .name = text["name"].scalar().as<std::string>(place_of(text))};
  const sutra::Result<Scenario> scenario = read_scenario(text, file);
  if (!scenario)
    outcome.failure = scenario.diagnostics().to_string();
  else if (!scenario->rules.exists())
    outcome.failure = text.error("this scenario has no \"rules\"", R"(add "rules": "file.json")").to_string();
  else
    Trial(*scenario, outcome, with_coverage).run();
  return outcome;
}

}  // namespace cli
