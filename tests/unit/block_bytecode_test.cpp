// The short ways through transitions, handlers and modifiers, each against what the long way must give.
#include <cmath>
#include <map>

#include "random_rules.hpp"
#include "support.hpp"

namespace {

/// A field against a whole number.
struct Guard {
  explicit Guard(RandomRules& random)
      : field(random.pick<std::string>({"health", "health", "ammo", "i8", "u8"})),
        op(random.pick<std::string>({"<", "<=", ">", ">=", "==", "!="})),
        limit(static_cast<int>(random.below(7)) - 3) {}

  [[nodiscard]] std::string text() const { return field + " " + op + " " + std::to_string(limit); }
  [[nodiscard]] bool holds(const Enemy& e) const {
    const std::map<std::string, double> fields{{"health", e.health}, {"ammo", e.ammo}, {"i8", e.i8}, {"u8", e.u8}};
    const double x = fields.at(field);
    const std::map<std::string, bool> answers{{"<", x < limit},   {"<=", x <= limit}, {">", x > limit},
                                              {">=", x >= limit}, {"==", x == limit}, {"!=", x != limit}};
    return answers.at(op);
  }

  std::string field;
  std::string op;
  int limit;
};

struct Listening : EnemyRules {
  explicit Listening(const std::string& text) : EnemyRules(text), agent(spawn(enemy, world, 0)) { take(); }

  Strings hit(const sutra::Literal& data) {
    send(agent, enemy, world, "hit", data);
    return take();
  }

  Enemy enemy;
  sutra::Agent agent;
};

constexpr const char* show = R"({"action": "see", "data": {"e": {"$expr": "event"}}})";

}  // namespace

TEST_CASE("a state takes the first transition whose field test holds") {
  RandomRules random(1);
  const auto small = [&random] { return static_cast<int>(random.below(9)) - 4; };
  std::array<std::size_t, 2> stayed_and_moved{};
  for (int round = 0; round < 300; ++round) {
    std::vector<Guard> guards;
    json file{{"initial", "start"}, {"states", {{"start", json::object()}}}};
    for (const std::size_t count = 1 + random.below(4); guards.size() < count;) {
      const std::string state = "s" + std::to_string(guards.size());
      file["states"][state] = json::object();
      file["transitions"].push_back({{"from", "start"}, {"to", state}, {"when", guards.emplace_back(random).text()}});
    }
    EnemyRules rules(file.dump());
    for (int i = 0; i < 20; ++i) {
      Enemy enemy{.i8 = static_cast<std::int8_t>(small()),
                  .u8 = static_cast<std::uint8_t>(small()),
                  .ammo = small(),
                  .health = i == 0 ? NAN : static_cast<float>(small()) * 0.75F};
      sutra::Agent agent = rules.spawn(enemy, rules.world, 0);
      rules.take();
      const auto due = std::find_if(guards.begin(), guards.end(), [&](const Guard& each) { return each.holds(enemy); });
      const Strings moved{"exit start", "enter s" + std::to_string(due - guards.begin())};
      INFO(file.dump());
      REQUIRE(rules.fired(agent, enemy, rules.world, 1) == (due == guards.end() ? Strings{} : moved));
      ++stayed_and_moved[due == guards.end() ? 0 : 1];
    }
  }
  CHECK(std::min(stayed_and_moved[0], stayed_and_moved[1]) > 1000);
}

TEST_CASE("the data of a sent event is the same whatever its order, size or depth") {
  Listening rules(R"({"on": {"hit": )" + std::string(show) + "}}");
  CHECK(rules.hit({}) == Strings{R"(see {"e":{}})"});
  CHECK(rules.hit({{"c", 1}, {"a", "text"}, {"b", true}}) == Strings{R"(see {"e":{"a":"text","b":true,"c":1}})"});
  CHECK(rules.hit({{"b", 1}, {"a", 2}, {"b", 3}}) == Strings{R"(see {"e":{"a":2,"b":3}})"});
  CHECK(rules.hit({{"a", {{"x", 1}}}}) == Strings{R"(see {"e":{"a":{"x":1}}})"});
  json many;
  for (char key = 'a'; key < 'm'; ++key) {
    many[std::string(1, key)] = key - 'a';
    CHECK(rules.hit(many) == Strings{"see " + json{{"e", many}}.dump()});
  }
}

