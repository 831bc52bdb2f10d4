#include <sstream>
#include <thread>

#include "fronts.hpp"
#include "world.hpp"

namespace {

void print_status(const World& world) {
  const Level& level = world.level;
  std::cout << "round " << level.round << ", gold " << level.gold << ", lives " << level.lives << ": " << level.news
            << "\n";
  for (const Creep& creep : world.creeps.all) {
    const sutra::Agent& mind = world.creeps.minds.get(creep.id);
    std::cout << "  at " << creep.at().x << " " << creep.at().y << ", health " << creep.health << ":";
    for (const std::string& name : mind.behaviors()) std::cout << " " << name;
    for (const std::string& name : mind.states()) std::cout << " " << name;
    std::cout << "\n";
  }
}

/// In real time, as the window does, for an editor to watch. Time that is paused does not count.
void play_live(World& world, double seconds) {
  world.let_editor_attach();
  for (long frame = 0; seconds > 0 && !world.level.over; ++frame) {
    std::this_thread::sleep_for(std::chrono::duration<double>(World::dt));
    if (frame % 15 == 0) world.poll();
    if (!world.may_step()) continue;
    world.step();
    seconds -= World::dt;
  }
}

sutra::Result<> obey(World& world, const std::string& line) {
  std::istringstream words(line);
  std::string command;
  std::string word;
  words >> command;
  if (double seconds = 0; command == "run" && words >> seconds) {
    for (long frame = 0; static_cast<double>(frame) * World::dt < seconds && !world.level.over; ++frame) world.step();
  } else if (command == "live" && words >> seconds) {
    play_live(world, seconds);
  } else if (Point at; command == "click" && words >> at.x >> at.y) {
    words >> word;
    world.click(at, word);
  } else if (command == "save" && words >> word) {
    return world.save(word);
  } else if (command == "load" && words >> word) {
    return world.load(word);
  } else if (command == "vocabulary") {
    return world.write_vocabularies();
  } else if (command == "interpreted") {
    world.print_interpreted();
  } else if (command == "status") {
    print_status(world);
    std::cout << std::endl;
  } else if (!command.empty() && command.front() != '#') {
    return sutra::Diagnostic{
        .message = "cannot do \"" + line + "\"",
        .fix =
            "use run SECONDS, live SECONDS, click X Y [KIND], save FILE, load FILE, vocabulary, interpreted or status"};
  }
  return {};
}

}  // namespace

int play_headless(World& world) {
  int status = 0;
  for (std::string line; std::getline(std::cin, line);) {
    world.poll();
    const sutra::Result<> done = obey(world, line);
    std::cerr << done.diagnostics();
    if (!done) status = 1;
  }
  return status;
}
