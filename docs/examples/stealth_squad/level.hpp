// What the game is made of, and what its engine can answer. None of it knows of suspicion, searching or tokens.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace squad {

struct Point {
  double x = 0;
  double y = 0;
};

enum class ActorId : std::uint32_t {};

struct Actor {
  ActorId id{};
  std::string archetype{};
  int squad = 0;
  Point position{};
  std::vector<Point> route{};
  double health = 0;
  double speed = 0;
};

struct Cover {
  Point at{};
  double height = 0;
};

struct Pillar {
  Point at{};
  double radius = 0;
};

/// The game state, which the rules see as `game`.
struct Level {
  std::vector<Pillar> pillars{};
  std::vector<Cover> covers{};
  // These keep the handles of the dead too, which the rules find absent.
  std::vector<ActorId> guards{};
  std::vector<ActorId> intruders{};
  /// For each squad, numbers that its members share under any names that the rules choose.
  std::vector<std::map<std::string, double, std::less<>>> squads{};
};

[[nodiscard]] inline double distance(Point a, Point b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

[[nodiscard]] inline bool line_of_sight(const Level& level, Point from, Point to) {
  const Point way{to.x - from.x, to.y - from.y};
  const double squared = std::max(way.x * way.x + way.y * way.y, 1e-9);
  return std::none_of(level.pillars.begin(), level.pillars.end(), [&](const Pillar& pillar) {
    const double share =
        std::clamp(((pillar.at.x - from.x) * way.x + (pillar.at.y - from.y) * way.y) / squared, 0.0, 1.0);
    return distance(pillar.at, {from.x + way.x * share, from.y + way.y * share}) < pillar.radius;
  });
}

/// The middle of the floor tile that is there, unless a pillar stands on it.
[[nodiscard]] inline std::optional<Point> floor_at(const Level& level, Point near) {
  const Point tile{std::floor(near.x) + 0.5, std::floor(near.y) + 0.5};
  return line_of_sight(level, tile, tile) ? std::optional(tile) : std::nullopt;
}

/// Says whether it has arrived.
inline bool walk(Actor& actor, Point to, double seconds) {
  const double left = distance(actor.position, to);
  const double step = actor.speed * seconds;
  Point& at = actor.position;
  at = left <= step ? to : Point{at.x + (to.x - at.x) * step / left, at.y + (to.y - at.y) * step / left};
  return left <= step;
}

}  // namespace squad
