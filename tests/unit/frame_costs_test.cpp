// What a game does on every frame, or for every agent at once, must not allocate or compile.
#include <sutra/behavior.hpp>

#include "support.hpp"

namespace {

struct Counter : sutra::Behavior<Enemy, World> {
  void update(const Context& self, double /*dt*/) override { self.entity.ammo = ++count; }

  int count = 0;
};

struct Soldier : EnemyRules {
  explicit Soldier(const std::string& text) : EnemyRules(text) {
    add_behavior<Counter>("counter");
    agent = spawn(enemy, world, 1);
  }

  /// Gives the allocations that it took.
  std::size_t step(sutra::Agent& ticked) {
    const std::size_t before = allocations();
    tick(ticked, enemy, world, 1);
    return allocations() - before;
  }

  Enemy enemy;
  sutra::Agent agent;
};

std::string waiting_for(const std::string& seconds) {
  return R"({"initial": "a", "states": {"a": {"tree": [{"sequence": [{"wait": )" + seconds +
         R"(}, {"action": "done"}]}]}}})";
}

}  // namespace

TEST_CASE("assigning an agent over one of the same shape allocates nothing, and rolls it back") {
  Soldier soldier(R"({"attributes": {"speed": {"derive": "1"}},
    "behaviors": {"haste": {"options": {"by": 2}, "modifiers": [{"attribute": "speed", "apply": "value * options.by"}]}},
    "use": ["counter"], "tree": [)" +
                  repeated(R"({"wait": 100},)", 20) + R"({"wait": 1}]})");
  soldier.attach(soldier.agent, soldier.enemy, soldier.world, "haste", {.options = {{"by", 3}}});
  soldier.step(soldier.agent);
  REQUIRE(soldier.errors == Strings{});
  REQUIRE(soldier.agent.bytes() > 128);
  const sutra::Agent kept = soldier.agent;
  soldier.step(soldier.agent);
  soldier.step(soldier.agent);
  CHECK(soldier.enemy.ammo == 3);

  const std::size_t before = allocations();
  soldier.agent = kept;
  CHECK(allocations() == before);
  CHECK(*soldier.save(soldier.agent) == *soldier.save(kept));
  soldier.step(soldier.agent);
  CHECK(soldier.enemy.ammo == 2);
  CHECK(*soldier.attribute(soldier.agent, soldier.enemy, soldier.world, "speed") == 3);
  CHECK(soldier.errors == Strings{});
}

TEST_CASE("a new action's id and a typed listener leave the rules as they are compiled") {
  Soldier soldier(waiting_for("100"));
  sutra::Tracer tracer;
  // A trace holds each version of the rules that it has seen.
  const auto versions = [&] {
    soldier.tick(soldier.agent, soldier.enemy, soldier.world, 1, tracer);
    return json::parse(tracer.to_json()).at("rules").size();
  };
  CHECK(versions() == 1);
  CHECK(soldier.action_id("fresh") != soldier.action_id("done"));
  soldier.on<Vec2>("fresh", [](Enemy&, const Vec2&) {});
  CHECK(versions() == 1);
  must(soldier.reload(parsed(waiting_for("50"))));
  CHECK(versions() == 2);
}

TEST_CASE("after a reload that keeps the layout, an agent moves over with no allocation") {
  Soldier soldier(waiting_for("3"));
  soldier.step(soldier.agent);
  sutra::Agent other = soldier.agent;
  must(soldier.reload(parsed(waiting_for("50"))));
  // The first agent pays for comparing the layouts.
  soldier.step(soldier.agent);
  CHECK(soldier.step(other) == 0);
  soldier.take();
  soldier.step(other);
  soldier.step(other);
  CHECK(soldier.take() == Strings{"done"});
}
