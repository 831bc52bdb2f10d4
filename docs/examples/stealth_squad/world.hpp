// The actors in an EnTT registry, and one frame of the game.
#pragma once

#include <entt/entity/registry.hpp>
#include <ostream>

#include "bindings.hpp"

namespace squad {

/// All that changes from frame to frame.
template <class Mind>
struct Snapshot {
  Level level;
  std::vector<std::pair<Actor, Mind>> actors;
  std::uint64_t frame = 0;
};

class World {
 public:
  static constexpr double dt = 1.0 / 30;

  explicit World(std::ostream& log);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  sutra::Result<> start(const std::string& rules_folder);
  void step();
  void print_status() const;
  [[nodiscard]] std::string vocabulary() const { return rules_.at("guard").vocabulary(); }

  /// For a rollback, an agent is simply copied.
  [[nodiscard]] Snapshot<sutra::Agent> copy() const;
  void roll_back(const Snapshot<sutra::Agent>& to);
  /// For a save game, it is written as text.
  sutra::Result<Snapshot<std::string>> save();
  sutra::Result<> load(const Snapshot<std::string>& saved);

 private:
  [[nodiscard]] Rules& rules_of(const Actor& actor) { return rules_.at(actor.archetype); }
  sutra::Result<> spawn(const std::string& archetype, int squad, const std::vector<Point>& route);
  void tick(Actor& actor, sutra::Agent& mind);
  [[nodiscard]] bool is_far(const Actor& actor) const;
  std::ostream& tell(const Actor& actor);

  std::ostream& log_;
  std::map<std::string, Rules> rules_;  // By archetype, which names the file.
  entt::basic_registry<ActorId> registry_;
  Level level_;
  std::uint64_t frame_ = 0;
};

}  // namespace squad
