// The world of lists.json, and its rules as a programmer would write them.
#pragma once

#include "battle.hpp"
#include "dice.hpp"

namespace scouting {

struct Contact {
  battle::Vec2 position;
  float health;
  bool armed;
};

struct Scout {
  std::int32_t id;
  battle::Vec2 position;
  float health, sight;
  std::vector<Contact> enemies;
};

struct Game {};

inline Scout make_scout(std::int32_t id, bench::Dice& dice) {
  Scout scout{id, {dice.real(1000), dice.real(1000)}, dice.real(100), 200 + dice.real(300), {}};
  scout.enemies.resize(static_cast<std::size_t>(dice.below(9)));
  for (Contact& e : scout.enemies) e = {{dice.real(1000), dice.real(1000)}, dice.real(100), dice.below(2) == 1};
  return scout;
}

/// The game's function: how well the ground hides a point, from 0 to 1.
inline double cover(battle::Vec2 at) { return (static_cast<int>(at.x) / 50 + static_cast<int>(at.y) / 50) % 5 * 0.25; }

inline void scout(Scout& s, const Game& /*game*/, battle::Events& out) {
  const auto count = [&s](auto test) { return std::count_if(s.enemies.begin(), s.enemies.end(), test); };
  const auto threatens = [&s](const Contact& e) {
    return e.armed && battle::distance(e.position, s.position) < s.sight;
  };
  if (std::any_of(s.enemies.begin(), s.enemies.end(), threatens)) {
    if (count([&s](const Contact& e) { return e.health > s.health; }) >= 3 && cover(s.position) <= 0.5)
      out.add(s.id, 0, static_cast<double>(s.enemies.size()));
    else
      out.add(s.id, 1, 10 + cover(s.position) * 5);
  } else if (const auto weak = count([](const Contact& e) { return e.health < 20; }); weak > 0) {
    out.add(s.id, 2, static_cast<double>(weak));
  }
}

}  // namespace scouting
