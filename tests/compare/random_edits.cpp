#include "random_edits.hpp"

namespace {

struct Places {
  std::vector<json*> constants;  // Numbers, and expressions with a digit.
  std::vector<json*> lists;      // Of nodes, and not empty.
  std::vector<json*> machines;
};

/// Where the first number in an expression starts. A digit in a name is none.
std::size_t find_number(const std::string& text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i - 1] == ' ' && text[i] >= '1' && text[i] <= '9') return i;
  }
  return std::string::npos;
}

void survey(json& value, bool is_node_list, Places& places) {
  static const Strings list_keys{"tree", "then", "else", "sequence", "selector", "parallel"};
  if (value.is_number() || (value.is_string() && find_number(value.get<std::string>()) != std::string::npos))
    places.constants.push_back(&value);
  if (!value.is_structured()) return;
  if (is_node_list && value.is_array() && !value.empty()) places.lists.push_back(&value);
  if (value.contains("states")) places.machines.push_back(&value);
  for (auto item = value.begin(); item != value.end(); ++item)
    survey(*item, value.is_object() && std::count(list_keys.begin(), list_keys.end(), item.key()) > 0, places);
}

void change_constant(json& constant, RandomRules& random) {
  const std::size_t next = 1 + random.below(4);
  if (constant.is_number()) {
    constant = next;
  } else {
    auto& text = constant.get_ref<std::string&>();
    text[find_number(text)] = static_cast<char>('0' + next);
  }
}

void change_list(json& list, RandomRules& random) {
  const std::size_t at = random.below(list.size());
  const auto insert = [&](const json& node) {
    const auto where = static_cast<std::ptrdiff_t>(random.below(list.size() + 1));
    list.insert(list.begin() + where, node);
  };
  const json node = list[at];
  switch (random.below(6)) {
    case 0: insert({{"action", "a8"}}); break;
    case 1: insert(random.timed_node(1)); break;
    case 2: list.erase(at); break;
    case 3:
      list.erase(at);
      insert(node);
      break;
    case 4: list[at] = {{"sequence", json::array({node})}}; break;
    default:
      if (node.is_object()) list[at]["id"] = "n" + std::to_string(random.below(4));
  }
}

void change_machine(json& block, RandomRules& random) {
  const std::string name = "s" + std::to_string(1 + random.below(3));
  json& edges = block["transitions"];
  if (block["states"].erase(name) == 0) {
    block["states"][name]["tree"] = random.timed_node(1);
    edges.push_back({{"from", "s0"}, {"to", name}, {"after", 1}});
    edges.push_back({{"from", name}, {"to", "s0"}, {"after", 2}});
  } else {
    std::erase_if(edges.get_ref<json::array_t&>(),
                  [&name](const json& edge) { return edge["from"] == name || edge["to"] == name; });
  }
}

}  // namespace

json edited(json rules, RandomRules& random) {
  const bool constants_only = random.below(3) == 0;
  for (std::size_t n = 1 + random.below(3); n > 0; --n) {
    Places places;
    survey(rules, true, places);
    const auto change = [&random](const std::vector<json*>& among, void (*how)(json&, RandomRules&)) {
      if (!among.empty()) how(*among[random.below(among.size())], random);
    };
    if (constants_only)
      change(places.constants, change_constant);
    else if (!places.machines.empty() && random.below(3) == 0)
      change(places.machines, change_machine);
    else
      change(places.lists, change_list);
  }
  return rules;
}
