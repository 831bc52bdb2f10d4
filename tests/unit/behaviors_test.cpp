#include <stdexcept>
#include <sutra/attribute.hpp>
#include <sutra/scene.hpp>
#include <sutra/tracer.hpp>

#include "support.hpp"

namespace {

struct Hero {
  double health = 0;
  sutra::Attribute<double> speed{10};
};

using Log = Strings;
using Rules = Recorded<Hero, Log>;
using Scene = sutra::Scene<Hero, Log>;

struct Shield : sutra::Behavior<Hero, Log> {
  explicit Shield(sutra::Value options) : charges(options["charges"].as<int>()) {}

  void on_event(const Context& self, sutra::Message& message) override {
    message.consume();
    if (--charges > 0) return;
    self.emit("broke", {{"by", message.data()["amount"]}});
    self.detach("shield");
  }
  [[nodiscard]] sutra::Literal save() const override { return charges; }
  void restore(sutra::Value saved) override { charges = saved.as<int>(); }

  int charges;
};

struct Armour : sutra::Behavior<Hero, Log> {
  void on_event(const Context& /*self*/, sutra::Message& message) override {
    message.set("amount", message.data()["amount"].as<double>() / 2);
  }
};

struct Talker : sutra::Behavior<Hero, Log> {
  explicit Talker(sutra::Value options) : name(options["name"].as<std::string>()) {}

  void attached(const Context& self) override { self.game.push_back("+" + name); }
  void detached(const Context& self) override { self.game.push_back("-" + name); }
  void update(const Context& self, double dt) override {
    self.game.push_back(name + " " + sutra::Value(dt).to_string());
  }
  void fixed_update(const Context& self, double /*dt*/) override { self.game.push_back(name + " fixed"); }

  std::string name;
};

void prepare(Rules& rules) {
  rules.field("health", &Hero::health).field("speed", &Hero::speed);
  rules.add_behavior<Shield>("shield", {"damage"}, {{"options", {{"charges", 1}}}});
  rules.add_behavior<Armour>("armour", {"damage"}).add_behavior<Talker>("talker");
  rules.add_behavior("health", R"({"on": {"damage": {"set": {"health": {"$expr": "health - event.amount"}}}}})");
  rules.add_behavior(
      "knight",
      R"({"defaults": {"health": 100}, "use": [{"name": "shield", "options": {"charges": 2}}, "armour", "health"]})");
}

sutra::Use talker(const char* name) { return {name, "talker", {{"name", name}}}; }

}  // namespace

TEST_CASE("C++ and JSON behaviors stand in one list, in order of priority") {
  Rules rules;
  prepare(rules);
  Log log;
  Scene scene(rules, log);
  const sutra::ActorId knight = *scene.spawn("knight");
  const sutra::ActorId wounded = *scene.spawn("knight", {{"health", 30}});
  refused(scene.spawn("knigt"), {"did you mean \"knight\""});
  refused(scene.spawn("knight", {{"helth", 1}}), {"helth"});
  scene.send(knight, "damage", {{"amount", 10}});

  SUBCASE("as they are") {}
  SUBCASE("through a save") { *scene.agent(knight) = *rules.restore_text(*rules.save(*scene.agent(knight))); }
  SUBCASE("through a copy") { *scene.agent(knight) = sutra::Agent(*scene.agent(knight)); }
  SUBCASE("through a reload") { must(rules.reload(parsed("[]"))); }

  for (int i = 0; i < 2; ++i) scene.send_all("damage", {{"amount", 10}});
  CHECK(scene.find(knight)->health == 95);
  CHECK(scene.find(wounded)->health == 30);
  CHECK(rules.take() == Strings{R"(emit broke {"by":10})", R"(emit broke {"by":10})"});
  CHECK(scene.agent(knight)->behaviors() == Strings{"knight", "armour", "health"});
  CHECK(rules.errors == Strings{});
}

TEST_CASE("a behavior is attached for a time, and can be tested alone") {
  Rules rules;
  prepare(rules);
  Log log;
  Hero hero;
  sutra::Agent agent = rules.spawn(hero, log, 0);
  rules.attach(agent, hero, log, "talker", {.options = {{"name", "a"}}, .seconds = 1});
  for (int i = 0; i < 3; ++i) rules.tick(agent, hero, log, 0.5);
  CHECK(log == Log{"+a", "a 0.5", "-a"});
  rules.attach(agent, hero, log, "shield", {.options = {{"charge", 1}}});
  rules.attach(agent, hero, log, "sheild");
  CHECK(rules.errors.size() == 2);
}

