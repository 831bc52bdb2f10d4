// The game of the rules in rules/.
#pragma once

#include "support.hpp"

enum class Stance : std::uint8_t { shy = 3, bold = 9 };

struct Sentry {
  float health = 50;
  int ammo = 2;
  bool alert = true;
  Stance stance = Stance::bold;
  Vec2 position{3, 4};
};

/// As another platform or another build might lay it out.
struct PaddedSentry {
  std::string debug_name{};
  Vec2 position{3, 4};
  bool other = false;
  Stance stance = Stance::bold;
  char letter = 0;
  bool alert = true;
  int ammo = 2;
  float health = 50;
};

struct Spot {
  double x = 0;
  double y = 0;
};

struct Post {
  double a = 0;
  double b = 0;
  double c = 0;
  Spot from{};
  Spot to{};
  Vec2 player{};
};

template <class S = Sentry>
struct SentryRules : Recorded<S, Post> {
  SentryRules() {
    this->template enumeration<Stance>({{"SHY", Stance::shy}, {"BOLD", Stance::bold}});
    this->field("health", &S::health).field("ammo", &S::ammo).field("alert", &S::alert).field("stance", &S::stance);
    this->field("position", &S::position).field("x", &Vec2::x).field("y", &Vec2::y).field("player", &Post::player);
    this->field("a", &Post::a).field("b", &Post::b).field("c", &Post::c).field("from", &Post::from);
    this->field("to", &Post::to).field("x", &Spot::x).field("y", &Spot::y);
    this->template add_task<int>(
        "aim", [](S&, const sutra::Task&, int& ticks) { return ticks++ < 1 ? sutra::running : sutra::success; });
  }

  void open(const std::string& name) { must(this->reload(path_of(name))); }
  static std::string path_of(const std::string& name) { return SUTRA_SOURCE "/tests/native/rules/" + name + ".json"; }

  /// The events of a new sentry's first ticks, and its save after them.
  Strings play() {
    S sentry;
    sutra::Agent agent = this->spawn(sentry, post, 1);
    for (int tick = 0; tick < 7; ++tick) this->tick(agent, sentry, post, 0.5);
    this->events.push_back(*this->save(agent));
    return this->take();
  }

  Post post;
};
