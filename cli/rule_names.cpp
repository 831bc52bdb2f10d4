#include "rule_names.hpp"

#include <algorithm>

namespace cli {

using nlohmann::json;

void RuleNames::add(const Rules& rules) { add(json::parse(rules.to_json(sutra::Files::bundled), nullptr, false)); }

void RuleNames::add_words(std::string_view text) {
  names_[word].emplace(text);
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c > 127; };
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), in_name);
    end = std::find_if_not(start, text.end(), in_name);
    const auto next = std::find_if(end, text.end(), [](char c) { return c != ' '; });
    names_[next != text.end() && *next == '(' ? called : word].emplace(start, end);
  }
}

void RuleNames::add_member(const std::string& key, const json& member) {
  static const std::map<std::string_view, Role> by_value{{"action", action}, {"emit", emit},       {"task", task},
                                                         {"name", node},     {"id", node},         {"on", handled},
                                                         {"await", handled}, {"silence", silenced}};
  static const std::map<std::string_view, Role> by_key{
      {"on", handled},     {"out", output},   {"conditions", defined}, {"functions", defined},
      {"values", defined}, {"maps", defined}, {"subtrees", defined},   {"behaviors", defined}};
  const auto& table = member.is_object() ? by_key : by_value;
  const auto role = table.find(key);
  if (role == table.end()) return;
  for (const auto& [name, item] : member.items()) {
    if (member.is_object() || item.is_primitive())
      names_[role->second].insert(member.is_object() ? name
                                                     : (item.is_string() ? item.get<std::string>() : item.dump()));
  }
}

void RuleNames::walk(const json& value, const std::string& machine) {
  if (value.is_string()) add_words(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (const auto& [key, member] : value.items()) {
    if (value.is_object()) add_words(key);
    add_member(key, member);
    if (key != "states" || !member.is_object()) {
      walk(member, key == "behaviors" ? "" : machine);
      continue;
    }
    for (const auto& [name, inner] : member.items()) {
      names_[state].insert(machine + name);
      walk(inner, machine + name + ".");
    }
  }
}

std::string RuleNames::suggest(std::initializer_list<Role> among, std::string_view name, std::string otherwise) const {
  std::vector<std::string_view> candidates;
  for (const Role role : among) candidates.insert(candidates.end(), names_[role].begin(), names_[role].end());
  const auto meant = sutra::nearest_spelling(name, candidates);
  return meant ? "did you mean " + sutra::Value(*meant).to_string() + "?" : std::move(otherwise);
}

std::optional<std::string> RuleNames::state_named(const std::string& name) const {
  const auto found = std::find_if(names_[state].begin(), names_[state].end(),
                                  [&](const std::string& path) { return path == name || path.ends_with("." + name); });
  return found != names_[state].end() ? std::optional(*found) : std::nullopt;
}

std::optional<std::string> RuleNames::fix_for(std::string_view kind, const std::string& name) const {
  constexpr std::array<std::string_view, 4> kinds{"action", "emit", "start", "enter"};
  if (kind == "success" || kind == "failure" || kind == "halt") kind = "start";
  if (kind == "exit") kind = "enter";
  // The engine sends these for attributes.
  if (name.starts_with("changed:")) return std::nullopt;
  std::string fix = "remove it";
  for (const Role role : {action, emit, task, state}) {
    if ((kind.empty() || kind == kinds[role]) && has(role, name)) return std::nullopt;
  }
  for (const Role role : {action, emit, task, state}) {
    if (has(role, name)) return "write " + json::array({kinds[role], name}).dump();
    if (kind.empty() || kind == kinds[role]) fix = suggest({role}, name, fix);
  }
  const auto path = state_named(name);
  return path ? "write " + json::array({"enter", *path}).dump() : fix;
}

}  // namespace cli