TEST_CASE("instances come and go with their actor, their list and their scene") {
  Rules rules;
  prepare(rules);
  Log log;
  Log other_log;
  {
    Scene scene(rules, log);
    Scene other(rules, other_log);
    other.add({}, {talker("z")});
    const sutra::ActorId first = scene.add({}, {talker("a"), talker("b")});
    const sutra::ActorId second = scene.add({});
    scene.set_behaviors(second, {talker("c")});
    scene.update(1);
    scene.fixed_update(1);
    CHECK(std::exchange(log, {}) == Log{"+a", "+b", "+c", "a 1", "b 1", "c 1", "a fixed", "b fixed", "c fixed"});
    scene.set_behaviors(first, {talker("a")});
    scene.remove(second);
    scene.send(second, "anything");
    CHECK(scene.find(second) == nullptr);
  }
  CHECK(log == Log{"-b", "-a", "+a", "-c", "-a"});
  CHECK(other_log == Log{"+z", "-z"});
}

TEST_CASE("actors may be added and removed during an update") {
  Rules rules(R"([{"if": "health == 1", "action": "split"}])");
  prepare(rules);
  Log log;
  Scene scene(rules, log);
  scene.add({.health = 1}, {talker("parent")});
  const sutra::ActorId victim = scene.add({}, {talker("victim")});
  rules.on("split", [&](Hero& self) {
    scene.remove(scene.id_of(self));
    scene.remove(victim);
    scene.add({}, {talker("child")});
  });
  log.clear();
  scene.update(1);
  scene.update(2);
  CHECK(log == Log{"parent 1", "-victim", "+child", "-parent", "child 2"});
  CHECK(scene.size() == 1);
}

TEST_CASE("one mood is active at a time, each with a machine of its own") {
  Rules rules;
  prepare(rules);
  for (const std::string mood : {"roaming", "hunting"}) {
    must(rules.add_keys(
        {{"states", {{mood, {{"initial", "first"}, {"use", {{"name", "talker"}, {"options", {{"name", mood}}}}}}}}}}));
    rules.at("states." + mood + ".states.first.fixed").action(mood);
  }
  must(rules.add_keys(
      R"({"initial": "roaming", "transitions": {"from": "roaming", "to": "hunting", "if": "event.sure == true"}})"));
  Log log;
  Hero hero;
  sutra::Agent agent = rules.spawn(hero, log, 0);
  CHECK(rules.go_to(agent, hero, log, "hunting") == sutra::Transition::refused);
  CHECK(rules.go_to(agent, hero, log, "hunting", {{"sure", true}}) == sutra::Transition::taken);
  CHECK(rules.go_to(agent, hero, log, "roaming") == sutra::Transition::not_permitted);
  rules.take();
  rules.tick(agent, hero, log, 1);
  rules.fixed_tick(agent, hero, log, 1);
  CHECK(log == Log{"+roaming", "-roaming", "+hunting", "hunting 1", "hunting fixed"});
  CHECK(rules.take() == Strings{"hunting"});
  CHECK(agent.states() == Strings{"hunting", "hunting.first"});
}

TEST_CASE("a C++ attribute is a bound field, and a rule's attribute can be read") {
  Rules rules(
      R"({"attributes": {"health": {"max": 50}}, "modifiers": {"attribute": "health", "apply": "value + speed"}, "tree": {"if": "speed == 20", "set": {"speed": 3}}})");
  rules.field("health", &Hero::health).field("speed", &Hero::speed);
  Log log;
  Hero hero{.health = 40};
  hero.speed.add_modifier("haste", 0, [](double value) { return 2 * value; });
  sutra::Agent agent = rules.spawn(hero, log, 0);
  CHECK(*rules.attribute(agent, hero, log, "health") == 50);
  CHECK(rules.fired(agent, hero, log, 1) == Strings{R"(emit changed:health {"previous":50,"value":46})"});
  CHECK(hero.speed.base() == 3);
}

TEST_CASE("a send from a listener waits its turn, and an exception in a hook leaves the entity usable") {
  Recorded<> rules(R"({"tree": [{"action": "a"}, {"action": "b"}], "on": {"ping": {"action": "pong"}}, "initial": "x",
                       "states": {"x": {}, "y": {"enter": {"action": "boom"}, "initial": "z", "states": {"z": {}}}}, "transitions": {"from": "x", "to": "y", "on": "go"}})");
  json entity;
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.once("a", [&] { rules.send(agent, entity, "ping"); });
  rules.on("boom", [] { throw std::runtime_error("hook"); });
  CHECK(rules.fired(agent, entity, 1) == Strings{"enter x", "a", "b", "pong"});
  CHECK_THROWS(rules.send(agent, entity, "go"));
  CHECK(rules.fired(agent, entity, 1) == Strings{"exit x", "enter y", "enter y.z", "a", "b"});
}

