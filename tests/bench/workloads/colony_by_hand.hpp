// The rules in colony/ as a programmer would write them.
#pragma once

#include <vector>

#include "colony.hpp"

namespace colony {

class HandBrains {
 public:
  explicit HandBrains(World& world) : world_(world) {}

  void spawn(std::size_t i) {
    minds_[i] = {};
    crews_[i % crew_count].push_back(i);
  }
  void kill(std::size_t i) {
    if (world_.item(minds_[i].target) != nullptr) world_.release(i, minds_[i].target);
    std::vector<std::size_t>& crew = crews_[i % crew_count];
    *std::find(crew.begin(), crew.end(), i) = crew.back();
    crew.pop_back();
  }

  void think() {
    for (std::size_t crew = 0; crew < crew_count; ++crew) {
      for (const std::size_t i : crews_[crew]) tick(i, minds_[i], archetypes[crew % archetype_count]);
    }
    for (const Deed& deed : deeds_) {
      if (deed.consumes)
        world_.consume(deed.who, deed.item);
      else
        world_.release(deed.who, deed.item);
    }
    for (const Request& request : requests_) {
      minds_[request.who].path = find_path(request.from, request.to);
      minds_[request.who].corner = 0;
    }
    deeds_.clear();
    requests_.clear();
  }

  void feel(std::size_t i, Thought thought) {
    Mind& mind = minds_[i];
    const Effect& effect = effects[static_cast<std::size_t>(thought)];
    std::uint8_t& felt = mind.felt[static_cast<std::size_t>(thought)];
    mind.expires[effect.first + felt] = mind.clock + effect.seconds * fps;
    felt = static_cast<std::uint8_t>((felt + 1U) % effect.stack);
  }
  void draft(std::size_t i, Vec2 at) {
    minds_[i].drafted = true;
    minds_[i].post = at;
  }
  void undraft(std::size_t i) { minds_[i].drafted = false; }

 private:
  enum Choice : std::uint8_t { flee, eat, sleep, haul, build, idle, none };
  enum class Outcome : std::uint8_t { failed, running, done };
  // What `corner` is, when it is not the index of one.
  static constexpr std::uint8_t awaiting_path = 3;
  static constexpr std::uint8_t no_path = 4;

  struct Archetype {
    double appetite, haul_weight, build_weight, fear_radius, break_point;
  };
  struct Effect {
    int mood, seconds;
    std::size_t stack, first;
  };
  static constexpr std::array<Archetype, archetype_count> archetypes{
      {{1.2, 0.4, 0.41, 10, 25}, {1.5, 0.5, 0.41, 10, 25}, {1.2, 0.4, 0.41, 20, 35}}};
  static constexpr std::array<Effect, 3> effects{{{6, 40, 1, 0}, {3, 30, 3, 1}, {-12, 45, 5, 4}}};

  struct Mind {
    Path path{};
    Vec2 post;
    int clock = 0;
    int since = 0;
    std::array<int, 9> expires{};
    ItemId target;
    std::array<std::uint8_t, 3> felt{};
    std::uint8_t corner = no_path;
    Choice choice = none;
    Choice job = none;
    bool arrived = false;
    bool drafted = false;
    bool obeying = false;
    bool sulking = false;
  };
  struct Deed {
    std::size_t who;
    ItemId item;
    bool consumes;
  };
  struct Request {
    std::size_t who;
    Vec2 from, to;
  };

  [[nodiscard]] float pace(std::size_t i, const Mind& mind) const {
    return world_.speed[i] * (mind.sulking ? 0.5F : 1.0F);
  }

  void let_go(std::size_t i, Mind& mind) {
    if (world_.item(mind.target) != nullptr) deeds_.push_back({i, mind.target, false});
    mind.target = {};
    mind.job = none;
  }

  static bool needs_item(Choice choice) { return choice == eat || choice == haul || choice == build; }

  void end(std::size_t i, Mind& mind) {
    if (!mind.drafted && needs_item(mind.choice)) let_go(i, mind);
    mind.choice = none;
    mind.arrived = false;
    mind.corner = no_path;
  }

  /// Says whether it has arrived.
  bool go_to(std::size_t i, Mind& mind, Vec2 to) {
    if (mind.corner == no_path) {
      requests_.push_back({i, world_.position[i], to});
      mind.corner = awaiting_path;
    }
    while (mind.corner < mind.path.size() && world_.step(i, mind.path[mind.corner], pace(i, mind))) {
      if (++mind.corner < mind.path.size()) continue;
      mind.corner = no_path;
      return true;
    }
    return false;
  }

