// integers, lists and buffs: rules as a designer would write them, so that speed on a few files is not taken for speed.
#include "stage.hpp"
#include "workloads/buffs.hpp"
#include "workloads/integers.hpp"
#include "workloads/lists.hpp"

namespace bench {
namespace {

using TownStage = Stage<town::Worker, town::Game>;
using ScoutStage = Stage<scouting::Scout, scouting::Game>;
using HeroStage = Stage<buffs::Hero, buffs::Game>;

std::shared_ptr<TownStage> load_integers() {
  using town::Worker;
  auto stage = std::make_shared<TownStage>(roll_frames(town::make_worker));
  auto& rules = stage->rules;
  rules.field("id", &Worker::id).field("gold", &Worker::gold).field("xp", &Worker::xp).field("level", &Worker::level);
  rules.field("hunger", &Worker::hunger).field("skill", &Worker::skill);
  rules.field("day", &town::Game::day).field("tax", &town::Game::tax);
  require(rules.load(workload_file("integers")));
  return stage;
}

std::shared_ptr<ScoutStage> load_lists() {
  using scouting::Contact;
  using scouting::Scout;
  auto stage = std::make_shared<ScoutStage>(roll_frames(scouting::make_scout));
  auto& rules = stage->rules;
  rules.field("x", &battle::Vec2::x).field("y", &battle::Vec2::y).field("position", &Scout::position);
  rules.field("health", &Scout::health).field("sight", &Scout::sight).field("enemies", &Scout::enemies);
  rules.field("position", &Contact::position).field("health", &Contact::health).field("armed", &Contact::armed);
  rules.add_function("cover", [](battle::Vec2 at) { return scouting::cover(at); });
  require(rules.load(workload_file("lists")));
  return stage;
}

// There is one frame, as a hero's health must carry on from tick to tick. A hit takes what regenerates between two.
std::shared_ptr<HeroStage> heroes() { return std::make_shared<HeroStage>(roll_frames(buffs::make_hero, 1)); }

Entrant buffs_by_hand() {
  const auto stage = heroes();
  std::vector<buffs::Mind> minds(stage->frames[0].size());
  return on_stage(stage, [minds](HeroStage& s, std::size_t tick) mutable {
    s.out.clear();
    buffs::Mind* mind = minds.data();
    for (buffs::Hero& e : s.frames[0]) {
      if (buffs::is_hit(e, tick)) mind->take_damage(e, buffs::damage, s.out);
      (mind++)->tick(e, s.out);
    }
  });
}

Entrant buffs_by_rules(Code code) {
  using buffs::Hero;
  const auto stage = heroes();
  stage->rules.field("health", &Hero::health).field("speed", &Hero::speed).field("moving", &Hero::moving);
  require(stage->rules.load(workload_file("buffs")));
  stage->record_actions();
  const sutra::ActionId damage = stage->rules.action_id("damage");
  run_as(code, stage->rules);
  stage->spawn();
  return on_stage(stage, [damage](HeroStage& s, std::size_t tick) {
    s.out.clear();
    const sutra::Literal data{{"amount", buffs::damage}};
    sutra::Agent* agent = s.agents.data();
    for (Hero& e : s.frames[0]) {
      if (buffs::is_hit(e, tick)) s.rules.send(*agent, e, s.game, damage, data);
      s.rules.tick(*agent++, e, s.game, battle::dt);
    }
  });
}

}  // namespace

void add_ordinary_workloads(Contest& contest) {
  add_stateless<town::work>(contest, "integers", load_integers);
  add_stateless<scouting::scout>(contest, "lists", load_lists);
  constexpr std::size_t ticks = 2 * buffs::ticks_between_hits;
  contest.push_back({"buffs", "hand", "", ticks, 1e4, buffs_by_hand});
  add_agents(contest, buffs_by_rules);
}

}  // namespace bench
