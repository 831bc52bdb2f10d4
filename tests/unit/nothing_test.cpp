// Null, missing keys, and what has no answer.
#include <map>

#include "support.hpp"

namespace {

enum class Id : std::uint32_t {};

struct Prey {
  int health = 20;
  Vec2 position{30, 40};
};

struct Hunter {
  int n = 5;
  std::optional<int> ammo{};
  std::optional<Prey> seen{};
  Prey* heard = nullptr;
  Id foe{9};
  Id other{8};
  Vec2 position{};
  std::vector<Prey> herd{};
  std::vector<Id> ids{};
  std::map<std::string, int> bag{};
  std::map<std::string, Prey> pens{};
};

struct Forest {
  std::map<Id, Prey> alive{{Id{1}, {}}};
};

struct Hunt : Recorded<Hunter, Forest> {
  explicit Hunt(const json& rules) {
    field("x", &Vec2::x).field("y", &Vec2::y).field("health", &Prey::health).field("position", &Prey::position);
    field("n", &Hunter::n).field("ammo", &Hunter::ammo).field("seen", &Hunter::seen).field("heard", &Hunter::heard);
    field("foe", &Hunter::foe).field("other", &Hunter::other).field("position", &Hunter::position);
    field("herd", &Hunter::herd).field("ids", &Hunter::ids).field("bag", &Hunter::bag).field("pens", &Hunter::pens);
    handle<Id>("prey", [](Forest& in, Id id) { return in.alive.contains(id) ? &in.alive[id] : nullptr; });
    add_function("weigh", [this](const Prey& prey) { return ++calls, prey.health; });
    add_function("twice", [this](int n) { return ++calls, 2 * n; });
    add_function("isNone", [](std::optional<int> n) { return !n; });
    loaded = reload_text(rules.dump());
  }

  Strings play() {
    must(loaded);
    sutra::Agent agent = spawn(hunter, forest, 0);
    return fired(agent, hunter, forest, 1);
  }

  Hunter hunter;
  Forest forest;
  sutra::Result<> loaded;
  int calls = 0;
};

json showing(const std::string& expression) { return {{"action", "v"}, {"data", {{"v", {{"$expr", expression}}}}}}; }

std::string outcome(const Strings& events, const Strings& errors) {
  return errors.empty() ? events.at(0).substr(7, events[0].size() - 8) : "error: " + errors[0];
}

std::string of_struct(const std::string& expression) {
  Hunt hunt(showing(expression));
  const Strings events = hunt.play();
  return outcome(events, hunt.errors);
}

std::string of_json(const std::string& expression, json entity, sutra::MissingProperty policy = {}) {
  Recorded<> rules(
      json{{"functions", {{"same", {{"parameters", {"a"}}, {"returns", "a"}}}}}, {"tree", showing(expression)}}.dump());
  rules.set_missing_property(policy);
  const Strings events = rules.fired(entity);
  return outcome(events, rules.errors);
}

const Strings nothings{
    "seen", "heard", "foe", "herd[0]", "pens.north", "pens['north']", "minBy(herd, p => p.health)", "pick(herd)"};

}  // namespace

TEST_CASE("every kind of nothing is null, and reading inside it has no answer") {
  for (const std::string& it : nothings) {
    CAPTURE(it);
    for (const std::string& holds :
         {it + " == null", "not has(" + it + ")", "not " + it, it + " == heard", it + " == other",
          "not (" + it + ".health < 25)", "not (" + it + ".health >= 25)", "not (" + it + ".health != 1)",
          "not (distance(position, " + it + ".position) < 5)", "not (" + it + ".health in [0, null])",
          it + ".health * 2 == null", "(" + it + ".health ?? 7) == 7", "not (weigh(" + it + ") < 99)"})
      CHECK_MESSAGE(of_struct(holds) == "true", holds);
    CHECK(of_struct(it + ".position.x + 1") == "error: this has no answer, as \"" + it + "\" is null");
  }
}

TEST_CASE("null is a value, but nothing is computed with it") {
  CHECK(of_struct("[ammo, bag.arrows]") == "[null,null]");
  CHECK(of_struct("isNone(ammo)") == "true");
  CHECK(of_struct("ammo != n") == "true");
  for (const char* expression : {"ammo + 1", "-ammo", "abs(ammo)", "max(1, ammo)", "twice(ammo)", "text(ammo)",
                                 "point(ammo, 1)", "herd[ammo]", "[ammo * 2]"})
    CHECK_MESSAGE(of_struct(expression) == R"(error: this has no answer, as "ammo" is null)", expression);
  for (const char* expression : {"ammo < 1", "ammo >= 0", "1 > ammo", "twice(ammo) == 0", "ammo + 1 != 5"})
    CHECK_MESSAGE(of_struct(expression) == "false", expression);
}

