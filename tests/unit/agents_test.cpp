#include <stdexcept>
#include <thread>

#include "support.hpp"

namespace {

struct Walk {
  double covered = 0;
  int steps = 0;
};

struct Guard : EnemyRules {
  explicit Guard(const std::string& text) : EnemyRules(text) {
    field("covered", &Walk::covered).field("steps", &Walk::steps);
    add_task<Walk>("walk", {.start = [this](Enemy&, const sutra::Task&,
                                            Walk& walk) { events.push_back("from " + std::to_string(walk.steps)); },
                            .update =
                                [](Enemy&, const sutra::Task& task, Walk& walk) {
                                  walk.covered += task.dt();
                                  return ++walk.steps == 3 ? sutra::success : sutra::running;
                                },
                            .halt = [this](Enemy&, World&, const sutra::Task&,
                                           Walk& walk) { events.push_back("at " + std::to_string(walk.steps)); }});
    add_task("idle", [] { return sutra::running; });
    agent = spawn(enemy, world, 1);
  }

  Strings step(int ticks = 1, double dt = 1) {
    for (int i = 0; i < ticks; ++i) tick(agent, enemy, world, dt);
    return take();
  }
  Strings change_to(const std::string& text) {
    must(reload(parsed(text)));
    return step();
  }

  Enemy enemy;
  sutra::Agent agent;
};

}  // namespace

TEST_CASE("a task has a start, updates, a halt and state of its own") {
  Guard guard(R"([{"if": "health > 0", "task": "walk"}])");
  CHECK(guard.step(2) == Strings{"start walk", "from 0"});
  sutra::Agent copy = guard.agent;
  CHECK(guard.tick(guard.agent, guard.enemy, guard.world, 1) == sutra::running);
  CHECK(guard.tick(guard.agent, guard.enemy, guard.world, 1) == sutra::success);
  guard.take();
  guard.stop(copy, guard.enemy, guard.world);
  CHECK(guard.take() == Strings{"halt walk", "at 1"});
  CHECK_FALSE(copy.alive());
  CHECK(guard.agent.time() == 4);
}

TEST_CASE("a handle finishes a task from another thread, and is harmless once the task is halted" *
          doctest::test_suite("threads")) {
  Guard guard(R"([{"if": "health > 0", "task": "idle"}])");
  sutra::TaskHandle handle;
  guard.add_task("idle", {.start = [&handle](Enemy&, const sutra::Task& task) { handle = task.handle(); }});
  guard.step();
  std::thread worker([handle] { handle.finish(sutra::failure); });
  while (guard.tick(guard.agent, guard.enemy, guard.world, 0) == sutra::running) std::this_thread::yield();
  worker.join();
  CHECK(guard.step() == Strings{"failure idle", "start idle"});
  const sutra::TaskHandle stale = handle;
  guard.enemy.health = 0;
  guard.step();
  guard.enemy.health = 1;
  guard.step();
  CHECK_FALSE(stale.finish());
  CHECK(guard.change_to(R"([{"action": "new"}, {"if": "health > 0", "task": "idle"}])") == Strings{"new"});
  CHECK(handle.finish());
  guard.agent = *guard.restore_text(*guard.save(guard.agent));
  CHECK(guard.step() == Strings{"new", "success idle"});
}

TEST_CASE("a wait of one second is exact at any frame rate, in float or double") {
  for (const int rate : {10, 24, 25, 30, 60, 75, 90, 144, 165, 240, 360}) {
    for (const double dt : {1.0 / rate, static_cast<double>(1.0F / static_cast<float>(rate))}) {
      Guard guard(R"([{"sequence": [{"wait": 1}, {"action": "done"}]}])");
      CHECK(guard.step(rate, dt) == Strings{});
      CHECK(guard.step(1, dt) == Strings{"done"});
    }
  }
}

