// Every way to run rules with random expressions gives what a plain loop of ticks over structs gives.
#include <set>
#include <sutra/tracer.hpp>

#include "computed_rules.hpp"
#include "fighter_columns.hpp"
#include "fighter_rules.hpp"

namespace {

// The sanitizers' builds are unoptimised and some fifty times slower.
#ifdef NDEBUG
constexpr std::uint64_t seeds = 50;
#else
constexpr std::uint64_t seeds = 12;
#endif

/// What a test has compared, so that it cannot pass on rules that do nothing or always fail.
struct Seen {
  template <class Rules>
  void add(const Rules& rules) {
    events += rules.events;
    errors += rules.errors;
  }
  void check(std::size_t events_a_seed, std::size_t errors_in_ten_seeds) const {
    CHECK(events > events_a_seed * seeds);
    CHECK(errors > errors_in_ten_seeds * seeds / 10);
    CHECK(events > errors);
  }

  std::size_t events = 0;
  std::size_t errors = 0;
};

std::string with_agents(std::uint64_t seed, Dialect dialect) {
  ComputedRules random(seed, dialect);
  return (seed % 3 == 0 ? random.timed() : random.blocks()).dump(1);
}

void require_same(const Strings& got, const Strings& expected) {
  const auto [one, other] = std::mismatch(got.begin(), got.end(), expected.begin(), expected.end());
  const std::string first_got = one == got.end() ? "the end" : *one;
  const std::string first_expected = other == expected.end() ? "the end" : *other;
  REQUIRE(first_got == first_expected);
}

template <class To, class From>
To converted(const From& from) {
  if constexpr (std::is_same_v<To, json>)
    return to_json(from);
  else
    return from;
}

/// All that comes of ticking some fighters, or one fighter's agent.
template <class Entity, class Game>
Strings play(LoggedRules<Entity, Game>& rules, const std::string& text, std::uint64_t seed, sutra::Probe probe = {}) {
  must(rules.reload_text(text, "test.json"));
  RandomRules random(~seed);
  auto game = converted<Game>(random_arena(random));
  auto entity = converted<Entity>(random_fighter(random));
  const bool timed = rules.needs_agents();
  static_cast<void>(rules.create());  // The fighters differ from the rules' bases on purpose.
  sutra::Agent agent;
  if (timed) rules.spawn(agent, entity, game, seed, probe);
  for (int step = 0; step < 12; ++step) {
    if (timed) {
      meddle(entity, static_cast<int>(random.below(35)));
      if (step % 3 == 1) rules.send(agent, entity, game, random.pick({"e0", "e1"}), {{"amount", step * 0.75}}, probe);
      if (step % 5 == 2) rules.fixed_tick(agent, entity, game, 0.25, probe);
    } else {
      entity = converted<Entity>(random_fighter(random));
    }
    const sutra::Status status = timed ? rules.tick(agent, entity, game, 0.5, probe) : rules.tick(entity, game, probe);
    rules.log.push_back(std::string(to_string(status)) + " " + exact(entity) + " " + exact(game));
  }
  if (timed) {
    rules.log.push_back(*rules.save(agent));
    rules.stop(agent, entity, game, probe);
  }
  rules.log.push_back(std::to_string(rules.calls) + " calls");
  return rules.take();
}

/// A batch tells only once of one mistake, whichever rows and nodes lead there.
std::string place_and_fix(const sutra::Diagnostic& error) {
  return std::to_string(error.line) + ":" + std::to_string(error.column) + " " + error.fix;
}

/// What comes of some frames of a crowd.
struct Outcome {
  Strings events;
  std::map<std::string, Strings> by_action;
  std::set<std::string> errors;
  Strings state;
};

enum class Way : std::uint8_t { loop, in_order, grouped, columns };

Outcome run_crowd(FighterRules& rules, std::vector<Fighter> crowd, Arena arena, Way way) {
  Outcome outcome;
  const auto add_event = [&](std::size_t row, std::string_view name, sutra::Value data) {
    outcome.events.push_back(std::to_string(row) + " " + rules.describe(name, data));
    outcome.by_action[std::string(name)].push_back(outcome.events.back());
  };
  rules.calls = 0;
  const bool timed = rules.needs_agents();
  std::vector<sutra::Agent> agents;
  for (std::size_t row = 0; timed && row < crowd.size(); ++row) agents.push_back(rules.spawn(crowd[row], arena, row));

  const auto add_error = [&](const sutra::Diagnostic& error) {
    if (error.severity == sutra::Severity::error) outcome.errors.insert(place_and_fix(error));
  };
  rules.on_error(add_error);
  const auto batch = [&](auto& rows, sutra::EventStore& store) {
    const auto result = timed ? rules.tick_all(agents, rows, arena, 0.5, store) : rules.tick_all(rows, arena, store);
    for (const sutra::Diagnostic& error : result.diagnostics()) add_error(error);
  };
  for (int frame = 0; frame < (timed ? 8 : 1); ++frame) {
    sutra::EventBuffer ordered;
    sutra::EventGroups groups;
    if (way == Way::loop) {
      std::size_t row = 0;
      const sutra::ScopedSubscription listening =
          rules.on_any([&](const Fighter&, const sutra::Event& event) { add_event(row, event.name(), event.data()); });
      for (; row < crowd.size(); ++row)
        static_cast<void>(timed ? rules.tick(agents[row], crowd[row], arena, 0.5) : rules.tick(crowd[row], arena));
    } else if (way == Way::columns) {
      FighterColumns arrays(crowd);
      batch(arrays.columns, ordered);
      crowd = arrays.rows();
    } else if (way == Way::grouped) {
      batch(crowd, groups);
      for (const std::string& name : rules.actions()) {
        for (const sutra::Fired event : groups.of(rules.action_id(name)))
          add_event(event.row, name, groups.data(event));
      }
    } else {
      batch(crowd, ordered);
    }
    for (const sutra::Fired event : ordered) add_event(event.row, ordered.name(event), ordered.data(event));
  }
  rules.on_error([](const sutra::Diagnostic&) {});
  for (const Fighter& fighter : crowd) outcome.state.push_back(exact(fighter));
  for (const sutra::Agent& agent : agents) outcome.state.push_back(*rules.save(agent));
  outcome.state.push_back(exact(arena) + " " + std::to_string(rules.calls) + " calls");
  return outcome;
}

void compare_batches(const std::string& text, std::uint64_t seed, std::size_t size, Seen& seen) {
  INFO("seed ", seed, ": ", json::parse(text).dump());
  FighterRules rules;
  must(rules.reload_text(text, "test.json"));
  RandomRules random(~seed);
  const Arena arena = random_arena(random);
  std::vector<Fighter> crowd(size);
  for (Fighter& fighter : crowd) fighter = random_fighter(random);
  const Outcome expected = run_crowd(rules, crowd, arena, Way::loop);
  seen.events += expected.events.size();
  seen.errors += expected.errors.size();
  for (const Way way : {Way::in_order, Way::grouped, Way::columns}) {
    INFO("way ", static_cast<int>(way));
    const Outcome got = run_crowd(rules, crowd, arena, way);
    if (way != Way::grouped) require_same(got.events, expected.events);
    REQUIRE(got.by_action == expected.by_action);
    if (expected.errors.size() <= sutra::limits::diagnostics) {
      require_same({got.errors.begin(), got.errors.end()}, {expected.errors.begin(), expected.errors.end()});
    } else {
      REQUIRE(got.errors.size() >= sutra::limits::diagnostics);
      REQUIRE(std::includes(expected.errors.begin(), expected.errors.end(), got.errors.begin(), got.errors.end()));
    }
    require_same(got.state, expected.state);
  }
}

}  // namespace

