#include "scenarios.hpp"

#include <chrono>
#include <set>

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
    for (const Syntax& scenario : scenarios_in(*file->json.root)) {
      sutra::Tracer tracer(1);
      onlookers.tracer = &tracer;
      const Outcome& outcome =
          outcomes.emplace_back(file->json.errors.has_errors()
                                    ? Outcome{each, folder.name_of(each), file->json.errors.to_string()}
                                    : play_scenario(json_text_of(file->json.root.with(scenario)), each, onlookers));
      json& verdict =
          verdicts.emplace_back(json{{"path", folder.name_of(each)},
                                     {"address", address_at(*file->json.root, scenario.offset)},
                                     {"rules", outcome.rules.count > 0 ? folder.name_of(outcome.rules.file) : ""},
                                     {"name", folder.shortened(outcome.name)},
                                     {"failure", folder.shortened(outcome.failure)},
                                     {"warnings", folder.shortened(outcome.warnings.to_string())}});
      if (const auto& at = outcome.failed_at)
        verdict["failedAt"] = {{"step", at->step}, {"tick", at->tick}, {"entity", at->entity}};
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

std::string free_name(Workspace& workspace, const std::string& path, const std::string& wanted) {
  const FilePointer file = workspace.file(path);
  std::set<std::string_view> taken;
  for (const Syntax& each : file->exists() ? scenarios_in(*file->json.root) : std::span<const Syntax>())
    taken.insert(Piece{&each}.text("name"));
  std::string name = wanted;
  for (int count = 2; taken.contains(name); ++count) name = cat(wanted, " (", std::to_string(count), ")");
  return name;
}

std::string with_recorded_scenario(Workspace& workspace, const std::string& path, const std::string& scenario) {
  // It is played in its place, as the file may have a shared set-up.
  const auto with = [&](const std::string& text) {
    const FilePointer file = workspace.file(path);
    if (!file->exists()) return text;
    Rewrite all(*file);
    const std::string list = has_shared_set_up(*file->json.root) ? "/scenarios" : "";
    all.ensure_list(list);
    all.insert(list, SIZE_MAX, {}, trimmed(text));
    return all.finished_text();
  };
  const auto tidy = [&path](const std::string& text) { return format_file(*insist(parse_json(text, path)).source); };
  const std::string trial = with(scenario);
  const std::vector<sutra::JsonText> all = cli::scenarios_in(insist(sutra::JsonText::parse(trial, path)));
  Onlookers onlookers = onlookers_for(workspace);
  onlookers.updating = true;
  const Outcome outcome = play_scenario(all.back(), path, onlookers);
  if (!outcome.played) throw Declined{"a run that ends in an error cannot be kept:\n" + outcome.failure};
  const File played{recover_json(spliced(trial, outcome.updates), path)};
  return with(
      tidy(Rewrite(played).copy(address_at(*played.json.root, scenarios_in(*played.json.root).back().offset), false)));
}

}  // namespace cli::editor
