// An agent has one block of memory, which it gives back when what needed it has ended.
#include "town.hpp"

namespace {

/// Each job keeps a copy of the route while it runs.
const std::string five_jobs = R"({
  "subtrees": {"job": {"variables": {"path": {"$expr": "route"}},
                       "tree": {"sequence": [{"wait": 1}, {"set": {"coins": {"$expr": "coins + path[0].x"}}}]}}},
  "tree": {"sequence": [)" + repeated(R"({"subtree": "job"},)", 5) +
                              R"({"wait": 100000}]}})";

const std::string moods = R"({
  "variables": {"notes": []},
  "attributes": {"speed": {"derive": "1"}},
  "behaviors": {"mood": {"options": {"by": 1, "why": ""}, "modifiers": [{"attribute": "speed", "apply": "value + options.by"}]}},
  "on": {"note": {"set": {"notes": {"$expr": "event.all"}}}}})";

struct Counter : sutra::Behavior<Folk, Town> {
  void update(const Context& self, double /*dt*/) override { self.entity.coins = ++count; }
  int count = 0;
};

void attach_mood(TownRules& rules, int number) {
  const std::string id = "mood" + std::to_string(number);
  rules.attach(rules.agent, rules.self(), rules.town, "mood",
               {.id = id, .options = {{"by", number}, {"why", repeated("x", 40)}}, .seconds = 5});
}

/// What a copy of it takes, by the allocator's count.
std::pair<std::size_t, std::size_t> allocations_and_bytes(const sutra::Agent& agent) {
  const std::pair before{allocations(), allocated_bytes()};
  const sutra::Agent copy = agent;  // NOLINT(performance-unnecessary-copy-initialization): the copy is measured.
  const std::pair taken{allocations() - before.first, allocated_bytes() - before.second};
  CHECK(copy.bytes() == sizeof(sutra::Agent) + taken.second);
  return taken;
}

}  // namespace

TEST_CASE("the memory of a subtree's variables comes back when it has ended") {
  TownRules rules(five_jobs);
  rules.self().route.assign(500, {1, 2});
  rules.step();
  const std::size_t of_one_job = rules.agent.bytes();
  CHECK(of_one_job > 500 * sizeof(Vec2));
  for (int i = 0; i < 100; ++i) {
    rules.step();
    CHECK(rules.agent.bytes() <= of_one_job);
  }
  CHECK(rules.self().coins == 5);
  CHECK(rules.agent.bytes() < 512);
  CHECK(rules.errors == Strings{});
}

TEST_CASE("attached behaviors, their options and the variables are in one block, which bytes() counts") {
  TownRules rules(moods);
  rules.step();
  const std::size_t at_first = rules.agent.bytes();
  for (int i = 1; i <= 30; ++i) attach_mood(rules, i);
  rules.send(rules.agent, rules.self(), rules.town, "note", {{"all", json::parse(R"(["one", {"two": [2]}])")}});
  CHECK(*rules.attribute(rules.agent, rules.self(), rules.town, "speed") == 1 + 30 * 31 / 2);
  const auto [count, bytes] = allocations_and_bytes(rules.agent);
  CHECK(count == 1);
  CHECK(bytes > 30 * 40);

  rules.send(rules.agent, rules.self(), rules.town, "note", {{"all", json::array()}});
  for (int i = 0; i < 100; ++i) rules.step();
  CHECK(rules.agent.behaviors() == Strings{});
  CHECK(rules.agent.bytes() < at_first + 128);
  CHECK(rules.errors == Strings{});
}

