// The rules and agents of patrol, states or events.
#pragma once

#include "contest.hpp"

namespace bench {

struct AgentWorld {
  void tick_agents(Frame& frame) {
    out.clear();
    sutra::Agent* agent = agents.data();
    for (Entity& e : frame) rules.tick(*agent++, e, game, 1.0 / 60);
  }

  Rules rules;
  Game game;
  Events out;
  std::vector<sutra::Agent> agents;
};

/// An agent for each entity of the first frame.
std::shared_ptr<AgentWorld> spawn_agents(const std::string& workload, std::vector<Frame>& all);

}  // namespace bench
