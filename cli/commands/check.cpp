#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/checking.hpp"
#include "commands/commands.hpp"
#include "commands/fixing.hpp"
#include "console/input.hpp"
#include "console/terminal.hpp"
#include "lsp/scenario_check.hpp"
#include "scenario/fixture.hpp"
#include "scenario/idle_names.hpp"
#include "tools/workspace/repairs.hpp"

namespace cli {
namespace {

using nlohmann::json;

json to_json(const sutra::detail::Fix& fix, const sutra::detail::Source& source) {
  const auto place = [&source](std::uint32_t offset) {
    sutra::Diagnostic there;
    sutra::detail::locate(there, {&source, offset});
    return json{{"line", there.line}, {"column", there.column}};
  };
  json edits = json::array();
  for (const sutra::detail::Splice& edit : fix.edits)
    edits.push_back({{"start", place(edit.range.begin)}, {"end", place(edit.range.end)}, {"text", edit.text}});
  constexpr std::array effects{"choice", "keeps-result", "changes-result"};
  return {{"title", fix.title}, {"effect", effects[static_cast<std::size_t>(fix.effect)]}, {"edits", std::move(edits)}};
}

json to_json(const sutra::Diagnostic& diagnostic, Drafts& drafts) {
  json repairs = json::array();
  if (diagnostic.repairs && diagnostic.line > 0) {
    const sutra::detail::File& file = drafts.file(diagnostic.file);
    for (const sutra::detail::Fix& fix : fixes_in(diagnostic, file)) repairs.push_back(to_json(fix, file.source()));
  }
  return {{"severity", diagnostic.severity == sutra::Severity::error ? "error" : "warning"},
          {"message", diagnostic.message},
          {"fix", diagnostic.fix},
          {"code", diagnostic.code},
          {"file", diagnostic.file},
          {"line", diagnostic.line},
          {"column", diagnostic.column},
          {"path", diagnostic.path},
          {"repairs", std::move(repairs)}};
}

/// The fixture's entities, and what its steps lay over them.
std::vector<json> entities_of(Fixture& fixture) {
  std::vector<json> entities;
  for (auto entity = fixture.next_entity(); entity.exists(); entity = fixture.next_entity())
    entities.push_back(entity.to_json());
  for (std::size_t i = 0; i < fixture.scenario.more_entities.size(); ++i)
    entities.push_back(fixture.scenario.more_entities[i].to_json());
  for (const Step& step : fixture.scenario.steps) {
    for (std::size_t i = 0; i < step.entities.size(); ++i) entities.push_back(step.entities[i].to_json());
  }
  return entities;
}

bool holds_tests(const sutra::JsonText& root) {
  const sutra::JsonText first = root.kind() == sutra::Value::Kind::list ? root[0] : root;
  return is_scenario_list(root) || (is_scenario(first) && (first["rules"].exists() || first["steps"].exists()));
}

class FileChecker {
 public:
  FileChecker(Rules& rules, Drafts& drafts, sutra::CheckOptions given)
      : engine_(sutra::detail::Inside::engine(rules)), drafts_(drafts), given_(std::move(given)) {}

  /// With the vocabulary that the file names, unless one is given. It adds the rules' names to `names`.
  sutra::Diagnostics check(const std::string& path, RuleNames* names) {
    const std::string name(shown_name(path));
    const sutra::Result<std::string> bytes = drafts_.text(path);
    const auto text = bytes ? sutra::JsonText::parse(*bytes, name) : bytes.diagnostics();
    if (!text) return text.diagnostics();
    if (holds_tests(*text))
      return lsp::check_scenarios(
          drafts_.file(name), [this](const std::string& other) -> const auto& { return drafts_.file(other); });
    sutra::CheckOptions options = given_;
    if (!options.vocabulary.exists()) {
      const auto vocabulary = read_vocabulary(*text, [this](const std::string& other) { return read_once(other); });
      if (!vocabulary) return vocabulary.diagnostics();
      options.vocabulary = *vocabulary;
    }
    sutra::Diagnostics found = checker_.check(engine_, &*text, options);
    if (Rules loaded; names != nullptr && !found.has_errors() && loaded.load(*text)) names->add(loaded);
    return found;
  }

 private:
  /// Files in many folders name one vocabulary, each by a path of its own.
  sutra::Result<sutra::JsonText> read_once(const std::string& path) {
    const std::string identity = Drafts::identity(path);
    if (const auto known = vocabularies_.find(identity); known != vocabularies_.end()) return known->second;
    sutra::Result<sutra::JsonText> read = read_json(path);
    if (read && (*read)["vocabulary"].exists()) vocabularies_.emplace(identity, *read);
    return read;
  }

  sutra::detail::Engine& engine_;
  Drafts& drafts_;
  sutra::CheckOptions given_;
  sutra::detail::RuleChecker checker_;
  std::map<std::string, sutra::JsonText> vocabularies_;
};

void fix_files(FileChecker& checker, const CheckOptions& options, Drafts& drafts) {
  std::string account;
  for (const std::string& path : options.rules)
    account += require(apply_repairs(path, drafts, [&] { return checker.check(path, nullptr); }));
  require(drafts.write());
  options.format == "json" ? note(account) : print(account);
}

}  // namespace

int check(const CheckOptions& options) {
  outlast_closed_output();
  if (options.fix && std::count(options.rules.begin(), options.rules.end(), "-") > 0)
    fail({.message = "--fix needs the rules in files", .fix = "give a file's path in the place of -"}, bad_call);
  Drafts drafts;
  Rules rules;
  rules.set_file_reader(
      [&drafts](std::string_view path) { return drafts.text(path == "-" ? "./-" : std::string(path)); });
  for (const std::string& path : options.with) require(rules.override_definitions(require(read_json(path))));
  Fixture fixture = options.fixture.empty() ? Fixture(Scenario()) : Fixture(options.fixture, options.scenario);
  const std::vector<json> entities = entities_of(fixture);
  sutra::CheckOptions given{.entities = {entities.begin(), entities.end()}};
  if (!options.vocabulary.empty()) given.vocabulary = require(read_json(options.vocabulary));
  FileChecker checker(rules, drafts, given);
  if (options.fix) fix_files(checker, options, drafts);

  json all = json::array();
  bool failed = false;
  std::optional<RuleNames> names;
  if (speaks_of_rules(fixture.scenario)) names.emplace();
  for (const std::string& path : options.rules) {
    sutra::Diagnostics found = checker.check(path, names ? &*names : nullptr);
    if (found.has_errors()) names.reset();
    // A fixture's event needs a handler in just one of the files.
    if (names && &path == &options.rules.back()) found.add(unhandled_events(fixture.scenario, *names));
    failed = failed || found.has_errors() || (options.werror && !found.empty());
    for (sutra::Diagnostic diagnostic : found) {
      if (options.werror) diagnostic.severity = sutra::Severity::error;
      if (options.format == "json")
        all.push_back(to_json(diagnostic, drafts));
      else
        show(diagnostic);
    }
    if (found.empty() && options.format != "json") print(sutra::printable(path) + ": no problems\n");
  }
  if (options.format == "json") print(sutra::Value(all).to_string() + "\n");
  return failed ? bad_input : fine;
}

}  // namespace cli