TEST_CASE("memory comes back though all that came after it is still there") {
  TownRules rules(R"({
    "variables": {"bag": null, "note": null},
    "attributes": {"speed": {"derive": "1"}},
    "behaviors": {"job": {"options": {"by": [0]}, "variables": {"plan": null},
      "modifiers": [{"attribute": "speed", "apply": "value + options.by[0]"}],
      "initial": "busy",
      "states": {"busy": {"variables": {"words": ["a", "b"]}, "tree": {"sequence": [
        {"task": "plan", "out": {"to": "plan"}},
        {"each": "step", "in": "route", "do": {"sequence": [{"wait": 100},
          {"action": "tell", "data": {"all": {"$expr": "[step.x, plan.x, words[1], note]"}}}]}}]}}}}}})");
  std::vector<sutra::TaskHandle> handles;
  rules.add_task("plan", {.start = [&](Folk&, const sutra::Task& task) { handles.push_back(task.handle()); }});
  rules.add_behavior<Counter>("counter");
  const auto set = [&](const char* name, const json& value) {
    rules.set_variable(rules.agent, rules.self(), rules.town, name, value);
  };
  const auto play = [&](int ticks) {
    for (int i = 0; i < ticks; ++i) rules.step();
  };
  rules.self().route = {{7, 0}};
  play(1);
  set("bag", std::vector<int>(10'000));
  set("note", repeated("n", 200));
  for (const int by : {2, 4})
    rules.attach(rules.agent, rules.self(), rules.town, "job",
                 {.id = std::to_string(by), .options = {{"by", json{by}}}});
  rules.attach(rules.agent, rules.self(), rules.town, "counter");
  play(1);
  REQUIRE(handles.size() == 2);
  handles[0].finish(sutra::success, Walk{{1, 0}});
  play(1);
  CHECK(rules.agent.bytes() > 100'000);

  set("bag", nullptr);
  play(3);
  CHECK(rules.agent.bytes() < 3'000);
  CHECK(rules.self().coins == 5);
  handles[1].finish(sutra::success, Walk{{2, 0}});
  rules.take();
  play(102);
  const auto told = [](int plan) { return "tell " + json{{"all", {7, plan, "b", repeated("n", 200)}}}.dump(); };
  Strings heard = rules.take();
  std::erase_if(heard, [](const std::string& event) { return !event.starts_with("tell"); });
  CHECK(heard == Strings{told(1), told(2)});
  rules.detach(rules.agent, rules.self(), rules.town, "2");
  CHECK(*rules.attribute(rules.agent, rules.self(), rules.town, "speed") == 5);
  CHECK(rules.errors == Strings{});
}

TEST_CASE("one behavior that outlasts a thousand does not keep their memory") {
  for (const char* name : {"mood", "counter"}) {
    TownRules rules(moods);
    rules.add_behavior<Counter>("counter");
    rules.step();
    for (int i = 1; i <= 1000; ++i)
      rules.attach(rules.agent, rules.self(), rules.town, name,
                   {.id = std::to_string(i), .seconds = i < 1000 ? 1 : 99});
    for (int i = 0; i < 10; ++i) rules.step();
    CHECK(rules.agent.behaviors() == Strings{"1000"});
    CHECK(rules.agent.bytes() < 1500);
    CHECK(*rules.attribute(rules.agent, rules.self(), rules.town, "speed") == (name == std::string("mood") ? 2 : 1));
  }
}

TEST_CASE("a write of a number or a point inside a variable does not copy the rest") {
  const std::string source = R"({"variables": {"v": {"$expr": "route"}},
    "on": {"edit": {"set": {"v[0].x": 5, "v[1]": {"$expr": "v[2]"}, "v[2]": {"$expr": "v[1]"}}}},
    "tree": {"set": {"coins": {"$expr": "v[0].x * 100 + v[1].x * 10 + v[2].x"}}}})";
  TownRules first(source);
  first.self().route.assign(5000, {});
  first.self().route[1].x = 1;
  first.self().route[2].x = 2;
  first.step();
  // These have made no copy yet, so their scratch memory would have to grow for one.
  TownRules rules(source);
  rules.agent = *rules.restore_text(*first.save(first.agent));
  rules.step();
  CHECK(rules.self().coins == 12);
  const std::size_t before = allocated_bytes();
  rules.send(rules.agent, rules.self(), rules.town, "edit");
  CHECK(allocated_bytes() - before < 10'000);
  rules.step();
  CHECK(rules.self().coins == 521);
  CHECK(rules.errors == Strings{});
}

TEST_CASE("a save has no spare room") {
  TownRules rules(moods);
  rules.step();
  const auto save = rules.save(rules.agent);
  CHECK(save->capacity() < save->size() + 32);
}

TEST_CASE("a copy that was made while the block was small or large plays on as the agent did") {
  TownRules rules(moods);
  rules.step();
  std::vector<std::pair<sutra::Agent, std::string>> history;
  for (int tick = 0; tick < 60; ++tick) {
    history.emplace_back(rules.agent, "");
    for (int i = 0; i < (tick % 20 < 4 ? 9 : 0); ++i) attach_mood(rules, tick * 10 + i);
    rules.step();
    history.back().second = *rules.save(rules.agent);
  }
  for (int tick = 59; tick >= 0; tick -= 3) {
    const auto& [before, after] = history[static_cast<std::size_t>(tick)];
    rules.agent = before;
    for (int i = 0; i < (tick % 20 < 4 ? 9 : 0); ++i) attach_mood(rules, tick * 10 + i);
    rules.step();
    CHECK(*rules.save(rules.agent) == after);
  }
  CHECK(rules.errors == Strings{});
}

TEST_CASE("a job that is done again and again allocates only its task's handle") {
  sutra::Sutra<Folk, Town> rules;
  bind_town(rules);
  must(rules.load_text(R"({"behaviors": {"tired": {}},
    "subtrees": {"job": {"variables": {"path": {"$expr": "route"}, "goal": null},
      "tree": {"sequence": [{"task": "plan", "out": {"to": "goal"}}, {"attach": "tired", "for": 2},
                            {"each": "step", "in": "path", "do": {"task": "walk", "data": {"to": {"$expr": "step"}}}},
                            {"set": {"coins": {"$expr": "coins + goal.x"}}}]}}},
    "tree": {"subtree": "job"}})"));
  std::size_t handles = 0;
  sutra::TaskHandle pending;
  rules.add_task("plan", {.start = [&](Folk&, const sutra::Task& task) {
                   pending = task.handle();
                   ++handles;
                 }});
  must(rules.compile());
  Town town;
  Folk folk{.route = {{1, 1}, {2, 2}, {3, 3}}};
  sutra::Agent agent = rules.spawn(folk, town, 1);
  const auto play = [&](int ticks) {
    for (int i = 0; i < ticks; ++i) {
      rules.tick(agent, folk, town, 1.0);
      pending.finish(sutra::success, Walk{{1, 0}});
    }
  };
  play(500);
  const std::pair before{allocations(), std::exchange(handles, 0)};
  play(500);
  const std::size_t taken = allocations() - before.first;
  CHECK(handles > 50);
  CHECK(taken == handles);
  CHECK(folk.coins > 100);
}

TEST_CASE("a batch's event outlives the agent whose clean-up it comes from") {
  TownRules rules(R"({"subtrees": {"s": {"options": {"spot": null},
      "tree": {"wait": 9, "finally": {"action": "tell", "data": {"a": {"$expr": "options.spot"}}}}}},
    "tree": {"subtree": "s", "options": {"spot": {"near": {"$expr": "coins"}, "far": 1}}}})");
  rules.step();
  sutra::EventBuffer events;
  must(rules.reload_text(R"({"tree": {"wait": 1}})"));
  must(rules.tick_all(std::span(&rules.agent, 1), std::span(&rules.self(), 1), rules.town, 1.0, events));
  rules.agent = {};
  const std::vector<std::string> reused(64, repeated("#", 200));
  REQUIRE(events.size() == 1);
  CHECK(json::parse(events.data(events[0]).to_string()) == json::parse(R"({"a": {"near": 0, "far": 1}})"));
}
