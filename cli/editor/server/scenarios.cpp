#include "scenarios.hpp"

#include <chrono>

#include "rewrite.hpp"
#include "syntax/rewrite/formatter.hpp"
#include "testing/reports.hpp"
#include "tools/workspace/formatting.hpp"

namespace cli::editor {

Onlookers onlookers_for(Workspace& workspace) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  return {.may_tick =
              [end](double /*dt*/) {
                if (std::chrono::steady_clock::now() > end)
                  throw Declined{"this takes more than ten seconds; play it with sutra-cli test"};
                return true;
              },
          .read = [&workspace](std::string_view path) -> sutra::Result<std::string> {
            const FilePointer file = workspace.file(normalised(std::string(path)));
            return file->exists() ? sutra::Result<std::string>(file->source().text) : file->json.errors;
          }};
}

json run_scenarios(Workspace& workspace, const Folder& folder, const std::string& path) {
  workspace.scan();
  json verdicts = json::array();
  std::vector<Outcome> outcomes;
  Onlookers onlookers = onlookers_for(workspace);
  for (const std::string& each : workspace.scenarios_of(path)) {
    const FilePointer file = workspace.file(each);
    if (!file->exists()) continue;
    for (const Syntax& scenario : one_or_many(*file->json.root)) {
      sutra::Tracer tracer(1);
      onlookers.tracer = &tracer;
      const Outcome& outcome =
          outcomes.emplace_back(file->json.errors.has_errors()
                                    ? Outcome{each, folder.name_of(each), file->json.errors.to_string()}
                                    : play_scenario(json_text_of(file->json.root.with(scenario)), each, onlookers));
      verdicts.push_back({{"path", folder.name_of(each)},
                          {"address", address_at(*file->json.root, scenario.offset)},
                          {"rules", outcome.rules.count > 0 ? folder.name_of(outcome.rules.file) : ""},
                          {"name", folder.shortened(outcome.name)},
                          {"failure", folder.shortened(outcome.failure)},
                          {"warnings", folder.shortened(outcome.warnings.to_string())}});
    }
  }
  json coverage = json::array();
  for (const sutra::Reach& reach : merge_coverage(outcomes)) {
    const FilePointer file = workspace.file(reach.file);
    if (!file->exists() || reach.line == 0) continue;
    const std::uint32_t offset = offset_of({.line = reach.line, .column = reach.column}, file->source());
    coverage.push_back({{"path", folder.name_of(reach.file)},
                        {"address", address_at(*file->json.root, offset)},
                        {"what", reach.what},
                        {"count", reach.count}});
  }
  return {{"verdicts", std::move(verdicts)}, {"coverage", std::move(coverage)}};
}

std::string with_recorded_scenario(Workspace& workspace, const std::string& path, const std::string& scenario) {
  Onlookers onlookers = onlookers_for(workspace);
  onlookers.updating = true;
  const Outcome outcome = play_scenario(insist(sutra::JsonText::parse(scenario, path)), path, onlookers);
  if (!outcome.played) throw Declined{"a run that ends in an error cannot be kept:\n" + outcome.failure};
  std::string recorded = format_file(*insist(parse_json(spliced(scenario, outcome.updates), path)).source);
  const FilePointer file = workspace.file(path);
  if (!file->exists()) return recorded;
  Rewrite all(*file);
  all.ensure_list("");
  all.insert("", SIZE_MAX, {}, trimmed(recorded));
  return all.finished_text();
}

}  // namespace cli::editor
