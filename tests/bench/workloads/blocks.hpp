// states.json and events.json as a programmer would write them, at 60 ticks a second.
#pragma once

#include "world.hpp"

namespace bench {

class Moods {
 public:
  void tick(const Entity& e, Events& out) {
    if (mood_ != flee && e.health < 25) return enter(flee, e, out);
    switch (mood_) {
      case flee:
        if (e.health >= 25) enter(idle, e, out);
        break;
      case idle:
        if (e.distance < 60) enter(chase, e, out);
        break;
      case chase:
        if (e.distance >= 60) return enter(idle, e, out);
        if (e.distance < 20) enter(attack, e, out);
        break;
      case attack:
        if (--ticks_left_ == 0) enter(chase, e, out);
        break;
    }
  }

 private:
  enum Mood : std::uint8_t { idle, chase, attack, flee };

  void enter(Mood next, const Entity& e, Events& out) {
    mood_ = next;
    ticks_left_ = 15;
    out.add(e.id, next);
  }

  Mood mood_ = idle;
  std::uint8_t ticks_left_ = 0;
};

inline void take_damage(const Entity& e, double amount, Events& out) {
  if (e.alerted) return out.add(e.id, 0);
  if (e.armed) amount /= 2;
  out.add(e.id, e.health <= amount ? 2 : 1);
}

}  // namespace bench
