// Every kind of hook, with every kind of misdeed. The outcomes are those of docs/callbacks.md.
#include <deque>
#include <functional>
#include <sutra/attribute.hpp>
#include <sutra/scene.hpp>
#include <sutra/state_machine.hpp>

#include "support.hpp"

namespace {

const Strings hooks{"condition", "function", "value", "getter",    "setter", "map",       "start",       "update",
                    "halt",      "listener", "typed", "catch-all", "error",  "lifecycle", "constructor", "attached",
                    "detached",  "behaving", "fixed", "event",     "save",   "restore",   "modifier"};

std::string rules_text(const std::string& more = "") {
  return R"json({"attributes": {"speed": {"base": 1}}, "use": ["native"],
    "modifiers": [{"attribute": "speed", "apply": "value + bonus()"}],
    "initial": "a", "states": {"a": {"tree": {"task": "work"}}, "b": {"tree": {"task": "work"}}},
    "transitions": [{"from": "a", "to": "b", "after": 3}],
    "tree": [{"if": "asks and two() > 0 and n >= 0", "action": "ping", "data": {"v": {"type": "customFunction", "name": "v"}}},
             {"map": "touch"}, {"set": {"n": 1}}, {"action": "typed", "data": {"count": 1}},
             {"if": "1 / (n - 1) > 0"}, {"emit": "poke"})json" +
         more + "]}";
}

struct Thing {
  int n = 0;
  double speed = 1;
};

struct Typed {
  int count = 0;
};

struct Stage;
Stage* stage = nullptr;  // A behavior is made by the library, so it has no other way to find it.

struct Stage {
  Stage() {
    stage = this;
    supply();
    must(rules.reload_text(rules_text()));
  }

  void at(const std::string& hook) {
    if (hook != armed) return;
    armed.clear();
    misdeed();
    struck_in = call;
  }

  /// It reads what it captured after the hook, which a sanitizer would report if the misdeed had freed that.
  template <class Answer = bool>
  auto hook(const char* name, Answer answer = {}) {
    return [this, name = std::make_shared<std::string>(name), answer] {
      at(*name);
      reached += name->size();
      return answer;
    };
  }

  struct Native : sutra::Behavior<Thing> {
    Native() { stage->at("constructor"); }
    void attached(const Context& /*self*/) override { stage->at("attached"); }
    void detached(const Context& /*self*/) override { stage->at("detached"); }
    void update(const Context& /*self*/, double /*dt*/) override { stage->at("behaving"); }
    void fixed_update(const Context& /*self*/, double /*dt*/) override { stage->at("fixed"); }
    void on_event(const Context& /*self*/, sutra::Message& /*message*/) override { stage->at("event"); }
    void restore(sutra::Value /*saved*/) override { stage->at("restore"); }
    [[nodiscard]] sutra::Literal save() const override {
      stage->at("save");
      return 1;
    }

    std::shared_ptr<int> counted = stage->instances;
  };

  /// Gives the rules every callback, in place of any that they had.
  void supply() {
    rules.field("speed", &Thing::speed).field("count", &Typed::count);
    rules.field(
        "n", [ask = hook("getter")](const Thing& thing) { return thing.n + (ask() ? 1 : 0); },
        [ask = hook("setter")](Thing& thing, int n) { thing.n = n + (ask() ? 1 : 0); });
    rules.add_condition("asks", hook("condition", true)).add_value("v", hook("value", 1));
    rules.add_function("two", hook("function", 2)).add_function("bonus", hook("modifier", 1));
    rules.add_map("touch", [ask = hook("map")] { ask(); });
    rules.add_task("work", {.start =
                                [this, ask = hook("start")] {
                                  ++working;
                                  ask();
                                },
                            .update = hook("update", sutra::running),
                            .halt =
                                [this, ask = hook("halt")] {
                                  --working;
                                  ask();
                                }});
    rules.add_behavior<Native>("native", {"poke"});
    rules.on_error([this, ask = hook("error")](const sutra::Diagnostic& error) {
      if (!contains(error.message, "division by zero")) errors += error.message + "\n";
      ask();
    });
    listeners.clear();
    listeners.emplace_back(rules.on("ping", hook("listener")));
    listeners.emplace_back(rules.on<Typed>("typed", hook("typed")));
    listeners.emplace_back(rules.on_any(hook("catch-all")));
    listeners.emplace_back(rules.on_lifecycle(hook("lifecycle")));
    listeners.emplace_back(rules.on_any([this](Thing&, const sutra::Event& event) {
      events.emplace_back(event.name());
      if (event.name() == "new" && first_new == 0) first_new = call;
    }));
  }

  template <class F>
  void attempt(F work) {
    ++call;
    try {
      work();
    } catch (const std::runtime_error&) {
      ++exceptions;
    }
  }