TEST_CASE("a chain of 64 requests is fine, and one more is not") {
  for (const int length : {64, 65}) {
    Recorded<> rules(
        R"({"tree": {"emit": "e"}, "on": {"e": [{"set": {"n": {"$expr": "n - 1"}}}, {"if": "n > 0", "emit": "e"}]}})");
    json entity{{"n", length}};
    sutra::Agent agent = rules.spawn(entity, 0);
    CHECK(rules.fired(agent, entity, 1).size() == 64);
    CHECK(rules.errors.size() == static_cast<std::size_t>(length - 64));
  }
}

TEST_CASE("an exit hook that throws does not run again") {
  Recorded<> rules(
      R"({"initial": "a", "states": {"a": {"exit": [{"action": "x"}, {"action": "y"}]}, "b": {}}, "transitions": {"from": "a", "to": "b"}})");
  json entity;
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.once("y", [] { throw std::runtime_error("hook"); });
  CHECK_THROWS(rules.go_to(agent, entity, "b"));
  rules.stop(agent, entity);
  CHECK(rules.take() == Strings{"enter a", "exit a", "x"});
}

TEST_CASE("a reload enters a root that was only a tree") {
  Recorded<> rules("[]");
  json entity = json::object();
  sutra::Agent agent = rules.spawn(entity, 0);
  must(rules.reload(parsed(R"({"enter": {"action": "in"}})")));
  rules.tick(agent, entity, 0);
  rules.tick(agent, entity, 0);
  CHECK(rules.take() == Strings{"in"});
}

TEST_CASE("a reload applies edited options") {
  const auto with = [](const std::string& n) {
    return parsed(
        R"({"behaviors": {"b": {"options": {"n": 0}, "tree": {"action": "n", "data": {"n": {"$expr": "options.n"}}}}},
                      "use": [{"name": "b", "options": {"n": {"$expr": "health + )" +
        n + R"("}}}, {"name": "talker", "options": {"name": ")" + n + R"("}}]})");
  };
  Rules rules;
  rules.field("health", &Hero::health).add_behavior<Talker>("talker");
  Log log;
  Hero hero;
  sutra::Agent agent = rules.spawn(hero, log, 0);
  for (const char* n : {"1", "1", "2"}) {
    must(rules.reload(with(n)));
    rules.tick(agent, hero, log, 0);
    hero.health += 10;
  }
  CHECK(rules.take() == Strings{R"(n {"n":1})", R"(n {"n":1})", R"(n {"n":22})"});
  CHECK(log == Log{"+1", "1 0", "1 0", "-1", "+2", "2 0"});
}

TEST_CASE("events that multiply their data stop at a limit") {
  Recorded<> rules(
      R"({"enter": {"emit": "e"}, "on": {"e": [{"emit": "e"}, {"emit": "e", "data": {"s": {"$expr": "s"}}}]}})");
  json entity{{"s", std::string(100'000, 's')}};
  const sutra::Agent agent = rules.spawn(entity, 0);
  CHECK(contains(rules.errors.at(0), "33,554,432"));
}

TEST_CASE("rules that only define behaviors need no agent, and an agent can still have one attached") {
  for (
      const std::string behavior :
      {R"({"initial": "on", "states": {"on": {"tree": {"action": "glow"}}}})",
       R"({"initial": "on", "states": {"on": {}}, "variables": {"n": 0}, "tree": [{"action": "glow"}, {"wait": 9}]})"}) {
    Recorded<Hero> rules(R"({"behaviors": {"lamp": )" + behavior +
                         R"j(}, "tree": {"if": "inState('on')", "action": "lit", "else": {"action": "dark"}}})j");
    REQUIRE(!rules.needs_agents());
    std::vector<Hero> crowd(600);
    sutra::Tracer tracer;
    sutra::TickReport report;
    CHECK(rules.fired(crowd[0]) == Strings{"dark"});
    CHECK(rules.fired(crowd[0], tracer) == Strings{"dark"});
    CHECK(rules.fired(crowd[0], report) == Strings{"dark"});
    CHECK(!*rules.evaluate_condition("inState('on')", crowd[0]));
    sutra::EventBuffer events;
    must(rules.tick_all(crowd, events));
    CHECK(events.size() == crowd.size());

    sutra::Agent agent = rules.spawn(crowd[0], 1);
    rules.attach(agent, crowd[0], "lamp", {.seconds = 2});
    rules.take();
    CHECK(rules.fired(agent, crowd[0], 1.0) == Strings{"glow", "lit"});
    CHECK(rules.fired(agent, crowd[0], 1.0) == Strings{"exit on", "dark"});
    CHECK(rules.errors.empty());
  }
  Hero hero;
  CHECK(Recorded<Hero>(R"({"behaviors": {"idle": {}}})").tick(hero) == sutra::success);
}