TEST_CASE("a key of an event is told from one that differs in any one letter") {
  for (std::size_t size = 1; size <= 18; ++size) {
    const std::string key(size, 'k');
    Listening rules(R"({"on": {"hit": {"action": "see", "data": {"v": {"$expr": "event.)" + key + R"("}}}}})");
    for (std::size_t i = 0; i < size; ++i) {
      std::string other = key;
      other[i] = 'a';
      CHECK(rules.hit({{other, 1}, {key, 2}}) == Strings{R"(see {"v":2})"});
    }
  }
}

TEST_CASE("a change to an event reaches the later nodes, and no copy that came before") {
  const std::string halve = R"({"set": {"event.n": {"$expr": "event.n / 2"}}})";
  SUBCASE("the game's data") {
    Listening rules(R"({"on": {"hit": [)" + halve + "," + show + "]}}");
    const sutra::Literal data{{"n", 8}};
    for (int i = 0; i < 2; ++i) CHECK(rules.hit(data) == Strings{R"(see {"e":{"n":4}})"});
  }
  SUBCASE("a node's fixed data") {
    Listening rules(R"({"on": {"hit": {"emit": "echo", "data": {"n": 8}}, "echo": [)" + halve + "," + show + "]}}");
    for (int i = 0; i < 2; ++i) CHECK(rules.hit({{"n", 1}}) == Strings{R"(emit echo {"n":8})", R"(see {"e":{"n":4}})"});
  }
  SUBCASE("an option") {
    Listening rules(R"({"subtrees": {"t": {"options": {"old": 0}, "tree": [)" + halve +
                    R"(, {"action": "see", "data": {"old": {"$expr": "options.old"}}}]}},
                       "on": {"hit": {"subtree": "t", "options": {"old": {"$expr": "event"}}}}})");
    CHECK(rules.hit({{"n", 8}}) == Strings{R"(see {"old":{"n":8}})"});
  }
  SUBCASE("another value of the same set") {
    Listening rules(R"({"on": {"hit": [{"set": {"event.n": 1, "event.old": {"$expr": "event"}}},)" + std::string(show) +
                    "]}}");
    CHECK(rules.hit({{"n", 8}}) == Strings{R"(see {"e":{"n":1,"old":{"n":8}}})"});
  }
}

TEST_CASE("a consume stops later blocks wherever it stands in its handler") {
  const auto heard = [](const std::string& shield, bool armed) {
    Listening rules(R"({"use": ["shield"], "behaviors": {"shield": {"on": {"hit": )" + shield +
                    R"(}}}, "on": {"hit": {"action": "hurt"}}})");
    rules.enemy.armed = armed;
    return rules.hit({});
  };
  const std::string consume = R"({"if": "armed == true", "consume": true})";
  CHECK(heard(consume, true) == Strings{});
  CHECK(heard(consume, false) == Strings{"hurt"});
  CHECK(heard("[" + consume + R"(, {"action": "after"}])", true) == Strings{"after"});
  CHECK(heard("[" + consume + R"(, {"action": "after"}])", false) == Strings{"after", "hurt"});
}

TEST_CASE("a behavior's modifier gives what its formula does") {
  const auto speed = [](const std::string& base, const std::string& apply, const sutra::Literal& options = {}) {
    Listening rules(R"({"attributes": {"speed": {"derive": ")" + base + R"("}},
                        "behaviors": {"b": {"options": {"by": 0.5},
                                            "modifiers": [{"attribute": "speed", "apply": ")" +
                    apply + R"("}]}}, "tree": {"action": "see", "data": {"v": {"$expr": "speed"}}}})");
    rules.attach(rules.agent, rules.enemy, rules.world, "b", {.options = options});
    rules.take();
    const Strings events = rules.fired(rules.agent, rules.enemy, rules.world, 1);
    return rules.errors.empty() ? events.front() : rules.errors.front();
  };
  CHECK(speed("3", "value * options.by") == R"(see {"v":1.5})");
  CHECK(speed("3", "value - options.by", {{"by", 0.25}}) == R"(see {"v":2.75})");
  CHECK(speed("9007199254740992", "value + 1") == R"(see {"v":9007199254740993})");
  CHECK(speed("3.5", "value % 2") == R"(see {"v":1.5})");
  CHECK(contains(speed("3.5", "value / options.by", {{"by", 0}}), "zero"));
  CHECK(contains(speed("3.5", "value * options.by", {{"by", "fast"}}), "fast"));
}
