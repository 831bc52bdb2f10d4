#include <stdexcept>

#include "support.hpp"

namespace {

struct Hit {
  int amount = 0;
  std::string by;
  std::optional<Vec2> at;
};

void bind_hit(EnemyRules& rules) { rules.field("amount", &Hit::amount).field("by", &Hit::by).field("at", &Hit::at); }

}  // namespace

TEST_CASE("listeners run in the order added, then the catch-all ones") {
  sutra::Sutra<> rules;
  rules.then("a").then("a");
  std::string order;
  rules.on_any([&] { order += "*"; });
  rules.once("a", [&] { order += "1"; });
  const sutra::Subscription kept = rules.on("a", [&](json&, json&, const sutra::Event&) { order += "k"; });
  {
    const sutra::ScopedSubscription scoped = rules.on("a", [&] { order += "s"; });
    rules.tick(json::object());
  }
  CHECK(order == "1ks*ks*");
  kept.off();
  json entity;
  rules.emit("a", entity);
  CHECK(order == "1ks*ks**");
  CHECK_FALSE(kept.active());
}

TEST_CASE("a subscription may outlive its rules") {
  sutra::ScopedSubscription scoped;
  {
    sutra::Sutra<> rules;
    scoped = rules.on("a", [] {});
    CHECK(scoped.active());
  }
  CHECK_FALSE(scoped.active());
}

TEST_CASE("an event gives its name, node, data and payload") {
  EnemyRules rules(
      R"([{"if": true, "then": {"action": "a", "id": "n", "data": {"health": 1, "to": {"$expr": "position"}}}}])");
  json payload;
  rules.on("a", [&](Enemy& e, const sutra::Event& event) {
    e.position.x = 9;
    CHECK(event.data()["to"]["x"].as<float>() == 0.1F);
    CHECK(event.data()["nothing"][3].as<int>(7) == 7);
    CHECK(event.node().path() + std::string(event.node().id()) == "tree[0].then[0]n");
    payload = event.payload();
  });
  rules.on_enemy({.kind = Kind::boss, .position = {0.1F, 0}, .items = {4}});
  CHECK(payload["health"] == 1);
  CHECK(payload["kind"] == "BOSS");
  CHECK(payload["items"] == json::array({4}));
}

TEST_CASE("a listener may change the listeners, the entity and the rules, and tick another entity") {
  Recorded<> rules(R"([{"if": "n == 0", "action": "a"}, {"if": "n == 1 and game.seen == true", "action": "b"}])");
  json game{{"seen", false}};
  sutra::Subscription second;
  sutra::ScopedSubscription third;
  Strings calls;
  rules.once("a", [&](json& e) {
    e = json{{"n", 1}};
    game = json{{"seen", true}};
    second.off();
    third = {};
    rules.on("a", [&] { calls.emplace_back("added"); });
    rules.then("edited");
    must(rules.compile());
    rules.tick(json{{"n", 0}}, game);
  });
  second = rules.on("a", [&] { calls.emplace_back("second"); });
  third = rules.on("a", [&] { calls.emplace_back("third"); });
  CHECK(rules.fired(json{{"n", 0}}, game) == Strings{"a", "a", "b"});
  CHECK(calls == Strings{"added", "second"});
  CHECK(rules.fired(json{{"n", 5}}, game) == Strings{"edited"});
}

TEST_CASE("an exception from a callback reaches the caller and leaves the rules usable") {
  Recorded<> rules;
  rules.when([](const json& e) { return e.at("n") > 0; }).then("a");
  rules.once("a", [] { throw std::runtime_error("listener"); });
  CHECK_THROWS_AS(rules.tick(json::object()), json::out_of_range);
  CHECK_THROWS_AS(rules.tick(json{{"n", 1}}), std::runtime_error);
  rules.then("b");
  CHECK(rules.fired(json{{"n", 1}}) == Strings{"a", "b"});
}

TEST_CASE("data arrives as the listener's struct, and a misfit is found when the rules compile") {
  EnemyRules rules(
      R"([{"action": "hit", "data": {"amount": 3, "by": "trap"}}, {"action": "hit", "data": {"amount": {"$expr": "u32"}, "by": {"$expr": "name"}, "at": {"$expr": "position"}}}])");
  bind_hit(rules);
  Strings hits;
  rules.on<Hit>("hit", [&](Enemy&, const Hit& hit) {
    hits.push_back(std::to_string(hit.amount) + hit.by + (hit.at ? "@" : ""));
  });
  rules.on_enemy({.u32 = 7, .name = "Bo"});
  CHECK(hits == Strings{"3trap", "7Bo@"});
  rules.on_enemy({.u32 = UINT32_MAX});
  CHECK(rules.errors.size() == 1);

  refused(rules.reload(parsed(R"([{"action": "hit", "data": {"amout": 3, "by": ""}}])")),
          {"amout", "did you mean \"amount\""});
  refused(rules.reload(parsed(R"([{"action": "hit", "data": {"amount": {"$expr": "ammo"}}}])")), {"\"by\" is missing"});
  refused(rules.reload(parsed(R"([{"action": "hit", "data": {"amount": "3", "by": ""}}])")), {"whole number"});
}

