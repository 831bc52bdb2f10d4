#include "testing/reports.hpp"

#include <algorithm>
#include <tuple>

#include "console/input.hpp"

namespace cli {
namespace {

using sutra::Reach;

std::string xml(std::string_view text) {
  std::string out;
  for (const char c : text)
    out += std::string_view("<>&\"'").find(c) != std::string_view::npos ? "&#" + std::to_string(c) + ";"
                                                                        : std::string(1, c);
  // The only characters that XML forbids and that a printable text may still hold.
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = out.find(forbidden); at != std::string::npos; at = out.find(forbidden, at))
      out.replace(at, 3, "\xEF\xBF\xBD");
  }
  return out;
}

/// Jenkins and GitLab take two cases of one name in one file for the same test.
std::vector<std::string> unique_names(const std::vector<Outcome>& outcomes) {
  std::map<std::pair<std::string, std::string>, std::size_t> uses;
  std::vector<std::string> names;
  for (const Outcome& each : outcomes) {
    std::string name = each.name;
    for (std::size_t& count = uses[{each.file, name}]; count > 0 && uses[{each.file, name}] > 0;)
      name = each.name + " (" + std::to_string(++count) + ")";
    ++uses[{each.file, name}];
    names.push_back(std::move(name));
  }
  return names;
}

std::string lcov_record(const std::string& file, const Reach& start, const std::vector<const Reach*>& branches) {
  std::string text = "TN:\nSF:" + file + "\n";
  std::map<std::size_t, std::uint64_t> lines;
  std::size_t taken = 0;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const Reach& branch = *branches[i];
    lines[branch.line] += branch.count;
    taken += branch.count > 0 ? 1U : 0U;
    text +=
        "BRDA:" + std::to_string(branch.line) + ",0," + std::to_string(i) + "," + std::to_string(branch.count) + "\n";
  }
  // genhtml refuses a record with no lines.
  if (lines.empty()) lines[start.line] = start.count;
  text += "BRF:" + std::to_string(branches.size()) + "\nBRH:" + std::to_string(taken) + "\n";
  for (const auto& [line, count] : lines) text += "DA:" + std::to_string(line) + "," + std::to_string(count) + "\n";
  return text + "LF:" + std::to_string(lines.size()) + "\nLH:" +
         std::to_string(std::count_if(lines.begin(), lines.end(), [](const auto& line) { return line.second > 0; })) +
         "\nend_of_record\n";
}

}  // namespace

std::vector<Reach> merge_coverage(const std::vector<Outcome>& outcomes) {
  std::map<std::tuple<std::string, std::size_t, std::size_t, std::string>, Reach> places;
  for (const Outcome& outcome : outcomes) {
    for (const Reach& reach : outcome.coverage) {
      const auto [place, fresh] = places.try_emplace({reach.file, reach.line, reach.column, reach.what}, reach);
      if (!fresh) place->second.count += reach.count;
    }
  }
  std::vector<Reach> merged;
  merged.reserve(places.size());
  for (auto& [place, reach] : places) merged.push_back(std::move(reach));
  return merged;
}

std::string coverage_text(const std::vector<Reach>& coverage) {
  std::string text;
  std::size_t reached = 0;
  for (const Reach& reach : coverage) {
    if (reach.count > 0)
      ++reached;
    else
      text += sutra::printable(reach.file) + ":" + std::to_string(reach.line) +
              ": not reached: " + sutra::printable(reach.what) + "\n";
  }
  return text + "coverage: " + std::to_string(reached) + " of " + std::to_string(coverage.size()) +
         " branches, transitions and handlers reached\n";
}

std::string lcov_text(const std::vector<Outcome>& outcomes, const std::vector<Reach>& coverage) {
  std::map<std::string, std::pair<Reach, std::vector<const Reach*>>> files;
  for (const Outcome& outcome : outcomes) {
    Reach& start = files[outcome.rules.file].first;
    if (start.count == 0) start = outcome.rules;
  }
  for (const Reach& reach : coverage) files[reach.file].second.push_back(&reach);
  std::string text;
  for (const auto& [file, found] : files) {
    // genhtml stops at a file that it cannot open, such as standard input.
    const std::string name = sutra::printable(file);
    if (std::error_code absent; std::filesystem::is_regular_file(native(name), absent))
      text += lcov_record(name, found.first, found.second);
  }
  return text;
}

std::string junit_text(const std::vector<Outcome>& outcomes) {
  const std::vector<std::string> names = unique_names(outcomes);
  std::size_t failures = 0;
  double seconds = 0;
  const auto time = [](double length) {
    const std::string text = std::to_string(length);
    return " time=\"" + text.substr(0, text.size() - 3) + "\"";  // Jenkins's schema allows three decimals.
  };
  std::string cases;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Outcome& each = outcomes[i];
    failures += each.failure.empty() ? 0U : 1U;
    seconds += each.seconds;
    cases += "    <testcase classname=\"" + xml(sutra::printable(each.file)) + "\" name=\"" +
             xml(sutra::printable(names[i])) + "\"" + time(each.seconds);
    cases += each.failure.empty() ? "/>\n"
                                  : R"(><failure type="scenario" message="the scenario failed">)" + xml(each.failure) +
                                        "</failure></testcase>\n";
  }
  const std::string counts = " tests=\"" + std::to_string(outcomes.size()) + "\" failures=\"" +
                             std::to_string(failures) + R"(" errors="0")" + time(seconds);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + counts + ">\n  <testsuite name=\"sutra\"" +
         counts + " skipped=\"0\">\n" + cases + "  </testsuite>\n</testsuites>\n";
}

}  // namespace cli
