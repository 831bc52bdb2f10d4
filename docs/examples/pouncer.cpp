// One mood at a time, each with a machine of its own: the hunting half of rules/pouncer.json, with a C++ behavior.
#include <iostream>
#include <sutra/sutra.hpp>

struct Cat {
  double distance = 100;
};

struct Stalk : sutra::Behavior<Cat> {
  void update(const Context& self, double /*dt*/) override {
    if (self.entity.distance <= 80) self.go_to("crouching");
  }
  void fixed_update(const Context& self, double dt) override { self.entity.distance -= 20 * dt; }
};

int main() {
  sutra::Sutra<Cat> rules;
  rules.add_behavior<Stalk>("stalk");
  const auto added = rules.add_keys(R"({
    "initial": "roaming",
    "states": {
      "roaming": {},
      "hunting": {
        "initial": "stalking",
        "states": {"stalking": {"use": "stalk"}, "crouching": {}, "leaping": {}},
        "transitions": [{"from": "stalking", "to": "crouching"}, {"from": "crouching", "to": "leaping", "after": 1}]
      }
    },
    "transitions": [{"from": "*", "to": "hunting"}, {"from": "*", "to": "roaming"}]
  })");
  if (!added) std::cerr << added.diagnostics();
  rules.at("states.hunting.states.leaping.enter").action("leap");
  rules.on("leap", [](Cat& cat) { std::cout << "leaps from " << cat.distance << "\n"; });

  Cat cat;
  sutra::Agent agent = rules.spawn(cat, 0);
  rules.go_to(agent, cat, "hunting");
  for (int tick = 0; tick < 3; ++tick) {
    rules.tick(agent, cat, 1.0);
    rules.fixed_tick(agent, cat, 1.0);
    std::cout << agent.states().back() << "\n";
  }
}
