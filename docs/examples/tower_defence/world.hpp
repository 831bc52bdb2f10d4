// The world moves things. Every decision is in rules/.
#pragma once

#include "troop.hpp"

#ifdef WITH_DEBUGGER
#include <sutra/debugger.hpp>
#endif

class World {
 public:
  static constexpr double dt = 1.0 / 60;
  static constexpr const char* trace_file = "trace.json";

  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() { stop_tracing(); }

  sutra::Result<> start(const std::string& rules_folder);
  void step();
  /// Follows the creep that is there with a trace, or asks a site to build `kind` or to upgrade.
  void click(Point at, std::string_view kind);
  /// Takes up the rule files that have changed. The wave goes on.
  void poll();
  /// Lets `sutra-cli edit` attach, which may then pause the game.
  void let_editor_attach();
  [[nodiscard]] bool may_step();
  /// Lists the parts of the rules that have changed since the game was built.
  void print_interpreted();
  /// For `sutra_compile_rules` and `sutra-cli check --vocabulary`.
  sutra::Result<> write_vocabularies();

  sutra::Result<> save(const std::string& path);
  /// A bad save changes nothing.
  sutra::Result<> load(const std::string& path);

  entt::registry registry;
  Level level;
  Troop<Director> directors{registry, level};
  Troop<Spawner> spawners{registry, level};
  Troop<Tower> towers{registry, level};
  Troop<Creep> creeps{registry, level};
  std::vector<Shot> shots;

 private:
  /// Calls `visit(troop, name)`, in the order that they tick.
  template <class F>
  void each_troop(F visit) {
    visit(directors, "rounds");
    visit(spawners, "spawner");
    visit(towers, "tower");
    visit(creeps, "creep");
  }

  /// The nearest creep within `reach`, or `entt::null`.
  [[nodiscard]] entt::entity creep_near(Point at, double reach) const;

  /// Never reused, since it is also the seed of the entity's random numbers.
  entt::entity next_id() { return entt::entity{++last_id_}; }
  void spawn_creep(std::string_view kind, int lane, double way_left);
  void fly_shots();
  void stop_tracing();

  std::uint32_t last_id_ = 0;
  std::string rules_folder_;
#ifdef WITH_DEBUGGER
  sutra::Debugger debugger_;
#endif
};
