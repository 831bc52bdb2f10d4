// All that `sutra-cli edit` needs to watch and pause the game.
#include "world.hpp"

#ifdef WITH_DEBUGGER

void World::let_editor_attach() { std::cerr << debugger_.listen(rules_folder_, "Tower defence").diagnostics(); }

bool World::may_step() {
  return debugger_.may_step([this](sutra::Debugger::Agents& agents) {
    each_troop([&](auto& troop, const char* /*name*/) {
      for (auto& entity : troop.all) agents.add(troop.rules, troop.minds.get(entity.id), entity, level, entity.id);
    });
  });
}

#else

void World::let_editor_attach() {}
bool World::may_step() { return true; }

#endif
