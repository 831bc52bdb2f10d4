// The input is a fixture of any kind, played as `sutra-cli run` would play it.
#include <unistd.h>

#include <fstream>

#include "console/terminal.hpp"
#include "exercise.hpp"
#include "scenario/simulation.hpp"

namespace {

/// For a fixture that brings none.
constexpr const char* spare_rules = R"({"on": {"damage": [{"set": {"health": {"$expr": "health - event.amount"}}}]},
  "tree": [{"if": "health < 50 and type == 'BOSS'", "task": "flee"}, {"action": "a", "data": {"e": {"$expr": "items"}}}]})";

void play(const std::string& path) {
  cli::Fixture fixture(path, "");
  cli::Simulation simulation(
      fixture.scenario,
      {.event = [&simulation](const cli::Moment&,
                              const sutra::Event& event) { static_cast<void>(simulation.event_line(event)); },
       .error = [](const cli::Moment&, const sutra::Diagnostic& error) { static_cast<void>(error.to_string()); },
       .read = [](std::string_view) -> sutra::Result<std::string> { return std::string(spare_rules); }});
  if (!simulation.game.load(fixture.scenario.rules) && !simulation.game.load_file("spare.json")) return;
  if (!simulation.spawn_all(fixture, true)) return;
  for (cli::Step step : fixture.scenario.steps) {
    step.ticks %= 4;
    step.fixed %= 4;
    simulation.play(step, 1);
  }
  fuzz::promise(nlohmann::json::accept(simulation.final_line()), "the final state is JSON");
  if (const auto saved = simulation.save()) {
    const sutra::Result<> resumed = simulation.resume(*sutra::JsonText::parse(*saved));
    fuzz::promise(static_cast<bool>(resumed), "a saved run resumes", resumed.diagnostics().to_string());
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto path = std::filesystem::temp_directory_path() / ("sutra-fuzz-" + std::to_string(getpid()));
  std::ofstream(path, std::ios::binary) << fuzz::text_of(data, size);
  try {
    play(path.string());
  } catch (const cli::Exit& exit) {
    fuzz::promise(exit.status == cli::bad_input, "a bad fixture is bad input");
  }
  std::filesystem::remove(path);
  return 0;
}
