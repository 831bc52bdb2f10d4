// The world of buffs.json, and its rules as a programmer would write them, at 60 ticks a second.
#pragma once

#include "battle.hpp"
#include "dice.hpp"

namespace buffs {

struct Hero {
  std::int32_t id;
  float health, speed;
  bool moving;
};

struct Game {};

inline Hero make_hero(std::int32_t id, bench::Dice& dice) {
  return {id, 20 + dice.real(80), 2 + dice.real(4), dice.below(4) > 0};
}

/// Each hero is hit once in this many ticks, just before its tick.
inline constexpr std::size_t ticks_between_hits = 45;
inline constexpr double damage = 12;

inline bool is_hit(const Hero& hero, std::size_t tick) {
  return (static_cast<std::size_t>(hero.id) + tick) % ticks_between_hits == 0;
}

class Mind {
 public:
  void take_damage(Hero& hero, double amount, battle::Events& out) {
    hero.health = static_cast<float>(std::max(0.0, hero.health - amount * 0.75));
    if (hero.health >= 60) return;
    if (rushing_ == 0) {
      factor_ = hero.health < 30 ? 3 : 2;
      out.add(hero.id, 1, factor_);
    }
    rushing_ = 30;
  }

  void tick(Hero& hero, battle::Events& out) {
    if (rushing_ > 0 && --rushing_ == 0) factor_ = 1;
    if (hero.health < 100) hero.health = static_cast<float>(std::min(100.0, hero.health + 12 * battle::dt));
    if (hero.moving) out.add(hero.id, 0, std::clamp((hero.speed + 1.5) * 0.75 * factor_, 1.0, 12.0));
  }

 private:
  std::uint8_t rushing_ = 0;
  std::uint8_t factor_ = 1;
};

}  // namespace buffs
