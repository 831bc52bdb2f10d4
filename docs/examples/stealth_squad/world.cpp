#include "world.hpp"

#include <filesystem>

namespace squad {

World::World(std::ostream& log) : log_(log) {
  for (const char* archetype : {"guard", "scout", "heavy", "intruder"}) {
    Rules& rules = rules_[archetype];
    bind(rules);
    rules.handle<ActorId>(
        "actor", [this](Level&, ActorId id) { return registry_.valid(id) ? registry_.try_get<Actor>(id) : nullptr; },
        entt::null);
    rules.on<Spot>("shoot", [this](const Actor& actor, const Spot& spot) {
      tell(actor) << "shoots at " << std::round(spot.at.x) << " " << std::round(spot.at.y) << "\n";
    });
    rules.on<Noise>("noise", [this](const Actor&, const Noise& noise) {
      for (const ActorId id : level_.guards) {
        if (!registry_.valid(id)) continue;
        Actor& guard = registry_.get<Actor>(id);
        rules_of(guard).send(registry_.get<sutra::Agent>(id), guard, level_, "noise", noise);
      }
    });
    rules.on_lifecycle([this](const Actor& actor, const sutra::Event& event) {
      if (event.kind() == sutra::EventKind::enter) tell(actor) << "enters " << sutra::printable(event.name()) << "\n";
    });
  }
}

std::ostream& World::tell(const Actor& actor) {
  return log_ << "frame " << frame_ << ": " << actor.archetype << " " << entt::to_entity(actor.id) << " ";
}

sutra::Result<> World::start(const std::string& rules_folder) {
  sutra::Diagnostics problems;
  for (auto& [archetype, rules] : rules_)
    problems.add(rules.reload((std::filesystem::path(rules_folder) / (archetype + ".json")).string()).diagnostics());
  if (problems.has_errors()) return problems;
  level_.pillars = {{{10, 6}, 1.5}, {{18, 12}, 2}, {{26, 5}, 1}};
  level_.covers = {{{9, 8}, 2}, {{18, 15}, 2}, {{27, 3}, 1}, {{4, 14}, 1}, {{74, 4}, 2}};
  level_.squads.resize(2);
  problems.add(spawn("guard", 0, {{4, 2}, {16, 2}}).diagnostics());
  problems.add(spawn("scout", 0, {{24, 16}, {8, 16}, {6, 10}}).diagnostics());
  problems.add(spawn("heavy", 0, {{22, 8}, {14, 9}}).diagnostics());
  problems.add(spawn("guard", 1, {{70, 2}, {80, 2}, {80, 12}}).diagnostics());
  problems.add(spawn("intruder", 0, {{-20, 8}, {-2, 8}, {13, 6}, {30, 10}}).diagnostics());
  problems.add(spawn("intruder", 0, {{20, 60}, {20, 24}, {15, 13}}).diagnostics());
  return problems;
}

sutra::Result<> World::spawn(const std::string& archetype, int squad, const std::vector<Point>& route) {
  Rules& rules = rules_.at(archetype);
  const sutra::Result<Actor> made = rules.create();
  if (!made) return made.diagnostics();
  const ActorId id = registry_.create();
  (archetype == "intruder" ? level_.intruders : level_.guards).push_back(id);
  Actor& actor =
      registry_.emplace<Actor>(id, Actor{id, archetype, squad, route.front(), route, made->health, made->speed});
  rules.spawn(registry_.emplace<sutra::Agent>(id), actor, level_, /*seed=*/entt::to_integral(id));
  return {};
}

bool World::is_far(const Actor& actor) const {
  return std::none_of(level_.intruders.begin(), level_.intruders.end(), [&](ActorId id) {
    return registry_.valid(id) && distance(actor.position, registry_.get<Actor>(id).position) < 25;
  });
}

void World::tick(Actor& actor, sutra::Agent& mind) {
  if (actor.health <= 0) {
    tell(actor) << "falls\n";
    rules_of(actor).stop(mind, actor, level_);  // Its `finally` nodes give back what it holds.
    registry_.destroy(actor.id);
    return;
  }
  // A far agent has one frame in eight, with all the time since its last. Its timers do not drift.
  if (is_far(actor) && (frame_ + entt::to_entity(actor.id)) % 8 != 0) return;
  const double frames_due = static_cast<double>(frame_) - std::round(mind.time() / dt);
  rules_of(actor).tick(mind, actor, level_, frames_due * dt);
}

void World::step() {
  ++frame_;
  for (const auto* side : {&level_.guards, &level_.intruders}) {
    for (const ActorId id : *side) {
      if (registry_.valid(id)) tick(registry_.get<Actor>(id), registry_.get<sutra::Agent>(id));
    }
  }
}

void World::print_status() const {
  for (const ActorId id : level_.guards) {
    if (!registry_.valid(id)) continue;
    const auto& [actor, mind] = registry_.get<Actor, sutra::Agent>(id);
    log_ << actor.archetype << " " << entt::to_entity(id) << ": health " << actor.health << ", at " << actor.position.x
         << " " << actor.position.y << ", suspicion " << *rules_.at(actor.archetype).variable(mind, "suspicion") << ", "
         << mind.ticks() << " ticks\n";
  }
}

}  // namespace squad
