#include "testing/rule_names.hpp"

namespace cli {

using nlohmann::json;

void RuleNames::add(const Rules& rules) { walk(json::parse(rules.to_json(sutra::Files::bundled), nullptr, false), ""); }

void RuleNames::walk(const json& value, const std::string& state) {
  if (!value.is_structured()) return;
  for (const auto& [key, member] : value.items()) {
    if (member.is_string() && (key == "action" || key == "emit" || key == "task"))
      by_kind_[key == "task" ? "start" : (key == "emit" ? "emit" : "action")].insert(member.get<std::string>());
    if (key != "states" || !member.is_object()) {
      walk(member, key == "behaviors" ? "" : state);
      continue;
    }
    for (const auto& [name, inner] : member.items()) {
      by_kind_["enter"].insert(state + name);
      walk(inner, state + name + ".");
    }
  }
}

std::optional<std::string> RuleNames::fix_for(std::string_view kind, const std::string& name) const {
  if (kind == "success" || kind == "failure" || kind == "halt") kind = "start";
  if (kind == "exit") kind = "enter";
  // The engine sends these for attributes.
  if (name.starts_with("changed:")) return std::nullopt;
  std::vector<std::string_view> candidates;
  std::string other;
  for (const auto& [its_kind, names] : by_kind_) {
    const bool fits = kind.empty() || kind == its_kind;
    if (fits && names.contains(name)) return std::nullopt;
    for (const std::string& each : names) {
      if (fits) candidates.push_back(each);
      if (each == name || each.ends_with("." + name)) other = "write " + json::array({its_kind, each}).dump();
    }
  }
  if (!other.empty()) return other;
  const auto meant = sutra::nearest_spelling(name, candidates);
  return meant ? "did you mean " + json(*meant).dump() + "?" : "remove it";
}

}  // namespace cli
