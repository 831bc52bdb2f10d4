#include <sutra/version.hpp>

#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "viewer_page.hpp"

namespace cli {
namespace {

std::string trace_of(const sutra::JsonText& json) {
  if (!json["trace"].exists()) {
    Rules rules;
    load_for_reading(rules, json);
    return rules.to_outline();
  }
  if (json["trace"].scalar() != sutra::trace_format_version)
    fail(json["trace"].error("this trace has a version that this Sutra does not know", "update Sutra"));
  bool whole = json["marks"].kind() == sutra::Value::Kind::list && json["rules"].kind() == sutra::Value::Kind::list &&
               json["calls"].kind() == sutra::Value::Kind::list;
  for (std::size_t i = 0; i < json["calls"].size() && whole; ++i) {
    const sutra::JsonText call = json["calls"][i];
    whole = call["marks"].kind() == sutra::Value::Kind::list &&
            call["rules"].scalar().as<std::size_t>(SIZE_MAX) < json["rules"].size() &&
            call["values"].kind() == sutra::Value::Kind::list;
    for (std::size_t run = 0; run < call["marks"].size() && whole; run += 2) {
      const auto number = [&](std::size_t at) {
        return std::uint64_t{call["marks"][at].scalar().as<std::uint32_t>(UINT32_MAX)};
      };
      whole = number(run) + number(run + 1) <= json["marks"].size();
    }
  }
  if (!whole) fail(json.error("this trace is damaged", "record it again"));
  return json.to_string();
}

}  // namespace

int view(const std::string& path, const std::string& output) {
  plan_output("-o", output, Writes::other_text);
  constexpr std::string_view gap = "\"TRACE\"";
  const std::string_view page(reinterpret_cast<const char*>(viewer_page.data()), viewer_page.size());
  std::string html(page.substr(0, page.find(gap)));
  // In JSON a < can only stand in a string, where its escape means the same and cannot close the script.
  for (const char c : trace_of(require(read_json(path)))) {
    if (c == '<')
      html += "\\u003c";
    else
      html += c;
  }
  print_to(output, html.append(page.substr(page.find(gap) + gap.size())));
  return fine;
}

}  // namespace cli