TEST_CASE("misusing an agent is caught") {
  Guard guard(R"([{"task": "idle"}])");
  Guard other(R"([{"task": "idle"}])");
  sutra::Agent none;
  guard.tick(other.agent, guard.enemy, guard.world, 1);
  guard.tick(none, guard.enemy, guard.world, 1);
  guard.tick(guard.enemy, guard.world);
  guard.step(1, -1);
  guard.add_task("idle", [&guard] { return guard.tick(guard.agent, guard.enemy, guard.world, 1); });
  guard.step();
  REQUIRE(guard.errors.size() == 5);
  std::size_t next = 0;
  for (const char* words : {"other rules", "never spawned", "needs an agent", "dt is negative", "already in a call"})
    CHECK(contains(guard.errors[next++], words));
}

TEST_CASE("a callback may throw, stop its agent or reload the rules") {
  Guard guard(R"([{"sequence": [{"action": "first"}, {"task": "idle"}]}])");
  std::function<void()> once;
  guard.add_task("idle", [&once] {
    if (once) std::exchange(once, {})();
  });
  guard.step(2);
  SUBCASE("throw") {
    once = [] { throw std::runtime_error("task"); };
    CHECK_THROWS(guard.step());
    CHECK(guard.step() == Strings{"halt idle", "first", "start idle"});
  }
  SUBCASE("stop") {
    once = [&guard] { guard.stop(guard.agent, guard.enemy, guard.world); };
    CHECK(guard.step(2) == Strings{"halt idle"});
  }
  SUBCASE("reload") {
    once = [&guard] { must(guard.reload(parsed(R"([{"action": "new"}])"))); };
    CHECK(guard.step(2) == Strings{"halt idle", "new"});
  }
}

TEST_CASE("a reload matches nodes by id, by condition, and by kind and name") {
  Guard guard(
      R"([{"if": "ammo > 5", "task": "idle"}, {"if": "health > 0", "then": {"task": "walk", "id": "stroll"}}])");
  guard.step();
  CHECK(
      guard.change_to(
          R"([{"if": "health > 0", "then": {"task": "walk", "id": "stroll"}}, {"if": "ammo > 5", "task": "idle"}])") ==
      Strings{});
  CHECK(guard.change_to(
            R"([{"sequence": [{"action": "skipped"}, {"task": "walk", "id": "stroll"}, {"task": "idle"}]}])") ==
        Strings{});
  CHECK(guard.step() == Strings{"success walk", "start idle"});
  CHECK(guard.change_to(R"([{"sequence": [{"action": "afresh"}, {"wait": 9}]}])") == Strings{"halt idle", "afresh"});
}

TEST_CASE("a save of format 1 opens, and a damaged or newer one is refused") {
  const char* const text =
      R"j([{"parallel": [{"sequence": [{"action": "a"}, {"task": "walk"}]}, {"wait": 5}]}, {"cooldown": {"action": "roll", "data": {"n": {"$expr": "randomInt(1, 1000)"}}}, "seconds": 3}])j";
  Guard original(text);
  original.step(2);
  const std::string kept = *sutra::read_file(SUTRA_SOURCE "/tests/released/1.0/files/agent.save.json");
  Guard guard(text);
  auto restored = guard.restore_text(kept);
  must(restored);
  guard.agent = std::move(*restored);
  CHECK(guard.take() == Strings{});
  CHECK(guard.step(6) == original.step(6));

  const auto with = [&kept](const char* pointer, const json& value) {
    json changed = json::parse(kept);
    changed[json::json_pointer(pointer)] = value;
    return changed.dump();
  };
  refused(guard.restore_text(with("/version", 4)), {"newer"});
  refused(guard.restore_text(with("/time", -1)), {"damaged", "\"time\""});
  refused(guard.restore_text(with("/root/tree/0/children", 3)), {"damaged"});
  refused(guard.restore_text(kept.substr(0, kept.size() / 2)), {"truncated"});
  const auto elsewhere = Guard(R"([{"wait": 1}])").restore_text(kept);
  CHECK((elsewhere && contains(elsewhere.diagnostics().to_string(), "task \"walk\" no longer stands")));
}

