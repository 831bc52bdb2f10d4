// usage: stealth-squad [play | save | rollback | vocabulary] [RULES_FOLDER]
// Plays a minute and prints what happens. `save` and `rollback` do that on every frame too, and print the same.
#include <iostream>

#include "world.hpp"

namespace {

sutra::Result<> play(squad::World& world, const std::string& mode) {
  for (int frame = 0; frame < 60 * 30; ++frame) {
    if (mode == "save") {
      const auto saved = world.save();
      if (sutra::Result<> loaded = saved ? world.load(*saved) : saved.diagnostics(); !loaded.diagnostics().empty())
        return loaded;
    } else if (mode == "rollback") {
      const auto before = world.copy();
      std::cout.setstate(std::ios::failbit);  // Three frames that are then taken back.
      for (int ahead = 0; ahead < 3; ++ahead) world.step();
      std::cout.clear();
      world.roll_back(before);
    }
    world.step();
  }
  world.print_status();
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "play";
  squad::World world(std::cout);
  if (mode == "vocabulary") {
    std::cout << world.vocabulary();
    return 0;
  }
  if (mode != "play" && mode != "save" && mode != "rollback") {
    std::cerr << "usage: stealth-squad [play | save | rollback | vocabulary] [RULES_FOLDER]\n";
    return 2;
  }
  const sutra::Result<> started = world.start(argc > 2 ? argv[2] : DEFAULT_RULES);
  std::cerr << started.diagnostics();
  if (!started) return 1;
  const sutra::Result<> played = play(world, mode);
  std::cerr << played.diagnostics();
  return played ? 0 : 1;
}
