#include "support.hpp"

namespace {

using Rules = Recorded<>;

json tree_of(const sutra::RuleSet& rules) { return json::parse(rules.to_json())["tree"]; }

int roll() { return 4; }

}  // namespace

TEST_CASE("the boss rules give the same events in every spelling") {
  const Rules::Data red{{"color", 0xff0000}, {"speed", 5}};
  const std::vector<std::function<void(Rules&)>> spellings{
      [&](Rules& r) { r.when("isBoss").when("isHealthLow").then("updateEntity", red); },
      [&](Rules& r) { r.when("isBoss", "isHealthLow").then("updateEntity", red); },
      [&](Rules& r) {
        r.when("isBoss").then([&](auto& inner) { inner.when("isHealthLow").then("updateEntity", red); });
      },
      [&](Rules& r) { r.when("isBoss and health < 50").then("updateEntity", red); },
      [&](Rules& r) {
        r.when(sutra::property("type") == "BOSS" && !(sutra::property("health") >= 50)).action("updateEntity", red);
      },
      [&](Rules& r) {
        r.add_condition("both", {{"op", "and"}, {"conditions", {"isBoss", "isHealthLow"}}})
            .when("both")
            .then("updateEntity", red);
      },
      [&](Rules& r) {
        must(r.add_action({{"if", {"isBoss", "isHealthLow"}}, {"then", {{"action", "updateEntity"}, {"data", red}}}}));
      },
      [&](Rules& r) {
        must(r.add_action(
            R"({"if": "isBoss", "then": [{"if": "isHealthLow", "action": "updateEntity", "data": {"speed": 5, "color": 16711680}}]})"));
      },
  };
  for (const auto& spell : spellings) {
    Rules rules;
    spell(rules);
    rules.add_condition("isBoss", [](sutra::Value e) { return e["type"] == "BOSS"; });
    rules.add_condition("isHealthLow", sutra::property("health") < 50);
    CHECK(rules.fired(json{{"type", "BOSS"}, {"health", 100}}) == Strings{});
    CHECK(rules.fired(json{{"health", 40}}) == Strings{});
    CHECK(rules.fired(json{{"type", "BOSS"}, {"health", 40}}) ==
          Strings{R"(updateEntity {"color":16711680,"speed":5})"});
  }
}

TEST_CASE("chains nest, repeat and start new rules the same way at every depth") {
  const auto build = [](auto& r) {
    r.when("(a)")
        .when("(b)")
        .then("x")
        .then("y")
        .otherwise("z")
        .otherwise([](auto& other) { other.when("(c)").then("w"); })
        .when("(d)")
        .then("v");
  };
  const json expected = json::parse(
      R"j([{"if": ["(a)", "(b)"], "then": [{"action": "x"}, {"action": "y"}], "else": [{"action": "z"}, {"if": "(c)", "then": [{"action": "w"}]}]},
                                        {"if": "(d)", "then": [{"action": "v"}]}])j");
  Rules top;
  build(top);
  CHECK(tree_of(top) == expected);
  Rules deep;
  deep.when(false).otherwise([&](auto& inner) { inner.when(true).then(build); });
  CHECK(tree_of(deep)[0]["else"][0]["then"] == expected);
}

TEST_CASE("every node that takes time has a fluent form") {
  Rules rules;
  const auto act = [](auto& r) { r.action("a"); };
  rules.selector({.reactive = true, .shuffle = true, .weights = {1, 2}}, [&](auto& r) {
    r.when("n > 1").task("flee", {{"speed", 2}}).with("id", "run");
    r.sequence([&](auto& s) {
      s.wait(sutra::expr("n"))
          .parallel("any", act)
          .invert(act)
          .succeed(act)
          .fail(act)
          .repeat(2, act)
          .retry(act)
          .timeout(1, act)
          .cooldown(0.5, act);
    });
  });
  CHECK(rules.to_json() == Rules(R"([{"reactive": true, "shuffle": true, "weights": [1, 2], "selector": [
    {"if": "n > 1", "then": {"task": "flee", "data": {"speed": 2}, "id": "run"}},
    {"sequence": [{"wait": {"$expr": "n"}}, {"parallel": {"action": "a"}, "succeed": "any"}, {"invert": {"action": "a"}}, {"succeed": {"action": "a"}}, {"fail": {"action": "a"}},
      {"repeat": {"action": "a"}, "times": 2}, {"retry": {"action": "a"}}, {"timeout": {"action": "a"}, "seconds": 1}, {"cooldown": {"action": "a"}, "seconds": 0.5}]}]}])")
                               .to_json());
}

