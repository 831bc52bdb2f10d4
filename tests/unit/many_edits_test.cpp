// Listeners, ids and included files are kept in indexes, which must say what a search would.
#include <random>

#include "support.hpp"

TEST_CASE("listeners that come and go, inside calls too, hear what a plain list of them would") {
  struct Model {
    std::string name;  // Empty for a catch-all.
    bool once = false;
    bool live = true;
    sutra::Subscription subscription{};
  };
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    sutra::Sutra<> rules;
    must(rules.reload_text(R"([{"action": "a"}, {"action": "b"}])"));
    const Strings names{"a", "b", "unknown", ""};
    std::vector<Model> models;
    std::vector<std::size_t> heard;
    std::function<void()> change = [&] {
      const std::size_t index = models.size();
      if (index > 0 && random() % 5 < 3) {
        Model& chosen = models[index - 1 - random() % std::min<std::size_t>(index, 4)];
        chosen.live = false;
        return chosen.subscription.off();
      }
      const auto listener = [&, index](json&, const sutra::Event&) {
        heard.push_back(index);
        if (models[index].once) models[index].live = false;
        if (random() % 3 == 0) change();
      };
      Model model{names[random() % names.size()]};
      model.once = !model.name.empty() && random() % 3 == 0;
      if (model.name.empty())
        model.subscription = rules.on_any(listener);
      else
        model.subscription = model.once ? rules.once(model.name, listener) : rules.on(model.name, listener);
      models.push_back(model);
    };
    json entity;
    for (int round = 0; round < 60; ++round) {
      change();
      const std::string& name = names[random() % 3];
      std::vector<std::size_t> expected;
      for (const std::string& wanted : {name, std::string()}) {
        for (std::size_t i = 0; i < models.size(); ++i) {
          if (models[i].live && models[i].name == wanted) expected.push_back(i);
        }
      }
      heard.clear();
      rules.emit(name, entity);
      REQUIRE(heard == expected);
    }
  }
}

TEST_CASE("an id is found wherever edits have left it") {
  Recorded<> rules(R"([{"id": "a", "action": "a"}, {"id": "s", "sequence": [{"id": "b", "action": "b"}]}])");
  const auto action_of = [&rules](const char* id) {
    return (*rules.find_node(id))["action"].scalar().as<std::string>();
  };
  CHECK(action_of("b") == "b");
  must(rules.add_node("a", {{"id", "c"}, {"action", "c"}}));
  CHECK(action_of("a") + action_of("b") + action_of("c") == "abc");
  must(rules.update_node("a", {{"id", "d"}}));
  refused(rules.find_node("a"), {"no node has that id"});
  must(rules.update_node("d", R"({"then": {"id": "b", "action": "e"}})"));
  refused(rules.find_node("b"), {"several nodes"});
  must(rules.remove_node("s"));
  CHECK(action_of("b") == "e");
  rules.action("f").with("id", "c");
  refused(rules.find_node("c"), {"several nodes"});
}

TEST_CASE("keys with a mistake add nothing, and good ones name their callbacks once") {
  Recorded<> rules(R"([{"action": "a"}])");
  const std::string before = rules.to_json();
  refused(rules.add_keys(R"({"conditions": {"c": "n > 0"}, "tree": [{"action": "b"}, {"wait": -1}]})"), {"wait"});
  CHECK(rules.to_json() == before);
  must(rules.add_keys({{"tree", {{"if", [](sutra::Value) { return true; }}, {"action", "b"}}}}));
  CHECK(json::parse(rules.to_json())["conditions"].size() == 1);
  CHECK(contains(rules.to_json(), "condition1"));
  CHECK(rules.fired(json::object()) == Strings{"a", "b"});
}

TEST_CASE("each file that includes a shared one reads its names in its own way") {
  Recorded<> rules;
  std::map<std::string, std::string, std::less<>> files{
      {"shared", R"({"values": {"limit": 1}, "conditions": {"low": "n < limit"},
                     "subtrees": {"say": {"if": "low", "action": "low", "data": {"limit": {"$expr": "limit"}}}}})"},
      {"a", R"({"include": "shared", "tree": {"subtree": "say"}})"},
      {"b", R"({"include": "shared", "values": {"limit": 2}, "tree": {"subtree": "say"}})"},
      {"c", R"({"include": "shared", "tree": {"subtree": "say"}})"}};
  rules.set_file_reader(
      [&files](std::string_view path) -> sutra::Result<std::string> { return files.find(path)->second; });
  const std::string root =
      R"({"subtrees": {"a": "a", "b": "b", "c": "c"}, "tree": [{"subtree": "a"}, {"subtree": "b"}, {"subtree": "c"}]})";
  must(rules.reload_text(root));
  CHECK(rules.fired(json{{"n", 0}}) == Strings{R"(low {"limit":1})", R"(low {"limit":2})", R"(low {"limit":1})"});

  files["c"] = R"({"include": "shared", "variables": {"low": 0}})";
  refused(rules.reload_text(root), {"has the name of a condition"});
  files["other"] = R"({"values": {"limit": 3}})";
  files["c"] = R"({"include": ["shared", "other"], "tree": {"subtree": "say"}})";
  refused(rules.reload_text(root), {"two different definitions"});
}
