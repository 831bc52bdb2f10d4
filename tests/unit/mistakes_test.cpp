// Rules that cannot do what they say are refused when they compile, or else on the tick that finds it out.
#include <sutra/attribute.hpp>

#include "support.hpp"

namespace {

struct Tile {
  int x = 0;
  int y = 0;
};

struct Blow {
  int amount = 0;
};

struct Knight {
  int health = 100;
  float speed = 1.5F;
  bool armed = false;
  std::string name{};
  Vec2 position{};
  Tile tile{};
  Tile* seat = nullptr;
  std::vector<Tile> route{};
  std::vector<Tile*> seats{};
  sutra::Attribute<float> might{10};
};

struct KnightRules : Recorded<Knight> {
  explicit KnightRules(const std::string& text) {
    field("x", &Vec2::x).field("y", &Vec2::y).field("x", &Tile::x).field("y", &Tile::y).field("amount", &Blow::amount);
    field("health", &Knight::health).field("speed", &Knight::speed).field("armed", &Knight::armed);
    field("name", &Knight::name).field("position", &Knight::position).field("tile", &Knight::tile);
    field("seat", &Knight::seat)
        .field("route", &Knight::route)
        .field("seats", &Knight::seats)
        .field("might", &Knight::might);
    add_function("twice", [](int n) { return 2 * n; });
    add_task<sutra::NoState, Blow>("swing", [](Knight&, const sutra::Task&, const Blow&) { return sutra::success; });
    on<Blow>("hit", [](Knight&, const Blow&) {});
    loaded = reload_text(text);
  }

  Strings errors_of_a_tick() {
    must(loaded);
    sutra::Agent agent = spawn(knight, 0);
    tick(agent, knight, 1);
    return errors;
  }

  Knight knight;
  sutra::Result<> loaded;
};

std::string setting(const std::string& path, const std::string& expression, const std::string& more = "") {
  return "{" + more + R"("tree": {"set": {")" + path + R"(": {"$expr": ")" + expression + R"("}}}})";
}

std::string testing(const std::string& condition) { return R"([{"if": ")" + condition + R"(", "action": "a"}])"; }

Strings json_errors(const std::string& text, json entity) {
  Recorded<> rules;
  if (const auto loaded = rules.reload_text(text); !loaded) return {"refused: " + loaded.diagnostics().to_string()};
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.tick(agent, entity, 1);
  return rules.errors;
}

}  // namespace

TEST_CASE("a number that may have a fraction is refused where the game wants an integer") {
  const std::string names = R"j("values": {"half": "health / 2"}, "variables": {"rate": 0.5, "whole": 1},
    "functions": {"scaled": {"parameters": ["a"], "returns": "a * 2"}}, )j";
  for (const char* value : {"2.9", "health - 0.01", "health / 2", "speed", "health + clock.dt", "half", "rate + 1",
                            "scaled(speed + 1)", "armed ? 1 : 0.5", "min(health, speed)", "random(1, 3)",
                            "distance(tile, tile)", "sum(route, t => t.x * 0.5)", "might"}) {
    CAPTURE(value);
    refused(KnightRules(setting("health", value, names)).loaded, {"fraction", "trunc()"});
    CHECK(KnightRules(setting("health", "trunc(" + std::string(value) + ")", names)).errors_of_a_tick() == Strings{});
  }
  for (const char* value : {"2.0", "health * 2 % 7", "whole + 1", "route.length", "speed > 1 ? 1 : 0", "twice(health)"})
    CHECK_MESSAGE(KnightRules(setting("health", value, names)).errors_of_a_tick() == Strings{}, value);
  for (const std::string& text :
       {setting("tile", "position"), setting("tile", "tile * 0.5"), setting("route[0].x", "speed"),
        testing("twice(speed) > 0"), testing("twice(1.5) > 0"),
        std::string(R"([{"set": {"tile": {"x": 1, "y": {"$expr": "speed"}}}}])"),
        std::string(R"([{"task": "swing", "data": {"amount": {"$expr": "speed"}}}])"),
        std::string(R"([{"action": "hit", "data": {"amount": {"$expr": "speed"}}}])")})
    refused(KnightRules(text).loaded, {"fraction"});
}

TEST_CASE("a fraction whose type was not known is an error when it comes, and nothing is written") {
  KnightRules rules(R"({"on": {"hurt": {"set": {"health": {"$expr": "health - event.by"}}}}})");
  sutra::Agent agent = rules.spawn(rules.knight, 0);
  rules.send(agent, rules.knight, "hurt", {{"by", 2.0}});
  rules.send(agent, rules.knight, "hurt", {{"by", 0.01}});
  CHECK(rules.knight.health == 98);
  REQUIRE(rules.errors.size() == 1);
  CHECK(contains(rules.errors[0], "whole number"));
}

