#include "contest.hpp"

#include <algorithm>
#include <iostream>

namespace bench {

std::vector<Frame>& frames() {
  static std::vector<Frame> all = make_frames();
  return all;
}

Contest whole_contest() {
  Contest contest;
  for (const auto add :
       {add_tree_workloads, add_agent_workloads, add_battle_workloads, add_ordinary_workloads, add_squad_workload,
        add_colony_workload, add_call_measures, add_one_node_measures, add_form_measures, add_change_measures,
        add_debugger_measures, add_other_measures, add_growth_measures})
    add(contest);
  return contest;
}

void add_agents(Contest& contest, const std::function<Entrant(Code)>& enter) {
  const Contestant hand = contest.back();
  for (const Code code : {Code::native, Code::interpreted}) {
    contest.push_back({hand.workload, code == Code::native ? "native" : "agents", hand.name, hand.runs, hand.units,
                       [enter, code] { return enter(code); }});
  }
}

std::string workload_file(const std::string& name) { return SUTRA_WORKLOADS "/" + name + ".json"; }

void require(const sutra::Result<>& result) {
  if (result) return;
  std::cerr << result.diagnostics();
  std::exit(1);
}

std::string bytes_an_agent(const std::vector<sutra::Agent>& agents) {
  std::size_t most = 0;
  for (const sutra::Agent& agent : agents) most = std::max(most, agent.bytes());
  return std::to_string(most) + " bytes an agent";
}

void prepare(Rules& rules, const std::string& workload) {
  rules.enumeration<Type>(
      {{"BOSS", Type::Boss}, {"GRUNT", Type::Grunt}, {"ARCHER", Type::Archer}, {"PLAYER", Type::Player}});
  rules.field("health", &Entity::health).field("stamina", &Entity::stamina).field("distance", &Entity::distance);
  rules.field("x", &Entity::x).field("y", &Entity::y).field("ammo", &Entity::ammo).field("level", &Entity::level);
  rules.field("gold", &Entity::gold).field("type", &Entity::type).field("alerted", &Entity::alerted);
  rules.field("armed", &Entity::armed).field("running", &Game::running);
  if (!workload.empty()) require(rules.load(workload_file(workload)));
}

void record_actions(Rules& rules, Events& out) {
  for (const std::string& name : rules.actions()) {
    if (name[0] == 'a')
      rules.on(name, [&out, action = std::stoi(name.substr(1))](const Entity& e) { out.add(e.id, action); });
  }
}

std::uint64_t checksum_of(const sutra::EventStore& store, std::span<const sutra::Fired> events,
                          const Entity* entities) {
  Events out;
  for (const sutra::Fired event : events)
    out.add(entities[event.row].id, std::stoi(std::string(store.name(event).substr(1))));
  return out.checksum();
}

}  // namespace bench
