#include <sutra/tracer.hpp>
#include <thread>

#include "random_rules.hpp"

namespace {

/// Callbacks whose answers depend on how often, and in what order, they are called.
void add_callbacks(EnemyRules& rules, int& calls) {
  rules.add_condition("asks", [&calls](const Enemy&) { return ++calls % 3 != 0; });
  rules.add_map("drains", [&calls](Enemy& e, World& world) {
    e.i8 = static_cast<std::int8_t>(++calls % 3);
    world.score = calls % 2;
  });
}

std::string line(const sutra::EventStore& events, sutra::Fired event) {
  const sutra::Value data = events.data(event);
  return std::to_string(event.row) + " " + std::string(events.name(event)) +
         (data.size() > 0 ? " " + data.to_string() : "");
}

/// The crowd again, as one array a field.
struct Arrays {
  explicit Arrays(const std::vector<Enemy>& crowd) {
    const auto add = [&]<class T>(T Enemy::*member) {
      // NOLINTNEXTLINE(modernize-avoid-c-arrays): vector<bool> is no array.
      const std::shared_ptr<T[]> array(new T[crowd.size()]);
      const std::span<T> items(array.get(), crowd.size());
      for (std::size_t i = 0; i < crowd.size(); ++i) items[i] = crowd[i].*member;
      columns.add(member, items);
      kept.push_back(array);
    };
    std::apply([&](auto... members) { (add(members), ...); },
               std::tuple(&Enemy::armed, &Enemy::i8, &Enemy::u8, &Enemy::kind, &Enemy::i16, &Enemy::u16, &Enemy::ammo,
                          &Enemy::u32, &Enemy::health, &Enemy::f64, &Enemy::i64, &Enemy::u64, &Enemy::name,
                          &Enemy::position, &Enemy::target, &Enemy::items));
  }

  sutra::Columns<Enemy> columns;
  std::vector<std::shared_ptr<void>> kept;
};

}  // namespace

TEST_CASE("random rules give the same events and status over structs, over JSON, and traced") {
  std::size_t fired = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    RandomRules random(seed);
    const std::string text = random.tree(3, seed % 2 == 0).dump();
    INFO(text);
    EnemyRules structs(text);
    Recorded<> dynamic(text);
    sutra::Tracer tracer(1);
    for (int n = 0; n < 20; ++n) {
      Enemy fast = random.enemy();
      Enemy traced = fast;
      json entity = to_json(fast);
      json game{{"score", 0}};
      std::array<World, 2> worlds;
      const sutra::Status status = structs.tick(fast, worlds[0]);
      const Strings events = structs.take();
      REQUIRE(structs.tick(traced, worlds[1], tracer) == status);
      REQUIRE(structs.take() == events);
      REQUIRE(dynamic.tick(entity, game) == status);
      REQUIRE(dynamic.take() == events);
      fired += events.size();
    }
    REQUIRE(structs.errors == Strings{});
  }
  CHECK(fired > 5000);
}