  /// One actor's whole life, which reaches every hook. It gives the actor's events.
  Strings live() {
    events.clear();
    const auto id = own = static_cast<sutra::ActorId>(++actors);
    attempt([&] { scene.add({}); });
    for (int i = 0; i < 4; ++i) attempt([&] { scene.update(1); });
    attempt([&] { scene.fixed_update(1); });
    attempt([&] {
      const sutra::Agent* agent = scene.agent(id);
      if (agent != nullptr) static_cast<void>(rules.restore_text(*rules.save(*agent)));
    });
    attempt([&] { scene.remove(id); });
    attempt([&] { scene.clear(); });
    return events;
  }

  /// Does the misdeed once, at this hook, in an actor's life.
  void strike(const std::string& name, std::function<void()> deed) {
    armed = name;
    misdeed = std::move(deed);
    live();
    check_all_ended();
  }

  void check_all_ended() const {
    CHECK(armed.empty());
    CHECK(scene.size() == 0);
    CHECK(working == 0);
    CHECK(instances.use_count() == 1);
  }

  std::string armed;
  std::function<void()> misdeed;
  std::shared_ptr<int> instances = std::make_shared<int>();
  Strings events;
  std::string errors;
  std::size_t reached = 0;
  std::uint64_t actors = 0;
  sutra::ActorId own{};
  int working = 0;
  int exceptions = 0;
  int call = 0;
  int struck_in = 0;
  int first_new = 0;
  sutra::Sutra<Thing> rules;
  std::vector<sutra::ScopedSubscription> listeners;
  sutra::Scene<Thing> scene{rules};
};

/// Calls `test(stage, hook, the events of an undisturbed life)` for each hook.
template <class F>
void at_every_hook(F test) {
  const Strings usual = Stage().live();
  REQUIRE(usual.size() == 12);
  for (const std::string& hook : hooks) {
    CAPTURE(hook);
    Stage fresh;
    test(fresh, hook, usual);
  }
}

[[noreturn]] void throw_error() { throw std::runtime_error("from a callback"); }

}  // namespace

TEST_CASE("at every hook, an exception reaches the caller, and each task still ends once") {
  at_every_hook([](Stage& s, const std::string& hook, const Strings& usual) {
    s.strike(hook, throw_error);
    CHECK(s.exceptions == 1);
    CHECK(s.live() == usual);
    CHECK(s.errors == "");
  });
}

TEST_CASE("at every hook, an edit or a reload counts from the next call on") {
  for (const bool reloads : {false, true}) {
    at_every_hook([reloads](Stage& s, const std::string& hook, const Strings& usual) {
      s.strike(hook, [&] {
        must(reloads ? s.rules.reload_text(rules_text(R"(, {"action": "new"})"))
                     : s.rules.add_action({{"action", "new"}}));
        must(s.rules.compile());
      });
      CHECK(s.live().size() == usual.size() + 4);
      CHECK(s.first_new > s.struck_in);
      CHECK(s.errors == "");
    });
  }
}

TEST_CASE("at every hook, a callback may remove or replace itself") {
  at_every_hook([](Stage& s, const std::string& hook, const Strings& usual) {
    s.strike(hook, [&] { s.supply(); });
    CHECK(s.live() == usual);
    CHECK(s.errors == "");
  });
}

TEST_CASE("at every hook, a callback may remove its own actor") {
  at_every_hook([](Stage& s, const std::string& hook, const Strings& usual) {
    s.strike(hook, [&] {
      s.scene.remove(s.own);
      CHECK(s.scene.find(s.own) == nullptr);
    });
    CHECK(s.live() == usual);
    // The stop then waits for the scene's next call.
    CHECK(s.errors == (hook == "save" ? "this agent is already in a call\n" : ""));
  });
}

TEST_CASE("at every hook, ticking the agent that is in a call is an error, and does nothing") {
  at_every_hook([](Stage& s, const std::string& hook, const Strings& usual) {
    if (hook == "restore" || hook == "detached") return;  // Their agent is not one that the scene would tick.
    s.strike(hook, [&] { s.scene.update(1); });
    CHECK(s.events == usual);
    CHECK(s.errors == "this agent is already in a call\n");
  });
}

