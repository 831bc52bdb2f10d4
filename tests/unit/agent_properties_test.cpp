#include <sutra/tracer.hpp>

#include "random_rules.hpp"

namespace {

struct Play {
  explicit Play(const json& written, std::uint64_t seed) : rules(written.dump()), random(seed) {
    add_stand_ins(rules);
    must(rules.compile());
    agent = rules.spawn(enemy, rules.world, seed);
  }

  void steps(int count, sutra::Probe probe = {}) {
    for (int i = 0; i < count; ++i) {
      stir(enemy, random);
      if (random.below(3) == 0) rules.send(agent, enemy, rules.world, random.pick({"e0", "e1"}));
      const sutra::Status status = rules.tick(agent, enemy, rules.world, 1, probe);
      rules.events.emplace_back(to_string(status));
    }
  }

  Strings finish() {
    rules.stop(agent, enemy, rules.world);
    return rules.take();
  }

  EnemyRules rules;
  RandomRules random;
  Enemy enemy;
  sutra::Agent agent;
};

/// The seeds from this one on make rules that keep their places.
constexpr std::uint64_t first_remembering = 1000;

json random_rules(std::uint64_t seed) {
  if (seed >= first_remembering) return RandomRules(seed).remembering();
  return seed % 2 == 0 ? RandomRules(seed).timed_tree() : RandomRules(seed).blocks();
}

/// Each start has one end, each entry one exit, and a block hears nothing while it is not active.
std::size_t check_balance(const Strings& events) {
  std::map<std::string, int> open;
  std::size_t opened = 0;
  for (const std::string& event : events) {
    const std::string word = event.substr(0, event.find(' '));
    const std::string subject = event.substr(word.size()).substr(0, event.substr(word.size()).find(" {", 1));
    if (subject.empty()) continue;
    if (word == "start" || word == "enter" || word == "in") {
      if (word == "enter" && contains(subject, ".")) REQUIRE(open[subject.substr(0, subject.rfind('.'))] > 0);
      ++open[subject];
      ++opened;
    } else if (word == "success" || word == "failure" || word == "halt" || word == "exit" || word == "out") {
      REQUIRE_MESSAGE(--open[subject] >= 0, event);
    } else if (word == "heard") {
      REQUIRE_MESSAGE(open[subject] > 0, event);
    }
  }
  for (const auto& entry : open) REQUIRE_MESSAGE(entry.second == 0, entry.first);
  return opened;
}

std::size_t count_of(const Strings& events, const std::string& event) {
  return static_cast<std::size_t>(std::count(events.begin(), events.end(), event));
}

// The sanitizers' builds are unoptimised and some fifty times slower.
#ifdef NDEBUG
constexpr std::uint64_t seeds = 400;
#else
constexpr std::uint64_t seeds = 60;
#endif

std::vector<std::uint64_t> all_seeds() {
  std::vector<std::uint64_t> all;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) all.insert(all.end(), {seed, first_remembering + seed});
  return all;
}

}  // namespace

TEST_CASE("each start has exactly one end and one finally, and enters and exits nest and balance") {
  std::size_t opened = 0;
  std::size_t cleaned = 0;
  for (const std::uint64_t seed : all_seeds()) {
    INFO(random_rules(seed).dump());
    Play play(random_rules(seed), seed);
    play.steps(25);
    const Strings events = play.finish();
    opened += check_balance(events);
    REQUIRE(count_of(events, "dirtied") == count_of(events, "cleaned"));
    cleaned += count_of(events, "cleaned");
  }
  CHECK(opened > 24 * seeds);
  CHECK(cleaned > seeds);
}

TEST_CASE("saving, reloading the same rules, rolling back and tracing each change nothing") {
  for (const std::uint64_t seed : all_seeds()) {
    const json written = random_rules(seed);
    INFO(written.dump());
    Play plain(written, seed);
    plain.steps(16);
    const Strings expected = plain.finish();

    Play saved(written, seed);
    Play reloaded(written, seed);
    Play rolled_back(written, seed);
    Play traced(written, seed);
    sutra::Tracer tracer(2);
    for (int step = 0; step < 16; ++step) {
      const auto text = saved.rules.save(saved.agent);
      must(text);
      auto restored = saved.rules.restore_text(*text);
      REQUIRE(restored.diagnostics().to_string() == "");
      saved.agent = *restored;
      saved.steps(1);
      if (step % 3 == 0) must(reloaded.rules.reload(parsed(written.dump())));
      reloaded.steps(1);
      auto now = std::tie(rolled_back.agent, rolled_back.enemy, rolled_back.random, rolled_back.rules.events);
      const std::tuple<sutra::Agent, Enemy, RandomRules, Strings> before = now;
      rolled_back.steps(3);
      now = before;
      rolled_back.steps(1);
      traced.steps(1, tracer);
    }
    REQUIRE(saved.finish() == expected);
    // Where an endless chain of events was cut, a reload tells of a changed attribute sooner than the next tick would.
    const auto is_cut = [](const std::string& error) { return contains(error, "requests in"); };
    if (std::none_of(plain.rules.errors.begin(), plain.rules.errors.end(), is_cut))
      REQUIRE(reloaded.finish() == expected);
    REQUIRE(rolled_back.finish() == expected);
    REQUIRE(traced.finish() == expected);
  }
}

