// sums and soldier: arithmetic, writes and computed data, without and with agents.
#include "stage.hpp"

namespace bench {
namespace {

using battle::Soldier;

std::shared_ptr<BattleStage> load(const std::string& workload) {
  auto stage = std::make_shared<BattleStage>(battle::make_frames());
  auto& rules = stage->rules;
  rules.field("x", &battle::Vec2::x).field("y", &battle::Vec2::y).field("position", &Soldier::position);
  rules.field("health", &Soldier::health).field("maxHealth", &Soldier::maxHealth).field("stamina", &Soldier::stamina);
  rules.field("sight", &Soldier::sight).field("speed", &Soldier::speed).field("threat", &Soldier::threat);
  rules.field("ammo", &Soldier::ammo).field("player", &battle::Game::player);
  rules.field("difficulty", &battle::Game::difficulty).field("wave", &battle::Game::wave);
  require(rules.load(workload_file(workload)));
  return stage;
}

std::shared_ptr<BattleStage> load_sums() { return load("sums"); }

Entrant soldiers_by_hand() {
  const auto stage = std::make_shared<BattleStage>(battle::make_frames());
  std::vector<battle::Mind> minds(stage->frames[0].size());
  return on_stage(stage, [minds](BattleStage& s, std::size_t tick) mutable {
    s.out.clear();
    battle::Mind* mind = minds.data();
    for (Soldier& e : s.frames[tick / battle::ticks_per_frame]) (mind++)->tick(e, s.game, s.out);
  });
}

Entrant soldiers_by_rules(Code code) {
  const auto stage = spawn_soldiers();
  run_as(code, stage->rules);
  return on_stage(stage, [](BattleStage& s, std::size_t tick) { s.tick_agents(tick / battle::ticks_per_frame); });
}

}  // namespace

std::shared_ptr<BattleStage> spawn_soldiers() {
  auto stage = load("soldier");
  const auto walk = [&out = stage->out](const Soldier& e, const sutra::Task& task, std::uint8_t& ticks) {
    out.add(e.id, battle::walked, task.data()["amount"].as<double>());
    return ticks++ == battle::walk_ticks ? sutra::success : sutra::running;
  };
  stage->rules.add_task<std::uint8_t>("walk", {.update = walk});
  stage->record_actions();
  stage->spawn();
  return stage;
}

void add_battle_workloads(Contest& contest) {
  add_stateless<battle::sums>(contest, "sums", load_sums);
  constexpr std::size_t ticks = 16 * battle::ticks_per_frame;
  contest.push_back({"soldier", "hand", "", ticks, 1e4, soldiers_by_hand});
  add_agents(contest, soldiers_by_rules);
}

}  // namespace bench
