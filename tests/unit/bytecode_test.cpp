// Where the bytecode keeps or reorders work, and random rules seldom look.
#include <cfloat>

#include "support.hpp"

namespace {

struct Walker {
  Vec2 position{};
  Vec2 home{};
  int divisor = 0;
};

struct WalkerRules : Recorded<Walker, World> {
  explicit WalkerRules(const std::string& text) : Recorded(text) {
    field("position", &Walker::position).field("home", &Walker::home).field("divisor", &Walker::divisor);
    field("x", &Vec2::x).field("y", &Vec2::y);
  }

  World world;
};

std::string near_and_far_around(const std::string& node) {
  return R"([{"if": "distance(position, home) < 5", "action": "near"}, )" + node +
         R"(, {"if": "distance(position, home) > 5", "action": "far"}])";
}

}  // namespace

TEST_CASE("a distance is computed again after whatever may have moved its points") {
  Walker walker;
  const auto move = [&walker] { walker.position.x = 10; };
  const auto has_gone_far = [&](WalkerRules& rules) {
    const Strings events = rules.fired(walker, rules.world);
    return events.front() == "near" && events.back() == "far";
  };
  SUBCASE("a set") {
    WalkerRules rules(near_and_far_around(R"({"set": {"position.x": 10}})"));
    CHECK(has_gone_far(rules));
  }
  SUBCASE("a listener") {
    WalkerRules rules(near_and_far_around(R"({"action": "jump"})"));
    rules.on("jump", [&](Walker&) { move(); });
    CHECK(has_gone_far(rules));
  }
  SUBCASE("the error handler") {
    WalkerRules rules(near_and_far_around(R"({"if": "1 % divisor == 0", "action": "never"})"));
    rules.on_error([&](const sutra::Diagnostic&) { move(); });
    CHECK(has_gone_far(rules));
  }
  SUBCASE("a halt") {
    WalkerRules rules(near_and_far_around(R"({"if": "divisor == 0", "task": "rest"})"));
    rules.add_task("rest", {.update = [] { return sutra::running; }, .halt = move});
    sutra::Agent agent = rules.spawn(walker, rules.world, 0);
    rules.tick(agent, walker, rules.world, 1);
    rules.take();
    walker.divisor = 1;
    CHECK(rules.fired(agent, walker, rules.world, 1) == Strings{"near", "halt rest", "far"});
  }
}

TEST_CASE_TEMPLATE("a batch does as a loop does when the game state holds the rows", Rows, std::array<Vec2, 2>,
                   std::vector<Vec2>) {
  struct Crowd {
    Rows all{Vec2{}, Vec2{}};
  };
  const auto seen_under = [](const std::string& text) {
    sutra::Sutra<Vec2, Crowd> rules;
    rules.field("x", &Vec2::x).field("all", &Crowd::all);
    must(rules.load_text(text));
    Crowd crowd;
    sutra::EventBuffer events;
    must(rules.tick_all(crowd.all, crowd, events));
    Strings seen;
    for (const sutra::Fired event : events) seen.push_back(events.data(event)["x"].to_string());
    return seen;
  };
  CHECK(seen_under(R"([{"set": {"x": {"$expr": "x + 1"}}},
                       {"action": "see", "data": {"x": {"$expr": "game.all[1].x"}}}])") == Strings{"0", "1"});
  CHECK(seen_under(R"([{"action": "see", "data": {"x": {"$expr": "x"}}}, {"set": {"game.all.1.x": 5}}])") ==
        Strings{"0", "5"});
}

TEST_CASE("data that is kept for later keeps its keys when a value in it is copied") {
  const std::string later = R"({"action": "later", "data": {"other": {"$expr": "'a text that takes ' + name"}}})";
  std::vector<json> entities{{{"name", "scratch memory"}}};
  SUBCASE("in a buffer") {
    Recorded rules(R"([{"action": "a", "data": {"amount": {"$expr": "[absent ?? 'none']"}}}, )" + later + "]");
    sutra::EventBuffer events;
    must(rules.tick_all(entities, events));
    CHECK(events.data(*events.begin()).to_string() == R"({"amount":["none"]})");
  }
  SUBCASE("in the queue") {
    Recorded rules(R"([{"emit": "e", "data": {"amount": {"$expr": "[absent ?? 'none']"}}}, )" + later + "]");
    sutra::Agent agent = rules.spawn(entities[0], 0);
    CHECK(rules.fired(agent, entities[0], 1.0).back() == R"(emit e {"amount":["none"]})");
  }
}

TEST_CASE("a loop reads its list as the handler of a warning has left it") {
  EnemyRules rules;
  rules.set_missing_property(sutra::MissingProperty::warn);
  rules.add_function("nothing", [] { return json::object(); });
  must(rules.load_text(R"([{"if": "count(items, i => nothing().bonus == true or i == 7) == 2", "action": "found"}])"));
  Enemy enemy{.items = {7, 0}};
  rules.on_error([&](const sutra::Diagnostic&) { enemy.items = std::vector<int>(100, 7); });
  CHECK(rules.fired(enemy, rules.world) == Strings{"found"});
}

TEST_CASE("an attribute reads the same past the point where its reads are no longer written out") {
  const std::string read = R"({"set": {"f64": {"$expr": "f64 + power * 2"}}})";
  EnemyRules rules(R"({"attributes": {"power": {"derive": ")" + repeated("ammo + ", 25) + R"(1"}}, "tree": [)" +
                   repeated(read + ",", 4999) + read + "]}");
  Enemy enemy{.ammo = 1};
  sutra::Agent agent = rules.spawn(enemy, rules.world, 0);
  rules.tick(agent, enemy, rules.world, 1);
  CHECK(enemy.f64 == 5000 * 26 * 2);
}