TEST_CASE("a lone machine does the same when it is traced") {
  std::size_t events = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const json written = RandomRules(seed).machine();
    INFO(written.dump());
    Play plain(written, seed);
    Play traced(written, seed);
    sutra::Tracer tracer(1);
    plain.steps(40);
    traced.steps(40, tracer);
    REQUIRE(*plain.rules.save(plain.agent) == *traced.rules.save(traced.agent));
    events += plain.rules.events.size();
    REQUIRE(plain.finish() == traced.finish());
  }
  CHECK(events > 60 * seeds);
}

TEST_CASE("reloading or restoring under any other rules leaves no task unended") {
  for (const std::uint64_t seed : all_seeds()) {
    INFO(seed);
    Play play(random_rules(seed), seed);
    for (std::uint64_t other = 1; other < 5; ++other) {
      play.steps(3);
      const std::string save = *play.rules.save(play.agent);
      const json next = random_rules(seed + other * other);
      must(play.rules.reload(parsed(next.dump())));

      Play elsewhere(next, seed);
      auto restored = elsewhere.rules.restore_text(save);
      must(restored);
      elsewhere.agent = *restored;
      elsewhere.steps(3);
    }
    play.steps(3);
    // A block that stands may have another name in its hooks under the new rules, so only tasks and states can be
    // paired.
    Strings events = play.finish();
    std::erase_if(events, [](const std::string& event) { return contains(event, "block"); });
    check_balance(events);
  }
}

TEST_CASE("a kept place follows its node through an edit, in a state that has been left too") {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    RandomRules random(seed);
    json steps = json::array();
    const std::size_t count = 2 + random.below(5);
    for (std::size_t i = 0; i < count; ++i) steps.push_back({{"task", "step" + std::to_string(i)}});
    const bool is_left = random.below(2) == 0;
    const auto rules_with = [is_left](const json& job, const json& others) -> json {
      json tree = others;
      tree.push_back({{"if", "(armed)"}, {"then", {{"resume", true}, {"sequence", job}}}});
      json all = json::parse(R"({"initial": "work", "states": {"work": {"history": "deep"}, "rest": {}},
        "transitions": [{"from": "work", "to": "rest", "when": "not armed"}, {"from": "rest", "to": "work", "when": "armed == true"}]})");
      all["states"]["work"]["tree"] = tree;
      return is_left ? all : json{{"tree", tree}};
    };
    const std::string kept = "step" + std::to_string(random.below(count));
    const auto supply = [&kept](Recorded<>& rules) {
      rules.add_task(sutra::any_task, [&kept](json&, const sutra::Task& task) {
        return task.name() == kept ? sutra::running : sutra::success;
      });
    };
    Recorded<> rules(rules_with(steps, json::array()).dump());
    supply(rules);
    json entity{{"armed", true}};
    json game = json::object();
    sutra::Agent agent = rules.spawn(entity, game, seed);
    rules.tick(agent, entity, game, 1);
    entity["armed"] = false;
    rules.tick(agent, entity, game, 1);
    REQUIRE(count_of(rules.take(), "halt " + kept) == 1);
    const std::string save = *rules.save(agent);

    for (std::size_t n = 1 + random.below(4); n > 0; --n) {
      const auto at = steps.begin() + static_cast<std::ptrdiff_t>(random.below(steps.size()));
      if (random.below(2) == 0 && (*at)["task"] != kept)
        steps.erase(at);
      else
        steps.insert(at, json{{"task", "new" + std::to_string(n)}});
    }
    const json edited = rules_with(steps, json::array_t(random.below(3), json{{"action", "beside"}}));
    INFO(kept, " in ", edited.dump());
    Recorded<> elsewhere(edited.dump());
    supply(elsewhere);
    sutra::Result<sutra::Agent> restored = elsewhere.restore_text(save);
    must(restored);
    must(rules.reload_text(edited.dump()));
    entity["armed"] = true;
    const auto first_start = [&](Recorded<>& under, sutra::Agent& each) {
      under.tick(each, entity, game, 1);
      const auto found = std::find_if(under.events.begin(), under.events.end(),
                                      [](const std::string& event) { return event.starts_with("start "); });
      return found != under.events.end() ? *found : "";
    };
    REQUIRE(first_start(rules, agent) == "start " + kept);
    REQUIRE(first_start(elsewhere, *restored) == "start " + kept);
  }
}

TEST_CASE("a long scenario has the same events with every compiler and optimisation" *
          doctest::test_suite("determinism")) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&hash](const Strings& events) {
    for (const std::string& event : events) {
      for (const char c : event) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    }
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Play play(random_rules(seed), seed);
    play.steps(300);
    add(play.finish());
  }
  Play numbers(
      json::parse(
          R"j([{"set": {"f64": {"$expr": "(f64 * 1.1 + sqrt(random()) * 3.7) % 100"}, "position.x": {"$expr": "f64 / 3"}}},
    {"action": "at", "data": {"d": {"$expr": "distance(position, position) + f64 * clock.time + position.x"}}},
    {"selector": [{"action": "a"}, {"action": "b"}, {"action": "c"}], "shuffle": true, "weights": [0.1, 2, 0.7]}])j"),
      9);
  numbers.steps(2000);
  add(numbers.finish());
  CHECK(hash == 5945712935715231435U);
}
