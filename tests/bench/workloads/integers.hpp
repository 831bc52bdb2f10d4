// The world of integers.json, and its rules as a programmer would write them.
#pragma once

#include "battle.hpp"
#include "dice.hpp"

namespace town {

struct Worker {
  std::int32_t id, gold, xp, level, hunger;
  std::uint8_t skill;
};

struct Game {
  std::int32_t day = 12;
  std::int32_t tax = 9;
};

inline Worker make_worker(std::int32_t id, bench::Dice& dice) {
  return {id,
          dice.below(300),
          dice.below(100),
          1 + dice.below(20),
          dice.below(100),
          static_cast<std::uint8_t>(dice.below(10))};
}

inline void earn(Worker& w, std::int32_t wage, battle::Events& out) {
  w.gold = std::min(w.gold + wage * w.level, 999);
  w.xp += wage;
  if (w.xp < 50 + w.level * 10) return;
  w.level = w.level % 20 + 1;
  w.xp = 0;
  out.add(w.id, 0, w.level);
}

inline void buy(Worker& w, std::int32_t price, std::int32_t food, battle::Events& out) {
  if (w.gold < price) return out.add(w.id, 2, price - w.gold);
  w.gold -= price;
  w.hunger = std::max(0, w.hunger - food);
  out.add(w.id, 1, price);
}

inline void work(Worker& w, const Game& game, battle::Events& out) {
  w.hunger = std::min(100, w.hunger + 3 + w.level % 4);
  earn(w, (game.day + w.id) % 7 == 0 ? 10 + w.skill * 2 : 1, out);
  if (w.hunger >= 80)
    buy(w, 40 + game.tax * w.level, 70, out);
  else if (w.hunger > 40 && w.gold % 3 == 0)
    buy(w, 10, 20, out);
}

}  // namespace town
