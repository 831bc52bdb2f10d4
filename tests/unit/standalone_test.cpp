// Attribute and StateMachine, each from its own header and with no rules.
#include <doctest/doctest.h>

#include <ostream>
#include <sutra/attribute.hpp>
#include <sutra/state_machine.hpp>

using sutra::Attribute;
using sutra::Transition;

TEST_CASE("modifiers apply by order, ties as added, and the clamp comes last") {
  Attribute<float> speed(100, [](float v) { return v < 0 ? 0 : v; });
  speed.add_modifier("slow", 20, [](float v) { return v * 0.5F; });
  speed.add_modifier("boots", 10, [](float v) { return v + 20; });
  CHECK(speed.value() == 60);
  speed.add_modifier("mud", 20, [](float v) { return v - 70; });
  CHECK(speed.value() == 0);
  CHECK(speed.inspect().modifiers == std::vector<std::string>{"boots", "slow", "mud"});
  CHECK(speed.remove_modifier("slow"));
  CHECK_FALSE(speed.remove_modifier("slow"));
  CHECK(speed.value() == 50);
}

TEST_CASE("a diamond notifies once with the final value, and a cycle is refused beforehand") {
  Attribute<int> top(1);
  Attribute<int> left;
  Attribute<double> right;
  Attribute<int> bottom(-1);
  REQUIRE(left.derive([](int v) { return v + 1; }, top));
  REQUIRE(bottom.derive([](int a, double b, int c) { return a + static_cast<int>(b) + c; }, left, right, top));
  REQUIRE(right.derive([](int v) { return v * 10.0; }, top));
  std::vector<std::pair<int, int>> heard;
  const sutra::Subscription subscription =
      bottom.subscribe([&](int next, int previous) { heard.emplace_back(next, previous); });
  top.set_base(2);
  top.set_base(2);
  CHECK(heard == std::vector{std::pair(25, 13)});
  CHECK_FALSE(top.derive([](int v) { return v; }, bottom));
  CHECK_FALSE(top.derive([](int v) { return v; }, top));
  CHECK(top.value() == 2);
  CHECK(top.inspect().dependents == 3);
  subscription.off();
  bottom.clear_derived();
  CHECK(bottom.value() == -1);
  CHECK(heard.size() == 1);
}

TEST_CASE("an attribute's sources, listeners and handles may each go first") {
  Attribute<int> derived;
  sutra::ScopedSubscription scoped;
  {
    Attribute<int> source(4);
    REQUIRE(derived.derive([](int v) { return 2 * v; }, source));
    scoped = source.subscribe([](int, int) { FAIL("nothing changes it"); });
  }
  CHECK_FALSE(scoped.active());
  derived.add_modifier("m", 0, [](int v) { return v + 1; });
  CHECK(derived.value() == 9);

  auto doomed = std::make_unique<Attribute<int>>(0);
  std::vector<int> heard;
  doomed->subscribe([&](int next, int) {
    heard.push_back(next);
    if (next == 1)
      doomed->set_base(2);
    else
      doomed.reset();
  });
  doomed->set_base(1);
  CHECK(heard == std::vector{1, 2});
}

namespace {

struct Door {
  std::string log;
  bool locked = true;
  int errors = 0;
};

struct DoorMachine : sutra::StateMachine<Door> {
  explicit DoorMachine(Door& door) : StateMachine(door) {
    for (const std::string name : {"closed", "open", "broken"}) {
      add_state(
          name,
          {.enter = [name](Door& d, sutra::Value context) { d.log += "+" + name + context["by"].as<std::string>(""); },
           .exit = [name](Door& d) { d.log += "-" + name; },
           .update = [](Door& d, double dt) { d.log += dt > 0 ? "." : ""; }});
    }
    permit("closed", "open", [](const Door& d, sutra::Value context) {
      return !d.locked || context["key"] == true;
    }).permit("open", "closed");
    on_error([&door](const sutra::Diagnostic&) { ++door.errors; });
  }
};

}  // namespace

TEST_CASE("a machine tells a refused edge from one that was never permitted") {
  Door door;
  DoorMachine machine(door);
  CHECK_FALSE(machine.start("ajar"));
  REQUIRE(machine.start("closed", {{"by", "!"}}));
  CHECK(machine.transition("open") == Transition::refused);
  CHECK(door.errors == 0);
  CHECK(machine.transition("broken") == Transition::not_permitted);
  CHECK(door.errors == 1);
  CHECK(machine.transition("open", {{"key", true}, {"by", "?"}}) == Transition::taken);
  machine.permit("*", "broken");
  CHECK(machine.transition("broken") == Transition::taken);
  machine.dispose();
  machine.update(1);
  CHECK(door.log == "+closed!-closed+open?-open+broken-broken");
  CHECK(machine.state().empty());
}

TEST_CASE("a timed transition follows the game's clock, and goes with its state") {
  Door door{.log = "", .locked = false};
  DoorMachine machine(door);
  REQUIRE(machine.start("closed"));
  machine.transition_after(0.3, "open");
  machine.transition_after(0.5, "open");
  CHECK(machine.inspect().scheduled == 2);
  for (int i = 0; i < 6; ++i) machine.update(0.1);
  CHECK(door.log == "+closed..-closed+open....");
  CHECK(door.errors == 0);
}

TEST_CASE("a machine is restored with what it had scheduled, and runs no hook for that") {
  Door door;
  DoorMachine first(door);
  REQUIRE(first.start("closed"));
  first.transition_after(2, "open", {{"key", true}});
  first.update(1);
  DoorMachine second(door);
  CHECK_FALSE(second.restore_text("{}"));
  REQUIRE(second.restore_text(*first.save()));
  second.update(1);
  CHECK(door.log == "+closed.-closed+open.");
}

TEST_CASE("a transition from a hook is queued, and an endless chain is stopped") {
  Door door;
  sutra::StateMachine<Door> machine(door);
  const auto on_to = [&machine](const char* next) {
    return [&machine, next](Door& d) {
      CHECK(machine.transition(next) == Transition::queued);
      CHECK(machine.inspect().queued == 1);
      d.log += ".";
    };
  };
  machine.add_state("ping", {.enter = on_to("pong")})
      .add_state("pong", {.enter = on_to("ping")})
      .permit("ping", "pong")
      .permit("pong", "ping");
  machine.on_error([&door](const sutra::Diagnostic&) { ++door.errors; });
  REQUIRE(machine.start("ping"));
  CHECK(door.log.size() == 65);
  CHECK(door.errors == 1);
}
