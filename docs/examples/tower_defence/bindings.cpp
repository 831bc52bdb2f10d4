// What the rule files may read, write and ask for.
#include <span>

#include "world.hpp"

World::World() {
  each_troop([](auto& troop, const char* /*name*/) {
    auto& rules = troop.rules;
    rules.set_missing_property(sutra::MissingProperty::warn);
    rules.field("gold", &Level::gold).field("lives", &Level::lives).field("round", &Level::round);
    rules.field("news", &Level::news).field("over", &Level::over).field("prices", &Level::prices);
    rules.field("archer", &Prices::archer).field("frost", &Prices::frost).field("cannon", &Prices::cannon);
    rules.template field<Level>("creeps", [](const Level& game) { return game.creeps; });
  });

  directors.rules.on("wave", [this](Director&, const sutra::Event& wave) {
    for (const Spawner& spawner : spawners.all) spawners.send(spawner.id, "wave", wave.data());
  });

  spawners.rules.field("lane", [](const Spawner& spawner) { return spawner.lane; });
  spawners.rules.field("count", &Spawner::count);
  spawners.rules.on("spawn", [this](Spawner& from, const sutra::Event& event) {
    spawn_creep(event.data()["kind"].as<std::string_view>(), from.lane, length_of(from.lane));
  });

  towers.rules.field("rank", &Tower::rank).field("range", &Tower::range);
  towers.rules.field("x", &Point::x).field("y", &Point::y).field("position", &Tower::at);
  towers.rules.handle<entt::entity>("creep", [this](Level&, entt::entity id) -> const Creep* {
    return creeps.all.contains(id) ? &creeps.all.get(id) : nullptr;
  });
  towers.rules.field<Level>("onMap", [this](const Level&) { return std::span(creeps.all.data(), creeps.all.size()); });
  towers.rules.field("health", &Creep::health).field("wayLeft", &Creep::way_left).field<Creep>("position", &Creep::at);
  towers.rules.field("target", &Shot::target).field("damage", &Shot::damage);
  towers.rules.field("splash", &Shot::splash).field("chill", &Shot::chill);
  towers.rules.on<Shot>("fire", [this](Tower& tower, const Shot& shot) { shots.emplace_back(shot).at = tower.at; });

  creeps.rules.field("health", &Creep::health).field("maxHealth", &Creep::max_health).field("size", &Creep::size);
  creeps.rules.field("speed", &Creep::speed).field("armour", &Creep::armour);
  creeps.rules.field("bounty", &Creep::bounty).field("harm", &Creep::harm);
  creeps.rules.field("speed", &Walk::speed);
  creeps.rules.add_task<sutra::NoState, Walk>("walk", [](Creep& creep, const sutra::Task& task, const Walk& walk) {
    creep.way_left -= walk.speed * task.dt();
    return creep.way_left > 0 ? sutra::running : sutra::success;
  });
  creeps.rules.on("summon", [this](Creep& by, const sutra::Event& event) {
    spawn_creep(event.data()["kind"].as<std::string_view>(), by.lane, by.way_left);
  });
  creeps.rules.on("vanish", [this](Creep& creep) { creeps.retire(creep); });
}
