// What a contestant needs for rules that write to their entities, and whose actions have an amount.
#pragma once

#include "contest.hpp"
#include "workloads/battle.hpp"

namespace bench {

struct Amount {
  double amount = 0;
};

template <class Unit, class State>
struct Stage {
  using Frames = std::vector<std::vector<Unit>>;

  explicit Stage(Frames own) : frames(std::move(own)) { rules.field("amount", &Amount::amount); }

  /// Listeners that record action `aN` as event N. They take its data as a struct, or else read it by key.
  void record_actions(bool typed = true) {
    for (const std::string& name : rules.actions()) {
      if (name[0] != 'a') continue;
      const int action = std::stoi(name.substr(1));
      if (typed) {
        rules.template on<Amount>(
            name, [this, action](const Unit& e, const Amount& data) { out.add(e.id, action, data.amount); });
      } else {
        rules.on(name, [this, action](const Unit& e, const sutra::Event& event) {
          out.add(e.id, action, event.data()["amount"].as<double>());
        });
      }
    }
  }

  /// On a copy of the first frame, as `spawn` may write to an entity.
  void spawn() {
    for (Unit e : frames[0]) agents.push_back(rules.spawn(e, game, static_cast<std::uint64_t>(e.id)));
  }

  void tick_agents(std::size_t frame) {
    out.clear();
    sutra::Agent* agent = agents.data();
    for (Unit& e : frames[frame]) rules.tick(*agent++, e, game, battle::dt);
  }

  Frames frames;
  sutra::Sutra<Unit, State> rules;
  State game;
  battle::Events out;
  std::vector<sutra::Agent> agents;
  sutra::EventBuffer buffer;
};

/// `run` takes the stage and the number of the run.
template <class S, class Run>
Entrant on_stage(const std::shared_ptr<S>& stage, Run run) {
  return {[stage, run](std::size_t index) mutable { run(*stage, index); }, [stage] { return stage->out.checksum(); },
          [stage] { return stage->agents.empty() ? "" : bytes_an_agent(stage->agents); }};
}

/// The contestants of rules that keep no state. `make` gives a stage with the rules loaded.
template <auto ByHand, class S>
void add_stateless(Contest& contest, const std::string& workload, std::shared_ptr<S> (*make)()) {
  const auto add = [&](const std::string& name, std::function<Entrant()> enter) {
    contest.push_back({workload, name, name == "hand" ? "" : "hand", 16, 1e4, std::move(enter)});
  };
  add("hand", [make] {
    return on_stage(make(), [](S& s, std::size_t frame) {
      s.out.clear();
      for (auto& e : s.frames[frame]) ByHand(e, s.game, s.out);
    });
  });
  const auto tick = [make](Code code, bool typed) {
    const auto stage = make();
    stage->record_actions(typed);
    run_as(code, stage->rules);
    return on_stage(stage, [](S& s, std::size_t frame) {
      s.out.clear();
      for (auto& e : s.frames[frame]) s.rules.tick(e, s.game);
    });
  };
  const auto batch = [make](Code code) {
    const auto stage = make();
    run_as(code, stage->rules);
    return Entrant{[stage](std::size_t frame) {
                     require(stage->rules.tick_all(stage->frames[frame], stage->game, stage->buffer));
                   },
                   [stage] {
                     const sutra::EventBuffer& buffer = stage->buffer;
                     battle::Events out;
                     for (const sutra::Fired event : buffer) {
                       out.add(stage->frames[0][event.row].id, std::stoi(std::string(buffer.name(event).substr(1))),
                               buffer.data(event)["amount"].as<double>());
                     }
                     return out.checksum();
                   }};
  };
  add("native", [tick] { return tick(Code::native, true); });
  add("tick", [tick] { return tick(Code::interpreted, true); });
  add("tick-value", [tick] { return tick(Code::interpreted, false); });
  add("native-batch", [batch] { return batch(Code::native); });
  add("batch", [batch] { return batch(Code::interpreted); });
  add("deliver", [make] {
    const auto stage = make();
    stage->record_actions();
    return on_stage(stage, [](S& s, std::size_t frame) {
      s.out.clear();
      require(s.rules.tick_all(s.frames[frame], s.game, s.buffer));
      s.rules.deliver(s.buffer, s.frames[frame], s.game);
    });
  });
}

using BattleStage = Stage<battle::Soldier, battle::Game>;

/// The agents of soldier.json, just spawned.
std::shared_ptr<BattleStage> spawn_soldiers();

}  // namespace bench
