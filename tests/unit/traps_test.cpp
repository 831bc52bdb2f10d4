// Each trap gets its warning, and the right form beside it gets none.
#include "support.hpp"

namespace {

sutra::Diagnostics findings(const std::string& text, const sutra::CheckOptions& options = {}) {
  return sutra::Sutra<>().check(parsed(text), options).diagnostics();
}

void trap(const std::string& code, const Strings& wrong, const Strings& right) {
  for (const std::string& text : wrong) {
    const sutra::Diagnostics found = findings(text);
    CHECK_MESSAGE((found.size() == 1 && found[0].code == code && !found[0].fix.empty()), text, "\n", found.to_string());
  }
  for (const std::string& text : right) CHECK_MESSAGE(findings(text).empty(), text, "\n", findings(text).to_string());
}

std::string machine(const std::string& transition, const std::string& idle = "{}") {
  return R"({"initial": "a", "states": {"a": )" + idle + R"(, "b": {}}, "transitions": [{"from": "a", "to": "b", )" +
         transition + "}]}";
}

}  // namespace

TEST_CASE("a list that reads like a sequence") {
  trap("not-a-sequence", {R"([{"if": "n > 0", "then": [{"action": "fire"}, {"wait": 2}]}])"},
       {R"([{"wait": 2, "then": {"action": "ring"}}])",
        R"([{"repeat": {"sequence": [{"action": "fire"}, {"wait": 2}]}}])", R"([{"task": "walk"}, {"task": "talk"}])",
        R"([{"repeat": {"parallel": [{"task": "walk"}, {"wait": 2}]}}])",
        R"([{"cooldown": [{"action": "fire"}, {"action": "flash"}], "seconds": 1}])"});
}

TEST_CASE("a chance that is drawn again over a running node") {
  trap("random-guard",
       {R"j([{"if": "random() < 0.3", "task": "flank"}])j",
        R"j({"conditions": {"lucky": "randomInt(1, 6) == 6"}, "tree": {"if": "lucky", "else": {"wait": 1}}})j",
        R"j([{"reactive": true, "sequence": [{"if": "random() < 0.3"}, {"task": "flank"}]}])j"},
       {R"j([{"if": "random() < 0.3", "action": "taunt"}])j",
        R"j([{"if": "random() < 0.3", "recheck": false, "task": "flank"}])j",
        R"j([{"sequence": [{"if": "random() < 0.3"}, {"task": "flank"}]}])j"});
}

TEST_CASE("a guard that its own branch makes false") {
  trap(
      "guard-undone",
      {R"([{"if": "not busy", "sequence": [{"set": {"busy": true}}, {"task": "work"}]}])",
       R"([{"if": "mode == 'idle' and n > 0", "then": [{"set": {"mode": "work"}}, {"task": "work"}]}])",
       R"j({"variables": {"job": null}, "tree": {"if": "has(job)", "sequence": [{"set": {"job": null}}, {"wait": 1}]}})j",
       R"([{"reactive": true, "sequence": [{"if": "n > 0"}, {"sequence": [{"set": {"n": 0}}, {"task": "work"}]}]}])"},
      {R"([{"if": "not busy", "sequence": [{"task": "work"}, {"set": {"busy": true}}]}])",
       R"([{"if": "not busy", "recheck": false, "sequence": [{"set": {"busy": true}}, {"task": "work"}]}])",
       R"([{"if": "not busy or n > 0", "sequence": [{"set": {"busy": true}}, {"task": "work"}]}])",
       R"([{"if": "not busy", "then": [{"set": {"busy": true}}, {"action": "work"}]}])"});
  EnemyRules rules(
      R"([{"if": "position.y < 1", "sequence": [{"set": {"position.x": 5, "position.y": 5}}, {"wait": 1}]}])");
  const sutra::Diagnostics in_a_struct = rules.check().diagnostics();
  REQUIRE(in_a_struct.size() == 1);
  CHECK(contains(in_a_struct[0].message, "position.y"));
}

TEST_CASE("a name as an index in a property") {
  const auto test_of = [](const std::string& path) {
    return R"([{"if": {"op": "equals", "property": ")" + path + R"(", "value": 1}, "action": "a"}])";
  };
  trap("name-as-index", {test_of("bag[slot].n")}, {test_of("bag[0].n"), test_of("bag['slot']"), test_of("bag.slot")});
}

