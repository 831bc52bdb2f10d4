#include "testing/reports.hpp"

#include <algorithm>
#include <tuple>

namespace cli {
namespace {

using sutra::JsonText;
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

struct Splice {
  std::size_t offset;
  std::size_t length;
  std::string text;
};

std::string expect_text(const std::vector<std::string>& events, const std::string& line_break) {
  std::size_t width = 0;
  for (const std::string& event : events) width += event.size() + 2;
  const std::string gap = width > 80 ? line_break + "  " : "";
  std::string text = "[";
  for (const std::string& event : events)
    text += (&event == events.data() ? gap : "," + (gap.empty() ? " " : gap)) + event;
  return text + "]";
}

/// Replaces a member's value, or adds the member after the last one.
Splice set_member(const JsonText& object, std::string_view key, const std::string& value) {
  const auto offset_of = [](const JsonText& json) {
    return static_cast<std::size_t>(json.text().data() - json.file_text().data());
  };
  if (object[key].exists()) return {offset_of(object[key]), object[key].text().size(), value};
  std::size_t end = offset_of(object) + 1;
  for (std::size_t i = 0; i < object.size(); ++i) end = std::max(end, offset_of(object[i]) + object[i].text().size());
  return {end, 0, (object.size() > 0 ? ", \"" : "\"") + std::string(key) + "\": " + value};
}

/// The file's own line break, and the indentation of the line that the value starts on.
std::string line_break_at(const JsonText& json) {
  const std::string_view before =
      json.file_text().substr(0, static_cast<std::size_t>(json.text().data() - json.file_text().data()));
  const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
  return (json.file_text().find("\r\n") != std::string_view::npos ? "\r\n" : "\n") +
         std::string(line.substr(0, line.find_first_not_of(" \t")));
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

std::string lcov_text(const std::vector<Reach>& coverage) {
  std::string text;
  for (auto first = coverage.begin(); first != coverage.end();) {
    const auto last =
        std::find_if(first, coverage.end(), [first](const Reach& each) { return each.file != first->file; });
    std::map<std::size_t, std::uint64_t> lines;
    text += "TN:\nSF:" + sutra::printable(first->file) + "\n";
    for (auto each = first; each != last; ++each) {
      lines[each->line] += each->count;
      text += "BRDA:" + std::to_string(each->line) + ",0," + std::to_string(each - first) + "," +
              std::to_string(each->count) + "\n";
    }
    text += "BRF:" + std::to_string(last - first) +
            "\nBRH:" + std::to_string(std::count_if(first, last, [](const Reach& each) { return each.count > 0; })) +
            "\n";
    for (const auto& [line, count] : lines) text += "DA:" + std::to_string(line) + "," + std::to_string(count) + "\n";
    text +=
        "LF:" + std::to_string(lines.size()) + "\nLH:" +
        std::to_string(std::count_if(lines.begin(), lines.end(), [](const auto& line) { return line.second > 0; })) +
        "\nend_of_record\n";
    first = last;
  }
  return text;
}

std::string junit_text(const std::vector<Outcome>& outcomes) {
  const auto failures =
      std::count_if(outcomes.begin(), outcomes.end(), [](const Outcome& each) { return !each.failure.empty(); });
  const std::string counts =
      " tests=\"" + std::to_string(outcomes.size()) + "\" failures=\"" + std::to_string(failures) + "\">\n";
  std::string text =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + counts + "  <testsuite name=\"sutra\"" + counts;
  for (const Outcome& each : outcomes) {
    text += "    <testcase classname=\"" + xml(sutra::printable(each.file)) + "\" name=\"" +
            xml(sutra::printable(each.name)) + "\"";
    text += each.failure.empty()
                ? "/>\n"
                : "><failure message=\"the scenario failed\">" + xml(each.failure) + "</failure></testcase>\n";
  }
  return text + "  </testsuite>\n</testsuites>\n";
}

std::string updated_text(const JsonText& file, const std::vector<std::pair<JsonText, const Outcome*>>& scenarios) {
  std::vector<Splice> splices;
  for (const auto& [scenario, outcome] : scenarios) {
    for (const auto& [step, events] : outcome->recorded) {
      if (step.at.exists())
        splices.push_back(set_member(step.at, "expect", expect_text(events, line_break_at(step.at))));
      else
        splices.push_back(
            set_member(scenario, "steps", R"([{"expect": )" + expect_text(events, line_break_at(scenario)) + "}]"));
    }
  }
  std::sort(splices.begin(), splices.end(), [](const Splice& a, const Splice& b) { return a.offset > b.offset; });
  std::string text(file.file_text());
  for (const Splice& splice : splices) text.replace(splice.offset, splice.length, splice.text);
  return text;
}

}  // namespace cli
