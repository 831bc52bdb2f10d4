// A save gives back exactly what was there, or fails and says what it cannot hold.
#include <cmath>
#include <sutra/scene.hpp>
#include <sutra/state_machine.hpp>

#include "support.hpp"

namespace {

struct Id {
  int index = 0;
  int generation = 0;  // It is not bound.
};
struct Aim {
  float angle = 0;
  bool locked = false;
};
struct Keeper {
  float f = 0.1F;
  double d = 0;
  std::string name = "Ren\xe9";
  std::map<std::string, int> bag{{"Ren\xe8", 1}, {"Ren\xe9", 2}, {"René", 3}};
  Id id{1, 7}, other{};
  std::vector<Id> ids{{1, 7}, {2, 8}};
  Aim* aim = nullptr;
};

struct KeeperRules : Recorded<Keeper> {
  KeeperRules() {
    field("f", &Keeper::f).field("d", &Keeper::d).field("name", &Keeper::name).field("bag", &Keeper::bag);
    field("id", &Keeper::id).field("other", &Keeper::other).field("ids", &Keeper::ids).field("index", &Id::index);
    field("aim", &Keeper::aim).field("angle", &Aim::angle).field("locked", &Aim::locked);
  }

  void start(const std::string& text) {
    must(reload_text(text));
    agent = spawn(keeper, 0);
    step();
  }
  Strings step() { return fired(agent, keeper, 1); }
  void save_and_restore() {
    const auto saved = save(agent);
    must(saved);
    auto restored = restore_text(*saved);
    CHECK(restored.diagnostics().to_string() == "");
    agent = std::move(*restored);
    CHECK(*save(agent) == *saved);
  }

  Keeper keeper;
  sutra::Agent agent;
};

struct Forgetful : sutra::Behavior<Keeper> {
  int charges = 2;
};
struct Unrestored : Forgetful {
  [[nodiscard]] sutra::Literal save() const override { return charges; }
};
struct Unconcerned : Unrestored {
  [[nodiscard]] sutra::Literal save() const override { return {}; }
  void restore(sutra::Value /*saved*/) override {}
};
struct Stateless : sutra::Behavior<Keeper> {};
struct Exacting : sutra::Behavior<Keeper> {
  void update(const Context& self, double /*dt*/) override {
    self.entity.d = std::exchange(best, -HUGE_VAL);
    self.entity.name = std::exchange(name, "\xff");
  }
  [[nodiscard]] sutra::Literal save() const override { return {{"best", best}, {"name", name}}; }
  void restore(sutra::Value saved) override {
    best = saved["best"].as<double>();
    name = saved["name"].as<std::string>();
  }

  double best = 0;
  std::string name;
};

}  // namespace

TEST_CASE("options and variables come back as floats, as NaN and as text that is not UTF-8") {
  KeeperRules rules;
  rules.keeper.d = NAN;
  rules.start(R"({"variables": {"all": {"$expr": "bag"}},
    "behaviors": {"b": {"options": {"f": 0, "d": 0, "name": ""},
                        "tree": {"if": "options.f <= 0.1 and options.d != options.d and options.name == name", "action": "options"}}},
    "use": [{"name": "b", "options": {"f": {"$expr": "f"}, "d": {"$expr": "d"}, "name": {"$expr": "name"}}}],
    "tree": {"if": "all == bag", "action": "variable"}})");
  rules.save_and_restore();
  CHECK(rules.step() == Strings{"options", "variable"});
}

TEST_CASE("a copy of what a pointer led to is still known as one after a restore") {
  KeeperRules rules;
  Aim aim;
  rules.keeper.aim = &aim;
  must(rules.reload_text(R"({"variables": {"v": null}, "tree": {"set": {"v.angle": 1}}})"));
  rules.agent = rules.spawn(rules.keeper, 0);
  rules.set_variable(rules.agent, rules.keeper, "v", rules.keeper.aim);
  rules.save_and_restore();
  rules.step();
  REQUIRE(rules.errors.size() == 1);
  CHECK(contains(rules.errors[0], "inside a copy"));
}

TEST_CASE("a task's state comes back to the bit, or the save fails") {
  KeeperRules rules;
  std::vector<float> angles;
  rules.add_task<Aim>(
      "aim", [&](Keeper&, const sutra::Task&, Aim& aim) { angles.push_back(std::exchange(aim.angle, INFINITY)); });
  rules.add_task<Id>("count", [](Keeper& self, const sutra::Task&, Id& id) { id = self.other; });
  rules.add_task<const char*>("point", [](Keeper&, const sutra::Task&, const char*& text) { text = "here"; });
  rules.start(R"([{"task": "aim"}, {"task": "count"}])");
  rules.save_and_restore();
  rules.keeper.other = {1, 7};
  rules.step();
  CHECK(angles == std::vector{0.0F, INFINITY});
  refused(rules.save(rules.agent), {"the state of the task \"count\"", "unbound members", "index"});
  rules.start(R"([{"task": "point"}])");
  refused(rules.save(rules.agent), {"could not be restored"});
}

TEST_CASE("a save fails where unbound members would be missed") {
  for (
      const auto& [text, holder] : std::map<std::string, std::string>{
          {R"({"variables": {"v": {"$expr": "[id]"}}})", "the variable \"v\""},
          {R"({"behaviors": {"b": {"options": {"o": null}}}, "use": [{"name": "b", "options": {"o": {"$expr": "id"}}}]})",
           "an option"},
          {R"([{"each": "one", "in": "ids", "do": {"wait": 5, "then": {"set": {"other": {"$expr": "one"}}}}}])",
           "the item"}}) {
    KeeperRules rules;
    rules.start(text);
    refused(rules.save(rules.agent), {holder, "unbound members"});
  }
  KeeperRules rules;
  sutra::TaskHandle handle;
  rules.add_task("find", [&](Keeper&, const sutra::Task& task) { handle = task.handle(); });
  rules.start(R"([{"task": "find", "out": {"id": "other"}}])");
  handle.finish(sutra::success, Keeper());
  refused(rules.save(rules.agent), {"result", "unbound members"});
}