TEST_CASE("a comparison object gives Sutra.js's answer for every kind of value") {
  const json values = json::parse(
      R"([null, true, false, 0, 1, -1, 1.0, 0.5, 9007199254740993, 9007199254740992.0, "", "1", "0.5", "a", "b", [], [1], [1.0, "a"]])");
  // A row for each value that is held, and a column for each that it is compared with; the last row is a missing one.
  // `=` is equal, `~` is neither less nor greater and yet not equal, and `.` has no order. `e` is equal with no order.
  const Strings table{
      "=<~~<><<<<.<<.....",  // null
      ">=>>~>~><<.~>.....",  // true
      "~<=~<><<<<.<<.....",  // false
      "~<~=<><<<<.<<.....",  // 0
      ">~>>=>=><<.~>.....",  // 1
      "<<<<<=<<<<.<<.....",  // -1
      ">~>>=>=><<.~>.....",  // 1.0
      "><>><><=<<.<~.....",  // 0.5
      ">>>>>>>>=>.>>.....",  // 9007199254740993
      ">>>>>>>><=.>>.....",  // 9007199254740992.0
      "..........=<<<<...",  // ""
      ">~>>~>~><<>=><<...",  // "1"
      "><>><><~<<><=<<...",  // "0.5"
      "..........>>>=<...",  // "a"
      "..........>>>>=...",  // "b"
      "...............e..",  // []
      "................e.",  // [1]
      ".................e",  // [1.0, "a"]
      "~<~=<><<<<.<<.....",  // missing
  };
  const std::map<std::string, std::string> holds_for{{"==", "=e"},  {"!=", "<>~."}, {"<", "<"},
                                                     {"<=", "<=~"}, {">", ">"},     {">=", ">=~"}};
  for (const auto& entry : holds_for) {
    const std::string& op = entry.first;
    for (std::size_t column = 0; column < values.size(); ++column) {
      const json& value = values[column];
      Recorded<> rules;
      rules.when(json{{"op", op}, {"property", "v"}, {"value", value}}).then("yes");
      rules.when(json{{"op", op}, {"property", "v"}, {"value", {{"$expr", "game.v"}}}}).then("yes");
      json game{{"v", value}};
      for (std::size_t row = 0; row <= values.size(); ++row) {
        json entity = row < values.size() ? json{{"v", values[row]}} : json::object();
        const bool holds = entry.second.find(table.at(row).at(column)) != std::string::npos;
        CHECK_MESSAGE(rules.fired(entity, game).size() == (holds ? 2 : 0), entity.dump(), op, value.dump());
      }
      CHECK(rules.errors == Strings{});
    }
  }
}

TEST_CASE("export then load changes nothing") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    RandomRules random(seed);
    const json written = seed % 6 == 3   ? random.remembering()
                         : seed % 3 == 0 ? random.blocks()
                                         : (seed % 3 == 1 ? random.timed_tree() : random.tree(3, true));
    EnemyRules first(written.dump());
    EnemyRules second(first.to_json());
    REQUIRE(second.to_json() == first.to_json());
    REQUIRE(second.to_english() == first.to_english());
    Enemy enemy = random.enemy();
    const auto play = [&](EnemyRules& rules) {
      add_stand_ins(rules);
      Enemy own = enemy;
      sutra::Agent agent = rules.spawn(own, rules.world, seed);
      for (int n = 0; n < 8; ++n) rules.tick(agent, own, rules.world, 1);
      return rules.take();
    };
    REQUIRE(play(first) == play(second));
  }
}

TEST_CASE("a batch gives the events of a loop of ticks, and calls what the loop calls") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    RandomRules random(seed);
    const std::string text = random.tree(3, seed % 3 > 0, seed % 3 == 2).dump();
    INFO(text);
    std::vector<Enemy> crowd(random.pick<std::size_t>({0, 1, 63, 64, 65, 511, 513, 1100}));
    for (Enemy& e : crowd) e = random.enemy();
    EnemyRules rules(text);
    int calls = 0;
    add_callbacks(rules, calls);

    Strings expected;
    std::vector<Enemy> looped = crowd;
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      for (const std::string& event : rules.fired(looped[i], rules.world))
        expected.push_back(std::to_string(i) + " " + event);
    }
    const int expected_calls = calls;

    for (const bool by_columns : {false, true}) {
      const auto run = [&](sutra::EventStore& events) {
        std::vector<Enemy> rows = crowd;
        World world;
        calls = 0;
        must(by_columns ? rules.tick_all(Arrays(crowd).columns, world, events) : rules.tick_all(rows, world, events));
        REQUIRE(calls == expected_calls);
        REQUIRE(world.score == rules.world.score);
        REQUIRE(events.size() == expected.size());
      };
      sutra::EventBuffer ordered;
      run(ordered);
      Strings got;
      for (const sutra::Fired event : ordered) got.push_back(line(ordered, event));
      REQUIRE(got == expected);

      sutra::EventGroups groups;
      run(groups);
      std::map<sutra::ActionId, Strings> wanted;
      for (const sutra::Fired event : ordered) wanted[ordered.action(event)].push_back(line(ordered, event));
      for (const auto& [action, lines] : wanted) {
        got.clear();
        for (const sutra::Fired event : groups.of(action)) got.push_back(line(groups, event));
        REQUIRE(got == lines);
      }
    }
  }
}

