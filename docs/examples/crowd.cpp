#include <array>
#include <iostream>
#include <sutra/sutra.hpp>
#include <thread>

struct Creep {
  float health = 0;
};

int main() {
  sutra::Sutra<Creep> rules;
  rules.field("health", &Creep::health);
  rules.when("health < 10").then("flee");
  std::vector<Creep> creeps(1000, Creep{50});
  creeps[7].health = creeps[900].health = 5;

  sutra::EventBuffer events;  // Keep it from frame to frame.
  if (auto ticked = rules.tick_all(creeps, events); !ticked) std::cerr << ticked.diagnostics();
  for (const sutra::Fired event : events) std::cout << events.name(event) << " " << event.row << "\n";

  std::vector<float> healths{50, 3, 50};
  const sutra::ActionId flee = rules.action_id("flee");
  sutra::EventGroups groups;
  if (rules.tick_all(sutra::Columns<Creep>().add(&Creep::health, healths), groups)) {
    for (const sutra::Fired event : groups.of(flee)) std::cout << "row " << event.row << " flees\n";
  }

  const sutra::Program<Creep> program = *rules.program();
  std::array<sutra::EventBuffer, 2> buffers;
  std::vector<std::thread> threads;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    threads.emplace_back([&, i] {
      if (auto ticked = program.tick_all(std::span(creeps).subspan(i * 500, 500), buffers[i]); !ticked)
        std::cerr << ticked.diagnostics();
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::cout << buffers[0].size() + buffers[1].size() << " events from two threads\n";
}
