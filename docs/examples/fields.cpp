#include <cmath>
#include <iostream>
#include <sutra/sutra.hpp>

struct Vec2 {
  float x = 0;
  float y = 0;
};

struct Handle {
  std::size_t index;
};

struct Game {
  Vec2 player;
};

int main() {
  std::vector<Vec2> positions{{3, 0}, {3, 9}};

  sutra::Sutra<Handle, Game> rules;
  rules.field("x", &Vec2::x).field("y", &Vec2::y);  // Of every Vec2, wherever it stands.
  rules.field("player", &Game::player);             // Read as game.player.
  rules.field(
      "position", [&](const Handle& h) { return positions[h.index]; },
      [&](Handle& h, Vec2 value) { positions[h.index] = value; });

  rules.add_function("lineOfSight", [](Vec2 from, Vec2 to) { return std::abs(from.y - to.y) < 1; });
  rules.when("lineOfSight(position, game.player)").set({{"position.x", sutra::expr("position.x - 1")}});

  Game game;
  for (Handle handle : {Handle{0}, Handle{1}}) rules.tick(handle, game);
  std::cout << positions[0].x << " " << positions[1].x << "\n";
}
