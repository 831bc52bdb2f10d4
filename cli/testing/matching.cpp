#include "testing/matching.hpp"

#include <algorithm>
#include <cmath>
#include <sutra/value.hpp>

#include "scenario/scenario.hpp"

namespace cli {

using nlohmann::json;
using sutra::Value;

bool same(const json& wanted, const json& got) {
  if (wanted.is_number_float() && got.is_number()) {
    return std::fabs(wanted.get<double>() - got.get<double>()) <=
           1e-9 * std::max(std::fabs(wanted.get<double>()), std::fabs(got.get<double>()));
  }
  if (wanted.contains("$handle") && got.contains("$handle")) {
    const auto steps_of = [](const json& handle) {
      return sutra::detail::split_property(Value(handle)["$handle"].as<std::string_view>(""));
    };
    return steps_of(wanted) == steps_of(got);
  }
  if (!wanted.is_structured() || wanted.type() != got.type()) return Value(wanted) == Value(got);
  if (wanted.size() != got.size()) return false;
  for (auto a = wanted.begin(), b = got.begin(); a != wanted.end(); ++a, ++b) {
    if ((wanted.is_object() && a.key() != b.key()) || !same(*a, *b)) return false;
  }
  return true;
}

bool has(const json& wanted, const json& got) {
  for (auto key = wanted.begin(); key != wanted.end(); ++key) {
    if (!is_note(key.key()) && (!got.contains(key.key()) || !same(*key, got[key.key()]))) return false;
  }
  return true;
}

json as_event(const json& item) {
  if (item.is_string()) return {{"kind", "action"}, {"name", item}};
  return item.is_array() ? json{{"kind", item[0]}, {"name", item[1]}} : item;
}

std::vector<json> as_events(const sutra::JsonText& list) {
  std::vector<json> events;
  events.reserve(list.size());
  for (std::size_t i = 0; i < list.size(); ++i) events.push_back(as_event(list[i].to_json()));
  return events;
}

std::string brief(const json& event, const json& like, bool with_entity) {
  std::string more;
  for (const char* key : {"entity", "step", "tick", "data", "payload", "path"}) {
    const bool wanted = like.contains(key) || (with_entity && std::string_view(key) == "entity") ||
                        (like.is_null() && std::string_view(key) == "data" && !event[key].empty());
    if (wanted && event.contains(key)) more += ", \"" + std::string(key) + "\": " + Value(event[key]).to_string();
  }
  const std::string kind = Value(event)["kind"].to_string();
  const std::string name = Value(event)["name"].to_string();
  if (!event.contains("name")) return Value(event).to_string();
  if (!more.empty() || !event.contains("kind"))
    return "{" + (event.contains("kind") ? "\"kind\": " + kind + ", " : "") + "\"name\": " + name + more + "}";
  return event["kind"] == "action" ? name : "[" + kind + ", " + name + "]";
}

std::string difference(const std::vector<json>& wanted, const std::vector<json>& got) {
  constexpr std::size_t look_ahead = 20;
  constexpr std::size_t most_lines = 40;
  std::vector<std::string> lines;
  for (std::size_t w = 0, g = 0; w < wanted.size() || g < got.size();) {
    std::size_t skipped = 0;
    while (w < wanted.size() && skipped < look_ahead && g + skipped < got.size() && !has(wanted[w], got[g + skipped]))
      ++skipped;
    const bool comes = w < wanted.size() && g + skipped < got.size() && skipped < look_ahead;
    if (comes && skipped == 0) {
      lines.push_back("  " + brief(got[g++], wanted[w++], false));
    } else if (w < wanted.size() && !comes) {
      lines.push_back("- " + brief(wanted[w], wanted[w], false));
      if (g < got.size() && Value(wanted[w])["name"] == Value(got[g])["name"])
        lines.push_back("+ " + brief(got[g++], wanted[w], false));
      ++w;
    } else {
      lines.push_back("+ " + brief(got[g++], json::object(), false));
    }
  }
  const auto first = std::find_if(lines.begin(), lines.end(), [](const std::string& line) { return line[0] != ' '; });
  lines.erase(lines.begin(), first - std::min<std::ptrdiff_t>(first - lines.begin(), 3));
  std::string text;
  for (std::size_t i = 0; i < lines.size() && i <= most_lines; ++i)
    text += "    " + (i < most_lines ? lines[i] : "...") + "\n";
  return text;
}

}  // namespace cli
