#include "testing/update.hpp"

#include <algorithm>

#include "testing/matching.hpp"
#include "testing/pairing.hpp"

namespace cli {
namespace {

using nlohmann::json;
using sutra::JsonText;

std::size_t start_of(const JsonText& value) {
  return static_cast<std::size_t>(value.text().data() - value.file_text().data());
}
std::size_t end_of(const JsonText& value) { return start_of(value) + value.text().size(); }

/// One expectation, with the comments above it and after it on its line.
struct Item {
  std::string text{};
  std::vector<std::string_view> above{};
  std::string after{};
};

/// The items of an `expect`, and one more with no text for the comments at its end.
std::vector<Item> items_of(const JsonText& list) {
  std::vector<Item> items(list.size() + 1);
  for (std::size_t i = 0; list.exists() && i <= list.size(); ++i) {
    const std::size_t from = i == 0 ? start_of(list) + 1 : end_of(list[i - 1]);
    const std::size_t to = i < list.size() ? start_of(list[i]) : end_of(list) - 1;
    // Between two items there is only a comma, space and comments.
    const std::string_view gap = list.file_text().substr(from, to - from);
    for (std::size_t at = gap.find('/'), end = 0; at != std::string_view::npos; at = gap.find('/', end)) {
      end = gap[at + 1] == '*' ? gap.find("*/", at + 2) + 2 : gap.find_first_of("\r\n", at);
      if (i > 0 && at < gap.find_first_of("\r\n"))
        items[i - 1].after.append(" ").append(gap.substr(at, end - at));
      else
        items[i].above.push_back(gap.substr(at, end - at));
    }
    items[i].text = list[i].exists() ? list[i].text() : "";
  }
  return items;
}

/// The expectation with the event's values in place of those that differ.
std::string corrected(const JsonText& old, const json& event) {
  std::vector<Splice> splices;
  for (const std::string_view key : event_keys) {
    const json& now = event[std::string(key)];
    if (old[key].exists() && !same(old[key].to_json(), now))
      splices.push_back({start_of(old[key]) - start_of(old), old[key].text().size(), sutra::Value(now).to_string()});
  }
  std::sort(splices.begin(), splices.end(), [](const Splice& a, const Splice& b) { return a.offset < b.offset; });
  return spliced(old.text(), splices);
}

std::vector<Item> updated_items(const JsonText& expect, const std::vector<json>& events, bool with_entity) {
  const std::vector<json> wanted = as_events(expect);
  const Pairing holding = pair_up(wanted, events);
  // What is left is paired again by kind and name alone.
  const std::vector<std::size_t> failed = left_over(holding, wanted.size());
  std::vector<json> namesakes;
  for (const std::size_t each : failed) {
    json& namesake = namesakes.emplace_back(json{{"name", wanted[each].value("name", json())}});
    if (wanted[each].contains("kind")) namesake["kind"] = wanted[each]["kind"];
  }
  std::vector<json> unexpected;
  unexpected.reserve(events.size());
  for (std::size_t i = 0; i < events.size(); ++i) unexpected.push_back(holding[i] ? json::object() : events[i]);
  const Pairing changed = pair_up(namesakes, unexpected);

  std::vector<Item> old = items_of(expect);
  std::vector<Item> items;
  for (std::size_t i = 0; i < events.size(); ++i) {
    Item& item = items.emplace_back();
    if (const auto kept = holding[i]) {
      item = std::move(old[*kept]);
    } else if (const auto namesake = changed[i]) {
      item = std::move(old[failed[*namesake]]);
      item.text = corrected(expect[failed[*namesake]], events[i]);
    }
    // A key that no event has can never hold.
    if (item.text.empty() || (changed[i] && !has(as_event(JsonText::parse(item.text)->to_json()), events[i])))
      item.text = brief(events[i], nullptr, with_entity);
  }
  items.push_back(std::move(old.back()));
  return items;
}

/// The line break before the line that the value starts on, with that line's indentation.
std::string line_break_at(const JsonText& value) {
  constexpr std::size_t reach = 1000;  // A file may be one endless line.
  const std::size_t start = start_of(value);
  const std::string_view near = value.file_text().substr(start - std::min(start, reach), 2 * reach);
  const std::string_view before = near.substr(0, std::min(start, reach));
  const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
  return (near.find("\r\n") != std::string_view::npos ? "\r\n" : "\n") +
         std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::string list_text(const std::vector<Item>& items, const std::string& line_break) {
  std::size_t width = 0;
  bool commented = false;
  for (const Item& item : items) {
    width += item.text.empty() ? 0 : item.text.size() + 2;
    commented = commented || !item.above.empty() || !item.after.empty();
  }
  const std::string gap = width > 80 || commented ? line_break + "  " : "";
  std::string text = "[";
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (const std::string_view comment : items[i].above) text.append(gap).append(comment);
    if (i + 1 < items.size())
      text += (gap.empty() && i > 0 ? " " : gap) + items[i].text + (i + 2 < items.size() ? "," : "") + items[i].after;
  }
  return text + (commented ? line_break : "") + "]";
}

/// Replaces a member's value, or adds the member after the last one.
Splice set_member(const JsonText& object, std::string_view key, const std::string& value) {
  if (object[key].exists()) return {start_of(object[key]), object[key].text().size(), value};
  std::size_t end = start_of(object) + 1;
  for (std::size_t i = 0; i < object.size(); ++i) end = std::max(end, end_of(object[i]));
  return {end, 0, (object.size() > 0 ? ", \"" : "\"") + std::string(key) + "\": " + value};
}

}  // namespace

Splice record_step(const Scenario& scenario, const Step& step, const std::vector<json>& events) {
  const std::string list = list_text(updated_items(step.expect, events, scenario.entities.size() > 1),
                                     line_break_at(step.at.exists() ? step.at : scenario.at));
  return step.at.exists() ? set_member(step.at, "expect", list)
                          : set_member(scenario.at, "steps", R"([{"expect": )" + list + "}]");
}

std::string spliced(std::string_view file, const std::vector<Splice>& splices) {
  std::string text;
  std::size_t done = 0;
  for (const Splice& splice : splices) {
    text.append(file.substr(done, splice.offset - done)).append(splice.text);
    done = splice.offset + splice.length;
  }
  return text.append(file.substr(done));
}

}  // namespace cli
