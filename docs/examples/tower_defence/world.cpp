#include "world.hpp"

// CMakeLists.txt compiles these from the rule files.
extern const sutra::NativeCode rounds_code, spawner_code, tower_code, creep_code;

namespace {

void warn_of_unheard(sutra::RuleSet& rules, std::string_view name) {
  for (const std::string& action : rules.unheard_actions())
    std::cerr << name << ".json: warning: the game has no action \"" << sutra::printable(action) << "\"\n";
}

}  // namespace

sutra::Result<> World::start(const std::string& rules_folder) {
  rules_folder_ = rules_folder;
  directors.rules.use_native(rounds_code);
  spawners.rules.use_native(spawner_code);
  towers.rules.use_native(tower_code);
  creeps.rules.use_native(creep_code);
  sutra::Diagnostics problems;
  each_troop([&](auto& troop, const char* name) {
    problems.add(troop.rules.reload(rules_folder + "/" + name + ".json").diagnostics());
    warn_of_unheard(troop.rules, name);
  });
  if (problems.has_errors()) return problems;
  directors.spawn({.id = next_id()});
  for (int lane = 0; lane < lane_count; ++lane) spawners.spawn({.id = next_id(), .lane = lane});
  for (const Point site : sites) towers.spawn({.id = next_id(), .at = site});
  return problems;
}

void World::step() {
  if (level.over) return;
  level.creeps = static_cast<int>(creeps.all.size());
  for (const Spawner& spawner : spawners.all) level.creeps += spawner.count;
  each_troop([](auto& troop, const char* /*name*/) { troop.tick(dt); });
  creeps.sweep();
  fly_shots();
  if (!creeps.all.contains(creeps.traced)) stop_tracing();
}

entt::entity World::creep_near(Point at, double reach) const {
  entt::entity nearest = entt::null;
  for (const Creep& creep : creeps.all) {
    if (distance(at, creep.at()) >= reach) continue;
    reach = distance(at, creep.at());
    nearest = creep.id;
  }
  return nearest;
}

void World::click(Point at, std::string_view kind) {
  stop_tracing();
  creeps.traced = creep_near(at, 26);
  if (creeps.traced != entt::null) {
    creeps.tracer = sutra::Tracer(/*ticks=*/3600);
    return creeps.tracer.set_entity(entt::to_integral(creeps.traced));
  }
  for (const Tower& tower : towers.all) {
    if (distance(at, tower.at) < 26) towers.send(tower.id, "click", {{"kind", kind}});
  }
}

void World::poll() {
  each_troop([](auto& troop, const char* name) {
    const sutra::Result<bool> reloaded = troop.rules.poll();
    std::cerr << reloaded.diagnostics();
    if (!*reloaded) return;
    std::cout << "reloaded " << name << std::endl;
    warn_of_unheard(troop.rules, name);
  });
}

void World::print_interpreted() {
  each_troop([](auto& troop, const char* name) {
    for (const std::string& part : troop.rules.interpreted_parts())
      std::cout << name << ": " << sutra::printable(part) << " is interpreted\n";
  });
}

sutra::Result<> World::write_vocabularies() {
  sutra::Diagnostics problems;
  each_troop([&](auto& troop, const std::string& name) {
    problems.add(sutra::write_file(name + ".vocabulary.json", troop.rules.vocabulary()).diagnostics());
  });
  return problems;
}

void World::spawn_creep(std::string_view kind, int lane, double way_left) {
  sutra::Result<Creep> creep = creeps.rules.create(kind);
  std::cerr << creep.diagnostics();
  if (!creep) return;
  const entt::entity id = creep->id = next_id();
  creep->lane = lane;
  creep->way_left = way_left;
  creeps.spawn(*creep);
  creeps.rules.attach(creeps.minds.get(id), creeps.all.get(id), level, kind);
}

void World::fly_shots() {
  constexpr double pixels_a_second = 420;
  for (Shot& shot : shots) {
    if (!creeps.all.contains(shot.target)) continue;
    const Point goal = creeps.all.get(shot.target).at();
    shot.at = toward(shot.at, goal, pixels_a_second * dt);
    if (distance(shot.at, goal) > 0) continue;
    for (const Creep& creep : creeps.all) {
      if (creep.id == shot.target || distance(creep.at(), goal) < shot.splash)
        creeps.send(creep.id, "hit", {{"damage", shot.damage}, {"chill", shot.chill}});
    }
    shot.target = entt::null;
  }
  std::erase_if(shots, [this](const Shot& shot) { return !creeps.all.contains(shot.target); });
}

void World::stop_tracing() {
  if (std::exchange(creeps.traced, entt::null) == entt::null) return;
  const sutra::Result<> written = sutra::write_file(trace_file, creeps.tracer.to_json());
  std::cerr << written.diagnostics();
  if (written) std::cout << "wrote " << trace_file << std::endl;
}
