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

json random_rules(std::uint64_t seed) {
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

// The sanitizers' builds are unoptimised and some fifty times slower.
#ifdef NDEBUG
constexpr std::uint64_t seeds = 400;
#else
constexpr std::uint64_t seeds = 60;
#endif

}  // namespace

TEST_CASE("each start has exactly one end, and enters and exits nest and balance") {
  std::size_t opened = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    INFO(random_rules(seed).dump());
    Play play(random_rules(seed), seed);
    play.steps(25);
    opened += check_balance(play.finish());
  }
  CHECK(opened > 12 * seeds);
}

TEST_CASE("saving, reloading the same rules, copying the agent and tracing each change nothing") {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const json written = random_rules(seed);
    INFO(written.dump());
    Play plain(written, seed);
    plain.steps(16);
    const Strings expected = plain.finish();

    Play saved(written, seed);
    Play reloaded(written, seed);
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
      traced.steps(1, tracer);
    }
    REQUIRE(saved.finish() == expected);
    REQUIRE(reloaded.finish() == expected);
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
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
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
