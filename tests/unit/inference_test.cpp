// Types reach variables, options, events and outputs with no syntax for them, so a misspelt member is found there too.
#include "town.hpp"

namespace {

std::string with(std::string text, std::string_view member) { return text.replace(text.find('%'), 1, member); }

}  // namespace

TEST_CASE("a misspelt member is refused wherever its owner has come from") {
  const Strings sources{
      R"({"tree": {"if": "pal.pal.% > 0"}})",
      R"({"variables": {"v": null}, "tree": [{"if": "v.% > 0"}, {"set": {"v": {"$expr": "pal"}}}]})",
      R"({"variables": {"a": null, "b": null, "c": null},
          "tree": [{"if": "c.% > 0"}, {"set": {"c": {"$expr": "b"}}}, {"set": {"b": {"$expr": "a"}}},
                   {"set": {"a": {"$expr": "seen[0]"}}}]})",
      R"({"variables": {"v": {"$expr": "seen"}}, "tree": {"if": "v[0].% > 0"}})",
      R"j({"variables": {"v": {"$expr": "seen"}}, "tree": {"if": "any(v, one => one.% > 0)"}})j",
      R"({"variables": {"v": {"$expr": "coins > 0 ? pal : null"}}, "tree": {"set": {"v.%": 1}}})",
      R"({"tree": {"each": "one", "in": "seen", "do": {"if": "one.% > 0"}}})",
      R"({"on": {"shout": {"if": "event.from.% > 0"}}})",
      R"({"variables": {"v": null}, "on": {"shout": {"set": {"v": {"$expr": "event.from"}}}}, "tree": {"if": "v.% > 0"}})",
      R"({"initial": "a", "states": {"a": {}, "b": {}},
          "transitions": [{"from": "a", "to": "b", "on": "shout", "if": "event.from.% > 0"}]})",
      R"({"variables": {"v": null}, "tree": [{"task": "listen", "out": {"from": "v"}}, {"if": "v.% > 0"}]})",
      R"({"variables": {"v": {"$expr": "pal"}}, "subtrees": {"s": {"options": {"who": null}, "tree": {"if": "options.who.% > 0"}}},
          "tree": {"subtree": "s", "options": {"who": {"$expr": "v"}}}})",
      R"({"behaviors": {"b": {"options": {"who": null}, "tree": {"if": "options.who.% > 0"}}},
          "use": [{"name": "b", "options": {"who": {"$expr": "pal"}}}]})",
      R"({"behaviors": {"b": {"options": {"who": null}, "tree": {"if": "options.who.% > 0"}}},
          "on": {"shout": {"attach": "b", "options": {"who": {"$expr": "event.from"}}}}})"};
  for (const std::string& source : sources) {
    CAPTURE(source);
    TownRules rules;
    must(rules.reload_text(with(source, "hunger")));
    refused(rules.reload_text(with(source, "hungre")), {"\"hungre\"", "did you mean \"hunger\""});
  }
}

TEST_CASE("a struct in a variable has its members checked, unless the rules ask whether one is there") {
  TownRules rules;
  refused(rules.reload_text(R"({"variables": {"v": {"$expr": "at"}}, "tree": {"if": "v.w > 0"}})"), {"no field \"w\""});
  const std::string rules_with =
      R"({"variables": {"v": {"$expr": "at"}, "u": {"$expr": "cry"}}, "tree": {"if": "% > 0"}})";
  rules.field("cry", [](const Folk&) { return Shout(); });
  for (const char* asked : {"(v.w ?? 0)", "(v.z ?? v.w ?? 0)", "(v.tags[coins] ?? 0)", "((coins > 0 ? v.z : v.w) ?? 0)",
                            "has(v.w) and v.w"}) {
    CAPTURE(asked);
    must(rules.reload_text(with(rules_with, asked)));
  }
  refused(rules.reload_text(with(rules_with, "has(u.w) and v.w")), {"\"v\"", "no field \"w\""});
}

