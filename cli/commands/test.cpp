#include <algorithm>
#include <set>
#include <thread>

#include "api/inspection.hpp"
#include "base/inside.hpp"
#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "testing/reports.hpp"
#include "testing/watched_files.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using sutra::JsonText;

struct TestFile {
  std::string path;
  bool named;  // By the user, rather than found in a folder, so it must be a test.

  bool operator==(const TestFile&) const = default;
};

std::vector<TestFile> find_files(const std::vector<std::string>& paths) {
  std::vector<TestFile> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(native(path), error)) {
      files.push_back({path, true});
      continue;
    }
    const std::ptrdiff_t first = std::ssize(files);
    std::set<fs::path> folders{fs::canonical(native(path), error)};
    // A link may lead back to a folder that has been searched.
    const auto is_searched = [&folders](const fs::path& folder) {
      std::error_code absent;
      return fs::is_directory(folder, absent) && !folders.insert(fs::canonical(folder, absent)).second;
    };
    for (fs::recursive_directory_iterator entry(native(path), fs::directory_options::follow_directory_symlink, error),
         end;
         entry != end && !error; entry.increment(error)) {
      if (utf8(entry->path().filename()).starts_with('.') || is_searched(entry->path()))
        entry.disable_recursion_pending();
      else if (entry->path().extension() == ".json" || entry->path().extension() == ".jsonc")
        files.push_back({utf8(entry->path()), false});
    }
    if (error) fail({.message = "cannot read this folder: " + error.message(), .file = path});
    std::sort(files.begin() + first, files.end(), [](const TestFile& a, const TestFile& b) { return a.path < b.path; });
  }
  // A file that is named and is also in a named folder is still one test.
  std::set<fs::path> seen;
  std::erase_if(files, [&seen](const TestFile& file) {
    std::error_code absent;
    return !seen.insert(fs::absolute(native(file.path), absent).lexically_normal()).second;
  });
  return files;
}

/// A folder also holds rules and fixtures, which are not tests. One with expectations and no rules is a broken test.
bool is_test(const JsonText& json) {
  if (json["trace"].exists()) return false;
  return json["rules"].exists() || json["final"].exists() || json["error"].exists() || has_expectations(json) ||
         (is_scenario(json) && json.text().find("\"expect\"") != std::string_view::npos);
}

std::vector<JsonText> tests_in(const JsonText& json, bool named) {
  std::vector<JsonText> all = scenarios_in(json);
  if (json["scenarios"].kind() == sutra::Value::Kind::list && (named || is_test(json))) return all;
  if (std::none_of(all.begin(), all.end(),
                   [named](const JsonText& each) { return is_test(each) || (named && is_scenario(each)); }))
    all.clear();
  return all;
}

std::vector<Outcome> play_file(const TestFile& file, const JsonText& json, const TestOptions& options,
                               Onlookers onlookers) {
  std::vector<Outcome> outcomes;
  const std::vector<JsonText> scenarios = tests_in(json, file.named);
  if (!scenarios.empty()) protect_input(file.path);
  if (const sutra::Diagnostics repeated = repeated_names(scenarios); !repeated.empty())
    outcomes.push_back({file.path, file.path, repeated.to_string()});
  for (const JsonText& scenario : scenarios) {
    if (!options.scenario.empty() && scenario["name"].scalar() != options.scenario) continue;
    sutra::Tracer tracer(1);
    onlookers.tracer = options.coverage || !options.lcov.empty() ? &tracer : nullptr;
    outcomes.push_back(play_scenario(scenario, file.path, onlookers));
  }
  if (scenarios.empty() && file.named) {
    outcomes.push_back(
        {file.path, file.path,
         json.error("this file holds no scenario", R"(a test is an object with "rules", "entities" and "steps")")
             .to_string()});
  }
  return outcomes;
}

/// Says whether it changed the file. A scenario that ends in an unexpected error is left as it is.
bool update_file(const TestFile& file, const JsonText& json, const std::vector<Outcome>& outcomes) {
  Splices splices;
  std::size_t changed = 0;
  for (const Outcome& outcome : outcomes) {
    if (!outcome.played || outcome.updates.empty()) continue;
    splices.insert(splices.end(), outcome.updates.begin(), outcome.updates.end());
    ++changed;
  }
  if (changed == 0 || file.path == "-") return false;
  require(rewrite_file(file.path, require(sutra::read_file(file.path)), spliced(json.file_text(), splices)));
  print("updated " + count_of(changed, "scenario") + " in " + sutra::printable(file.path) + "\n");
  return true;
}

