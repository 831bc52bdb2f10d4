// A small game with what a whole one has: handles, getters, lists of structs, a typed event and typed tasks.
#pragma once

#include "support.hpp"

enum class FolkId : std::uint32_t {};

struct Folk {
  float hunger = 0;
  int coins = 0;
  Vec2 at{};
  FolkId pal{};
  std::vector<Vec2> route{};
  std::vector<FolkId> seen{};
};

struct Town {
  std::array<Folk, 2> folk{};
  std::uint64_t turn = 0;
};

struct Shout {
  FolkId from{};
  Vec2 where{};
};

struct Walk {
  Vec2 to{};
};

inline void bind_town(sutra::Sutra<Folk, Town>& rules) {
  rules.field("hunger", &Folk::hunger).field("coins", &Folk::coins).field("at", &Folk::at).field("pal", &Folk::pal);
  rules.field("route", &Folk::route).field("seen", &Folk::seen).field("x", &Vec2::x).field("y", &Vec2::y);
  rules.field("from", &Shout::from).field("where", &Shout::where).field("to", &Walk::to);
  rules.field("turn", &Town::turn);
  rules.field("home", [](const Folk& folk) { return Vec2{folk.at.x + 1, folk.at.y}; });
  rules.handle<FolkId>("folk", [](Town& all, FolkId id) {
    const auto index = static_cast<std::size_t>(id);
    return index < all.folk.size() ? &all.folk.at(index) : nullptr;
  });
  rules.add_event<Shout>("shout");
  rules.add_task<sutra::NoState, sutra::NoData, Shout>("listen",
                                                       [](Folk& folk, const sutra::Task& /*task*/, Shout& heard) {
                                                         heard = {folk.pal, folk.at};
                                                         return sutra::success;
                                                       });
  rules.add_task<sutra::NoState, Walk>("walk", [](Folk& folk, const sutra::Task& /*task*/, const Walk& walk) {
    return std::exchange(folk.at, walk.to).x == walk.to.x ? sutra::success : sutra::running;
  });
}

struct TownRules : Recorded<Folk, Town> {
  explicit TownRules(const std::string& text = "[]") : Recorded(text) { bind_town(*this); }

  sutra::Status step() {
    if (!agent.alive()) {
      must(compile());
      agent = spawn(self(), town, 1);
    }
    return tick(agent, self(), town, 1.0);
  }
  Folk& self() { return town.folk[1]; }

  Town town;
  sutra::Agent agent;
};
