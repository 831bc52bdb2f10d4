// squad: the guards of the stealth squad, with its own rule files and bindings.
#include "workloads/squad.hpp"

#include <stealth_squad/bindings.hpp>

#include "contest.hpp"

namespace bench {
namespace {

using squad::Actor;
using squad::Field;

constexpr double loudness = 9;

Entrant guards_by_hand() {
  const auto field = std::make_shared<Field>();
  return {[field, minds = std::vector<squad::Mind>(field->guards.begin(), field->guards.end()),
           attackers = std::vector<int>(field->level.squads.size())](std::size_t) mutable {
            const std::optional<squad::Point> noise = field->begin_frame();
            squad::Mind* mind = minds.data();
            for (Actor& guard : field->guards) {
              if (noise) mind->hear(guard, *noise, loudness);
              (mind++)->tick(guard, *field, attackers[static_cast<std::size_t>(guard.squad)]);
            }
          },
          [field] { return field->checksum(); }};
}

struct RuledField : Field {
  RuledField() {
    for (std::size_t i = 0; i < all.size(); ++i) load(all.at(i), archetypes.at(i));
    for (Actor& guard : guards) agents.push_back(all.at(agents.size() % all.size()).spawn(guard, level, 0));
  }

  void load(squad::Rules& rules, const std::string& archetype) {
    squad::bind(rules);
    rules.handle<squad::ActorId>("actor", [this](squad::Level&, squad::ActorId id) { return find(id); });
    rules.on<squad::Spot>("shoot",
                          [this](const Actor& guard, const squad::Spot& spot) { record(guard, squad::shot, spot.at); });
    rules.on<squad::Noise>(
        "noise", [this](const Actor& guard, const squad::Noise& noise) { record(guard, squad::shouted, noise.at); });
    require(rules.reload(SUTRA_EXAMPLES "/stealth_squad/rules/" + archetype + ".json"));
    heard.push_back(rules.action_id("noise"));
  }

  void step() {
    const std::optional<squad::Point> noise = begin_frame();
    sutra::Agent* agent = agents.data();
    std::size_t kind = 0;
    for (Actor& guard : guards) {
      if (noise) all[kind].send(*agent, guard, level, heard[kind], squad::Noise{*noise, loudness});
      all[kind].tick(*agent++, guard, level, dt);
      if (++kind == all.size()) kind = 0;
    }
  }

  [[nodiscard]] std::string remark() const {
    std::map<std::string, std::size_t> counts;
    for (const sutra::Agent& agent : agents) ++counts[agent.states().front()];
    std::string text = bytes_an_agent(agents);
    for (const auto& [state, count] : counts)
      text += ", " + std::to_string(count * 100 / agents.size()) + "% in " + state;
    return text;
  }

  std::array<squad::Rules, archetypes.size()> all;
  std::vector<sutra::ActionId> heard;
  std::vector<sutra::Agent> agents;
};

Entrant guards_by_rules(Code code) {
  const auto field = std::make_shared<RuledField>();
  for (squad::Rules& rules : field->all) run_as(code, rules);
  return {[field](std::size_t) { field->step(); }, [field] { return field->checksum(); },
          [field] { return field->remark(); }};
}

}  // namespace

void add_squad_workload(Contest& contest) {
  constexpr std::size_t ticks = 960;  // The time in which an intruder reaches the next one's place.
  contest.push_back({"squad", "hand", "", ticks, Field::guard_count, guards_by_hand});
  add_agents(contest, guards_by_rules);
}

}  // namespace bench
