// colony: 2,000 colonists in an ECS for one game day, with needs, jobs, claims, moods and orders.
#include <iomanip>
#include <sstream>

#include "allocations.hpp"
#include "colony_rules.hpp"
#include "contest.hpp"
#include "workloads/colony_by_hand.hpp"
#include "workloads/colony_day.hpp"

namespace bench {
namespace {

using colony::archetype_count, colony::crew_count, colony::Day, colony::Pawn;

class RuledBrains {
 public:
  explicit RuledBrains(colony::World& world) : world_(world) {
    const std::array<const char*, archetype_count> names{"base", "hauler", "coward"};
    for (std::size_t a = 0; a < archetype_count; ++a) colony::load(rules_[a], names[a], paths_);
  }

  void run_as(Code code) {
    for (colony::Rules& each : rules_) bench::run_as(code, each);
  }

  void spawn(std::size_t i) {
    Crew& crew = crews_[i % crew_count];
    rows_[i] = crew.pawns.size();
    crew.pawns.push_back({&world_, i});
    rules(i).spawn(crew.agents.emplace_back(), crew.pawns.back(), world_, i);
  }
  void kill(std::size_t i) {
    rules(i).stop(agent(i), pawn(i), world_);
    Crew& crew = crews_[i % crew_count];
    const std::size_t last = crew.pawns.back().i;
    if (last != i) {
      agent(i) = std::move(agent(last));
      pawn(i) = pawn(last);
      rows_[last] = rows_[i];
    }
    crew.agents.pop_back();
    crew.pawns.pop_back();
  }

  void think() {
    for (std::size_t c = 0; c < crew_count; ++c)
      require(rules(c).tick_all(crews_[c].agents, crews_[c].pawns, world_, colony::dt, crews_[c].events));
    for (std::size_t c = 0; c < crew_count; ++c) rules(c).deliver(crews_[c].events, crews_[c].pawns, world_);
    handles_ = paths_.answer();
  }

  void feel(std::size_t i, colony::Thought kind) {
    rules(i).send(agent(i), pawn(i), world_, "feel", colony::Feeling{kind});
  }
  void draft(std::size_t i, colony::Vec2 at) { rules(i).send(agent(i), pawn(i), world_, "draft", colony::Order{at}); }
  void undraft(std::size_t i) { rules(i).send(agent(i), pawn(i), world_, "undraft"); }

  /// The task handles that the last `think` took.
  [[nodiscard]] std::size_t handles() const { return handles_; }

  [[nodiscard]] std::string sizes() const {
    std::size_t sum = 0;
    std::size_t most = 0;
    for (const Crew& crew : crews_) {
      for (const sutra::Agent& each : crew.agents) {
        sum += each.bytes();
        most = std::max(most, each.bytes());
      }
    }
    return std::to_string(sum / colony::population) + " bytes an agent, " + std::to_string(most) + " at most";
  }

 private:
  struct Crew {
    std::vector<sutra::Agent> agents;
    std::vector<Pawn> pawns;
    sutra::EventBuffer events;
  };

  colony::Rules& rules(std::size_t colonist_or_crew) { return rules_[colonist_or_crew % archetype_count]; }
  sutra::Agent& agent(std::size_t i) { return crews_[i % crew_count].agents[rows_[i]]; }
  Pawn& pawn(std::size_t i) { return crews_[i % crew_count].pawns[rows_[i]]; }

  colony::World& world_;
  colony::PathFinder paths_;
  std::array<colony::Rules, archetype_count> rules_;
  std::array<Crew, crew_count> crews_;
  colony::Column<std::size_t> rows_{};
  std::size_t handles_ = 0;
};

template <class Brains>
using Today = std::shared_ptr<std::optional<Day<Brains>>>;

/// Each round plays the same day from its start, and its checksum is the world's hash at the end.
template <class Brains>
Entrant play(const Today<Brains>& today) {
  return {.run = [today](std::size_t) { (*today)->decide(); },
          .checksum = [today] { return (*today)->is_over() ? (*today)->world.hash() : 0; },
          .before =
              [today] {
                if (!*today || (*today)->is_over()) today->emplace();
                (*today)->world.advance();
              }};
}

Entrant colony_by_hand() { return play(std::make_shared<std::optional<Day<colony::HandBrains>>>()); }

/// Totals over the frames in which nobody dies, is born or gets an order.
struct SteadyFrames {
  [[nodiscard]] std::string means() const {
    std::ostringstream text;
    text << std::fixed << std::setprecision(1) << static_cast<double>(allocated) / frames << " allocations and "
         << static_cast<double>(handles) / frames << " task handles in a steady frame";
    return text.str();
  }

  double frames = 0;
  std::size_t allocated = 0;
  std::size_t handles = 0;
};

Entrant colony_by_rules(Code code) {
  const auto today = std::make_shared<std::optional<Day<RuledBrains>>>();
  const auto steady = std::make_shared<SteadyFrames>();
  Entrant entrant = play(today);
  entrant.before = [today, code, begin_frame = entrant.before] {
    const bool is_new_day = !*today || (*today)->is_over();
    begin_frame();
    if (is_new_day) (*today)->brains.run_as(code);
  };
  entrant.run = [today, steady](std::size_t) {
    Day<RuledBrains>& day = **today;
    const std::size_t before = allocations();
    day.decide();
    if (day.has_death() || day.has_orders()) return;
    ++steady->frames;
    steady->allocated += allocations() - before;
    steady->handles += day.brains.handles();
  };
  entrant.remark = [today, steady] { return (*today)->brains.sizes() + ", " + steady->means(); };
  return entrant;
}

}  // namespace

void add_colony_workload(Contest& contest) {
  contest.push_back({"colony", "hand", "", colony::day_frames, colony::population, colony_by_hand});
  add_agents(contest, colony_by_rules);
}

}  // namespace bench