TEST_CASE("an each that reads only bound fields is saved, and so is a task that was only passed a struct") {
  KeeperRules rules;
  rules.start(
      R"([{"each": "one", "in": "ids", "do": {"wait": 1, "then": {"action": "saw", "data": {"n": {"$expr": "one.index"}}}}}])");
  rules.save_and_restore();
  CHECK(rules.step() == Strings{R"(saw {"n":1})"});
  CHECK(rules.step() == Strings{R"(saw {"n":2})"});

  std::vector<int> generations;
  rules.add_task("hold", {.halt = [&](Keeper&, const sutra::Task& task) {
                   generations.push_back(task.data()["id"].as<Id>().generation);
                 }});
  rules.start(R"([{"task": "hold", "data": {"id": {"$expr": "id"}}}])");
  rules.save_and_restore();
  sutra::Agent at_once = rules.agent;
  rules.step();
  rules.stop(rules.agent, rules.keeper);
  CHECK(generations == std::vector{7});
  CHECK(rules.errors == Strings{});
  rules.stop(at_once, rules.keeper);
  CHECK(rules.errors.size() == 1);
}

TEST_CASE("a C++ behavior that has members must save and restore them") {
  KeeperRules rules;
  rules.add_behavior<Forgetful>("forgetful").add_behavior<Unrestored>("unrestored");
  rules.add_behavior<Unconcerned>("unconcerned")
      .add_behavior<Stateless>("stateless")
      .add_behavior<Exacting>("exacting");
  for (const std::string name : {"forgetful", "unrestored"}) {
    rules.start(R"({"use": [")" + name + "\"]}");
    refused(rules.save(rules.agent), {name, "save() and restore()"});
  }
  rules.start(R"({"use": ["unconcerned", "stateless", "exacting"]})");
  rules.save_and_restore();
  rules.step();
  CHECK(rules.keeper.d == -HUGE_VAL);
  CHECK(rules.keeper.name == "\xff");
}

TEST_CASE("an id that is not UTF-8 fails the save of an agent and of a scene") {
  KeeperRules rules;
  rules.start(R"({"behaviors": {"b": {}}})");
  rules.attach(rules.agent, rules.keeper, "b", {.id = "\xe9"});
  refused(rules.save(rules.agent), {"not UTF-8"});
  sutra::Scene<Keeper> scene(rules);
  scene.detach(scene.add({}, {{.id = "\xe9", .name = "b"}}), "\xe9");
  refused(scene.save(), {"not UTF-8"});
}

TEST_CASE("a state machine's scheduled context comes back exactly") {
  Keeper keeper;
  sutra::StateMachine<Keeper> machine(keeper);
  machine.add_state("a").permit("a", "b").add_state("b", {.enter = [](Keeper& self, sutra::Value context) {
                                                      self.d = context["d"].as<double>();
                                                      self.name = context["name"].as<std::string>();
                                                    }});
  must(machine.start("a"));
  machine.transition_after(1, "b", {{"d", HUGE_VAL}, {"name", "\xff"}});
  const std::string saved = *machine.save();
  machine.dispose();
  must(machine.restore_text(saved));
  machine.update(1);
  CHECK(keeper.d == HUGE_VAL);
  CHECK(keeper.name == "\xff");
}

TEST_CASE("a save of release 1.1 carries on in a task with a then, an each, a finally and a limit") {
  Recorded<> rules(R"(
    {"subtrees": {"use": {"options": {"spot": 0}, "tree": {"task": "b", "finally": {"action": "free", "data":
    {"spot": {"$expr": "options.spot"}}}}}}, "tree": [{"task": "a", "then": {"action": "cheer"}}, {"each": "n",
    "in": "ns", "do": {"sequence": [{"action": "visit", "data": {"n": {"$expr": "n"}}}, {"wait": 2}]}},
    {"subtree": "use", "options": {"spot": {"$expr": "spot"}}}, {"limit": {"action": "gift"}, "times": 1}]})");
  rules.add_task<int>(sutra::any_task, [](json&, const sutra::Task&, int& ticks) {
    return ++ticks < 6 ? sutra::running : sutra::success;
  });
  json entity{{"ns", {1, 2, 3}}, {"spot", 7}};
  // Release 1.1 made it, after four ticks of a second.
  auto agent = rules.restore_text(R"(
    {"version": 2, "time": 2822400000, "ticks": 4, "dt": 1, "random": "0000000000000000", "root": {"tree":
    [{"kind": "list", "children": [{"kind": "task", "name": "a", "running": true, "state": 4}]}, {"kind": "each",
    "name": "n", "variables": {"n": {"value": 2, "any": true}}, "running": true, "count": 2, "limit": 3,
    "children": [{"kind": "sequence", "running": true, "children": [{"kind": "wait", "current": true, "running":
    true, "deadline": 3528000000}]}]}, {"kind": "subtree", "name": "use", "children": [{"kind": "finally", "name":
    "b", "running": true, "children": [{"kind": "task", "name": "b", "running": true, "state": 4}]}]}, {"kind":
    "limit", "successes": 1}]}})");
  REQUIRE(agent.diagnostics().to_string() == "");
  CHECK(rules.fired(*agent, entity, 1) == Strings{R"(visit {"n":3})"});
  CHECK(rules.fired(*agent, entity, 1) == Strings{"success a", "cheer", "success b", R"(free {"spot":7})"});
  CHECK(rules.errors == Strings{});
}