TEST_CASE("at every hook, ticking other entities without end stops at the limit") {
  at_every_hook([](Stage& s, const std::string& hook, const Strings& usual) {
    std::size_t depth = 0;
    std::deque<std::pair<sutra::Agent, Thing>> others;
    s.armed = hook;
    s.misdeed = [&] {
      ++depth;
      s.armed = hook;
      auto& [agent, other] = others.emplace_back();
      agent = s.rules.spawn(other, 1);
      for (int i = 0; i < 2; ++i) s.rules.tick(agent, other, 3);
      s.rules.fixed_tick(agent, other, 1);
      static_cast<void>(s.rules.restore_text(*s.rules.save(agent)));
      s.rules.stop(agent, other);
      s.armed.clear();
    };
    s.live();
    CHECK(depth > sutra::limits::nested_calls / 2 - 1);
    CHECK(depth <= sutra::limits::nested_calls);
    CHECK(contains(s.errors, "more calls than the limit of 32"));
    for (auto& [agent, other] : others) s.rules.stop(agent, other);
    s.check_all_ended();
    CHECK(s.live() == usual);
  });
}

TEST_CASE("a stop that an exception cuts short is finished by the next call, even after a save") {
  for (const char* text : {R"([{"task": "t"}, {"action": "die"}])",
                           R"({"exit": {"action": "out"}, "tree": [{"task": "t"}, {"action": "die"}]})"}) {
    Recorded<> rules(text);
    rules.add_task("t", [] {});
    json entity;
    sutra::Agent agent = rules.spawn(entity, 1);
    rules.on("die", [&] {
      rules.stop(agent, entity);
      throw_error();
    });
    CHECK_THROWS_AS(rules.tick(agent, entity, 1), std::runtime_error);
    rules.take();
    for (sutra::Agent each : {agent, *rules.restore_text(*rules.save(agent))}) {
      CHECK(rules.fired(each, entity, 1) == (rules.has_blocks() ? Strings{"halt t", "out"} : Strings{"halt t"}));
      CHECK_FALSE(each.alive());
    }
  }
}

TEST_CASE("a live agent is not spawned over, and an actor that could not be spawned does not stay") {
  Recorded<> rules(R"([{"if": "supplied", "wait": 1}])");
  sutra::Scene<> scene(rules);
  CHECK(scene.find(scene.add(json::object())) == nullptr);
  CHECK(scene.size() == 0);
  rules.add_condition("supplied", true);
  const sutra::ActorId id = scene.add(json::object());
  scene.update(0.5);
  rules.spawn(*scene.agent(id), *scene.find(id), 1);
  CHECK(contains(rules.errors.back(), "still alive"));
  CHECK(scene.agent(id)->ticks() == 1);
}

TEST_CASE("an entity's destructor may call its scene") {
  struct Parent {
    std::shared_ptr<void> on_end;
  };
  sutra::Sutra<Parent> rules;
  sutra::Scene<Parent> scene(rules);
  sutra::ActorId child{};
  const sutra::ActorId parent = scene.add({{nullptr, [&](void*) { scene.remove(child); }}});
  child = scene.add({});
  scene.add({});
  scene.remove(parent);
  CHECK(scene.size() == 1);
}

TEST_CASE("a callback in a batch may throw or reload, and cannot refill the buffer") {
  EnemyRules rules(R"([{"if": "asks", "action": "old"}])");
  std::function<void()> misdeed = throw_error;
  rules.add_condition("asks", [&] {
    if (misdeed) std::exchange(misdeed, {})();
    return true;
  });
  std::deque<Enemy> crowd(2);
  sutra::EventBuffer events;
  CHECK_THROWS_AS(static_cast<void>(rules.tick_all(crowd, rules.world, events)), std::runtime_error);

  const auto refill = [&] { refused(rules.tick_all(crowd, rules.world, events), {"being filled or delivered"}); };
  misdeed = [&] {
    refill();
    must(rules.reload_text(R"([{"action": "new"}])"));
  };
  must(rules.tick_all(crowd, rules.world, events));
  rules.once("old", refill);
  rules.deliver(events, crowd, rules.world);
  CHECK(rules.take() == Strings{"old", "old"});
  CHECK(rules.on_enemy({}) == Strings{"new"});
}

TEST_CASE_TEMPLATE("a listener may add to the range that is being delivered to", Crowd, std::vector<Enemy>,
                   std::deque<Enemy>) {
  EnemyRules rules(R"([{"action": "split"}])");
  Crowd crowd(3);
  rules.on("split", [&crowd](Enemy& enemy) {
    enemy.ammo = 1;
    crowd.resize(crowd.size() * 8);
  });
  sutra::EventBuffer events;
  must(rules.tick_all(crowd, rules.world, events));
  rules.deliver(events, crowd, rules.world);
  CHECK(crowd[0].ammo + crowd[1].ammo + crowd[2].ammo == 3);
  rules.deliver(events, Crowd(1), rules.world);
  CHECK(rules.errors == Strings{"an event is for an entity past the end of those given"});
}

