#include <algorithm>

#include "commands/commands.hpp"
#include "input.hpp"
#include "terminal.hpp"
#include "testing/reports.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using sutra::JsonText;

struct TestFile {
  std::string path;
  bool named;  // By the user, rather than found in a folder, so it must be a test.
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
    for (fs::recursive_directory_iterator entry(native(path), error), end; entry != end && !error;
         entry.increment(error)) {
      if (utf8(entry->path().filename()).starts_with('.'))
        entry.disable_recursion_pending();
      else if (entry->path().extension() == ".json" || entry->path().extension() == ".jsonc")
        files.push_back({utf8(entry->path()), false});
    }
    if (error) fail({.message = "cannot read this folder: " + error.message(), .file = path});
    std::sort(files.begin() + first, files.end(), [](const TestFile& a, const TestFile& b) { return a.path < b.path; });
  }
  return files;
}

/// A folder also holds rules and fixtures, which are not tests. One with expectations and no rules is a broken test.
bool is_test(const JsonText& json) {
  if (json["trace"].exists()) return false;
  return json["rules"].exists() || json["final"].exists() || json["error"].exists() ||
         (!is_scenario(json) && json["steps"][0]["expect"].exists()) ||
         (is_scenario(json) && json.text().find("\"expect\"") != std::string_view::npos);
}

std::vector<JsonText> scenarios_in(const JsonText& json, bool named) {
  std::vector<JsonText> all(json.kind() == sutra::Value::Kind::list ? 0 : 1, json);
  for (std::size_t i = 0; json.kind() == sutra::Value::Kind::list && i < json.size(); ++i) all.push_back(json[i]);
  if (std::none_of(all.begin(), all.end(),
                   [named](const JsonText& each) { return is_test(each) || (named && is_scenario(each)); }))
    all.clear();
  return all;
}

std::vector<Outcome> play_file(const TestFile& file, const JsonText& json, bool with_coverage) {
  std::vector<Outcome> outcomes;
  for (const JsonText& scenario : scenarios_in(json, file.named))
    outcomes.push_back(play_scenario(scenario, file.path, with_coverage));
  if (outcomes.empty() && file.named) {
    outcomes.push_back(
        {file.path, file.path,
         json.error("this file holds no scenario", R"(a test is an object with "rules", "entities" and "steps")")
             .to_string()});
  }
  return outcomes;
}

/// Says whether it changed the file. A scenario that ends in an unexpected error is left as it is.
bool update_file(const TestFile& file, const JsonText& json, const std::vector<Outcome>& outcomes) {
  const std::vector<JsonText> scenarios = scenarios_in(json, file.named);
  std::vector<std::pair<JsonText, const Outcome*>> changed;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    if (outcomes[i].played && !outcomes[i].recorded.empty()) changed.emplace_back(scenarios[i], &outcomes[i]);
  }
  if (changed.empty() || file.path == "-") return false;
  require(sutra::write_file(file.path, updated_text(json, changed)));
  print("updated " + count_of(changed.size(), "scenario") + " in " + sutra::printable(file.path) + "\n");
  return true;
}

std::vector<Outcome> test_file(const TestFile& file, const TestOptions& options, bool may_update) {
  const auto json = read_json(file.path);
  if (!json) return {{file.path, file.path, json.diagnostics().to_string()}};
  std::vector<Outcome> outcomes = play_file(file, *json, options.coverage || !options.lcov.empty());
  return may_update && update_file(file, *json, outcomes) ? test_file(file, options, false) : outcomes;
}

}  // namespace

int test(const TestOptions& options) {
  std::vector<Outcome> outcomes;
  std::size_t failed = 0;
  for (const TestFile& file : find_files(options.paths)) {
    for (Outcome& outcome : test_file(file, options, options.update)) {
      if (!outcome.failure.empty())
        print("FAIL " + sutra::printable(outcome.file) + ": " + sutra::printable(outcome.name) + "\n" +
              outcome.failure);
      failed += outcome.failure.empty() ? 0U : 1U;
      outcomes.push_back(std::move(outcome));
    }
  }
  const std::vector<sutra::Reach> coverage = merge_coverage(outcomes);
  if (options.coverage) print(coverage_text(coverage));
  if (!options.lcov.empty()) print_to(options.lcov, lcov_text(coverage));
  if (!options.junit.empty()) print_to(options.junit, junit_text(outcomes));
  if (outcomes.empty())
    show(sutra::Diagnostic{.message = "no tests were found",
                           .fix = R"(a test is a .json file with "rules", "entities" and "steps")"});
  print(std::to_string(outcomes.size() - failed) + " passed, " + std::to_string(failed) + " failed\n");
  return failed > 0 || outcomes.empty() ? bad_input : fine;
}

}  // namespace cli