TEST_CASE("a save whose counts are at their ends goes on, and can be saved again") {
  Recorded<> rules(
      R"({"use": ["b"], "behaviors": {"b": {}}, "initial": "s", "states": {"s": {"exit": {"action": "out"}}},
                       "transitions": [{"from": "s", "to": "s", "after": 1}],
                       "tree": {"repeat": {"wait": 0}, "times": {"$expr": "1e12"}}})");
  json entity;
  sutra::Agent agent = rules.spawn(entity, 1);
  rules.tick(agent, entity, 1);
  json save = json::parse(*rules.save(agent));
  save["ticks"] = INT64_MAX;
  save["root"]["use"][0]["entry"] = UINT32_MAX - 2;
  auto restored = rules.restore_text(save.dump());
  for (int i = 0; i < 3; ++i) {
    must(restored);
    rules.take();
    CHECK(rules.fired(*restored, entity, 1) == Strings{"exit s", "out", "enter s"});
    restored = rules.restore_text(*rules.save(*restored));
  }
}

TEST_CASE("state that cannot be saved is an error, not a loss") {
  struct Unbound {
    int n = 0;
  };
  Guard guard(R"([{"task": "idle"}])");
  guard.add_task<Unbound>("idle", {});
  guard.step();
  refused(guard.save(guard.agent), {"no bound fields"});
}

TEST_CASE("each seed has its own stream, and weights bias a shuffle") {
  Guard guard(
      R"([{"selector": [{"action": "never"}, {"action": "rare"}, {"action": "often"}], "shuffle": true, "weights": [0, 1, 9]}])");
  const Strings first = guard.step(1000);
  CHECK(std::count(first.begin(), first.end(), "never") == 0);
  CHECK(std::count(first.begin(), first.end(), "rare") == doctest::Approx(100).epsilon(0.3));
  guard.agent = guard.spawn(guard.enemy, guard.world, 1);
  CHECK(guard.step(1000) == first);
  guard.agent = guard.spawn(guard.enemy, guard.world, 2);
  CHECK(guard.step(1000) != first);
}

TEST_CASE("an agent of the patrol workload fits 128 bytes, and its ticks allocate nothing") {
  struct Sentry {
    float health = 100;
    float distance = 50;
  };
  sutra::Sutra<Sentry> rules;
  rules.field("health", &Sentry::health).field("distance", &Sentry::distance);
  must(rules.load(SUTRA_SOURCE "/tests/bench/workloads/patrol.json"));
  int ended = 0;
  rules.add_task<int>(sutra::any_task, {.update = [&ended](Sentry&, const sutra::Task&, int& ticks) {
                        return ++ticks == 5 && ++ended > 0 ? sutra::success : sutra::running;
                      }});
  Sentry sentry;
  sutra::Agent agent = rules.spawn(sentry, 0);
  const std::size_t before = allocations();
  for (int tick = 0; tick < 1000; ++tick) {
    sentry = {static_cast<float>(tick % 97), static_cast<float>(tick % 53)};
    rules.tick(agent, sentry, 1.0 / 60);
  }
  CHECK(allocations() == before);
  CHECK(ended > 20);
  CHECK(agent.bytes() <= 128);
}

TEST_CASE("a halt that throws during a reload loses no other task") {
  Guard guard(R"([{"task": "walk"}, {"task": "idle"}])");
  guard.add_task("idle", {.halt = [] { throw std::runtime_error("halt"); }});
  guard.step();
  must(guard.reload(parsed(R"([{"task": "walk"}])")));
  CHECK_THROWS(guard.step());
  CHECK(guard.step() == Strings{"halt idle", "halt walk", "at 0", "start walk", "from 0"});
}

TEST_CASE("a node with another id is another node, and still counts as the n-th") {
  Guard guard(R"([{"id": "a", "task": "idle"}])");
  guard.step();
  CHECK(guard.change_to(R"([{"id": "b", "task": "idle"}, {"task": "idle"}])") ==
        Strings{"halt idle", "start idle", "start idle"});
}
