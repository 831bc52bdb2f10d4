// patrol, states and events: rules that keep state, one agent an entity.
#include "agent_world.hpp"
#include "workloads/blocks.hpp"
#include "workloads/patrol.hpp"

namespace bench {
namespace {

using Frames = std::function<std::vector<Frame>&()>;

std::vector<Frame>& million() {
  static std::vector<Frame> all = make_frames(1'000'000, 2);
  return all;
}

template <class Machine>
Entrant by_hand(const Frames& source) {
  const auto out = std::make_shared<Events>();
  return {[out, &all = source(), machines = std::vector<Machine>(source()[0].size())](std::size_t tick) mutable {
            out->clear();
            const Frame& frame = all[tick / ticks_per_frame];
            for (std::size_t i = 0; i < frame.size(); ++i) machines[i].tick(frame[i], *out);
          },
          [out] { return out->checksum(); }};
}

void add_patrol_task(AgentWorld& world, const char* name, PatrolEvent start, PatrolEvent halt, std::uint8_t ticks) {
  Events& out = world.out;
  world.rules.add_task<std::uint8_t>(
      name,
      {.start =
           [&out, start, ticks](const Entity& e, const sutra::Task&, std::uint8_t& left) {
             out.add(e.id, start);
             left = ticks;
           },
       .update = [ticks](const Entity&, const sutra::Task&,
                         std::uint8_t& left) { return ticks > 0 && --left == 0 ? sutra::success : sutra::running; },
       .halt = [&out, halt](const Entity& e) { out.add(e.id, halt); }});
}

Entrant with(const std::shared_ptr<AgentWorld>& world, std::function<void(std::size_t)> run) {
  return {std::move(run), [world] { return world->out.checksum(); }, [world] { return bytes_an_agent(world->agents); }};
}

Entrant agents(const std::string& workload, const Frames& source, Code code) {
  const auto world = spawn_agents(workload, source());
  run_as(code, world->rules);
  return with(world, [world, &all = source()](std::size_t tick) { world->tick_agents(all[tick / ticks_per_frame]); });
}

double damage_in(std::size_t frame) { return 20.0 + static_cast<double>(frame); }

Entrant damage_by_hand() {
  const auto out = std::make_shared<Events>();
  return {[out](std::size_t frame) {
            out->clear();
            for (const Entity& e : frames()[frame]) take_damage(e, damage_in(frame), *out);
          },
          [out] { return out->checksum(); }};
}

Entrant damage_by_rules(Code code) {
  const auto world = spawn_agents("events", frames());
  run_as(code, world->rules);
  return with(world, [world, damage = world->rules.action_id("damage")](std::size_t frame) {
    AgentWorld& w = *world;
    w.out.clear();
    const sutra::Literal data{{"amount", damage_in(frame)}};
    sutra::Agent* agent = w.agents.data();
    for (Entity& e : frames()[frame]) w.rules.send(*agent++, e, w.game, damage, data);
  });
}

}  // namespace

std::shared_ptr<AgentWorld> spawn_agents(const std::string& workload, std::vector<Frame>& all) {
  auto world = std::make_shared<AgentWorld>();
  prepare(world->rules, workload);
  if (workload == "patrol") {
    add_patrol_task(*world, "flee", StartFlee, HaltFlee, 0);
    add_patrol_task(*world, "approach", StartApproach, HaltApproach, 10);
    add_patrol_task(*world, "walk", StartWalk, HaltWalk, 20);
    world->rules.on("attack", [&out = world->out](const Entity& e) { out.add(e.id, Attack); });
    world->rules.on("turn", [&out = world->out](const Entity& e) { out.add(e.id, Turn); });
  } else {
    record_actions(world->rules, world->out);
  }
  for (Entity& e : all[0])
    world->agents.push_back(world->rules.spawn(e, world->game, static_cast<std::uint64_t>(e.id)));
  return world;
}

void add_agent_workloads(Contest& contest) {
  constexpr std::size_t ticks = 16 * ticks_per_frame;
  contest.push_back({"patrol", "hand", "", ticks, 1e4, [] { return by_hand<Guard>(frames); }});
  add_agents(contest, [](Code code) { return agents("patrol", frames, code); });
  contest.push_back({"states", "hand", "", ticks, 1e4, [] { return by_hand<Moods>(frames); }});
  add_agents(contest, [](Code code) { return agents("states", frames, code); });
  contest.push_back({"events", "hand", "", 16, 1e4, damage_by_hand});
  add_agents(contest, damage_by_rules);
  contest.push_back({"patrol-million", "hand", "", ticks_per_frame + 5, 1e6, [] { return by_hand<Guard>(million); }});
  contest.push_back({"patrol-million", "agents", "hand", ticks_per_frame + 5, 1e6,
                     [] { return agents("patrol", million, Code::interpreted); }});
}

}  // namespace bench
