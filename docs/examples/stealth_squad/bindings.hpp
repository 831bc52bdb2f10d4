// What the rule files may read, write and ask for.
#pragma once

#include <sutra/sutra.hpp>

#include "level.hpp"

namespace squad {

using Rules = sutra::Sutra<Actor, Level>;

struct Move {
  Point to{};
  std::optional<double> haste{};
};

struct SpotQuery {
  Point near{};
};

struct Spot {
  Point at{};
};

struct Noise {
  Point at{};
  double loudness = 0;
};

inline void bind(Rules& rules) {
  rules.field("x", &Point::x).field("y", &Point::y).field("at", &Cover::at).field("height", &Cover::height);
  rules.field("archetype", &Actor::archetype).field("squad", &Actor::squad).field("position", &Actor::position);
  rules.field("route", &Actor::route).field("health", &Actor::health).field("speed", &Actor::speed);
  rules.field("covers", &Level::covers).field("guards", &Level::guards).field("intruders", &Level::intruders);
  rules.field("squads", &Level::squads);

  rules.add_function("lineOfSight", [](const Actor&, const Level& level, Point from, Point to) {
    return line_of_sight(level, from, to);
  });
  rules.describe("lineOfSight", "Whether no pillar stands between two points.");

  rules.field("to", &Move::to).field("haste", &Move::haste);
  rules.add_task<sutra::NoState, Move>("moveTo", [](Actor& actor, const sutra::Task& task, const Move& move) {
    return walk(actor, move.to, task.dt() * move.haste.value_or(1)) ? sutra::success : sutra::running;
  });
  rules.describe("moveTo", "Walks straight to a point, at its speed times the haste.");

  rules.field("near", &SpotQuery::near).field("at", &Spot::at);
  rules.add_task<sutra::NoState, SpotQuery, Spot>(
      "findSpot", [](const Actor&, const Level& level, const sutra::Task&, const SpotQuery& query, Spot& found) {
        const std::optional<Point> tile = floor_at(level, query.near);
        if (tile) found.at = *tile;
        return tile ? sutra::success : sutra::failure;
      });
  rules.describe("findSpot", "Gives a place to stand near a point, or fails.");

  rules.field("at", &Noise::at).field("loudness", &Noise::loudness).add_event<Noise>("noise");
  rules.describe("noise", "A sound that carries as far as its loudness. Every guard is told of it.");
  rules.describe("shoot", "The flash and the bang. The rules deal the damage.");
}

}  // namespace squad
