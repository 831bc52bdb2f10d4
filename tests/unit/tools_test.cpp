#include <sutra/tracer.hpp>

#include "support.hpp"

namespace {

/// Why "x" did not fire on the last of some ticks.
std::string why_not(const std::string& text, int ticks = 1) {
  Recorded<> rules(text);
  rules.add_task("walk", [] { return sutra::running; });
  json entity{{"health", 100}, {"max", 200}, {"type", "GRUNT"}};
  sutra::Agent agent = rules.spawn(entity, 0);
  sutra::Tracer tracer(1);
  for (int i = 0; i < ticks; ++i) rules.tick(agent, entity, 0.4, tracer);
  std::string all;
  for (const std::string& reason : tracer.why_not("x"))
    all += reason.substr(reason.find(": ") + 2, reason.rfind(" (") - reason.find(": ") - 2) + ";";
  return all;
}

Strings warnings(const std::string& text, const sutra::CheckOptions& options = {}) {
  Strings codes;
  for (const sutra::Diagnostic& found : sutra::Sutra<>().check(parsed(text), options).diagnostics())
    codes.push_back(found.code.empty() ? found.message : found.code);
  return codes;
}

}  // namespace

TEST_CASE("why_not names the condition, its values and its line") {
  Recorded<> rules;
  must(rules.load(SUTRA_SOURCE "/rules/boss.json"));
  json entity{{"type", "BOSS"}, {"health", 100}};
  sutra::Tracer tracer;
  rules.tick(entity, tracer);
  CHECK(tracer.why_not("updateEntity") ==
        Strings{"updateEntity did not fire for entity 0 on tick 1: isHealthLow is false, because health is 100, not "
                "less than 50 (" SUTRA_SOURCE "/rules/boss.json:7)"});
  entity["health"] = 1;
  rules.tick(entity, tracer);
  CHECK(tracer.why_not("updateEntity") == Strings{});
}

TEST_CASE("why_not knows every way for a node to be passed over") {
  CHECK(
      why_not(
          R"([{"if": "type == 'BOSS' or health < max * 0.25", "action": "x"}, {"if": {"op": "lt", "property": "armour", "value": 1}, "else": {"action": "x"}}])") ==
      R"(type is "GRUNT", not "BOSS" and health is 100, not less than max * 0.25 (50);armour is missing, less than 1;)");
  CHECK(why_not(R"([{"selector": [{"action": "a"}, {"action": "x"}]}])") == "an earlier branch of the selector won;");
  CHECK(why_not(R"([{"cooldown": {"action": "x"}, "seconds": 2}])", 3) == "on cooldown for 1.2 s;");
  CHECK(why_not(R"({"initial": "idle", "states": {"idle": {}, "chase": [{"action": "x"}]}})") ==
        "state chase is not active;");
  CHECK(why_not(R"([{"sequence": [{"task": "walk"}, {"action": "x"}]}])") ==
        "an earlier step of the sequence is still running;");
  CHECK(contains(why_not(R"([{"sequence": [{"action": "x"}, {"task": "walk"}]}])", 2), "already past it"));
  CHECK(contains(why_not(R"([{"if": "1 / 0 > health", "action": "x"}])"), "division by zero"));
  CHECK(why_not(R"({"on": {"hit": {"action": "x"}}, "behaviors": {"b": [{"action": "x"}]}})") ==
        "no event hit reached its handler;behavior b is not attached;");
}

TEST_CASE("a long text is cut short in a reason, with its controls escaped") {
  const std::string filler = repeated("x", 90);
  Recorded<> rules(R"([{"if": {"op": "gt", "property": "name", "value": "\u0002\u0001)" + filler +
                   R"("}, "action": "a"}])");
  json entity = {{"name", "\x01\x1b" + filler}};
  sutra::Tracer tracer;
  rules.tick(entity, tracer);
  const std::string reason = tracer.why_not("a").at(0);
  CHECK(contains(reason, "x…, not greater than"));
  CHECK(!contains(reason, filler));
  CHECK(reason.find_first_of("\x01\x02\x1b") == std::string::npos);
  CHECK(json::accept(tracer.to_json()));
}

TEST_CASE("a tracer keeps each entity's last ticks") {
  Recorded<> rules(R"([{"if": "n < 4", "set": {"n": {"$expr": "n + 1"}}, "else": {"action": "done"}}])");
  sutra::Tracer tracer(2);
  json entity{{"n", 0}};
  for (int i = 0; i < 5; ++i) rules.tick(entity, tracer);
  const json trace = json::parse(tracer.to_json());
  REQUIRE(trace["calls"].size() == 2);
  CHECK(trace["calls"][0] ==
        json::parse(R"({"entity": 0, "tick": 4, "call": "tick", "rules": 0, "marks": [0, 3], "values": ["3", "4"],
                        "seen": {"entity": [], "attributes": [], "variables": [], "game": []}})"));
  CHECK(trace["marks"][0] == json::parse(R"(["node", 1, "success", "n is ${0}, less than 4"])"));
  CHECK(trace["marks"][2] == json::parse(R"(["write", 2, null, "n = ${1}"])"));
  CHECK(tracer.coverage()[0].count == 4);
}