TEST_CASE("a callback may destroy the tracer of its own call") {
  Recorded<> rules(R"([{"action": "a"}, {"action": "b"}])");
  auto tracer = std::make_unique<sutra::Tracer>();
  rules.once("a", [&] { tracer.reset(); });
  json entity;
  CHECK(rules.fired(entity, tracer.get()) == Strings{"a", "b"});
}

TEST_CASE("a file reader may throw, edit or replace itself, and cannot load") {
  Recorded<> rules(R"([{"action": "old"}])");
  std::function<void()> misdeed = throw_error;
  const auto text = std::make_shared<std::string>(R"([{"if": "supplied", "action": "new"}])");
  rules.set_file_reader([&misdeed, text](std::string_view) -> sutra::Result<std::string> {
    misdeed();
    return *text;
  });
  CHECK_THROWS_AS(static_cast<void>(rules.reload("a.json")), std::runtime_error);
  CHECK(rules.fired(json::object()) == Strings{"old"});
  misdeed = [&] {
    refused(rules.reload("b.json"), {"inside their own file reader"});
    refused(rules.poll(), {"inside their own file reader"});
    rules.add_condition("supplied", true);
    rules.set_file_reader({});
  };
  must(rules.reload("a.json"));
  CHECK(rules.fired(json::object()) == Strings{"new"});
}

TEST_CASE("at every hook of a state machine, a callback may throw, edit, dispose of it or destroy it") {
  for (const std::string hook : {"guard", "exit", "enter", "update"}) {
    for (const std::string deed : {"throw", "edit", "update", "dispose", "destroy"}) {
      CAPTURE(hook);
      CAPTURE(deed);
      int owner = 0;
      auto machine = std::make_unique<sutra::StateMachine<int>>(owner);
      bool armed = true;
      const auto at = [&](const char* name) {
        return [&, name](int&) {
          if (name != hook || !std::exchange(armed, false)) return true;
          if (deed == "throw") throw_error();
          if (deed == "edit") machine->add_state("c").permit("*", "c");
          if (deed == "update") machine->update(1);
          if (deed == "dispose") machine->dispose();
          if (deed == "destroy") machine.reset();
          return true;
        };
      };
      Strings errors;
      machine->on_error([&](const sutra::Diagnostic& error) { errors.push_back(error.message); });
      machine->add_state("a", {.exit = at("exit")}).add_state("b", {.enter = at("enter"), .update = at("update")});
      must(machine->permit("a", "b", at("guard")).start("a"));
      bool threw = false;
      try {
        machine->transition("b");
        if (machine) machine->update(1);
      } catch (const std::runtime_error&) {
        threw = true;
        machine->update(1);
      }
      CHECK_FALSE(armed);
      CHECK(threw == (deed == "throw"));
      CHECK(errors == (deed == "update" ? Strings{"this agent is already in a call"} : Strings{}));
      if (deed == "edit") CHECK(machine->transition("c") == sutra::Transition::taken);
      if (deed == "dispose") CHECK(machine->state().empty());
      if (deed == "throw") CHECK(machine->state() == (hook == "guard" || hook == "exit" ? "a" : "b"));
    }
  }
}

TEST_CASE("at every hook of an attribute, a callback may throw, remove itself, destroy it or change it without end") {
  for (const std::string hook : {"derive", "modifier", "clamp", "listener"}) {
    for (const std::string deed : {"throw", "remove", "destroy", "change"}) {
      CAPTURE(hook);
      CAPTURE(deed);
      sutra::Attribute<int> source(1);
      std::unique_ptr<sutra::Attribute<int>> attribute;
      sutra::Subscription listening;
      std::size_t strikes = 0;
      bool armed = false;
      const auto at = [&](const char* name) {
        return [&, name = std::make_shared<std::string>(name)](int value, auto...) {
          if (*name != hook || !armed) return value;
          armed = deed == "change";
          ++strikes;
          if (deed == "throw") throw_error();
          if (deed == "destroy") attribute.reset();
          if (deed == "change") source.set_base(source.base() + 1);
          if (deed == "remove") {
            listening.off();
            attribute->remove_modifier("m");
            attribute->clear_derived();
          }
          return name->empty() ? 0 : value;
        };
      };
      attribute = std::make_unique<sutra::Attribute<int>>(7, at("clamp"));
      must(attribute->derive(at("derive"), source));
      attribute->add_modifier("m", 0, at("modifier"));
      listening = attribute->subscribe(at("listener"));
      armed = true;
      if (deed == "throw")
        CHECK_THROWS_AS(source.set_base(2), std::runtime_error);
      else
        source.set_base(2);
      CHECK(strikes == (deed == "change" ? sutra::limits::queue_chain : 1));
      armed = false;
      source.set_base(500);
      if (attribute) CHECK(attribute->value() == (deed == "remove" ? 7 : 500));
    }
  }
}
