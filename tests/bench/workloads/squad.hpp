// The stealth squad's guard.json as a programmer would write it, at 60 ticks a second.
#pragma once

#include <array>
#include <stealth_squad/level.hpp>

#include "battle.hpp"

namespace squad {

enum Heard : std::uint8_t { shot, shouted };

/// Four guards to a squad, on a field of 120 by 60 that three intruders cross. A fourth is dead.
struct Field {
  static constexpr double dt = 1.0 / 60;

  static constexpr std::size_t guard_count = 10'000;
  static constexpr std::array<const char*, 3> archetypes{"guard", "scout", "heavy"};  // The guards take them in turn.

  Field() {
    std::uint64_t state = 1;
    const auto below = [&state](double limit) {
      state = state * 6364136223846793005ULL + 1442695040888963407ULL;
      return static_cast<double>(state >> 48U) / 65536 * limit;
    };
    for (int i = 0; i < 3; ++i) level.pillars.push_back({{30.0 + 30 * i, 22.0 + 8 * i}, 2});
    for (int i = 0; i < 8; ++i) level.covers.push_back({{below(120), below(60)}, 1.0 + i % 2});
    for (std::uint32_t i = 0; i < 4; ++i) level.intruders.push_back(ActorId{i});
    level.squads.resize(guard_count / 4);
    for (std::uint32_t i = 0; i < guard_count; ++i) {
      const Point post{below(120), below(60)};
      guards.push_back({ActorId{i + 4},
                        archetypes.at(i % 3),
                        static_cast<int>(i / 4),
                        post,
                        {post, {post.x + below(12), post.y}, {post.x, post.y + below(12)}},
                        10 + below(150),
                        1.5 + below(1.5)});
    }
  }

  [[nodiscard]] Actor* find(ActorId id) {
    return static_cast<std::size_t>(id) < intruders.size() ? &intruders.at(static_cast<std::size_t>(id)) : nullptr;
  }

  /// Moves and heals the intruders. Once in two seconds, one of them makes a noise.
  std::optional<Point> begin_frame() {
    ++frame;
    out.clear();
    for (std::size_t i = 0; i < intruders.size(); ++i) {
      intruders.at(i).position = {std::fmod(static_cast<double>(frame) * 2.5 * dt + 40.0 * static_cast<double>(i), 120),
                                  12 + 18.0 * static_cast<double>(i)};
      intruders.at(i).health = 100;
    }
    return frame % 120 == 0 ? std::optional(intruders.at(frame / 120 % 3).position) : std::nullopt;
  }

  void record(const Actor& guard, Heard what, Point at) {
    out.add(static_cast<std::int32_t>(guard.id), what, at.x + at.y);
  }

  [[nodiscard]] std::uint64_t checksum() const {
    double sum = 0;
    for (const Actor& guard : guards) sum += std::fabs(guard.position.x + 3 * guard.position.y);
    return out.checksum() + static_cast<std::uint64_t>(sum * 1024);
  }

  Level level;
  std::vector<Actor> guards;
  std::array<Actor, 3> intruders{};
  std::size_t frame = 0;
  battle::Events out;
};

class Mind {
 public:
  explicit Mind(const Actor& guard) {
    if (guard.archetype == "scout") traits_ = {16, 50, 6};
    if (guard.archetype == "heavy") traits_ = {9, 20, 12};
  }

  void hear(const Actor& guard, Point at, double loudness) {
    if (distance(guard.position, at) >= loudness) return;
    lead_ = at;
    suspicion_ = std::max(suspicion_, 0.6);
  }

  void tick(Actor& guard, Field& field, int& attackers) {
    if (now_++ % 15 == 0) look(guard, field);
    if (state_ != State::combat && suspicion_ >= 1 && field.find(foe_) != nullptr) {
      enter(State::combat, attackers);
      field.record(guard, shouted, lead_);
    } else if (state_ == State::patrol ? suspicion_ >= 0.5 : state_ == State::combat && suspicion_ < 1) {
      enter(State::search, attackers);
    } else if (state_ == State::search && round_ == offsets.size()) {
      enter(State::patrol, attackers);
    }
    if (state_ == State::patrol)
      patrol(guard);
    else if (state_ == State::search)
      search(guard, field.level);
    else
      fight(guard, field, attackers);
  }

