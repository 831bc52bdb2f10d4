// Plain data. The rule files give it its values and its meaning.
#pragma once

#include <entt/entity/entity.hpp>
#include <string>

#include "map.hpp"

struct Prices {
  int archer = 0;
  int frost = 0;
  int cannon = 0;
};

/// The game state, which every rule file sees as `game`.
struct Level {
  int gold = 0;
  int lives = 0;
  int round = 0;
  int creeps = 0;  // On the map, or waiting in a spawner.
  Prices prices{};
  std::string news{};
  bool over = false;
};

struct Director {
  entt::entity id = entt::null;
};

struct Spawner {
  entt::entity id = entt::null;
  int lane = 0;
  int count = 0;
};

struct Tower {
  entt::entity id = entt::null;
  Point at{};
  int rank = 0;
  double range = 0;
};

struct Creep {
  entt::entity id = entt::null;
  int lane = 0;
  double way_left = 0;
  double health = 0;
  double max_health = 0;
  double speed = 0;
  double armour = 0;
  double size = 0;
  int bounty = 0;
  int harm = 0;

  [[nodiscard]] Point at() const { return point_on(lane, way_left); }
};

/// The data of the task "walk".
struct Walk {
  double speed = 0;
};

/// The data of a tower's "fire", and then a thing that flies. It decides nothing, so it has no rules.
struct Shot {
  entt::entity target = entt::null;
  double damage = 0;
  double splash = 0;
  double chill = 0;
  Point at{};
};
