// Every kind of C++ type works whole, or is refused with the reason.
#include <atomic>
#include <set>
#include <variant>

#include "support.hpp"

namespace {

struct Id {
  unsigned index = 0;
  unsigned generation = 0;
};
struct Mark {
  float x = 0;
  float age = 0;
};
struct Item {
  int id = 0;
  std::string name{};
};
struct Padded {
  int n = 0;
  bool on = false;
};
struct Named {
  std::string name = "knight";
};
struct Creature {
  float health = 5;
  int armour = 2;
};
struct Knight : Named, Creature {};
struct Seen {
  Id who{};
};

struct Guard {
  Id target{1, 1}, attacker{1, 7};
  std::vector<Id> known{{1, 7}};
  std::optional<Id> last{};
  Mark here{1, 2}, there{1, 3};
  Item held{1, "axe"}, dropped{2, "bow"};
  Padded left{1, true}, right{1, true};
  std::variant<int, float> a = 1, b = 2;
  std::set<int> tags{};
  std::atomic<bool> alarmed = false;
  std::shared_ptr<Creature> owned{};
  std::weak_ptr<Creature> watched{};
  const char* title = nullptr;
  Knight lord{};
};

struct GuardRules : Recorded<Guard> {
  GuardRules() {
    field("target", &Guard::target).field("attacker", &Guard::attacker).field("index", &Id::index);
    field("known", &Guard::known).field("last", &Guard::last).field("who", &Seen::who);
    field("here", &Guard::here).field("there", &Guard::there).field("x", &Mark::x);
    field("held", &Guard::held).field("dropped", &Guard::dropped).field("id", &Item::id);
    field("left", &Guard::left).field("right", &Guard::right).field("n", &Padded::n).field("on", &Padded::on);
    field("a", &Guard::a).field("b", &Guard::b).field("tags", &Guard::tags).field("alarmed", &Guard::alarmed);
    field("owned", &Guard::owned).field("watched", &Guard::watched).field("title", &Guard::title);
    field("health", &Creature::health).field("lord", &Guard::lord);
  }

  void run(const std::string& text) {
    must(reload_text(text));
    sutra::Agent agent = spawn(guard, 0);
    tick(agent, guard, 1);
  }
  bool holds(const std::string& condition) {
    const auto answer = evaluate_condition(condition, guard);
    must(answer);
    return *answer;
  }

  Guard guard;
};

}  // namespace

TEST_CASE("set copies the members that are not bound") {
  GuardRules rules;
  rules.run(R"([{"set": {"target": {"$expr": "attacker"}, "last": {"$expr": "known[0]"}, "here": {"$expr": "there"},
                         "known": {"$expr": "known + [target]"}, "a": {"$expr": "b"}}}])");
  CHECK(rules.errors == Strings{});
  CHECK(rules.guard.target.generation == 7);
  CHECK(rules.guard.last.value_or(Id()).generation == 7);
  CHECK(rules.guard.here.age == 3);
  REQUIRE(rules.guard.known.size() == 2);
  CHECK(rules.guard.known[0].generation == 7);
  CHECK(rules.guard.known[1].generation == 1);
  CHECK(std::get<int>(rules.guard.a) == 2);
}

TEST_CASE("event data, a task's data and outputs, and a batch carry a struct whole") {
  GuardRules rules;
  std::vector<unsigned> generations;
  rules.on<Seen>("saw", [&](Guard&, const Seen& seen) { generations.push_back(seen.who.generation); });
  rules.on("saw",
           [&](Guard&, const sutra::Event& event) { generations.push_back(event.data()["who"].as<Id>().generation); });
  rules.add_task<sutra::NoState, Seen, Seen>("pass", [](Guard&, const sutra::Task&, const Seen& in, Seen& out) {
    out = in;
    return sutra::success;
  });
  rules.run(R"({"tree": [{"emit": "saw", "data": {"who": {"$expr": "attacker"}}},
                         {"task": "pass", "data": {"who": {"$expr": "attacker"}}, "out": {"who": "last"}}],
                "on": {"saw": {"set": {"target": {"$expr": "event.who"}}}}})");
  CHECK(rules.guard.target.generation == 7);
  CHECK(rules.guard.last.value_or(Id()).generation == 7);

  sutra::Agent agent = rules.spawn(rules.guard, 0);
  rules.send(agent, rules.guard, "saw", Seen{{3, 9}});
  CHECK(rules.guard.target.generation == 9);

  must(rules.reload_text(R"([{"action": "saw", "data": {"who": {"$expr": "attacker"}}}])"));
  sutra::EventBuffer events;
  must(rules.tick_all(std::span(&rules.guard, 1), events));
  rules.guard.attacker = {};
  rules.deliver(events, std::span(&rules.guard, 1));
  CHECK(generations == std::vector<unsigned>(4, 7));
}