TEST_CASE("a transition that nothing takes") {
  trap("never-taken", {machine(R"("if": "n > 0")"), machine(R"("when": "n > 5", "if": "n < 2")")},
       {machine(R"("when": "n > 0")"), machine(R"("if": "n > 0", "on": "hit")"),
        machine(R"("if": "n > 0")", R"({"goto": "b"})")});
}

TEST_CASE("on request, an event that nothing handles gets a warning") {
  Recorded<> rules(
      R"({"behaviors": {"b": {"on": {"heal": {"action": "a"}}}}, "on": {"damage": {"action": "a"}}, "tree": {"await": "go"}})");
  json entity;
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.send(agent, entity, "rain");
  rules.warn_of_unhandled_events();
  for (const char* name : {"damage", "heal", "go", "dmage"}) rules.send(agent, entity, name);
  rules.send(agent, entity, rules.action_id("a"));
  CHECK(rules.errors ==
        Strings{R"(nothing in the rules handles the event "dmage")", R"(nothing in the rules handles the event "a")"});
}

TEST_CASE("hints know the words of other engines") {
  for (const auto& [text, hint] : std::map<std::string, std::string>{
           {R"([{"fallback": [{"action": "a"}]}])", R"({"selector": [...]})"},
           {R"({"ReactiveFallback": [{"action": "a"}]})", R"("reactive": true)"},
           {R"([{"condition": "n > 0", "action": "a"}])", R"({"if": )"},
           {R"([{"cooldown": 5, "action": "a"}])", R"({"cooldown": {"action": "..."}, "seconds": 5})"},
           {R"([{"when": "n > 0", "action": "a"}])", R"({"if": )"},
           {R"({"initial": "a", "states": {"a": {"onEnter": {"action": "a"}}}})", R"(write "enter")"},
           {R"j([{"if": "len(items) > 0", "action": "a"}])j", "items.length"},
           {R"([{"repeat": 3, "task": "a"}])", R"("times": 3})"},
           {R"([{"every": 2, "action": "a"}])", R"("seconds": 2})"},
           {R"([{"action": "a", "data": {"$expr": "target"}}])", R"(an object, not one "$expr")"},
           {R"([{"task": "a", "out": {"spot": 1}}])", R"({"spot": "cover"})"},
           {R"([{"shuffle": true, "weights": [-1], "selector": [{"action": "a"}]}])", "not one that holds"}}) {
    const std::string found = findings(text).to_string();
    CHECK_MESSAGE(contains(found, hint), found);
  }
}

TEST_CASE("the same traps in other forms") {
  trap("random-guard",
       {R"j([{"reactive": true, "selector": [{"if": "random() < 0.3", "action": "taunt"}, {"task": "walk"}]}])j"},
       {R"j([{"selector": [{"if": "random() < 0.3", "action": "taunt"}, {"task": "walk"}]}])j"});
  const auto casting = [](const std::string& sum) {
    return R"([{"if": "mana >= 50", "sequence": [{"set": {"mana": {"$expr": ")" + sum + R"("}}}, {"task": "cast"}]}])";
  };
  trap(
      "guard-undone",
      {casting("mana - 50"),
       R"([{"if": "busy == true", "else": {"sequence": [{"set": {"busy": true}}, {"task": "work"}]}}])",
       R"({"maps": {"go": {"busy": true}}, "tree": {"if": "not busy", "sequence": [{"map": "go"}, {"task": "work"}]}})"},
      {casting("mana + 5"),
       R"([{"if": "fuel > 0", "then": [{"set": {"fuel": {"$expr": "fuel - 1"}}}, {"task": "fly"}]}])",
       R"([{"if": "not busy", "sequence": [{"set": {"busy": true}}, {"set": {"busy": false}}, {"task": "work"}]}])"});
  const auto two_edges = [](const std::string& first, const std::string& second) {
    return machine(first + R"(}, {"from": "a", "to": "b", )" + second);
  };
  trap("never-taken",
       {two_edges(R"("when": "hp < 50")", R"("when": "hp < 20")"), two_edges(R"("after": 1)", R"("after": 5)")},
       {two_edges(R"("when": "hp < 20")", R"("when": "hp < 50")"),
        two_edges(R"("after": 1, "if": "hp < 5")", R"("after": 5)")});
  CHECK(contains(findings(machine(R"("on": "hit", "guard": "hp < 5")")).to_string(), R"("when" to take it)"));
}