 private:
  enum class State : std::uint8_t { patrol, search, combat };
  enum class Doing : std::uint8_t { nothing, walking, waiting, aiming };
  struct Traits {
    double sight = 12, nerve = 40, damage = 6;
  };
  static constexpr ActorId nobody{~0U};
  static constexpr std::array<Point, 3> offsets{{{0, 0}, {3, 0}, {-2, 2}}};

  void look(const Actor& guard, Field& field) {
    const Actor* foe = nullptr;
    double worst = 0;
    foe_ = nobody;
    for (const ActorId id : field.level.intruders) {
      const Actor* other = field.find(id);
      if (other == nullptr) continue;
      const double gap = distance(guard.position, other->position);
      if (gap >= traits_.sight || !line_of_sight(field.level, guard.position, other->position)) continue;
      if (const double threat = other->health / 20 - gap; foe == nullptr || threat > worst) {
        foe = other;
        foe_ = id;
        worst = threat;
      }
    }
    if (foe == nullptr) {
      suspicion_ = std::max(suspicion_ - 0.02, 0.0);
      return;
    }
    lead_ = foe->position;
    suspicion_ = std::min(suspicion_ + (0.5 + (0.1 - 0.5) * (distance(guard.position, lead_) / traits_.sight)), 1.5);
  }

  void drop_token(int& attackers) {
    if (doing_ != Doing::aiming) return;
    --attackers;
    doing_ = Doing::nothing;
  }

  void enter(State state, int& attackers) {
    drop_token(attackers);
    state_ = state;
    doing_ = Doing::nothing;
    round_ = 0;
  }

  /// Walks to the goal and rests there. Says whether that is over.
  bool visit(Actor& guard, Point goal, double haste, std::uint32_t rest) {
    if (doing_ != Doing::waiting) {
      doing_ = walk(guard, goal, Field::dt * haste) ? Doing::waiting : Doing::walking;
      due_ = now_ + rest;
      return false;
    }
    if (now_ >= due_) doing_ = Doing::nothing;
    return now_ >= due_;
  }

  void patrol(Actor& guard) {
    while (stop_ < guard.route.size() && visit(guard, guard.route[stop_], 1, 60)) ++stop_;
    if (stop_ == guard.route.size()) stop_ = 0;
  }

  void search(Actor& guard, const Level& level) {
    for (; round_ < offsets.size(); ++round_) {
      if (doing_ == Doing::nothing) {
        const std::optional<Point> spot =
            floor_at(level, {lead_.x + offsets.at(round_).x, lead_.y + offsets.at(round_).y});
        if (!spot) continue;
        goal_ = *spot;
      }
      if (!visit(guard, goal_, 1, 30)) return;
    }
  }

  void fight(Actor& guard, Field& field, int& attackers) {
    Actor* foe = field.find(foe_);
    if (foe == nullptr || guard.health < traits_.nerve) {
      drop_token(attackers);
    } else if (doing_ != Doing::aiming && attackers < 2) {
      ++attackers;
      doing_ = Doing::aiming;
      due_ = now_ + 30;
    }
    if (doing_ != Doing::aiming) return hide(guard, field.level);
    if (now_ < due_) return;
    field.record(guard, shot, foe->position);
    foe->health -= traits_.damage;
    drop_token(attackers);
  }

  void hide(Actor& guard, const Level& level) {
    double best = -1e300;
    for (std::size_t i = 0; doing_ == Doing::nothing && i < level.covers.size(); ++i) {
      const Cover& cover = level.covers[i];
      const double safety = cover.height * 4 + distance(cover.at, lead_) / 2 - distance(cover.at, guard.position);
      if (safety > best) goal_ = cover.at;
      best = std::max(best, safety);
    }
    visit(guard, goal_, 2, 60);
  }

  Traits traits_;
  Point lead_;
  Point goal_;
  double suspicion_ = 0;
  ActorId foe_ = nobody;
  std::uint32_t now_ = 0;
  std::uint32_t due_ = 0;
  std::uint8_t round_ = 0;
  std::uint8_t stop_ = 0;  // Of the patrol, which goes on where it was.
  State state_ = State::patrol;
  Doing doing_ = Doing::nothing;
};

}  // namespace squad