TEST_CASE("random expressions give the same over structs and over JSON") {
  Seen seen;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    for (const std::string& text :
         {ComputedRules(seed, Dialect::portable).stateless().dump(1), with_agents(seed, Dialect::portable)}) {
      INFO("seed ", seed, ": ", json::parse(text).dump());
      FighterRules structs;
      JsonRules dynamic;
      require_same(play(dynamic, text, seed), play(structs, text, seed));
      seen.add(structs);
    }
  }
  seen.check(25, 8);
}

TEST_CASE("random expressions give the same when they are traced") {
  Seen seen;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    for (const std::string& text : {ComputedRules(seed).stateless().dump(1), with_agents(seed, Dialect::full)}) {
      INFO("seed ", seed, ": ", json::parse(text).dump());
      FighterRules plain;
      FighterRules traced;
      sutra::Tracer tracer(1);
      require_same(play(traced, text, seed, tracer), play(plain, text, seed));
      seen.add(plain);
    }
  }
  seen.check(25, 8);
}

TEST_CASE("random expressions give the same in a batch as in a loop of ticks") {
  Seen seen;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    // A few crowds reach past the words and blocks of rows that a batch may work in.
    const std::size_t size = seed % 40 == 7 ? 530 : (seed % 8 == 0 ? 67 : 1 + seed % 19);
    compare_batches(ComputedRules(seed).stateless().dump(1), seed, size, seen);
  }
  seen.check(20, 4);
}

TEST_CASE("agents with random expressions do the same in a batch as in a loop of ticks") {
  Seen seen;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) compare_batches(with_agents(seed, Dialect::full), seed, 5, seen);
  seen.check(10, 2);
}