TEST_CASE("a machine with too many transitions to lay out in line takes the same ones") {
  constexpr int count = 120;
  json rules{{"initial", "s0"}};
  for (int i = 0; i < count; ++i) {
    const std::string name = "s" + std::to_string(i);
    rules["states"][name] = json::object();
    rules["transitions"].push_back({{"from", "*"}, {"to", name}, {"when", "ammo * 2 == " + std::to_string(2 * i)}});
  }
  EnemyRules machine(rules.dump());
  Enemy enemy;
  sutra::Agent agent = machine.spawn(enemy, machine.world, 0);
  for (const int wanted : {7, count - 1, 0}) {
    enemy.ammo = wanted;
    machine.tick(agent, enemy, machine.world, 1);
    CHECK(agent.states() == Strings{"s" + std::to_string(wanted)});
  }
}

TEST_CASE("an index past 32 bits is past the end, on any processor") {
  EnemyRules rules(R"([{"if": "items[u64] == 7", "action": "found"}])");
  CHECK(rules.on_enemy({.u64 = 0, .items = {7}}) == Strings{"found"});
  CHECK(rules.on_enemy({.u64 = std::uint64_t{1} << 32U, .items = {7}}) == Strings{});
}

TEST_CASE("a number is read as the nearest double") {
  const auto read = [](const std::string& text) { return sutra::JsonText::parse("[" + text + "]", "test.json"); };
  const std::vector<std::pair<std::string, double>> numbers{{"0.1", 0.1},
                                                            {"-12.5e-3", -12.5e-3},
                                                            {"1E+22", 1e22},
                                                            {"0.000000000000000000000000000001e30", 1},
                                                            {"9007199254740993.0000000001", 9007199254740994.0},
                                                            {"1.7976931348623157e308", DBL_MAX},
                                                            {"5e-324", DBL_TRUE_MIN},
                                                            {"0e999999999999999999999", 0}};
  for (const auto& [text, number] : numbers) {
    EnemyRules rules(R"([{"set": {"f64": )" + text + "}}]");
    Enemy enemy{.f64 = 3};
    rules.tick(enemy, rules.world);
    CHECK(enemy.f64 == number);
  }
  for (const char* text : {"1.8e308", "1e999999999999999999999", "1e-400"}) CHECK_FALSE(read(text));
}

TEST_CASE("a point that is given as an option stays as it was, and is whole where it is used whole") {
  WalkerRules rules(R"j({
    "subtrees": {"go": {"options": {"to": null}, "tree": [
      {"action": "jump"},
      {"action": "see", "data": {"far": {"$expr": "distance(position, options.to)"}, "to": {"$expr": "options.to"},
                                 "x": {"$expr": "options.to.x"}, "z": {"$expr": "options.to.z ?? 0"}}},
      {"set": {"position": {"$expr": "options.to"}}}]}},
    "tree": [{"subtree": "go", "options": {"to": {"$expr": "home"}}}]})j");
  rules.on("jump", [](Walker& walker) { walker.home = {100, 100}; });
  Walker walker{.home = {3, 4}};
  CHECK(rules.fired(walker, rules.world) == Strings{"jump", R"(see {"far":5,"to":{"x":3,"y":4},"x":3,"z":0})"});
  CHECK(walker.position.x == 3);
  CHECK(walker.position.y == 4);
}

TEST_CASE("a point is written whole or not at all") {
  Walker walker{.position = {1, 2}, .home = {3, 4}, .divisor = 10};
  SUBCASE("two change places") {
    WalkerRules rules(R"([{"set": {"position": {"$expr": "home"}, "home": {"$expr": "position"}}}])");
    rules.tick(walker, rules.world);
    CHECK(std::array{walker.position.x, walker.position.y, walker.home.x, walker.home.y} ==
          std::array<float, 4>{3, 4, 1, 2});
  }
  SUBCASE("one number does not fit") {
    WalkerRules rules(R"([{"set": {"position": {"x": 7, "y": {"$expr": "divisor * 1e38"}}}}])");
    rules.tick(walker, rules.world);
    CHECK(walker.position.x == 1);
    CHECK(rules.errors ==
          Strings{R"(cannot write to "position": "y": it takes a number that fits a float, not the number 1e+39)"});
  }
}

TEST_CASE("a batch keeps its order when it gives up lanes and tries them again") {
  EnemyRules rules;
  rules.add_function("odd", [](int number) { return number % 2 == 1; });
  must(rules.load_text(R"j([{"if": "armed and odd(ammo)", "action": "odd", "else": [{"action": "other"}]}])j"));
  // The first rows are all handed over, and the last are not.
  std::vector<Enemy> enemies(20'000);
  for (std::size_t row = 0; row < enemies.size(); ++row)
    enemies[row] = {.armed = row < 9'000, .ammo = static_cast<int>(row)};
  sutra::EventBuffer events;
  must(rules.tick_all(enemies, rules.world, events));
  std::size_t right = 0;
  for (const sutra::Fired event : events)
    right += event.row == right && (events.name(event) == "odd") == (right < 9'000 && right % 2 == 1) ? 1U : 0U;
  CHECK(events.size() == enemies.size());
  CHECK(right == enemies.size());
}
