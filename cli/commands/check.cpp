#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "fixture.hpp"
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
std::vector<json> entities_of(const std::string& path) {
  Fixture fixture(path);
  std::vector<json> entities;
  for (auto entity = fixture.next_entity(); entity.exists(); entity = fixture.next_entity())
    entities.push_back(entity.to_json());
  for (const Step& step : fixture.scenario.steps) {
    for (std::size_t i = 0; i < step.entities.size(); ++i) entities.push_back(step.entities[i].to_json());
  }
  return entities;
}

}  // namespace

int check(const CheckOptions& options) {
  Rules rules;
  for (const std::string& path : options.with) require(rules.override_definitions(require(read_json(path))));
  const std::vector<json> entities = options.fixture.empty() ? std::vector<json>() : entities_of(options.fixture);
  sutra::CheckOptions given{.entities = {entities.begin(), entities.end()}};
  if (!options.vocabulary.empty()) given.vocabulary = require(read_json(options.vocabulary));

  json all = json::array();
  bool failed = false;
  for (const std::string& path : options.rules) {
    const auto text = read_json(path);
    const sutra::Diagnostics found = text ? rules.check(*text, given).diagnostics() : text.diagnostics();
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
