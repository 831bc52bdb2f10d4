#include "lsp/diagnosis.hpp"

#include "api/checking.hpp"
#include "base/text.hpp"
#include "idle_names.hpp"
#include "simulation.hpp"

namespace cli::lsp {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): the server is the workspace's front.

namespace {

using Opener = std::function<const File&(const std::string& path)>;

sutra::Diagnostics check_rules(const File& file, const Opener& open) {
  const auto vocabulary = read_vocabulary(json_text_of(file.json.root), [&open](const std::string& path) {
    const File& found = open(path);
    return sutra::Result<sutra::JsonText>(json_text_of(found.json.root), found.json.errors);
  });
  sutra::Diagnostics found = vocabulary.diagnostics();
  found.add(check_recovered(file.json, vocabulary ? *vocabulary : sutra::JsonText(), [&open](const std::string& path) {
    const File& other = open(path);
    return sutra::Result<JsonRef>(other.json.root, other.json.errors);
  }));
  return found;
}

/// Loads the rules as a test would, and plays no step.
sutra::Diagnostics check_scenario(const sutra::JsonText& json, const std::string& path, const Opener& open) {
  const sutra::Result<Scenario> scenario = read_scenario(json, path);
  sutra::Diagnostics found = scenario.diagnostics();
  if (!scenario || !scenario->rules.exists() || scenario->expects_error) return found;
  Simulation simulation(*scenario, {.read = [&open](std::string_view wanted) -> sutra::Result<std::string> {
    const File& file = open(normalised(std::string(wanted)));
    return file.exists() ? sutra::Result<std::string>(file.source().text) : file.json.errors;
  }});
  bool loaded = true;
  // What is wrong in another file is shown where the scenario names it, as it may be wrong only for this scenario.
  const auto note = [&](const sutra::Result<>& result, const sutra::JsonText& named) {
    loaded = loaded && result.ok();
    for (const sutra::Diagnostic& each : result.diagnostics()) {
      if (each.file == path && each.line > 0)
        found.add(each);
      else if (each.severity == sutra::Severity::error)
        found.add(named.error(cat(each.file.substr(each.file.rfind('/') + 1),
                                  each.line > 0 ? ":" + std::to_string(each.line) : "", ": ", each.message),
                              each.fix));
    }
  };
  std::vector<std::string> variables;
  const auto load = [&](const sutra::JsonText& rules) {
    note(simulation.load(rules), rules);
    simulation.names.add(simulation.rules);
    for (std::string& name : loaded ? simulation.rules.variables() : std::vector<std::string>())
      variables.push_back(std::move(name));
  };
  note(simulation.supply(), scenario->with);
  load(scenario->rules);
  // A later step's rules may need what that step assumes, so only their names count.
  const sutra::Diagnostics first = found;
  for (const Step& step : scenario->steps) {
    if (step.reload.exists()) load(step.reload);
  }
  found = first;
  if (!loaded) return found;
  found.add(simulation.warnings());
  // Definitions under `with` may bring events of their own.
  if (scenario->with.exists()) simulation.names.add(simulation.with().to_json());
  found.add(impossible_steps(*scenario, simulation.names, variables));
  return found;
}

bool is_same(const sutra::Diagnostic& a, const sutra::Diagnostic& b) {
  return a.line == b.line && a.column == b.column && a.message == b.message;
}

bool is_about_a_guess(const sutra::Diagnostic& diagnostic, const File& file) {
  const std::uint32_t offset = file.json.guessed.empty() ? 0 : offset_of(diagnostic, file.source());
  return std::any_of(file.json.guessed.begin(), file.json.guessed.end(),
                     [offset](TextRange each) { return each.touches(offset); });
}

}  // namespace

bool Diagnosis::is_current(const Checked& checked) {
  return !checked.read.empty() && std::all_of(checked.read.begin(), checked.read.end(), [this](const auto& each) {
    return workspace_.file(each.first) == each.second;
  });
}

Diagnosis::Checked Diagnosis::check(const std::string& root) {
  Checked checked;
  const Opener open = [&](const std::string& path) -> const File& {
    FilePointer& known = checked.read[path];
    return *(known = known ? known : workspace_.file(path));
  };
  const File& file = open(root);
  if (!file.exists()) return checked;
  const Piece piece = file.root();
  if (piece.is == Construct::scenario) {
    for (const Syntax& scenario : one_or_many(*piece.syntax))
      checked.found.add(check_scenario(json_text_of(file.json.root.with(scenario)), root, open));
  } else if (piece.is != Construct::note && (!looks_like_fixture(*piece.syntax) || is_ours(file))) {
    checked.found = check_rules(file, open);
  }
  return checked;
}

ByName<FileDiagnostics> Diagnosis::of_open_files() {
  ByName<Checked> earlier = std::exchange(by_root_, {});
  ByName<FileDiagnostics> all;
  const auto entry_for = [&all](const std::string& path, const FilePointer& file) -> FileDiagnostics& {
    const auto [entry, is_new] = all.try_emplace(path, FileDiagnostics{file, {}});
    if (is_new) entry->second.all.assign(file->json.errors.begin(), file->json.errors.end());
    return entry->second;
  };
  for (const auto& [path, file] : workspace_.open_files()) {
    entry_for(path, file);
    const std::string root = workspace_.roots_of(path).front();
    if (!by_root_.contains(root)) by_root_[root] = is_current(earlier[root]) ? std::move(earlier[root]) : check(root);
  }
  for (const auto& [root, checked] : by_root_) {
    for (const sutra::Diagnostic& diagnostic : checked.found) {
      const auto read = checked.read.find(diagnostic.file);
      const auto& [path, file] =
          read != checked.read.end() && read->second->exists() ? *read : *checked.read.find(root);
      std::vector<sutra::Diagnostic>& kept = entry_for(path, file).all;
      const auto is_twin = [&diagnostic](const sutra::Diagnostic& other) { return is_same(diagnostic, other); };
      if (kept.size() <= 2 * sutra::limits::diagnostics && std::none_of(kept.begin(), kept.end(), is_twin) &&
          !is_about_a_guess(diagnostic, *file))
        kept.push_back(diagnostic);
    }
  }
  return all;
}

}  // namespace cli::lsp