TEST_CASE("a struct that cannot be copied whole is refused, and stays as it was") {
  GuardRules rules;
  refused(rules.reload_text(R"([{"set": {"held": {"$expr": "dropped"}}}])"), {"unbound members"});
  rules.run(R"({"variables": {"kept": {"$expr": "dropped"}}, "tree": {"set": {"held": {"$expr": "kept"}}}})");
  REQUIRE(rules.errors.size() == 1);
  CHECK(contains(rules.errors[0], "unbound members"));
  CHECK(rules.guard.held.id == 1);

  rules.field("name", &Item::name);
  rules.run(R"([{"set": {"held": {"$expr": "dropped"}}}])");
  CHECK(rules.guard.held.name == "bow");
}

TEST_CASE("a variable holds a struct whole, in copies too, and a save says that it cannot") {
  GuardRules rules;
  std::vector<unsigned> generations;
  rules.on<Seen>("saw", [&](Guard&, const Seen& seen) { generations.push_back(seen.who.generation); });
  must(rules.reload_text(R"({"variables": {"kept": {"$expr": "attacker"}, "all": {"$expr": "[here, there]"}}, "tree": [
    {"each": "foe", "in": "known", "do": {"action": "saw", "data": {"who": {"$expr": "foe"}}}},
    {"if": "kept == target", "action": "same"},
    {"set": {"kept.index": 4}}, {"set": {"last": {"$expr": "kept"}, "here": {"$expr": "all[1]"}}}]})"));
  const sutra::Agent original = rules.spawn(rules.guard, 0);
  sutra::Agent copy = original;
  CHECK(rules.fired(copy, rules.guard, 1) == Strings{R"(saw {"who":{"index":1}})"});
  CHECK(generations == std::vector{7U});
  CHECK(rules.guard.last.value_or(Id()).index == 4);
  CHECK(rules.guard.last.value_or(Id()).generation == 7);
  CHECK(rules.guard.here.age == 3);
  refused(rules.save(copy), {"\"kept\"", "\"all\"", "unbound members"});
}

TEST_CASE("comparisons count the members that are not bound") {
  GuardRules rules;
  CHECK(rules.holds("target != attacker and attacker == attacker and attacker in known and not (target in known)"));
  refused(rules.evaluate_condition("held != dropped", rules.guard), {"unbound members", "operator=="});
  refused(rules.evaluate_condition("here == there", rules.guard), {"unbound members", "compare a field"});
  refused(rules.evaluate_condition("a == b", rules.guard), {"unbound members"});

  std::memset(static_cast<void*>(&rules.guard.left), 0xff, sizeof(Padded));
  rules.guard.left.n = 1;
  rules.guard.left.on = true;
  CHECK(rules.holds("left == right"));
}

TEST_CASE("a type that rules can see nothing of is no condition and no data") {
  GuardRules rules;
  for (const char* condition :
       {"alarmed and true", "not alarmed", "has(tags)", "(alarmed ? 1 : 2) == 1", "tags[0] == 1"})
    refused(rules.evaluate_condition(condition, rules.guard), {"no bound fields", "bind a getter"});
  refused(rules.reload_text(R"([{"action": "a", "data": {"tags": {"$expr": "tags"}}}])"), {"no bound fields"});
  rules.add_condition("tagged", [](const Guard& guard) { return guard.tags; });
  refused(rules.evaluate_condition("tagged", rules.guard), {"no bound fields"});
}