TEST_CASE("threads share one program, each with its own slice, agents and buffer" * doctest::test_suite("threads")) {
  RandomRules random(5);
  std::vector<Enemy> crowd(3000);
  for (Enemy& e : crowd) e = random.enemy();
  for (
      const char* text :
      {R"([{"if": "health < 1", "action": "low", "data": {"n": {"$expr": "u8"}}}, {"if": "kind == 'BOSS'", "action": "boss"}])",
       R"j([{"sequence": [{"wait": {"$expr": "randomInt(0, 2)"}}, {"action": "done"}]}])j"}) {
    EnemyRules rules(text);
    const auto program = rules.program();
    must(program);
    std::vector<sutra::Agent> spawned;
    for (std::size_t i = 0; i < crowd.size(); ++i) spawned.push_back(rules.spawn(crowd[i], rules.world, i));
    const bool timed = rules.needs_agents();
    const auto count = [&](std::size_t first, std::size_t size) {
      std::vector<sutra::Agent> agents(spawned.begin() + static_cast<std::ptrdiff_t>(first),
                                       spawned.begin() + static_cast<std::ptrdiff_t>(first + size));
      sutra::EventBuffer events;
      std::size_t total = 0;
      for (int tick = 0; tick < 5; ++tick) {
        const std::span slice = std::span(crowd).subspan(first, size);
        if (timed ? program->tick_all(agents, slice, rules.world, 1, events)
                  : program->tick_all(slice, rules.world, events))
          total += events.size();
      }
      return total;
    };
    std::array<std::size_t, 3> totals{};
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < totals.size(); ++i) threads.emplace_back([&, i] { totals[i] = count(i * 1000, 1000); });
    for (std::thread& thread : threads) thread.join();
    CHECK(totals[0] > 0);
    CHECK(totals[0] + totals[1] + totals[2] == count(0, 3000));
  }
}

TEST_CASE("what the lint says never runs, never runs") {
  std::size_t warnings = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    RandomRules random(seed);
    const json numbers = json::array({0, 10, 10.5, 50});
    const auto node = [&](auto& self, int depth) -> json {
      const std::size_t what = random.below(10);
      if (what == 0) return {{"set", {{random.pick({"a", "b"}), numbers[random.below(4)]}}}};
      if (what == 1) return {{"map", "grow"}};
      if (what == 2 || depth == 0) return {{"action", "fire"}};
      const json inner = json::array({self(self, depth - 1), self(self, depth - 1)});
      if (what == 3) return {{"selector", inner}};
      const json test{{"op", random.pick({"<", "<=", ">", ">=", "==", "!="})},
                      {"property", random.pick({"a", "a", "b"})},
                      {"value", numbers[random.below(4)]}};
      return {{"if", what == 4 ? json{{"op", "not"}, {"condition", test}} : test},
              {"then", inner},
              {"else", self(self, depth - 1)}};
    };
    Recorded<> rules(
        json{{"maps", {{"grow", {{"a", {{"$expr", "a == 50 ? 0 : 50"}}}}}}}, {"tree", node(node, 3)}}.dump());
    rules.on("fire", [&random](json& e) { e["b"] = random.pick({0, 50}); });
    sutra::Tracer tracer(1);
    const json values = json::parse(R"([-1, 0, 5, 10, 10.2, 10.5, 20, 50, 99, "10", "x", null, true])");
    for (const json& a : values) {
      for (const json& b : {values[1], values[7], values[10]}) {
        json entity{{"a", a}, {"b", b}};
        rules.tick(entity, tracer);
      }
    }
    for (const sutra::Diagnostic& warning : rules.check().diagnostics()) {
      if (warning.code != "never-runs") continue;
      ++warnings;
      for (const sutra::Reach& reach : tracer.coverage()) {
        if (reach.path == warning.path && contains(reach.what, "the else") == contains(warning.message, "the else"))
          CHECK_MESSAGE(reach.count == 0, warning.to_string());
      }
    }
  }
  CHECK(warnings > 100);
}