std::vector<Outcome> test_file(const TestFile& file, const TestOptions& options, Onlookers onlookers, bool may_update) {
  onlookers.updating = may_update;
  if (onlookers.reading) onlookers.reading(file.path);
  // A folder may hold the last run's trace, which this run is free to replace.
  const auto json = file.named ? read_json(file.path) : peek_json(file.path);
  if (!json) return {{file.path, file.path, json.diagnostics().to_string()}};
  std::vector<Outcome> outcomes = play_file(file, *json, options, onlookers);
  return may_update && update_file(file, *json, outcomes) ? test_file(file, options, onlookers, false) : outcomes;
}

/// A scenario always plays the same, so only the one that is wanted is recorded, by playing it again.
void write_trace(const std::vector<Outcome>& outcomes, const std::string& path) {
  const Outcome* chosen = nullptr;
  for (const Outcome& outcome : outcomes) {
    if (outcome.scenario.exists() && (chosen == nullptr || chosen->failure.empty())) chosen = &outcome;
  }
  if (chosen == nullptr) return;
  sutra::Tracer tracer;
  sutra::detail::keep_values(sutra::detail::Inside::state(tracer));
  static_cast<void>(play_scenario(chosen->scenario, chosen->file, {.tracer = &tracer}));
  print_to(path, tracer.to_json());
  note("The trace is of " + sutra::printable(chosen->name) + ".\n");
}

void write_lcov(const std::string& text, const std::string& path) {
  print_to(path, text);
  if (text.empty())
    show(sutra::Diagnostic{.severity = sutra::Severity::warning,
                           .message = "this report is empty, as none of the rules that were tested are in a file",
                           .file = path});
}

int test_all(const std::vector<TestFile>& files, const TestOptions& options, const Onlookers& onlookers) {
  std::vector<Outcome> outcomes;
  std::size_t failed = 0;
  std::set<std::string> shown;
  for (const TestFile& file : files) {
    for (Outcome& outcome : test_file(file, options, onlookers, options.update)) {
      if (!outcome.failure.empty())
        print("FAIL " + sutra::printable(outcome.file) + ": " + sutra::printable(outcome.name) + "\n" +
              outcome.failure);
      for (const sutra::Diagnostic& warning : outcome.warnings) {
        if (shown.insert(warning.to_string()).second) show(warning);
      }
      failed += outcome.failure.empty() ? 0U : 1U;
      outcomes.push_back(std::move(outcome));
    }
  }
  const std::vector<sutra::Reach> coverage = merge_coverage(outcomes);
  if (options.coverage) print(coverage_text(coverage));
  if (!options.lcov.empty()) write_lcov(lcov_text(outcomes, coverage), options.lcov);
  if (!options.junit.empty()) print_to(options.junit, junit_text(outcomes));
  if (!options.trace.empty()) write_trace(outcomes, options.trace);
  if (outcomes.empty() && !options.scenario.empty())
    show(sutra::Diagnostic{.message = "no scenario is named \"" + options.scenario + "\"",
                           .fix = R"(give the whole of its "name")"});
  else if (outcomes.empty())
    show(sutra::Diagnostic{.message = "no tests were found",
                           .fix = R"(a test is a .json file with "rules", "entities" and "steps")"});
  print(std::to_string(outcomes.size() - failed) + " passed, " + std::to_string(failed) + " failed\n");
  return failed > 0 || outcomes.empty() ? bad_input : fine;
}

}  // namespace

int test(const TestOptions& options) {
  plan_output("--junit", options.junit, Writes::other_text);
  plan_output("--lcov", options.lcov, Writes::other_text);
  plan_output("--trace", options.trace);
  if (!options.watch) {
    outlast_closed_output();
    return test_all(find_files(options.paths), options, {});
  }
  if (std::count(options.paths.begin(), options.paths.end(), "-") > 0)
    fail({.message = "--watch needs the scenarios in files"}, bad_call);
  catch_interrupt();
  while (true) {
    const std::vector<TestFile> files = find_files(options.paths);
    WatchedFiles watched;
    const int status = test_all(files, options, {.reading = [&](std::string_view path) { watched.add(path); }});
    // A report that is written into a watched folder must not start the next run.
    for (const std::string& report : {options.trace, options.junit, options.lcov}) watched.forget(utf8(native(report)));
    flush_output();
    note("Waiting for a change. Ctrl-C ends it.\n");
    while (!interrupted() && !watched.changed() && find_files(options.paths) == files)
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    if (interrupted()) return status;
  }
}

}  // namespace cli