TEST_CASE("a pointer of any kind is absent when it is null, and else leads to its object") {
  GuardRules rules;
  int zero = 0;
  rules.add_function("nearest", [&rules] { return rules.guard.owned.get(); });
  rules.add_function("tally", [&zero] { return &zero; });
  rules.add_condition("counted", [&zero](const Guard&) { return &zero; });
  std::array<char, 1> empty{};
  rules.add_condition("named", [&empty](const Guard&) { return empty.data(); });
  rules.add_condition("owns", [](const Guard& guard) { return guard.owned.get(); });
  CHECK(rules.holds("not has(owned) and not has(watched) and not has(title) and nearest() == null and not owns"));
  rules.guard.watched = rules.guard.owned = std::make_shared<Creature>();
  CHECK(rules.holds("watched.health == 5 and nearest().health == 5 and nearest() == owned and owns"));
  CHECK(rules.holds("tally() == 0 and counted and named"));
  rules.guard.owned.reset();
  CHECK(rules.holds("not has(watched)"));
}

TEST_CASE("a nested struct has the members that it inherits") {
  GuardRules rules;
#if defined(__GNUC__) && !defined(__clang__)
  rules.field<Creature>("wounded", [](const Creature& creature) { return creature.health < 9; });
  CHECK(rules.holds("lord.health == 5 and lord.wounded"));
#else
  refused(rules.evaluate_condition("lord.health == 5", rules.guard), {"field<Derived>"});
#endif
  rules.field<Knight>("armour", &Creature::armour);
  rules.run(R"j([{"set": {"lord.armour": {"$expr": "lord.armour + 1"}}}])j");
  CHECK(rules.guard.lord.armour == 3);
  CHECK(rules.guard.lord.name == "knight");
}

TEST_CASE("a whole copy touches no owner and no neighbour, and adds nothing by a setter") {
  struct alignas(16) Wide {
    float x = 0;
  };
  struct Body {
    float mass = 0;
    std::unique_ptr<int> shape = std::make_unique<int>();
    Wide at{};
  };
  struct Stats {
    Stats() {}  // NOLINT(modernize-use-equals-default): its own constructor lets a neighbour use its padding.
    int level = 0;
    char rank = 'a';
  };
  struct Dial {
    int value = 0;
    int turns = 0;
  };
  struct Idle {};
  struct Holder {
    Body body{}, other_body{};
    [[no_unique_address]] Stats own{};
    char own_tag = 'A';
    [[no_unique_address]] Stats theirs{};
    char their_tag = 'B';
    Dial dial{}, other_dial{9, 0};
    std::variant<Idle, Dial> mode{};  // It claims an == that does not compile.
  };
  Recorded<Holder> rules(R"([{"set": {"own": {"$expr": "theirs"}, "dial": {"$expr": "otherDial"}}}])");
  rules.field("body", &Holder::body)
      .field("otherBody", &Holder::other_body)
      .field("mass", &Body::mass)
      .field("at", &Body::at)
      .field("x", &Wide::x);
  rules.field("own", &Holder::own)
      .field("theirs", &Holder::theirs)
      .field("level", &Stats::level)
      .field("mode", &Holder::mode);
  rules.field("dial", &Holder::dial).field("otherDial", &Holder::other_dial);
  rules.field<Dial>(
      "value", [](const Dial& dial) { return dial.value; },
      [](Dial& dial, int value) { dial.turns += std::exchange(dial.value, value) != value ? 1 : 0; });
  Holder holder;
  holder.theirs.rank = 'z';
  rules.tick(holder);
  CHECK(rules.errors == Strings{});
  CHECK(holder.own.rank == 'z');
  CHECK(holder.own_tag == 'A');
  CHECK((holder.dial.value == 9 && holder.dial.turns == 0));
  refused(rules.reload_text(R"([{"set": {"body": {"$expr": "otherBody"}}}])"), {"unbound members"});
}

TEST_CASE("two local structs with one name are two types") {
  Recorded<World> rules(R"({"variables": {"v": null}})");
  World world;
  const auto set_to = [&](const auto& value) {
    sutra::Agent agent = rules.spawn(world, 1);
    rules.set_variable(agent, world, "v", value);
    return rules.variable(agent, "v")->to_string();
  };
  {
    struct Twin {
      int whole = 3;
    };
    rules.field("whole", &Twin::whole);
    CHECK(set_to(Twin{}) == R"({"whole":3})");
  }
  {
    struct Twin {
      float real = 1.5F;
    };
    rules.field("real", &Twin::real);
    CHECK(set_to(Twin{}) == R"({"real":1.5})");
  }
  CHECK(rules.errors == Strings{});
}
