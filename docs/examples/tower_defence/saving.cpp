// The components are the game's to save. Sutra saves each agent: its timers, running tasks, states and modifiers.
#include <nlohmann/json.hpp>

#include "world.hpp"

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prices, archer, frost, cannon)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Level, gold, lives, round, creeps, prices, news, over)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Director, id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spawner, id, lane, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tower, id, at, rank, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Creep, id, lane, way_left, health, max_health, speed, armour, size, bounty, harm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shot, target, damage, splash, chill, at)

namespace {

/// Reads a troop's entities, and gives the function that adds them.
template <class T>
sutra::Function<void()> read_troop(Troop<T>& troop, const sutra::JsonText& saved, sutra::Diagnostics& problems) {
  std::vector<std::pair<T, sutra::Agent>> read;
  if (!saved.exists()) problems.add(sutra::Diagnostic{.message = "this save is damaged", .fix = "load another"});
  for (std::size_t i = 0; i < saved.size(); ++i) {
    sutra::Result<sutra::Agent> agent = troop.rules.restore(saved[i]["agent"]);
    problems.add(agent.diagnostics());
    read.emplace_back(saved[i]["entity"].to_json().get<T>(), std::move(*agent));
  }
  return [&troop, read = std::move(read)] {
    for (const auto& [entity, agent] : read) troop.add(entity, agent);
  };
}

}  // namespace

sutra::Result<> World::save(const std::string& path) {
  json out{{"level", level}, {"shots", shots}, {"lastId", last_id_}};
  sutra::Diagnostics problems;
  each_troop([&](auto& troop, const char* name) {
    json& list = out[name] = json::array();
    // In the order added, so that a load ticks them in the same order.
    for (auto entity = troop.all.rbegin(); entity != troop.all.rend(); ++entity) {
      const sutra::Result<std::string> agent = troop.rules.save(troop.minds.get(entity->id));
      problems.add(agent.diagnostics());
      if (agent) list.push_back({{"entity", *entity}, {"agent", json::parse(*agent)}});
    }
  });
  return problems.has_errors() ? problems : sutra::write_file(path, out.dump());
}

sutra::Result<> World::load(const std::string& path) {
  sutra::Result<std::string> text = sutra::read_file(path);
  if (!text) return text.diagnostics();
  const sutra::Result<sutra::JsonText> saved = sutra::JsonText::parse(std::move(*text), path);
  if (!saved) return saved.diagnostics();

  sutra::Diagnostics problems;
  std::vector<sutra::Function<void()>> additions;
  try {
    each_troop(
        [&](auto& troop, const char* name) { additions.push_back(read_troop(troop, (*saved)[name], problems)); });
    const json all = saved->to_json();
    std::tuple rest{all.at("level").get<Level>(), all.at("shots").get<std::vector<Shot>>(),
                    all.at("lastId").get<std::uint32_t>()};
    if (problems.has_errors()) return problems;
    std::tie(level, shots, last_id_) = std::move(rest);
  } catch (const json::exception& error) {
    return saved->error(std::string("this save is damaged: ") + error.what(), "load another");
  }
  stop_tracing();
  registry.clear();
  for (const auto& add : additions) add();
  return problems;
}