TEST_CASE("a function of the game's is not called for what has no answer") {
  Hunt hunt(json{{"if", "twice(foe.health) > 0 or weigh(foe) > 0 or twice(ammo) > 0"}, {"action", "a"}});
  CHECK(hunt.play() == Strings{});
  CHECK(hunt.calls == 0);
  CHECK(hunt.errors == Strings{});
}

TEST_CASE("an item with no answer is left out") {
  const json entity = json::parse(R"({"l": [{"n": 4}, null, {"n": null}, {"n": 2}]})");
  CHECK(of_json("sum(l, i => i.n)", entity) == "6");
  CHECK(of_json("minBy(l, i => i.n).n", entity) == "2");
  CHECK(of_json("map(l, i => i.n)", entity) == "[4,null,2]");
  CHECK(of_json("count(l, i => i.n < 3)", entity) == "1");
  CHECK(of_json("sum(l, i => i.m)", entity) == R"(error: the property "i.m" is missing)");
}

TEST_CASE("a key that JSON lacks may be asked about, but not used") {
  const json entity{{"name", "Bo"}};
  for (const char* question :
       {"not has(k)", "k == null", "k != 'x'", "not (k == name)", "not k", "not (k in ['x'])", "not ('x' in k)",
        "count(k, i => i) == 0", "not has(k.a.b)", "(k.a[0] ?? 1) == 1", "k.a == null"})
    CHECK_MESSAGE(of_json(question, entity) == "true", question);
  for (const char* use : {"k", "[k]", "k == 0", "k != 1", "k < 1", "k < 'a'", "k in [0, 1]", "k in [name.length]",
                          "k + 1", "k.a == 'x'", "not k.a", "k[0] != 'x'", "name[k] == 'x'", "has(k) or same(k)"})
    CHECK_MESSAGE(of_json(use, entity) == R"(error: the property "k" is missing)", use);
  CHECK(of_json("game.a.b > 0", entity) == R"(error: the property "game.a" is missing)");
}

TEST_CASE("the policy for missing keys governs only the asking") {
  for (const auto policy : {sutra::MissingProperty::warn, sutra::MissingProperty::fail}) {
    for (const char* question : {"k == 'x'", "not k", "'x' in k"})
      CHECK_MESSAGE(of_json(question, json::object(), policy) == R"(error: the property "k" is missing)", question);
    for (const char* question : {"not has(k)", "k == null", "k ?? true"})
      CHECK_MESSAGE(of_json(question, json::object(), policy) == "true", question);
  }
  Recorded<> rules(R"([{"if": "k != 'x'", "action": "a"}])");
  rules.set_missing_property(sutra::MissingProperty::warn);
  CHECK(rules.fired(json::object()) == Strings{"a"});
  rules.set_missing_property(sutra::MissingProperty::fail);
  CHECK(rules.fired(json::object()) == Strings{});
}

TEST_CASE("an error in one test of JSON fails its own node") {
  Recorded<> rules(R"([{"if": "a > 0", "then": {"if": "b > 0", "action": "both"}, "else": {"action": "neither"}}])");
  std::string path;
  rules.on_error([&](const sutra::Diagnostic& error) { path = error.path; });
  CHECK(rules.fired(json{{"a", 1}}) == Strings{});
  CHECK(path == "tree[0].then[0]");
}

TEST_CASE("Sutra.js's form reads what is missing as 0, but does not hold through null") {
  const auto holds = [](const char* property) {
    Hunt hunt(json{{"if", {{"op", "lessThan"}, {"property", property}, {"value", 25}}}, {"action", "a"}});
    return !hunt.play().empty();
  };
  for (const char* property : {"ammo", "bag.arrows", "herd[3].health"}) CHECK_MESSAGE(holds(property), property);
  for (const char* property : {"seen.health", "heard.health", "foe.health"}) CHECK_MESSAGE(!holds(property), property);
}

TEST_CASE("?? binds tighter than a comparison, and needs brackets beside arithmetic") {
  CHECK(of_struct("ammo ?? 1 < 2") == "true");
  CHECK(of_struct("ammo ?? bag.arrows ?? -1") == "-1");
  CHECK(of_struct("n ?? 1") == "5");
  for (const char* mixed : {"ammo ?? 0 + 1", "1 + ammo ?? 0", "2 * ammo ?? 0", "ammo ?? n % 2"})
    refused(Hunt(showing(mixed)).loaded, {"needs brackets"});
}

