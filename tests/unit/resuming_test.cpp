// Kept places, archetypes and their like from C++, and their mistakes. tests/cases/8-*.json has what they do.
#include "support.hpp"

namespace {

using Rules = Recorded<>;

void give_files(Rules& rules, std::map<std::string, std::string, std::less<>> files) {
  rules.set_file_reader([files = std::move(files)](std::string_view path) -> sutra::Result<std::string> {
    const auto found = files.find(path);
    if (found == files.end()) return sutra::Diagnostic{.message = "there is no such file"};
    return found->second;
  });
}

void is_mistake(const std::string& text, Strings words) {
  Rules rules;
  give_files(rules, {{"a.json", R"({"extends": "b.json"})"}, {"b.json", R"({"extends": "a.json"})"}});
  words.insert(words.end(), {".json:1:", "fix: "});
  refused(rules.reload_text(text, "test.json"), words);
}

}  // namespace

TEST_CASE("the fluent API writes what a file would") {
  Rules fluent;
  fluent.add_subtree("turn", {{"memory", {{"n", 0}}}, {"tree", {{"slot", "move"}, {"default", {{"action", "rest"}}}}}});
  fluent.sequence({.resume = true}, [](auto& steps) { steps.task("fetch").subtree("turn"); });
  fluent.parallel([](auto& both) { both.task("chase").with("main", true).action("replan"); });
  fluent.each("foe", "range(2)", [](auto& body) { body.action("count"); }).with("index", "i").with("resume", true);
  must(fluent.add_keys(
      R"({"initial": "a", "states": {"a": {"history": "deep"}}, "transitions": [{"from": "a", "to": "a", "on": "e", "do": {"action": "pay"}}]})"));
  const Rules written(R"j({
    "subtrees": {"turn": {"memory": {"n": 0}, "tree": {"slot": "move", "default": {"action": "rest"}}}},
    "tree": [{"resume": true, "sequence": [{"task": "fetch"}, {"subtree": "turn"}]},
             {"parallel": [{"task": "chase", "main": true}, {"action": "replan"}]},
             {"each": "foe", "index": "i", "in": "range(2)", "resume": true, "do": {"action": "count"}}],
    "initial": "a", "states": {"a": {"history": "deep"}},
    "transitions": [{"from": "a", "to": "a", "on": "e", "do": {"action": "pay"}}]})j");
  CHECK(fluent.to_json() == written.to_json());
}

TEST_CASE("a fluent slot has a default") {
  Rules greeting;
  greeting.slot("how", [](auto& nodes) { nodes.action("nod"); });
  Rules rules;
  rules.use(greeting, "greet");
  rules.subtree("greet");
  rules.subtree("greet").fill_slot("how", [](auto& nodes) { nodes.action("bow"); });
  CHECK(rules.fired(json::object()) == Strings{"nod", "bow"});
}

TEST_CASE("an archetype is made from C++, and is exported as it was written") {
  Rules rules;
  give_files(
      rules,
      {{"base.json",
        R"({"values": {"nerve": 1, "pace": 2}, "tree": {"action": "is", "data": {"n": {"$expr": "nerve + pace"}}}})"}});
  must(rules.add_keys({{"extends", "base.json"}, {"values", {{"nerve", 10}}}}));
  CHECK(rules.fired(json::object()) == Strings{R"(is {"n":12})"});
  CHECK(contains(rules.to_json(), "base.json"));
  CHECK(!contains(rules.to_json(), "pace"));
}

TEST_CASE("a variable that a resumed sequence would find afresh gets a warning") {
  const auto warnings = [](const std::string& key) {
    return Rules()
        .reload_text(R"({"tree": {"subtree": "job"}, "subtrees": {"job": {")" + key +
                     R"(": {"load": 0}, "tree": {"resume": true, "sequence": [
      {"set": {"load": 7}}, {"wait": 1}, {"action": "drop", "data": {"n": {"$expr": "load"}}}]}}}})")
        .diagnostics()
        .to_string();
  };
  CHECK(contains(warnings("variables"), "lost-on-resume"));
  CHECK(warnings("memory") == "");
  Rules rules;
  CHECK(contains(
      rules
          .reload_text(
              R"({"each": "stop", "in": [1, 2], "do": {"resume": true, "sequence": [{"wait": 1}, {"wait": 2}]}})")
          .diagnostics()
          .to_string(),
      "lost-on-resume"));
}

TEST_CASE("a name that nearly replaces one of the base gets a warning") {
  Rules rules;
  give_files(
      rules,
      {{"base.json",
        R"({"values": {"nerve": 1}, "variables": {"sight": 2}, "tree": {"if": "nerve < sight", "action": "a"}})"}});
  const std::string said =
      rules.reload_text(R"({"extends": "base.json", "values": {"nerv": 2}, "variables": {"sigth": 1}})")
          .diagnostics()
          .to_string();
  CHECK(contains(said, R"(did you mean "nerve")"));
  CHECK(contains(said, R"(did you mean "sight")"));
}

TEST_CASE("a restore tells of each place and memory that it drops") {
  const auto text = [](const std::string& tree) {
    return R"({"subtrees": {"job": {"memory": {"trips": 0}, "tree": {"resume": true, "sequence": [{"action": "a"}, {"task": "t"}]}}}, "tree": )" +
           tree + "}";
  };
  Rules rules(text(R"({"if": "on > 0", "subtree": "job"})"));
  rules.add_task("t", [](json&, const sutra::Task&) { return sutra::running; });
  json entity{{"on", 1}};
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.tick(agent, entity, 1);
  entity["on"] = 0;
  rules.tick(agent, entity, 1);
  const std::string save = *rules.save(agent);
  CHECK(rules.restore_text(save).diagnostics().to_string() == "");
  must(rules.reload_text(text(R"({"task": "t"})")));
  const std::string said = rules.restore_text(save).diagnostics().to_string();
  CHECK(contains(said, "saved place"));
  CHECK(contains(said, R"(variable "trips")"));
}

TEST_CASE("a mistake in these keys has a place and a fix") {
  is_mistake(R"({"extends": "a.json"})", {"a.json", "b.json"});
  is_mistake(R"({"extends": "gone.json"})", {"gone.json"});
  is_mistake(R"([{"sequence": [{"task": "a"}], "reactive": true, "resume": true}])", {"reactive", "resume"});
  is_mistake(R"([{"parallel": [{"task": "a", "main": true}, {"task": "b", "main": true}]}])", {"main"});
  is_mistake(R"j([{"if": "ready('spel')", "cooldown": {"action": "a"}, "seconds": 1, "shared": "spell"}])j",
             {R"(did you mean "spell")"});
  is_mistake(R"({"initial": "a", "states": {"a": {}}, "transitions": [{"from": "a", "to": "a", "do": {"wait": 1}}]})",
             {"wait"});
}
