#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "fixture.hpp"
#include "idle_names.hpp"
#include "input.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using nlohmann::json;

json to_json(const sutra::Diagnostic& diagnostic) {
  return {{"severity", diagnostic.severity == sutra::Severity::error ? "error" : "warning"},
          {"message", diagnostic.message},
          {"fix", diagnostic.fix},
          {"code", diagnostic.code},
          {"file", diagnostic.file},
          {"line", diagnostic.line},
          {"column", diagnostic.column},
          {"path", diagnostic.path}};
}

/// The fixture's entities, and what its steps lay over them.
std::vector<json> entities_of(Fixture& fixture) {
  std::vector<json> entities;
  for (auto entity = fixture.next_entity(); entity.exists(); entity = fixture.next_entity())
    entities.push_back(entity.to_json());
  for (const Step& step : fixture.scenario.steps) {
    for (std::size_t i = 0; i < step.entities.size(); ++i) entities.push_back(step.entities[i].to_json());
  }
  return entities;
}

/// With the vocabulary that the file names, unless one is given. It adds the rules' names to `names`.
sutra::Diagnostics check_file(const Rules& rules, const std::string& path, sutra::CheckOptions given,
                              std::optional<RuleNames>& names) {
  const auto text = read_json(path);
  if (!text) return text.diagnostics();
  if (!given.vocabulary.exists()) {
    const auto vocabulary = read_vocabulary(*text);
    if (!vocabulary) return vocabulary.diagnostics();
    given.vocabulary = *vocabulary;
  }
  sutra::Diagnostics found = rules.check(*text, given).diagnostics();
  if (Rules loaded; names && !found.has_errors() && loaded.load(*text)) names->add(loaded);
  return found;
}

}  // namespace

int check(const CheckOptions& options) {
  outlast_closed_output();
  Rules rules;
  for (const std::string& path : options.with) require(rules.override_definitions(require(read_json(path))));
  Fixture fixture = options.fixture.empty() ? Fixture(Scenario()) : Fixture(options.fixture, options.scenario);
  const std::vector<json> entities = entities_of(fixture);
  sutra::CheckOptions given{.entities = {entities.begin(), entities.end()}};
  if (!options.vocabulary.empty()) given.vocabulary = require(read_json(options.vocabulary));

  json all = json::array();
  bool failed = false;
  std::optional<RuleNames> names;
  if (speaks_of_rules(fixture.scenario)) names.emplace();
  for (const std::string& path : options.rules) {
    sutra::Diagnostics found = check_file(rules, path, given, names);
    if (found.has_errors()) names.reset();
    // A fixture's event needs a handler in just one of the files.
    if (names && &path == &options.rules.back()) found.add(unhandled_events(fixture.scenario, *names));
    failed = failed || found.has_errors() || (options.werror && !found.empty());
    for (sutra::Diagnostic diagnostic : found) {
      if (options.werror) diagnostic.severity = sutra::Severity::error;
      if (options.format == "json")
        all.push_back(to_json(diagnostic));
      else
        show(diagnostic);
    }
    if (found.empty() && options.format != "json") print(sutra::printable(path) + ": no problems\n");
  }
  if (options.format == "json") print(sutra::Value(all).to_string() + "\n");
  return failed ? bad_input : fine;
}

}  // namespace cli
