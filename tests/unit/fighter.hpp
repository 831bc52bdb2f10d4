// The entity and the game state of the random expressions. They extend Enemy and World, so all random rules fit them.
#pragma once

#include "random_rules.hpp"

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

struct Spot {
  double x = 0;
  double y = 0;
};

struct Tile {
  int x = 0;
  int y = 0;
};

struct Ally {
  float health = 0;
  int level = 0;
  bool armed = false;
  Vec2 position{};
};

struct Fighter : Enemy {
  Vec3 aim{};
  Spot home{};
  Tile tile{};
  std::optional<float> shield{};
  std::vector<Ally> allies{};
  int rage = 0;     ///< Bound through a getter and a setter.
  float speed = 0;  ///< This and `armour` are attributes in rules with blocks.
  int armour = 0;
};

struct Arena : World {
  Vec2 player{};
  float difficulty = 1;
  double heat = 0;
  std::int64_t tally = 0;
  std::string phase{};
};

/// Small values for the most part, so that most arithmetic has an answer, and now and then the edges of a type.
Fighter random_fighter(RandomRules& random);
Arena random_arena(RandomRules& random);

json to_json(const Fighter& fighter);
json to_json(const Arena& arena);

/// One line with each double as its bits. All NaNs are one word, as their sign and payload are the processor's choice.
std::string exact(const json& value);
inline std::string exact(const Fighter& fighter) { return exact(to_json(fighter)); }
inline std::string exact(const Arena& arena) { return exact(to_json(arena)); }

/// What a callback does to fields that rules often read. `turn` chooses the change.
void meddle(Fighter& fighter, int turn);
void meddle(json& fighter, int turn);