TEST_CASE("a limit with a fraction keeps an integer's base within it") {
  KnightRules rules(setting("health", "base(health) + 50", R"("attributes": {"health": {"max": 112.5}}, )"));
  CHECK(rules.errors_of_a_tick() == Strings{});
  CHECK(rules.knight.health == 112);
}

TEST_CASE("a write may not bake modifiers into a base") {
  const std::string boosted =
      R"j("attributes": {"speed": {}}, "modifiers": [{"attribute": "speed", "apply": "value * 2"}], "values": {"slower": "speed - 1"}, )j";
  for (const char* value : {"speed - 1", "max(0, speed - 1)", "slower"})
    refused(KnightRules(setting("speed", value, boosted)).loaded, {"base(speed)"});
  refused(
      KnightRules("{" + boosted +
                  R"j("subtrees": {"s": {"options": {"to": 0}, "tree": {"set": {"speed": {"$expr": "options.to"}}}}},
                                          "tree": {"subtree": "s", "options": {"to": {"$expr": "speed - 1"}}}})j")
          .loaded,
      {"base(speed)"});
  for (const char* value : {"base(speed) - 1", "speed > 1 ? base(speed) - 1 : 0", "base(speed) - speed * 0.1"})
    must(KnightRules(setting("speed", value, boosted)).loaded);

  refused(KnightRules(setting("might", "might - 1")).loaded, {"base(might)"});
  refused(KnightRules(setting("speed", "base(speed)")).loaded, {"no attribute"});
  KnightRules rules(setting("might", "base(might) - 1"));
  rules.knight.might.add_modifier("rage", 0, [](float value) { return value + 50; });
  CHECK(rules.errors_of_a_tick() == Strings{});
  CHECK(rules.knight.might.value() == 59);
}

TEST_CASE("a write that would be lost is refused") {
  refused(KnightRules(R"([{"each": "t", "in": "route", "do": {"set": {"t.x": 1}}}])").loaded, {"only the copy"});
  refused(KnightRules(setting("v.x", "1", R"("variables": {"v": {"$expr": "seat"}}, )")).loaded, {"pointer"});
  refused(
      KnightRules(
          R"({"subtrees": {"s": {"options": {"n": 0}, "tree": {"set": {"options.n": 1}}}}, "tree": {"subtree": "s"}})")
          .loaded,
      {"option"});
  for (const char* part : {R"({"x": 3})", R"({"x": {"$expr": "speed"}})"})
    refused(KnightRules(R"([{"set": {"position": )" + std::string(part) + "}}]").loaded,
            {R"("y" is missing)", "position.x"});

  Tile seat;
  KnightRules through_a_list(setting("v.x", "1", R"("variables": {"v": {"$expr": "seats[0]"}}, )"));
  through_a_list.knight.seats = {&seat};
  CHECK(contains(through_a_list.errors_of_a_tick().at(0), "copy of what a pointer led to"));
  CHECK(contains(KnightRules(setting("position", "v", R"("variables": {"v": {"x": 3}}, )")).errors_of_a_tick().at(0),
                 R"("y" is missing)"));
  CHECK(KnightRules(setting("v.x", "1", R"("variables": {"v": {"$expr": "tile"}}, )")).errors_of_a_tick() == Strings{});
}

TEST_CASE("a struct whose members cannot be counted is copied once the game says that all are bound") {
  struct Item {
    explicit Item(int number = 0) : id(number) {}
    int id;
    std::string name;
  };
  struct Owner {
    Item held{1};
    Item spare{2};
  };
  Recorded<Owner> rules;
  rules.field("id", &Item::id).field("name", &Item::name).field("held", &Owner::held).field("spare", &Owner::spare);
  const std::string text = R"([{"set": {"held": {"$expr": "spare"}}}, {"if": "held == spare", "action": "same"}])";
  refused(rules.reload_text(text), {"all_bound<T>()"});
  rules.all_bound<Item>();
  must(rules.reload_text(text));
  Owner owner;
  CHECK(rules.fired(owner) == Strings{"same"});
  CHECK(owner.held.id == 2);
}

TEST_CASE("text that was meant to be computed is refused, and other text is not") {
  for (const char* text : {"ammo - 1", "ammo-1", "min(ammo, 2)"})
    CHECK_MESSAGE(contains(json_errors(json{{"set", {{"ammo", text}}}}.dump(), {}).at(0), "$expr"), text);
  for (const char* text : {"ammo", "ammo.low", "ammo/low", "ammo-low", "no ammo - run"})
    CHECK_MESSAGE(json_errors(json{{"set", {{"ammo", text}}}}.dump(), {}) == Strings{}, text);
}

