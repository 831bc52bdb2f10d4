// calls: what a game calls besides `tick`, on colonists at work. A small crowd is in the cache, and a large one is not.
#include <benchmark/benchmark.h>

#include "colony_rules.hpp"
#include "contest.hpp"
#include "workloads/colony_day.hpp"

namespace bench {
namespace {

using colony::Pawn, colony::World;

/// A world holds 2,000 colonists, so a large crowd lives in many.
struct Crowd {
  /// Calls `call(agent, pawn, world)` for each colonist.
  template <class Call>
  void each(Call call) {
    auto agent = agents.begin();
    for (World& world : worlds) {
      for (Pawn pawn{&world, 0}; pawn.i < colony::population && agent != agents.end(); ++pawn.i)
        call(*agent++, pawn, world);
    }
  }

  std::vector<World> worlds;
  std::vector<sutra::Agent> agents;
};

/// The crowd that all contestants of one size start from. Each colonist has a job and a thought.
struct Morning {
  explicit Morning(std::size_t count) {
    colony::load(rules, "base", paths);
    crowd.worlds.resize((count + colony::population - 1) / colony::population);
    crowd.agents.resize(count);
    for (World& world : crowd.worlds) world.frame = 7 * colony::frames_per_hour;  // Both timetables say "work".
    crowd.each([this](sutra::Agent& agent, Pawn& pawn, World& world) {
      world.bear(pawn.i);
      rules.spawn(agent, pawn, world, 0);
      rules.send(agent, pawn, world, "feel", colony::Feeling{colony::Thought::ate_meal});
    });
    for (std::size_t frame = 0; frame < colony::warm_up_frames; ++frame) {
      advance(crowd);
      tick(crowd);
    }
  }

  void advance(Crowd& whom) {
    paths.answer();
    for (World& world : whom.worlds) world.advance();
  }
  void tick(Crowd& whom) {
    whom.each([this](sutra::Agent& agent, Pawn& pawn, World& world) { rules.tick(agent, pawn, world, colony::dt); });
  }

  colony::PathFinder paths;
  colony::Rules rules;
  Crowd crowd;
};
using SharedMorning = std::shared_ptr<Morning>;

/// Times `call(rules, agent, pawn, world)` for each of the crowd.
template <class Call>
Entrant for_each_of(const std::shared_ptr<Crowd>& crowd, const SharedMorning& morning, Call call) {
  const auto run = [morning, crowd, call](std::size_t) {
    crowd->each([&](sutra::Agent& agent, Pawn& pawn, World& world) { call(morning->rules, agent, pawn, world); });
  };
  return {run, nullptr};
}

std::shared_ptr<Crowd> copy_of(const SharedMorning& morning) { return std::make_shared<Crowd>(morning->crowd); }
/// For calls that change nothing.
std::shared_ptr<Crowd> crowd_of(const SharedMorning& morning) { return {morning, &morning->crowd}; }

constexpr std::size_t tick_frames = 4;

/// Each round starts from the morning again, or the fastest would be one at night.
Entrant ticks(const SharedMorning& morning) {
  const auto crowd = copy_of(morning);
  return {.run = [morning, crowd](std::size_t) { morning->tick(*crowd); },
          .checksum = nullptr,
          .before =
              [morning, crowd, frame = std::size_t{0}]() mutable {
                if (frame++ % tick_frames == 0) *crowd = morning->crowd;
                morning->advance(*crowd);
              }};
}

Entrant sends(const SharedMorning& morning) {
  return for_each_of(copy_of(morning), morning, [](colony::Rules& rules, auto& agent, Pawn& pawn, World& world) {
    rules.send(agent, pawn, world, "draft", colony::Order{world.raider});
  });
}

Entrant spawns(const SharedMorning& morning) {
  const auto crowd = copy_of(morning);
  Entrant entrant = for_each_of(crowd, morning, [](colony::Rules& rules, auto& agent, Pawn& pawn, World& world) {
    rules.spawn(agent, pawn, world, 0);
  });
  entrant.before = [crowd] {
    for (sutra::Agent& agent : crowd->agents) agent = {};
  };
  return entrant;
}

Entrant attaches(const SharedMorning& morning) {
  const auto crowd = copy_of(morning);
  const sutra::Attachment how{.id = "gift", .options = {{"mood", 5}}, .seconds = 30};
  Entrant entrant = for_each_of(crowd, morning, [how](colony::Rules& rules, auto& agent, Pawn& pawn, World& world) {
    rules.attach(agent, pawn, world, "thought", how);
  });
  entrant.before = [morning, crowd] {
    crowd->each([&](auto& agent, Pawn& pawn, World& world) { morning->rules.detach(agent, pawn, world, "gift"); });
  };
  return entrant;
}

Entrant attributes(const SharedMorning& morning) {
  return for_each_of(crowd_of(morning), morning, [](colony::Rules& rules, auto& agent, Pawn& pawn, World& world) {
    benchmark::DoNotOptimize(*rules.attribute(agent, pawn, world, "mood"));
  });
}

Entrant saves(const SharedMorning& morning) {
  return for_each_of(crowd_of(morning), morning,
                     [](colony::Rules& rules, auto& agent, Pawn&, World&) { require(rules.save(agent)); });
}

Entrant restores(const SharedMorning& morning) {
  std::vector<std::string> texts;
  for (const sutra::Agent& agent : morning->crowd.agents) texts.push_back(*morning->rules.save(agent));
  const std::size_t bytes = texts.front().size();
  const auto agents = std::make_shared<std::vector<sutra::Agent>>();
  return {.run =
              [morning, agents, texts = std::move(texts)](std::size_t) {
                for (const std::string& text : texts) {
                  auto restored = morning->rules.restore_text(text);
                  require(restored);
                  agents->push_back(std::move(*restored));
                }
              },
          .checksum = nullptr,
          .remark = [bytes] { return std::to_string(bytes) + " bytes in the first save"; },
          .before = [agents] { agents->clear(); }};
}

void add_calls(Contest& contest, std::size_t count, const std::string& suffix) {
  // The first contestant to enter makes the morning, and it is freed with the last.
  const auto made = std::make_shared<std::weak_ptr<Morning>>();
  const auto add = [&](const std::string& call, std::size_t runs, Entrant (*entrant)(const SharedMorning&)) {
    const auto enter = [made, count, entrant] {
      const SharedMorning morning = made->expired() ? std::make_shared<Morning>(count) : made->lock();
      *made = morning;
      return entrant(morning);
    };
    contest.push_back(
        {"calls", call + suffix, call == "tick" ? "" : "tick" + suffix, runs, static_cast<double>(count), enter});
  };
  add("tick", tick_frames, ticks);
  add("send", 1, sends);
  add("spawn", 1, spawns);
  add("attach", 1, attaches);
  add("attribute", 1, attributes);
  add("save", 1, saves);
  add("restore", 1, restores);
}

}  // namespace

void add_call_measures(Contest& contest) {
  add_calls(contest, 100, "-100");
  add_calls(contest, 100'000, "-100k");
}

}  // namespace bench
