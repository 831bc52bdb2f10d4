// A batch tells the game all that a loop of ticks would.
#include "support.hpp"

namespace {

struct Row {
  int health = 0;
  int armour = 0;
};

struct RowRules : Recorded<Row> {
  explicit RowRules(const std::string& text) : Recorded(text) {
    field("health", &Row::health).field("armour", &Row::armour);
  }
};

}  // namespace

TEST_CASE("deliver gives lifecycle events in the order of a loop, and the buffer shows only actions") {
  RowRules rules(R"({"initial": "a", "transitions": [{"from": "a", "to": "b", "after": 2}], "states": {
    "a": {"tree": [{"action": "look"}, {"task": "walk", "data": {"to": {"$expr": "health"}}}]}, "b": {"enter": {"action": "sit"}}}})");
  rules.add_task("walk", [] { return sutra::running; });
  std::vector<Row> rows{{1}, {2}};
  std::vector<sutra::Agent> looped{rules.spawn(rows[0], 0), rules.spawn(rows[1], 1)};
  std::vector<sutra::Agent> batched = looped;
  std::vector<sutra::Agent> grouped = looped;
  const sutra::Program<Row> program = *rules.program();
  sutra::EventBuffer buffer;
  sutra::EventGroups groups;
  rules.take();
  for (int tick = 0; tick < 3; ++tick) {
    for (std::size_t i = 0; i < rows.size(); ++i) rules.tick(looped[i], rows[i], 1);
    const Strings expected = rules.take();
    must(program.tick_all(batched, rows, 1, buffer));
    CHECK(rules.events == Strings{});
    for (const sutra::Fired event : buffer) CHECK((buffer.name(event) == "look" || buffer.name(event) == "sit"));
    rules.deliver(buffer, rows);
    CHECK(rules.take() == expected);
    CHECK(*rules.save(batched[1]) == *rules.save(looped[1]));
    must(rules.tick_all(grouped, rows, 1, groups));
    rules.deliver(groups, rows);
    const Strings by_group = rules.take();
    CHECK(std::is_permutation(by_group.begin(), by_group.end(), expected.begin(), expected.end()));
  }
  CHECK(batched[0].states() == Strings{"b"});
}

TEST_CASE("an error of a batch has its first row and a count") {
  RowRules rules(R"([{"action": "a", "data": {"n": {"$expr": "10 / health"}}}])");
  std::vector<Row> rows(1000, Row{1});
  for (std::size_t i = 3; i < rows.size(); i += 2) rows[i].health = 0;
  sutra::EventBuffer buffer;
  const sutra::Result<> result = rules.tick_all(rows, buffer);
  REQUIRE(result.diagnostics().size() == 1);
  CHECK(result.diagnostics()[0].row == 3);
  CHECK(result.diagnostics()[0].rows == 499);
  refused(result, {"in row 3 and 498 more"});
}

TEST_CASE("code of the game's that is given a row needs a column for each bound member") {
  std::vector<int> healths{5};
  const auto columns = sutra::Columns<Row>().add(&Row::health, healths);
  sutra::EventBuffer buffer;
  const auto tick = [&](const std::string& node) {
    RowRules rules("[" + node + "]");
    rules.add_condition("bare", [](const Row& row) { return row.armour == 0; });
    rules.add_function("twice", [](int n) { return 2 * n; });
    rules.add_function("left", [](const Row& row, int n) { return row.armour - n; });
    rules.add_map("mend", [](Row& row) { row.health = row.armour; });
    rules.field(
        "total", [](const Row& row) { return row.health + row.armour; },
        [](Row& row, int n) { row.health = n - row.armour; });
    return rules.tick_all(columns, buffer);
  };
  for (const char* node : {R"({"if": "bare"})", R"({"if": "left(1) > 0"})", R"({"if": "total > 0"})",
                           R"({"map": "mend"})", R"({"set": {"total": 1}})"})
    refused(tick(node), {"\"armour\", which has no column"});
  must(tick(R"({"if": "twice(health) > 0", "action": "a"})"));

  RowRules rules(R"([{"action": "a"}])");
  must(rules.tick_all(columns, buffer));
  rules.deliver(buffer, columns);
  CHECK(rules.events == Strings{});
  CHECK(rules.errors.size() == 1);
}

TEST_CASE("an older Program does not move an agent back") {
  RowRules rules(R"([{"wait": 9, "finally": {"action": "old"}}])");
  std::vector<Row> rows(1);
  std::vector<sutra::Agent> agents{rules.spawn(rows[0], 0)};
  const sutra::Program<Row> older = *rules.program();
  must(rules.reload_text(R"([{"await": "e", "finally": {"action": "new"}}])"));
  rules.tick(agents[0], rows[0], 1);
  const std::string before = *rules.save(agents[0]);
  sutra::EventBuffer buffer;
  refused(older.tick_all(agents, rows, 1, buffer), {"newer rules", "program()"});
  CHECK(buffer.empty());
  CHECK(*rules.save(agents[0]) == before);
}