TEST_CASE("a misspelt action can be found from both ends") {
  Recorded<> rules;
  rules.then("atack").then("flee");
  rules.on("attack", [] {});
  rules.on("flee", [] {});
  CHECK(rules.unheard_actions() == Strings{"atack"});
  CHECK(rules.unreached_listeners() == Strings{"attack"});
}

TEST_CASE("a report tells what has held and fired so far") {
  Recorded<> rules(R"({"conditions": {"up": "y < 0", "left": "x < 0", "right": "x > 0"},
                       "tree": [{"if": "up", "action": "north"}, {"if": "right", "action": "east"}, {"if": "left", "action": "west"}]})");
  bool diagonal = false;
  rules.on("west", [&](const json&, const sutra::Event& event) {
    diagonal = event.report()->held("up") && event.report()->fired("north");
  });
  sutra::TickReport report;
  json entity{{"x", -1}, {"y", -1}};
  rules.tick(entity, report);
  CHECK(diagonal);
  CHECK(report.conditions() == std::vector<std::string_view>{"up", "left"});
  CHECK(report.actions() == std::vector<std::string_view>{"north", "west"});
}

TEST_CASE("a report keeps the names of the hooks that a reload has run") {
  const auto text = [](const std::string& state) {
    return R"({"initial": ")" + state + R"(", "states": {")" + state + R"(": {"exit": {"action": "left_)" + state +
           "\"}}}}";
  };
  sutra::Sutra<> rules;
  must(rules.load_text(text("a")));
  json entity = json::object();
  sutra::Agent agent = rules.spawn(entity, 1);
  must(rules.reload_text(text("b")));
  sutra::TickReport report;
  rules.tick(agent, entity, 1.0, report);
  const Strings reused(64, repeated("#", text("a").size()));
  CHECK(report.actions() == std::vector<std::string_view>{"left_a"});
}

TEST_CASE("a steady tick over structs allocates nothing") {
  sutra::Sutra<Enemy, World> rules;
  bind_enemy(rules);
  rules.field("amount", &Hit::amount).field("by", &Hit::by).field("at", &Hit::at);
  rules.add_condition("asks", [](const Enemy& e) { return e.ammo >= 0; }).add_function("twice", [](double x) {
    return 2 * x;
  });
  rules.when("asks", "kind == 'GRUNT' and name != 'x' and any(items, i => i > 1)")
      .then("hit",
            {{"amount", sutra::expr("round(twice(ammo)) + 1")}, {"by", "a name that is too long for any small string"}})
      .set({{"ammo", sutra::expr("(ammo + 1) % 5")}, {"game.score", 3}});
  int total = 0;
  rules.on<Hit>("hit", [&total](const Enemy&, const Hit& hit) { total += hit.amount; });
  rules.on_any([&total](const Enemy&, const sutra::Event& event) { total += event.data()["amount"].as<int>(); });
  std::vector<Enemy> crowd(700, Enemy{.items = {1, 2}});
  World world;
  sutra::EventBuffer events;
  const auto round = [&] {
    for (Enemy& e : crowd) rules.tick(e, world);
    const bool fine = static_cast<bool>(rules.tick_all(crowd, world, events));
    rules.deliver(events, crowd, world);
    return fine;
  };
  round();
  total = 0;
  const std::size_t before = allocations();
  const bool fine = round();
  CHECK(allocations() - before == 0);
  CHECK(fine);
  CHECK(total == 700 * 2 * (5 + 7));
}

TEST_CASE("an error handler may emit, even just after the listeners have changed") {
  Recorded<> rules(R"([{"action": "a"}])");
  json entity;
  rules.tick(entity);
  rules.on("log", [] {});
  rules.on_error([&](const sutra::Diagnostic&) { rules.emit("log", entity); });
  rules.add_condition("c", 5).when("c").then("b");
  CHECK(rules.fired(entity) == Strings{"a", "log", "log", "a"});
  rules.add_condition("c", true);
  CHECK(rules.fired(entity) == Strings{"a", "b"});
}
