// Three guards that `sutra-cli edit FOLDER` can attach to. Run it as: example-debugged_guards FOLDER SECONDS
#include <iostream>
#include <sutra/debugger.hpp>
#include <thread>

struct Guard {
  int id = 0;
  float health = 100;
  float distance = 50;
  sutra::Agent agent{};
};

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string folder = argv[1];
  sutra::Sutra<Guard> rules;
  rules.field("health", &Guard::health).field("distance", &Guard::distance);
  rules.add_task(sutra::any_task, [](Guard&) { return sutra::running; });
  if (auto loaded = rules.reload(folder + "/guard.json"); !loaded) {
    std::cerr << loaded.diagnostics();
    return 1;
  }
  std::vector<Guard> guards{{1}, {2}, {3}};
  for (Guard& guard : guards) guard.agent = rules.spawn(guard, static_cast<std::uint64_t>(guard.id));

  sutra::Debugger debugger;
  std::cerr << debugger.listen(folder, "Three guards").diagnostics();

  const auto list = [&](sutra::Debugger::Agents& agents) {
    for (Guard& guard : guards) agents.add(rules, guard.agent, guard, guard.id);
  };
  for (int frame = 0; frame < 60 * std::stoi(argv[2]); ++frame) {
    std::this_thread::sleep_for(std::chrono::microseconds(16'667));

    if (frame % 15 == 0) std::cerr << rules.poll().diagnostics();
    if (debugger.may_step(list)) {
      for (Guard& guard : guards) rules.tick(guard.agent, guard, 1.0 / 60);
    }
  }
}