  void brood(std::size_t i, Mind& mind, const Archetype& archetype) {
    float mood = world_.mood[i];
    for (const Effect& effect : effects) {
      for (std::size_t k = 0; k < effect.stack; ++k)
        mood += static_cast<float>(mind.expires[effect.first + k] > mind.clock ? effect.mood : 0);
    }
    if (!mind.sulking && mood < archetype.break_point) {
      mind.sulking = true;
      ++world_.sulks;
    } else if (mind.sulking && mood > archetype.break_point + 10) {
      mind.sulking = false;
    }
  }

  void tick(std::size_t i, Mind& mind, const Archetype& archetype) {
    ++mind.clock;
    brood(i, mind, archetype);
    if (mind.drafted != mind.obeying) {
      end(i, mind);
      mind.obeying = mind.drafted;
    }
    if (mind.obeying)
      mind.arrived = mind.arrived || go_to(i, mind, mind.post);
    else
      choose(i, mind, archetype);
  }

  void choose(std::size_t i, Mind& mind, const Archetype& archetype) {
    const Shift shift = world_.timetable(i)[world_.hour];
    const Vec2 at = world_.position[i];
    const double dx = double{at.x} - world_.raider.x;
    const double dy = double{at.y} - world_.raider.y;
    const double danger = std::sqrt(dx * dx + dy * dy);
    std::array<double, none> scores{danger < archetype.fear_radius ? 3.0 : 0,
                                    world_.food[i] < 0.5F ? (1.0 - world_.food[i]) * archetype.appetite : 0,
                                    shift == Shift::sleep ? 0.7 : (world_.rest[i] < 0.15F ? 0.9 : 0),
                                    shift == Shift::work ? archetype.haul_weight + (mind.job == haul ? 0.1 : 0) : 0,
                                    shift == Shift::work ? archetype.build_weight + (mind.job == build ? 0.1 : 0) : 0,
                                    0.05};
    if (mind.choice != none) {
      if (scores[mind.choice] > 0)
        scores[mind.choice] += 0.25;
      else
        end(i, mind);
    }
    for (;;) {
      const auto best = static_cast<Choice>(std::max_element(scores.begin(), scores.end()) - scores.begin());
      if (best != mind.choice) end(i, mind);
      if (best == flee) {
        const double scale = danger > 0 ? 1 / danger : 0;
        const Vec2 to{static_cast<float>(at.x + dx * scale * 5), static_cast<float>(at.y + dy * scale * 5)};
        mind.choice = flee;
        if (world_.step(i, to, pace(i, mind) * 1.5F)) end(i, mind);
        return;
      }
      const Outcome outcome = work(i, mind, best);
      if (outcome == Outcome::done) end(i, mind);
      if (outcome != Outcome::failed) return;
      scores[best] = 0;
    }
  }

  /// False if there is nothing to claim.
  bool begin(std::size_t i, Mind& mind, Choice what) {
    if (needs_item(what) && (world_.item(mind.target) == nullptr || mind.job != what)) {
      let_go(i, mind);
      mind.target = world_.claim(i, what == eat ? Kind::meal : (what == haul ? Kind::crate : Kind::site));
      if (mind.target.generation == 0) return false;
      mind.job = what;
    }
    mind.choice = what;
    mind.since = mind.clock;
    mind.arrived = what == idle || (what == haul && world_.carrying[i]);
    return true;
  }

  Outcome work(std::size_t i, Mind& mind, Choice what) {
    if (mind.choice == none && !begin(i, mind, what)) return Outcome::failed;
    if (!mind.arrived) {
      if (!go_to(i, mind, what == sleep ? world_.bed[i] : world_.items[mind.target.index].position))
        return Outcome::running;
      mind.arrived = true;
      mind.since = mind.clock;
      if (what == haul) world_.carrying[i] = true;
    }
    if (!finish(i, mind, what)) return Outcome::running;
    if (needs_item(what)) deeds_.push_back({i, mind.target, true});
    if (what == eat) feel(i, Thought::ate_meal);
    if (what == build) feel(i, Thought::built_something);
    return Outcome::done;
  }

  /// The part of a job that comes after the walk. Says whether it is over.
  bool finish(std::size_t i, Mind& mind, Choice what) {
    switch (what) {
      case eat: return mind.clock - mind.since >= 2 * fps;
      case sleep: return world_.sleep(i);
      case haul: return go_to(i, mind, world_.bed[i]);
      case build: return world_.build(mind.target);
      default: return mind.clock - mind.since >= fps;
    }
  }

  World& world_;
  Column<Mind> minds_{};
  std::array<std::vector<std::size_t>, crew_count> crews_;
  std::vector<Deed> deeds_;
  std::vector<Request> requests_;
};

}  // namespace colony
