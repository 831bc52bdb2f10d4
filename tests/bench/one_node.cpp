// npc-set and npc-wait: one more node should add to the time of npc only what that node takes alone.
#include <nlohmann/json.hpp>

#include "contest.hpp"

namespace bench {
namespace {

using nlohmann::json;

enum class Place : std::uint8_t { nowhere, beside, leaf, alone };
enum class Way : std::uint8_t { tick, batch, agents };

std::string npc_with(const json& node, Place place) {
  json tree = place == Place::alone ? json::array() : json::parse(*sutra::read_file(workload_file("npc")));
  // About one entity in six reaches this leaf, which fires a18.
  const json::json_pointer leaf("/0/then/0/else/0/else/0/else/0/then");
  if (place == Place::leaf)
    tree.at(leaf).push_back(node);
  else if (place != Place::nowhere)
    tree.push_back(node);
  return tree.dump();
}

struct World {
  std::vector<Frame> own_frames = frames();
  Rules rules;
  Game game;
  Events out;
  sutra::EventBuffer buffer;
  std::vector<sutra::Agent> agents;
};

Entrant enter(const std::string& text, Way way) {
  const auto world = std::make_shared<World>();
  prepare(world->rules, "");
  require(world->rules.load_text(text));
  if (way == Way::batch) {
    return {[world](std::size_t frame) {
              require(world->rules.tick_all(world->own_frames[frame], world->game, world->buffer));
            },
            [world] { return checksum_of(world->buffer, world->buffer, frames()[0].data()); }};
  }
  record_actions(world->rules, world->out);
  const auto checksum = [world] { return world->out.checksum(); };
  if (way == Way::tick) {
    return {[world](std::size_t frame) {
              World& w = *world;
              w.out.clear();
              for (Entity& e : w.own_frames[frame]) w.rules.tick(e, w.game);
            },
            checksum};
  }
  for (Entity& e : world->own_frames[0]) world->agents.push_back(world->rules.spawn(e, world->game, 1));
  return {[world](std::size_t frame) {
            World& w = *world;
            w.out.clear();
            sutra::Agent* agent = w.agents.data();
            for (Entity& e : w.own_frames[frame]) w.rules.tick(*agent++, e, w.game, 1.0 / 60);
          },
          checksum};
}

void add(Contest& contest, const std::string& workload, const char* node, Way way, const std::string& baseline) {
  const std::array suffixes{"", "-beside", "-leaf", "-alone"};
  for (const Place place : {Place::nowhere, Place::beside, Place::leaf, Place::alone}) {
    contest.push_back({workload, baseline + suffixes[static_cast<std::size_t>(place)],
                       place == Place::nowhere ? "" : baseline, 16, 1e4, [node, place, way] {
                         Entrant entrant = enter(npc_with(json::parse(node), place), way);
                         if (place == Place::alone) entrant.checksum = nullptr;  // It fires nothing.
                         return entrant;
                       }});
  }
}

}  // namespace

void add_one_node_measures(Contest& contest) {
  // npc does not read stamina, so its events stay the same.
  const char* set = R"j({"set": {"stamina": {"$expr": "min(100, stamina + 1)"}}})j";
  add(contest, "npc-set", set, Way::tick, "tick");
  add(contest, "npc-set", set, Way::batch, "batch");
  add(contest, "npc-wait", R"({"wait": 0.5})", Way::agents, "agents");
}

}  // namespace bench
