#include "support.hpp"

namespace {

const char* const boss =
    R"({"conditions": {"isBoss": {"op": "eq", "property": "type", "value": "BOSS"}, "isLow": "health < 50"},
  "tree": [{"if": "isBoss", "then": [{"action": "roar"}, {"if": "isLow or angry", "then": [{"action": "flee", "id": "escape"}], "else": [{"action": "roar"}]}]},
           {"sequence": [{"action": "only"}]}]})";

}  // namespace

TEST_CASE("nodes are found by path, id, action and condition") {
  const Recorded<> rules(boss);
  CHECK((*rules.find_node("tree[0].then[1].then[0]"))["action"].scalar() == "flee");
  CHECK(rules.find_node("escape")->to_string() == R"({"action":"flee","id":"escape"})");
  CHECK(rules.find_by_action("roar") == Strings{"tree[0].then[0]", "tree[0].then[1].else[0]"});
  CHECK(rules.find_by_condition("isLow") == Strings{"tree[0].then[1]"});
  CHECK(*rules.readable_path("escape") == "isBoss and (isLow or angry)");
  CHECK(*rules.readable_path("tree[0].then[1].else[0]") == "isBoss and not (isLow or angry)");
  refused(rules.find_node("escap"), {"did you mean \"escape\""});
}

TEST_CASE("nodes are added, updated and removed") {
  Recorded<> rules(boss);
  must(rules.remove_node("tree[0].then[0]"));
  CHECK(rules.find_by_action("flee") == Strings{"tree[0].then[0].then[0]"});
  must(rules.update_node("escape", {{"data", {{"speed", 2}}}}));
  must(rules.add_node("escape", {{"action", "scream"}}));
  must(rules.add_node("tree[0].else", {{"action", "idle"}}));
  must(rules.update_node("tree[1]", {{"sequence", nullptr}, {"action", "last"}}));
  CHECK(rules.fired(json{{"type", "BOSS"}, {"health", 0}}) == Strings{"scream", R"(flee {"speed":2})", "last"});
  CHECK(rules.fired(json::object()) == Strings{"idle", "last"});
}

TEST_CASE("a bad edit changes nothing") {
  Recorded<> rules(boss);
  const std::string before = rules.to_json();
  for (const char* path : {"tree[2]", "tree[0].then[9]", "tree[-1]", "tree[0].than[0]", "tree[", "", "tree",
                           "subtrees.x.tree[0]", "tree[99999999999999999999]"}) {
    refused(rules.remove_node(path), {"there is no node"});
  }
  refused(rules.remove_node("tree[1].sequence[0]"), {"empty"});
  refused(rules.update_node("escape", {{"subtree", "s"}}), {"both"});
  refused(rules.update_node("tree[0]", {{"if", "health = 3"}}), {"=="});
  refused(rules.add_node("tree[0].then[0]", {{"if", [](const json&) { return true; }}, {"then", "flee"}}),
          {"bare string"});
  refused(rules.add_keys({{"states", 3}}), {"states"});
  refused(rules.update_condition("isLow", "health <"), {"ends"});
  CHECK(rules.to_json() == before);
}

TEST_CASE("conditions are got as written, updated, asked and removed") {
  Recorded<> rules(boss);
  CHECK((*rules.get_condition("isBoss"))["op"].scalar() == "eq");
  must(rules.update_condition("isLow", sutra::property("health") < 10));
  CHECK_FALSE(*rules.evaluate_condition("isLow", json{{"health", 20}}));
  CHECK(*rules.evaluate_condition("isLow and not isBoss", json{{"health", 5}}));
  refused(rules.evaluate_condition("isLo", json::object()), {"isLow"});
  refused(rules.update_condition("isLo", true), {"no condition", "isLow"});
  refused(rules.remove_condition("isLo"), {"no condition"});
  must(rules.remove_condition("isBoss"));
  refused(rules.compile(), {"isBoss", "tree[0]"});
}

TEST_CASE("an operator alias belongs to one rule set, and is exported as the standard name") {
  const char* const text = R"([{"if": {"op": "Under", "property": "n", "value": 1}}])";
  Recorded<> rules;
  must(rules.add_operator_alias("under", "<"));
  refused(rules.add_operator_alias("gt", "<"), {"another operator"});
  must(rules.load_text(text));
  CHECK(contains(rules.to_json(), "lessThan"));
  CHECK(rules.operators()[2].aliases == Strings{"lt", "<", "under"});
  refused(Recorded<>().load_text(text), {"unknown operator"});
}

TEST_CASE("rules are explained in three languages") {
  Recorded<> rules;
  rules.add_condition("isBoss", [](const json&) { return true; })
      .add_condition("isHealthLow", sutra::property("health") < 50);
  rules.when("isBoss").when("isHealthLow").then("updateEntity", {{"color", 0xff0000}, {"speed", 5}});
  CHECK(rules.to_english() ==
        "if isBoss\n  if isHealthLow\n    updateEntity\n      color: 0xff0000\n      speed: 5\n\n"
        "isHealthLow: health is less than 50\n\nsupplied by the game: isBoss\n");
  CHECK(contains(rules.to_prose(sutra::Language::chinese, 4), "如果 isBoss\n    如果 isHealthLow"));
  CHECK(contains(rules.to_prose(sutra::Language::japanese), "isHealthLow：health が 50 より小さい"));
  refused(sutra::language_from_code("fr"), {"en, zh, ja"});

  const Recorded<> formula(
      R"j([{"if": "health < maxHealth * 0.3 and (a or not b) and (x - (y - 1)) * 2 >= min(game.n, 3)"}])j");
  CHECK(formula.to_english() ==
        "check that health is less than maxHealth × 0.3\n      and (a or (not b))\n"
        "      and (x - (y - 1)) * 2 is at least the lesser of the game's n and 3\n");
}
