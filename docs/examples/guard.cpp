#include <iostream>
#include <sutra/sutra.hpp>
#include <sutra/tracer.hpp>

struct Guard {
  float health = 100;
  float distance = 50;
};

struct Walk {
  double covered = 0;
};

int main() {
  sutra::Sutra<Guard> rules;
  rules.field("health", &Guard::health).field("distance", &Guard::distance);
  if (auto loaded = rules.load("rules/guard.json"); !loaded) std::cerr << loaded.diagnostics();
  rules.on_lifecycle(
      [](Guard&, const sutra::Event& event) { std::cout << to_string(event.kind()) << " " << event.name() << "\n"; });

  rules.add_task("flee", [](Guard& guard, const sutra::Task& task) {
    guard.distance += static_cast<float>(10 * task.dt());
    return guard.distance > 100 ? sutra::success : sutra::running;
  });

  rules.field("covered", &Walk::covered);  // Bound, so that it is saved.
  rules.add_task<Walk>("walk", {
                                   .update =
                                       [](Guard&, const sutra::Task& task, Walk& walk) {
                                         walk.covered += task.data()["speed"].as<double>() * task.dt();
                                         return walk.covered >= 10 ? sutra::success : sutra::running;
                                       },
                                   .halt = [](Guard&, const sutra::Task&,
                                              Walk& walk) { std::cout << "stopped after " << walk.covered << " m\n"; },
                               });

  sutra::TaskHandle arrival;
  rules.add_task("chase", [&](Guard&, const sutra::Task& task) {
    if (!task.has_handle()) arrival = task.handle();  // On the first tick, and again in a copy or a restore.
    return sutra::running;
  });

  Guard guard;
  sutra::Agent agent = rules.spawn(guard, /*seed=*/1);
  rules.tick(agent, guard, /*dt=*/1.0);

  const sutra::Result<std::string> saved = rules.save(agent);
  sutra::Result<sutra::Agent> restored = saved ? rules.restore_text(*saved) : saved.diagnostics();
  std::cerr << restored.diagnostics();  // Its warnings tell of what was dropped.
  if (restored) agent = std::move(*restored);

  std::cerr << rules.poll().diagnostics();

  sutra::Tracer tracer(/*ticks=*/300);
  rules.tick(agent, guard, 1.0, tracer);
  for (const std::string& reason : tracer.why_not("attack")) std::cout << reason << "\n";

  guard.distance = 5;
  rules.tick(agent, guard, 1.0);
  arrival.finish(sutra::success);
  rules.tick(agent, guard, 1.0);
  rules.stop(agent, guard);
}