TEST_CASE("a write through nothing invents nothing") {
  for (const char* path :
       {"seen.health", "heard.health", "foe.health", "herd[0].health", "pens.north.health", "pens[text(n)].health"}) {
    CAPTURE(path);
    Hunt hunt(json{{"set", {{path, 1}, {"n", 0}}}});
    hunt.play();
    CHECK(hunt.errors.size() == 1);
    CHECK((!hunt.hunter.seen && hunt.hunter.herd.empty() && hunt.hunter.pens.empty() && hunt.hunter.n == 5));
  }
  for (const char* path :
       {"foe.health", "a.foe.health", "pens[name].health", "herd[0].health", "v.foe.health", "v[name].health"}) {
    CAPTURE(path);
    Recorded<> rules(json{{"variables", {{"v", {{"foe", nullptr}}}}}, {"tree", {{"set", {{path, 1}}}}}}.dump());
    const json before = json::parse(R"({"foe": null, "a": {"foe": null}, "pens": {}, "herd": [], "name": "x"})");
    json entity = before;
    sutra::Agent agent = rules.spawn(entity, 0);
    rules.tick(agent, entity, 1);
    CHECK(rules.errors.size() == 1);
    CHECK(entity == before);
    CHECK(rules.variable(agent, "v")->to_string() == R"({"foe":null})");
  }
}

TEST_CASE("a misspelt field behind a handle of no known type is an error, even where it is only asked about") {
  Hunt hunt(json{{"variables", {{"v", {{"$expr", "has(foe) ? foe : 'nobody'"}}}}}, {"tree", showing("v.helth ?? 0")}});
  hunt.hunter.foe = Id{1};
  CHECK(hunt.play() == Strings{});
  CHECK(hunt.errors == Strings{R"(no field "helth" is bound in what this handle leads to)"});
}

TEST_CASE("an attribute whose base is null is null") {
  Hunt hunt(json::parse(R"j({"attributes": {"ammo": {"min": 1}, "threat": {"derive": "foe.health * 2", "max": 9}},
    "modifiers": [{"attribute": "ammo", "apply": "value + 1"}],
    "tree": [{"if": "ammo < 5 or threat < 5", "action": "low"}, {"action": "v", "data": {"v": {"$expr": "[ammo, threat]"}}}]})j"));
  CHECK(hunt.play() == Strings{R"(v {"v":[null,null]})"});
  hunt.hunter = {.ammo = 1, .foe = Id{1}};
  CHECK(hunt.play() == Strings{"low", R"(v {"v":[2,9]})"});
  CHECK(hunt.errors == Strings{});
}

TEST_CASE("the game cannot read an attribute that has no value as a number") {
  Recorded<> rules(R"({"attributes": {"hp": {"max": 10}}, "tree": {"set": {"hp": null}}})");
  json entity = json::object();
  sutra::Agent agent = rules.spawn(entity, 0);
  refused(rules.attribute(agent, entity, "hp"), {"has no value"});
  rules.tick(agent, entity, 1);
  CHECK(entity.at("hp").is_null());
  refused(rules.attribute(agent, entity, "hp"), {"has no value"});
}

TEST_CASE("an option that is null is compared in the same way, whether or not it is computed") {
  for (const char* option : {"null", R"({"$expr": "foe"})"}) {
    Recorded<> rules(
        R"({"subtrees": {"s": {"options": {"t": 1}, "tree": {"if": "foe.team == options.t", "action": "a"}}},
                         "tree": {"subtree": "s", "options": {"t": )" +
        std::string(option) + "}}}");
    CHECK(rules.fired(json{{"foe", nullptr}}) == Strings{});
    CHECK(rules.errors == Strings{});
  }
}

TEST_CASE("a write adds the keys that JSON lacks on its way, unless they are in brackets") {
  Recorded<> rules(R"([{"set": {"seen[k]": 1, "a.b.c": 2}}])");
  json entity{{"k", "x"}};
  rules.tick(entity);
  CHECK(entity == json::parse(R"({"k": "x", "seen": {"x": 1}, "a": {"b": {"c": 2}}})"));
}

TEST_CASE("a trace says why a condition had no answer") {
  Hunt hunt(json::array({{{"if", "foe.health < 25"}, {"action", "a"}},
                         {{"if", "distance(position, seen.position) < 5"}, {"action", "b"}}}));
  sutra::Tracer tracer;
  hunt.tick(hunt.hunter, hunt.forest, tracer);
  CHECK(contains(tracer.why_not("a").front(), R"("foe" is null)"));
  CHECK(contains(tracer.why_not("b").front(), R"("seen" is null)"));
}