TEST_CASE("a mistake in a chain is reported when the rules compile, and a tick is not silent about it") {
  Rules rules;
  rules.otherwise("x");
  rules.sequence([](auto&) {});
  rules.when("isBos").then("y", {1, 2});
  rules.add_condition("isBoss", true);
  refused(rules.compile(),
          {"no when()", "\"sequence\" is empty", "did you mean \"isBoss\"", "\"data\" must be an object"});
  Rules silent;
  silent.when("nowhere").then("x");
  CHECK(silent.tick(json::object()) == sutra::failure);
  CHECK(silent.errors == Strings{"there is no condition named \"nowhere\""});
}

TEST_CASE("a map changes the entity in place, or gives a copy to its children alone") {
  EnemyRules rules;
  rules.add_map("arm", [](Enemy& e) { e.armed = true; });
  rules.add_map("weakened", [](Enemy e) {
    e.health = 1;
    return e;
  });
  rules.map("weakened").when("health == 1").then("copy seen");
  rules.when("health == 1").then("wrong");
  rules.map("arm");
  rules.when("(armed)").then("armed");
  Enemy enemy;
  CHECK(rules.fired(enemy, rules.world) == Strings{"copy seen", "armed"});
  CHECK(enemy.health == 100);
  CHECK(enemy.armed);
}

TEST_CASE("callbacks are exported as declarations, and the game supplies them again") {
  Rules rules;
  rules.add_condition("mixed", {[](const json& e) { return e.contains("a"); }, sutra::property("a") > 1});
  rules.when([](const json&, const json& game) { return game.empty(); }, "mixed")
      .then("hit",
            {{"roll", sutra::named("dice", roll)},
             {"at", {{"path", [](const json&, const json&, const sutra::NodeRef& node) { return node.path(); }}}}});
  const Strings expected{R"(hit {"at":{"path":"tree[0].then[0]"},"roll":4})"};
  CHECK(rules.fired(json{{"a", 2}}) == expected);
  CHECK(contains(rules.to_english(), "roll: dice, supplied by the game"));

  Rules again(rules.to_json());
  refused(again.compile(), {"condition1", "condition2", "dice", "tree[0].then[0].data.at.path"});
  again.add_condition("condition1", true).add_condition("condition2", true).add_value("dice", roll);
  again.add_value("tree[0].then[0].data.at.path", [](const json&, const sutra::NodeRef& node) { return node.path(); });
  CHECK(again.fired(json{{"a", 2}}) == expected);
}

TEST_CASE("use takes in a child's nodes, definitions and listeners") {
  sutra::Sutra<> round;
  round.add_condition("running", [](const json&, sutra::Value game) { return game["on"] == true; });
  sutra::Sutra<> npc;
  npc.then("spawn");
  Strings heard;
  sutra::Sutra<> hud;
  hud.then("draw");
  hud.on_any([&heard](const json&, const sutra::Event& event) { heard.emplace_back(event.name()); });
  json game{{"on", true}};
  Rules level;

  SUBCASE("a child that no node names runs last") {
    level.use(hud).use(round).use(npc, "npc");
    level.when("running").then("npc");
    CHECK(level.fired(json::object(), game) == Strings{"spawn", "draw"});
    CHECK(heard == Strings{"spawn", "draw"});
    CHECK(tree_of(level) ==
          json::parse(R"([{"if": "running", "then": [{"subtree": "npc"}]}, {"subtree": "subtree1"}])"));
  }
  SUBCASE("at a position, and with listeners of its own") {
    level.then("own");
    level.use(hud, "hud", {.position = 0, .share_listeners = false});
    CHECK(level.fired(json::object()) == Strings{"own"});
    CHECK(heard == Strings{"draw"});
    CHECK(tree_of(level)[0]["subtree"] == "hud");
  }
}

TEST_CASE("a subtree takes options, and can be edited in place") {
  Rules rules;
  rules.add_subtree("say", {{"options", {{"word", "hi"}}}});
  rules.at("subtrees.say.tree").action("say", {{"word", sutra::expr("options.word")}});
  rules.then("say")
      .then("say", {{"word", sutra::expr("name + '!'")}})
      .set({{"game.count", sutra::expr("(game.count ?? 0) + 1")}});
  json game = json::object();
  CHECK(rules.fired(json{{"name", "Bo"}}, game) == Strings{R"(say {"word":"hi"})", R"(say {"word":"Bo!"})"});
  CHECK(game["count"] == 1);
  CHECK((*rules.get_subtree("say"))["tree"].size() == 1);
}

TEST_CASE("a load keeps what C++ defined, and says if it drops nodes") {
  Rules rules;
  rules.add_condition("mine", true).add_condition("shared", true).then("built");
  const auto result = rules.load_text(
      R"({"conditions": {"shared": false}, "tree": [{"if": "mine", "action": "a"}, {"if": "shared", "action": "b"}]})");
  CHECK(result.diagnostics()[0].code == "nodes-replaced");
  CHECK(rules.fired(json::object()) == Strings{"a"});
  refused(rules.load_text("[3]"), {"node"});
  CHECK(rules.fired(json::object()) == Strings{"a"});
}
