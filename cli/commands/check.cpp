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
std::vector<json> entities_of(const std::string& path, const std::string& scenario) {
  Fixture fixture(path, scenario);
  std::vector<json> entities;
  for (auto entity = fixture.next_entity(); entity.exists(); entity = fixture.next_entity())
    entities.push_back(entity.to_json());
  for (const Step& step : fixture.scenario.steps) {
    for (std::size_t i = 0; i < step.entities.size(); ++i) entities.push_back(step.entities[i].to_json());
  }
  return entities;
}

/// With the vocabulary that the file names, unless one is given.
sutra::Diagnostics check_file(const Rules& rules, const std::string& path, sutra::CheckOptions given) {
  const auto text = read_json(path);
  if (!text) return text.diagnostics();
  const sutra::JsonText named = (*text)["$vocabulary"];
  if (!given.vocabulary.exists() && named.kind() == sutra::Value::Kind::string) {
    const std::string file = beside(path, named.scalar().as<std::string_view>());
    sutra::Result<std::string> bytes = sutra::read_file(file);
    if (!bytes)
      return named.error("cannot read the vocabulary " + file,
                         "the path is relative to this file; the game writes it with vocabulary()");
    const auto vocabulary = sutra::JsonText::parse(std::move(*bytes), file);
    if (!vocabulary) return vocabulary.diagnostics();
    given.vocabulary = *vocabulary;
  }
  return rules.check(*text, given).diagnostics();
}

}  // namespace

int check(const CheckOptions& options) {
  Rules rules;
  for (const std::string& path : options.with) require(rules.override_definitions(require(read_json(path))));
  const std::vector<json> entities =
      options.fixture.empty() ? std::vector<json>() : entities_of(options.fixture, options.scenario);
  sutra::CheckOptions given{.entities = {entities.begin(), entities.end()}};
  if (!options.vocabulary.empty()) given.vocabulary = require(read_json(options.vocabulary));

  json all = json::array();
  bool failed = false;
  for (const std::string& path : options.rules) {
    const sutra::Diagnostics found = check_file(rules, path, given);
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
