#include <cmath>

#include "support.hpp"

namespace {

struct Base {
  virtual ~Base() = default;
  int level = 3;
};

struct Handle {
  std::size_t index = 0;
};

struct Padded {
  double first = 0;
};

struct Derived : Padded, Base {
  [[nodiscard]] int doubled() const { return 2 * level; }
};

sutra::Result<> compile(const std::string& node) { return EnemyRules("[" + node + "]").compile(); }

}  // namespace

TEST_CASE("every kind of field can be read and written") {
  EnemyRules rules(
      R"j([{"if": "not has(target) and target == null and health == 0.1 and health in [0.1] and items.length == 2 and items[ammo] == 6", "action": "read"},
    {"set": {"kind": "ARCHER", "name": {"$expr": "name + '!'"}, "position.y": 2, "target": 4, "items[0]": {"$expr": "trunc(-7.9)"}, "u64": 18446744073709551615}}])j");
  Enemy e{.ammo = 1, .health = 0.1F, .name = "Bo", .position = {1, 0}, .items = {5, 6}};
  CHECK(rules.fired(e, rules.world) == Strings{"read"});
  CHECK(rules.errors == Strings{});
  CHECK((e.kind == Kind::archer && e.name == "Bo!" && e.position.x == 1 && e.position.y == 2 && e.target == 4 &&
         e.items[0] == -7 && e.u64 == UINT64_MAX));
}

TEST_CASE("an ECS handle can be the entity, through getters and setters") {
  std::vector<Vec2> positions{{1, 2}, {3, 4}};
  Recorded<Handle> rules(
      R"([{"if": "position.x > 2 and tag == 'far away from any small string'", "set": {"position.y": 9}}])");
  rules.field("x", &Vec2::x).field("y", &Vec2::y);
  rules.field(
      "position", [&](const Handle& h) { return positions[h.index]; },
      [&](Handle& h, Vec2 value) { positions[h.index] = value; });
  rules.field("tag", [](const Handle&) { return std::string("far away from any small string"); });
  rules.tick(Handle{0});
  rules.tick(Handle{1});
  CHECK((positions[0].y == 2 && positions[1].x == 3 && positions[1].y == 9));
  rules.set({{"tag", "x"}});
  refused(rules.compile(), {"\"tag\" is read-only"});
}

TEST_CASE("inherited members and member functions bind") {
  Recorded<const Derived> rules(R"([{"if": "level == 3 and doubled == 6", "action": "a"}])");
  rules.field("level", &Derived::level).field("doubled", &Derived::doubled);
  const Derived entity;
  CHECK(rules.fired(entity) == Strings{"a"});
  rules.set({{"level", 1}});
  refused(rules.compile(), {"const"});
}

TEST_CASE("over structs, a wrong name or type is found when the rules compile") {
  refused(compile(R"({"if": "score < 5"})"), {"write game.score"});
  refused(compile(R"({"if": "x < 5"})"), {"no field \"x\" is bound in the entity, only in another struct"});
  refused(compile(R"({"if": "helth < 5"})"), {"no field \"helth\"", "did you mean \"health\"", "test.json:1:10"});
  refused(compile(R"({"if": "armed and \"x\" < ammo"})"),
          {"cannot order the text \"x\" and \"ammo\"", "test.json:1:26"});
  refused(compile(R"({"if": {"op": "eq", "property": "name", "value": 5}})"), {"compares"});
  refused(compile(R"({"if": "kind == 'BOS'"})"), {"did you mean \"BOSS\""});
  refused(compile(R"({"if": "position.z > game.scor"})"), {"\"z\"", "did you mean \"score\""});
  refused(compile(R"({"if": "name * 2 > 1"})"), {"no answer"});
  refused(compile(R"({"set": {"ammo": {"$expr": "name"}, "kind": "KING"}})"), {"whole number", "one of BOSS"});
}

