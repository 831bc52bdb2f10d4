// One game day of the colony, whoever makes the decisions.
#pragma once

#include "colony.hpp"

namespace colony {

inline constexpr std::size_t warm_up_frames = 64;
inline constexpr std::size_t day_frames = 24 * frames_per_hour;

/// `Brains` is made from the world, and has `spawn`, `kill`, `think`, `feel`, `draft` and `undraft`.
template <class Brains>
struct Day {
  Day() {
    for (std::size_t i = 0; i < population; ++i) bear(i);
    while (world.frame < warm_up_frames) {
      world.advance();
      decide();
    }
  }

  [[nodiscard]] bool is_over() const { return world.frame == warm_up_frames + day_frames; }
  [[nodiscard]] bool has_death() const { return world.frame % 8 == 0; }
  [[nodiscard]] bool has_orders() const { return world.frame % 256 == 100; }

  /// The AI's part of a frame, which comes after `world.advance()`.
  void decide() {
    brains.think();
    if (has_death()) replace_one();
    if (has_orders()) give_orders();
  }

  World world;
  Brains brains{world};

 private:
  void bear(std::size_t i) {
    world.bear(i);
    brains.spawn(i);
  }

  /// A death, which the neighbours see, and a birth in the first free place.
  void replace_one() {
    std::size_t dead = world.roll(capacity);
    while (!world.alive[dead]) dead = (dead + 1) % capacity;
    brains.kill(dead);
    world.alive[dead] = false;
    for (std::size_t i = dead < 5 ? 0 : dead - 5; i < std::min(dead + 6, capacity); ++i) {
      if (world.alive[i]) brains.feel(i, Thought::saw_death);
    }
    bear(static_cast<std::size_t>(std::find(world.alive.begin(), world.alive.end(), false) - world.alive.begin()));
  }

  /// One in twenty is drafted for eight seconds.
  void give_orders() {
    for (std::size_t i = world.frame / 512 % 20; i < capacity; i += 20) {
      if (!world.alive[i]) continue;
      if (world.frame % 512 == 100)
        brains.draft(i, World::moved(world.bed[i], 6, 0));
      else
        brains.undraft(i);
    }
  }
};

}  // namespace colony
