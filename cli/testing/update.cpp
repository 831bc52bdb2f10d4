#include "testing/update.hpp"

#include "testing/matching.hpp"
#include "testing/pairing.hpp"

namespace cli {
namespace {

using nlohmann::json;
using sutra::JsonText;
using sutra::detail::Comments;
using sutra::detail::json_ref_of;
using sutra::detail::JsonRef;
using sutra::detail::WantedItem;

/// The expectation with the event's values in place of those that differ.
std::string corrected(const JsonText& old, const json& event) {
  const JsonRef copy = json_ref_of(*JsonText::parse(std::string(old.text())));
  Splices splices;
  for (const std::string_view key : words_of(sutra::detail::Construct::expected_event)) {
    const json& now = event[std::string(key)];
    if (old[key].exists() && !same(old[key].to_json(), now))
      splices.push_back(replace_value(*copy.source, *copy->find(key), sutra::Value(now).to_string()));
  }
  return spliced(old.text(), splices);
}

std::vector<WantedItem> updated_items(const JsonText& expect, const std::vector<json>& events, bool with_entity) {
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

  std::vector<WantedItem> items(events.size());
  for (std::size_t i = 0; i < events.size(); ++i) {
    WantedItem& item = items[i];
    if (holding[i] || changed[i]) item.old = json_ref_of(expect[holding[i] ? *holding[i] : failed[*changed[i]]]).syntax;
    if (holding[i]) continue;
    if (changed[i]) item.value = corrected(expect[failed[*changed[i]]], events[i]);
    // A key that no event has can never hold.
    if (!changed[i] || !has(as_event(JsonText::parse(item.value)->to_json()), events[i]))
      item.value = brief(events[i], nullptr, with_entity);
  }
  return items;
}

}  // namespace

Splices record_step(const Scenario& scenario, const Step& step, const std::vector<json>& events) {
  const std::vector<WantedItem> items = updated_items(step.expect, events, scenario.entity_count() > 1);
  if (const JsonRef expect = json_ref_of(step.expect)) return set_items(*expect.source, *expect, items, Comments::kept);
  const JsonRef empty = json_ref_of(*JsonText::parse("[]"));
  const std::string list = spliced("[]", set_items(*empty.source, *empty, items, Comments::kept));
  const JsonRef owner = json_ref_of(step.at.exists() ? step.at : scenario.at);
  return step.at.exists() ? set_member(*owner.source, *owner, "expect", list)
                          : set_member(*owner.source, *owner, "steps", R"([{ "expect": )" + list + " }]");
}

}  // namespace cli
