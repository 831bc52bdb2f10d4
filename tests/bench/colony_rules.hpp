// All that joins the colony to its rules.
#pragma once

#include <sutra/sutra.hpp>

#include "workloads/colony.hpp"

namespace colony {

/// The entity is a row of the ECS, and getters reach its columns.
struct Pawn {
  World* world = nullptr;
  std::size_t i = 0;
};

// The data of the events "feel" and "draft".
struct Feeling {
  Thought kind{};
};
struct Order {
  Vec2 at;
};

/// Answers the task `findPath` after the ticks, as a game's path finder would.
class PathFinder {
 public:
  void ask(Vec2 from, Vec2 to, sutra::TaskHandle answer) { requests_.push_back({from, to, std::move(answer)}); }
  /// Gives the number of requests. Each answer is a vector, which is one allocation of the game's own.
  std::size_t answer();

 private:
  struct Request {
    Vec2 from, to;
    sutra::TaskHandle answer;
  };
  std::vector<Request> requests_;
};

using Rules = sutra::Sutra<Pawn, const World>;

/// Binds the game and loads the archetype, or ends the program.
void load(Rules& rules, const std::string& archetype, PathFinder& paths);

}  // namespace colony
