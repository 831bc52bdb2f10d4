#include <iostream>
#include <sutra/sutra.hpp>

struct Troll {
  double health = 100;
  double din = 0;
};

int main() {
  sutra::Sutra<Troll> rules;
  rules.field("health", &Troll::health);
  rules.add_task("listen", [](Troll& troll, const sutra::Task& task) {
    task.output("volume", troll.din);
    return sutra::success;
  });
  rules.on_any([](Troll&, const sutra::Event& event) { std::cout << event.name() << "\n"; });

  if (auto added = rules.add_variable("anger", 0); !added) std::cerr << added.diagnostics();
  rules.add_value("hurt", "health < 50").add_function("twice", {"a"}, "a * 2");
  rules.task("listen").with("out", {{"volume", "anger"}});
  rules.selector({.reactive = true}, [](auto& choice) {
    choice.action("charge").with("score", "twice(anger)");
    choice.action("rest").with("score", "hurt ? 3 : 1");
  });

  Troll troll;
  sutra::Agent agent = rules.spawn(troll, /*seed=*/1);
  rules.tick(agent, troll, 0.1);
  troll.din = 2;
  rules.tick(agent, troll, 0.1);

  rules.set_variable(agent, troll, "anger", 0.25);
  std::cout << "anger " << rules.variable(agent, "anger")->as<double>() << "\n";
}