TEST_CASE("values of the wrong type are refused in conditions") {
  const json entity =
      json::parse(R"({"route": [], "name": "5", "armed": true, "tile": {"x": 1}, "position": {"x": 1, "y": 1}})");
  for (const char* condition :
       {"(route)", "not route", "route and armed", "route ? armed : false", "any([1], i => route)", "name < 9",
        "armed > 0", "route < route", "name or 'anon'", "name == 'a' or 'b'", "armed or 1"}) {
    CAPTURE(condition);
    CHECK(!KnightRules(testing(condition)).loaded);
    CHECK(json_errors(testing(condition), entity).size() == 1);
  }
  CHECK(contains(json_errors(testing("distance(position, tile) < 5"), entity).at(0), "needs points"));
  const std::string half_a_point = R"j({"tree": {"subtree": "near", "options": {"at": {"x": {"$expr": "health"}}}},
    "subtrees": {"near": {"options": {"at": null}, "tree": {"if": "distance(tile, options.at) < 5"}}}})j";
  CHECK(contains(KnightRules(half_a_point).errors_of_a_tick().at(0), "needs points"));
}

TEST_CASE("limits the wrong way round, a count with a fraction and a misspelt $expr are refused") {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {testing("clamp(n, 100, 0) > 1"), "above the upper"},
           {R"({"attributes": {"n": {"min": 10, "max": 0}}})", "above the upper"},
           {R"([{"repeat": {"action": "a"}, "times": {"$expr": "n / 2"}}])", "whole number"},
           {R"([{"limit": {"action": "a"}, "times": {"$expr": "2.5"}}])", "whole number"},
           {R"([{"action": "a", "data": {"v": {"$Expr": "n"}}}])", R"(did you mean "$expr")"},
           {R"([{"set": {"v": {"$exp": "n"}}}])", R"(did you mean "$expr")"},
           {testing("[1, n].lenght > 0"), "is missing"}}) {
    const std::string error = json_errors(text, {{"n", 1}}).at(0);
    CHECK_MESSAGE(contains(error, words), error);
  }
  CHECK(contains(sutra::Sutra<>()
                     .check(parsed(R"({"attributes": {"hp": {}}, "on": {"changed:hpp": {"action": "die"}}})"))
                     .diagnostics()
                     .to_string(),
                 R"(no attribute named "hpp")"));
}

TEST_CASE("a name that is nearly one that exists is refused") {
  CHECK(contains(json_errors(R"({"variables": {"count": 0}, "tree": {"set": {"cuont": 1}}})", {}).at(0),
                 R"(did you mean "count")"));
  CHECK(json_errors(R"({"variables": {"count": 0}, "tree": {"set": {"entity.cuont": 1, "total": 1}}})", {}) ==
        Strings{});
  CHECK(
      json_errors(
          R"({"variables": {"ammo2": 0, "skills": 0}, "tree": {"set": {"ammo": 1, "kills": {"$expr": "kills + 1"}}}})",
          {{"kills", 0}}) == Strings{});
  const auto detaching = [](const std::string& id) {
    return json_errors(
        R"({"behaviors": {"poison": {}}, "on": {"bite": {"attach": "poison", "id": "venom"}}, "tree": {"detach": ")" +
            id + R"("}})",
        {});
  };
  CHECK(contains(detaching("posion").at(0), R"(did you mean "poison")"));
  CHECK(contains(detaching("venmo").at(0), R"(did you mean "venom")"));
  CHECK(detaching("given by the game") == Strings{});
}

TEST_CASE("a mistake in a behavior that only the game attaches fails the reload") {
  const auto boss = [](const std::string& field) {
    return R"({"behaviors": {"boss": {"tree": {"if": ")" + field + R"( > 0", "action": "roar"}}}})";
  };
  KnightRules rules(boss("health"));
  sutra::Agent agent = rules.spawn(rules.knight, 0);
  rules.attach(agent, rules.knight, "boss");
  refused(rules.reload_text(boss("helth")), {"helth"});
  CHECK(rules.fired(agent, rules.knight, 1) == Strings{"roar"});
}

TEST_CASE("the nodes of a tick share one limit of work, and the next tick starts afresh") {
  const json sum{{"set", {{"t", {{"$expr", "count(l, a => count(l, b => false) > 0)"}}}}}};
  json entity{{"l", std::vector<int>(2300)}};
  Recorded<> one(json::array({sum}).dump());
  one.tick(entity);
  one.tick(entity);
  CHECK(one.errors == Strings{});
  Recorded<> two(json::array({sum, sum}).dump());
  two.tick(entity);
  CHECK(contains(two.errors.at(0), "10,000,000"));
}