TEST_CASE("a subtree may serve several types, so a member is refused only if no caller has it") {
  const std::string source = R"j({"subtrees": {"s": {"options": {"it": null, "alive": false},
      "tree": {"if": "options.alive == true", "then": {"set": {"coins": {"$expr": "coins + options.it.%"}}},
               "else": {"set": {"coins": {"$expr": "options.it.x"}}}}}},
    "tree": [{"subtree": "s", "options": {"it": {"$expr": "at"}}},
             {"subtree": "s", "options": {"it": {"$expr": "pal"}, "alive": true}}]})j";
  TownRules rules(with(source, "hunger"));
  rules.self().at.x = 1;
  rules.town.folk[0].hunger = 20;
  rules.step();
  CHECK(rules.self().coins == 21);
  CHECK(rules.errors == Strings{});
  refused(rules.reload_text(with(source, "thirst")), {"no field \"thirst\""});
  refused(rules.reload_text(with(source, "hunger + (options.it.x ?? 0)")), {"a handle", "no field \"x\""});
}

TEST_CASE("a slip is refused even where the rules may ask for a key, or add one") {
  enum class Trade : std::uint8_t { baker, miller };
  const std::vector<std::array<std::string, 3>> slips{
      {R"j({"variables": {"v": {"$expr": "cry"}}, "tree": {"if": "has(v.%)"}})j", "volume", "wehre"},
      {R"({"variables": {"v": null}, "on": {"shout": {"set": {"v": {"$expr": "cry"}}}}, "tree": {"set": {"v.%": 1}}})",
       "volume", "wehre"},
      {R"({"on": {"shout": {"set": {"event.%": 1}}}})", "volume", "wehre"},
      {R"({"variables": {"v": {"$expr": "pal"}}, "tree": {"if": "v.trade == '%'"}})", "miller", "milelr"}};
  for (const auto& each : slips) {
    CAPTURE(each[0]);
    TownRules rules;
    rules.enumeration<Trade>({{"baker", Trade::baker}, {"miller", Trade::miller}});
    rules.field("cry", [](const Folk&) { return Shout(); }).field("trade", [](const Folk&) { return Trade::baker; });
    must(rules.reload_text(with(each[0], each[1])));
    refused(rules.reload_text(with(each[0], each[2])), {each[2], "did you mean"});
  }
}

TEST_CASE("what only the game fills may have any member") {
  TownRules rules(R"({"variables": {"order": null, "orders": [], "goal": null, "next": null},
      "tree": [{"set": {"goal": {"$expr": "order ?? at"}, "next": {"$expr": "orders[0] ?? pal"}}},
               {"set": {"coins": {"$expr": "order != null ? goal.urgency + next.urgency : 0"}}}]})");
  rules.step();
  rules.set_variable(rules.agent, rules.self(), rules.town, "order", json{{"urgency", 3}});
  rules.set_variable(rules.agent, rules.self(), rules.town, "orders", json::parse(R"([{"urgency": 4}])"));
  rules.step();
  CHECK(rules.self().coins == 7);
  CHECK(rules.errors == Strings{});
}

TEST_CASE("a behavior's option that is given two types is not checked") {
  for (const char* name : {R"("b")", R"({"$expr": "coins > 0 ? 'b' : 'c'"})"}) {
    TownRules rules;
    must(rules.reload_text(
        with(R"j({"behaviors": {"b": {"options": {"who": null}, "tree": {"if": "has(options.who.mood)"}}},
      "tree": [{"attach": "b", "options": {"who": {"$expr": "pal"}}}, {"attach": %, "options": {"who": {"mood": 1}}}]})j",
             name)));
  }
}

TEST_CASE("a variable that is given two types is not checked") {
  TownRules rules(R"({"variables": {"v": {"$expr": "pal"}},
                      "tree": [{"set": {"v": {"mood": 3}}}, {"set": {"coins": {"$expr": "v.mood"}}}]})");
  rules.step();
  CHECK(rules.self().coins == 3);
  CHECK(rules.errors == Strings{});
}

TEST_CASE("a variable holds whatever the game gives it, though the rules give it only one type") {
  for (const std::string first : {"at", "pal", "route", "seen"}) {
    CAPTURE(first);
    TownRules rules(R"({"variables": {"v": {"$expr": ")" + first +
                    R"("}}, "tree": {"action": "tell", "data": {"v": {"$expr": "v"}}}})");
    rules.step();
    rules.take();
    for (const std::string other : {"7", "2.5", "\"text\"", "[1,[2]]", R"({"x":"left"})", "null"}) {
      rules.set_variable(rules.agent, rules.self(), rules.town, "v", json::parse(other));
      rules.agent = *rules.restore_text(*rules.save(rules.agent));
      rules.step();
      CHECK(json::parse(rules.take().at(0).substr(5)).at("v") == json::parse(other));
    }
    CHECK(rules.errors == Strings{});
  }
}