TEST_CASE("a tracer has the variables of its oldest tick whole, and after that what changed") {
  Recorded<> rules(R"({"variables": {"a": "calm", "n": 0}, "tree": {"set": {"a": "calm", "n": {"$expr": "n + 1"}}}})");
  sutra::Tracer tracer(2);
  json entity = json::object();
  sutra::Agent agent = rules.spawn(entity, 0);
  for (int i = 0; i < 5; ++i) rules.tick(agent, entity, 1.0, tracer);
  const json trace = json::parse(tracer.to_json());
  const json& first = trace["calls"][0]["seen"]["variables"];
  CHECK(json{first[0][1], first[0][2], first[1][1], first[1][2]} == json{"a", "\"calm\"", "n", "4"});
  const json& next = trace["calls"][1]["seen"]["variables"];
  CHECK(next["1"][2] == "5");
  CHECK(!next.contains("0"));
  CHECK(contains(trace["marks"].dump(), R"(["same",)"));
}

TEST_CASE("the lint finds what cannot be meant") {
  CHECK(warnings(R"([{"if": "health > 50", "then": {"if": "health < 10", "action": "a"}}])") == Strings{"never-runs"});
  CHECK(warnings(R"([{"if": "type == 'A'", "else": {"if": "n > 1 and type == 'A'", "action": "a"}}])") ==
        Strings{"never-runs"});
  CHECK(warnings(R"([{"selector": [{"action": "a"}, {"action": "b"}]}])") == Strings{"never-runs"});
  CHECK(warnings(R"([{"if": "n < 5 or n >= 5", "action": "a"}])") == Strings{"always-true"});
  CHECK(warnings(R"({"conditions": {"spare": true}, "tree": {"action": "a"}})") == Strings{"unused"});
  CHECK(warnings(R"({"initial": "a", "states": {"a": {}, "b": {}}})") == Strings{"unreachable-state"});
  CHECK(warnings(R"([{"sequence": [{"task": "walk"}, {"task": "open"}], "reactive": true}])") ==
        Strings{"restarts-task"});
  CHECK(warnings(R"({"tree": {"emit": "damge"}, "on": {"damage": {"action": "a"}}})") == Strings{"event-near-miss"});
  CHECK(warnings(R"({"set": {"mood": "mood", "name": "half-elf", "news": "no news - good"}})") == Strings{});
  const json entity{{"health", 1}};
  CHECK(warnings(R"([{"set": {"mood": 1}}, {"if": "helth < mood and has(target) and target > health"}])",
                 {.entities = {entity}}) == Strings{"unknown-property"});
}

TEST_CASE("the lint is quiet where a value may have changed, and where a file asks it to be") {
  CHECK(
      warnings(R"([{"if": "health > 50", "then": [{"set": {"health": 1}}, {"if": "health < 10", "action": "a"}]}])") ==
      Strings{});
  CHECK(
      warnings(
          R"({"subtrees": {"s": {"if": "n < 1", "action": "a"}}, "tree": [{"if": "n > 5", "subtree": "s"}, {"subtree": "s"}]})") ==
      Strings{});
  CHECK(warnings(R"({"silence": ["never-runs"], "tree": {"if": false, "action": "a"}})") == Strings{});
}

TEST_CASE("a vocabulary gives a designer the diagnostics that the game would give") {
  struct Hit {
    int amount = 0;
  };
  EnemyRules game;
  game.field("amount", &Hit::amount).field("id", [](const Enemy&) { return 1; });
  game.add_condition("isBoss", [](const Enemy&) { return true; }).add_function("near", [](Vec2, float) {
    return true;
  });
  game.add_task("walk", [] { return sutra::success; });
  game.on<Hit>("hit", [](Enemy&, const Hit&) {});
  const sutra::CheckOptions options{.vocabulary = parsed(game.vocabulary())};
  const auto text = parsed(
      R"j([{"if": "isBoss and near(position, 2) and kind == 'BOS' and helth > name", "task": "wlak"}, {"set": {"id": 2}},
                               {"if": "near(1) or isBos"}, {"action": "hit", "data": {"amount": "x"}}])j");
  const std::string expected = game.reload(text).diagnostics().to_string();
  CHECK(contains(expected, "did you mean \"walk\""));
  CHECK(sutra::Sutra<>().check(text, options).diagnostics().to_string() == expected);
  CHECK(warnings(R"([{"if": "isBoss", "action": "hti"}])", options) == Strings{"unheard-action"});
}

TEST_CASE("rules with callbacks of their own can be checked against a vocabulary") {
  EnemyRules rules;
  rules.add_function("within", [](std::int8_t reach) { return reach > 1; });
  rules.add_function("ahead", [](Vec2 from) { return from; });
  rules.when("within(2) and ahead(position).x > 0", [](const Enemy&) { return std::uint16_t{1}; })
      .set({{"position", [](const Enemy&) { return Vec2{}; }}});
  const sutra::CheckOptions options{.vocabulary = parsed(rules.vocabulary())};
  CHECK(rules.check(options).diagnostics().to_string() == "");

  rules.when("within(300) and ahead(position).w > 0").set({{"health", 1}});
  const std::string expected = rules.check().diagnostics().to_string();
  CHECK(contains(expected, "argument 1 of within does not fit"));
  CHECK(rules.check(options).diagnostics().to_string() == expected);
}
