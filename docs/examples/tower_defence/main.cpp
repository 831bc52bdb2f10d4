#include "fronts.hpp"
#include "world.hpp"

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool headless = std::erase(arguments, "--headless") > 0;
  if (arguments.size() > 1 || (!arguments.empty() && arguments.front().starts_with('-'))) {
    std::cerr << "usage: tower-defence [--headless] [RULES_FOLDER]\n";
    return 2;
  }
  World world;
  const sutra::Result<> started = world.start(arguments.empty() ? DEFAULT_RULES : arguments.front());
  std::cerr << started.diagnostics();
  if (!started) return 1;
  if (headless) return play_headless(world);
#ifdef WITH_WINDOW
  return play_in_window(world);
#else
  std::cerr << "this build has no window: install SDL2 and build again, or pass --headless\n";
  return 2;
#endif
}