TEST_CASE("a write that does not fit is a run-time error, and leaves the entity as it was") {
  for (const char* write : {R"("u8": 300)", R"("u32": -1)", R"j("i8": {"$expr": "round(f64)"})j", R"("health": 1e300)",
                            R"("items[5]": 1)"}) {
    EnemyRules rules(R"([{"set": {"ammo": 5, "u64": 5, )" + std::string(write) + R"(}}, {"action": "goes on"}])");
    Enemy e{.f64 = NAN};
    CHECK(rules.fired(e, rules.world) == Strings{"goes on"});
    CHECK(rules.errors.size() == 1);
    CHECK((e.ammo == 0 && e.u64 == 0 && e.health == 100));
  }
}

TEST_CASE("the game's functions are typed") {
  EnemyRules rules(R"j([{"action": "a", "data": {"v": {"$expr": "label(kind, position, trunc(2.9)) + wounded()"}}}])j");
  rules.add_function("label", [](Kind kind, const Vec2& at, int n) {
    return std::to_string(static_cast<int>(kind) + static_cast<int>(at.x) + n);
  });
  rules.add_function("wounded",
                     [](const Enemy& e, const World& world) { return e.health < 50 && world.running ? "!" : ""; });
  CHECK(rules.on_enemy({.health = 1, .position = {10, 0}}) == Strings{R"(a {"v":"13!"})"});
  refused(rules.reload(parsed(R"j([{"if": "label(kind) == ''"}])j")), {"takes 3 arguments, not 1"});
  refused(rules.reload(parsed(R"j([{"if": "label(kind, position, name) == ''"}])j")), {"argument 3"});
}

TEST_CASE("arithmetic is exact while it can be") {
  const auto value = [](const std::string& expression) {
    Recorded<> rules;
    rules.action("v", {{"v", sutra::expr(expression)}});
    const Strings events = rules.fired(json{{"big", INT64_MAX}, {"least", INT64_MIN}, {"list", {1, 2}}});
    return events.empty() ? "error: " + rules.errors.at(0) : events[0].substr(7, events[0].size() - 8);
  };
  CHECK(value("big - 1") == "9223372036854775806");
  CHECK(value("big * 4") == "36893488147419103232");
  CHECK(value("least % -1") == "0");
  CHECK(value("abs(least)") == "9223372036854775808");
  CHECK(value("list.1 + list[2.0 - 2] + (list[-1] ?? 0)") == "3");
  CHECK(contains(value("5 % 0"), "division by zero"));
  CHECK(contains(value("1e308 * 10"), "too large"));
  CHECK(contains(value("sqrt(-1)"), "negative"));
}

TEST_CASE("values that grow on every tick, and loops that multiply, stop at a limit") {
  for (const char* growth : {"s + s", "[s, s]", "[s]"}) {
    Recorded<> rules;
    rules.set({{"s", sutra::expr(growth)}});
    json entity{{"s", "x"}};
    for (int tick = 0; tick < 300 && rules.errors.empty(); ++tick) rules.tick(entity);
    CHECK(contains(rules.errors.at(0), "limit"));
  }
  Recorded<> rules;
  rules.when(repeated("any([1, 2], v => ", 40) + "false" + repeated(")", 40)).then("a");
  rules.tick(json::object());
  CHECK(contains(rules.errors.at(0), "10,000,000"));
}

TEST_CASE("columns must have what the rules use, and get what the rules write") {
  EnemyRules rules(R"([{"if": "health < 50", "set": {"ammo": 1}}])");
  const std::vector<float> health{10, 90};
  std::vector<int> ammo{0, 0};
  sutra::Columns<Enemy> columns;
  sutra::EventGroups events;
  refused(rules.tick_all(columns.add(&Enemy::health, health), rules.world, events), {"\"ammo\"", "no writable column"});
  must(rules.tick_all(columns.add(&Enemy::ammo, ammo), rules.world, events));
  CHECK(ammo == std::vector{1, 0});
}

TEST_CASE("a value that the game supplies must be declared, and the error says how") {
  EnemyRules rules;
  rules.add_value("luck", [](const Enemy&) { return 7; });
  refused(rules.reload_text(R"({"if": "luck > 1"})"), {R"("values": {"luck": {"type": "customFunction"}})"});
  CHECK(rules.reload_text(R"({"values": {"luck": {"type": "customFunction"}}, "tree": {"if": "luck > 1"}})"));
}
