// A program written against Sutra 1.1, using every public name that it added. It must build and pass with every later
// 1.x. It needs neither exceptions nor RTTI. Run it in this folder.
#include <iostream>
#include <map>
#include <memory>
#include <sutra/files.hpp>
#include <sutra/scene.hpp>
#include <sutra/sutra.hpp>
#include <sutra/tracer.hpp>

namespace {

int failures = 0;

void expect(bool held, int line) {
  if (!held) std::cout << "line " << line << " failed\n";
  failures += held ? 0 : 1;
}
#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), __LINE__)

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

enum class Id : std::uint32_t { nobody, thief };
enum class SquadId : std::uint8_t {};

struct Point {
  float x = 0;
  float y = 0;
};
struct Body {
  double health = 80;
};
struct Thief : Body {
  Point position{3, 4};
};
struct Squad {
  int tokens = 2;
};
struct Guard {
  double health = 80;
  Point position{};
  std::vector<int> bag{4};
  Id target = Id::thief;
  SquadId squad{};
  Squad* own = nullptr;
  std::shared_ptr<Squad> shared{};
  std::weak_ptr<Squad> weak{};
  const Squad* rival = nullptr;
};
struct World {
  std::map<Id, Thief> thieves{{Id::thief, {}}};
  std::vector<Id> foes{Id::thief};
  Squad squad{};
};
struct Noise {
  int loudness = 0;
};
struct Query {
  Point near{};
};
struct Spot {
  Point at{};
};
struct Hiding {
  int ticks = 0;
};

/// What `files/rules.json` asks of a game. `files/vocabulary.json` describes it.
struct Rules : sutra::Sutra<Guard, World> {
  Rules() {
    field("x", &Point::x).field("y", &Point::y).field("tokens", &Squad::tokens).field("foes", &World::foes);
    field<Thief>("health", &Body::health).field("position", &Thief::position);
    field("health", &Guard::health).field("position", &Guard::position).field("bag", &Guard::bag);
    field("target", &Guard::target).field("squad", &Guard::squad);
    field("own", &Guard::own).field("shared", &Guard::shared).field("weak", &Guard::weak);
    field("rival", &Guard::rival);
    field("home", [](const Guard&, World& world) -> Squad& { return world.squad; });
    field("loudness", &Noise::loudness).field("near", &Query::near).field("at", &Spot::at);
    field("ticks", &Hiding::ticks);

    const auto find = [](World& world, Id id) { return world.thieves.contains(id) ? &world.thieves[id] : nullptr; };
    handle<Id>("thief", find, Id::nobody);
    handle<SquadId>("squad", [](World& world, SquadId) { return &world.squad; });

    add_event<Noise>("noise");
    add_value("isCalm", "anger == 0");
    add_function("sees", [](int far) { return far < 5; }).add_value("luck", [](const Guard&) { return 7; });
    add_task<sutra::NoState, Query, Spot>("findSpot", [](Guard&, const sutra::Task&, const Query& query, Spot& found) {
      found.at = query.near;
      return sutra::success;
    });
    const sutra::TaskHooks<Guard, World, Hiding, sutra::NoData, sutra::NoData> hide{
        .update = [](Guard&, const sutra::Task&, Hiding& hiding) { ++hiding.ticks; }};
    add_task<Hiding, sutra::NoData, sutra::NoData>("hide", hide);
    add_task("listen", [this](Guard&, const sutra::Task& task) { listening = task.handle(); });
    describe("hide", "Ducks behind a crate");

    on_any([this](Guard&, const sutra::Event& event) { heard += std::string(event.name()) + " "; });
    on_error([this](const sutra::Diagnostic& error) { heard += error.to_string(); });
  }

  std::string take() { return std::exchange(heard, {}); }

  std::string heard;
  sutra::TaskHandle listening;
};

void limits_and_versions() {
  static_assert(sutra::limits::variable_bytes >= 1U << 20U && sutra::limits::whole_struct_bytes >= 4096);
  static_assert(sutra::rule_format_version >= 2 && sutra::scenario_format_version >= 2);
  static_assert(sutra::save_format_version >= 2 && sutra::vocabulary_format_version >= 2);
  EXPECT(sutra::version >= "1.1");
}

void building() {
  Rules rules;
  EXPECT(rules.add_variable("sum", 0));
  rules.add_value("bonus", "sum * 0 + 1").add_value("base", 10).add_function("twice", {"a"}, "a * 2");
  rules.at("subtrees.guarded.tree").slot("work").finally([](auto& last) { last.action("done"); });
  rules.limit(1, [](auto& once) {
    once.each("item", sutra::Literal::list({1, 2}), [](auto& round) {
      round.set({{"sum", sutra::expr("sum + twice(item) + bonus")}});
    });
  });
  rules.every(2, [](auto& period) { period.action("hum"); });
  rules.subtree("guarded").fill_slot("work", [](auto& work) { work.await("noise"); });

  Guard guard;
  World world;
  sutra::Agent agent = rules.spawn(guard, world, 1);
  rules.tick(agent, guard, world, 1);
  rules.send(agent, guard, world, "noise", Noise{1});
  rules.tick(agent, guard, world, 1);
  rules.tick(agent, guard, world, 1);
  EXPECT(rules.take() == "hum done hum " && rules.variable(agent, "sum")->as<int>() == 8);
  EXPECT(rules.variables() == std::vector<std::string>{"sum"} && !rules.variable(agent, "other"));

  rules.warn_of_unhandled_events();
  rules.send(agent, guard, world, "nois");
  EXPECT(has(rules.take(), "nois"));
  rules.warn_of_unhandled_events(false);
  rules.send(agent, guard, world, "rain");
  EXPECT(rules.take().empty());

  EXPECT(rules.to_graph(sutra::GraphFormat::mermaid, sutra::Subtrees::at_each_use) ==
         rules.to_graph(sutra::GraphFormat::mermaid));
  EXPECT(has(rules.to_graph(sutra::GraphFormat::graphviz, sutra::Subtrees::once), "guarded"));
  EXPECT(has(rules.to_json(), "\"version\": 3"));
}

void other_entities() {
  Rules rules;
  EXPECT(rules.reload_text(R"json({"variables": {"kept": null, "place": null}, "tree": [
    {"set": {"kept.health": {"$expr": "target.health - 5"}, "own.tokens": {"$expr": "shared.tokens + weak.tokens"}}},
    {"set": {"home.tokens": {"$expr": "squad.tokens + place.x"}, "target": null}}]})json"));
  World world;
  Squad own;
  Guard guard{.own = &own, .shared = std::make_shared<Squad>()};
  guard.weak = guard.shared;
  sutra::Agent agent = rules.spawn(guard, world, 1);
  rules.set_variable(agent, guard, world, "kept", Id::thief);
  rules.set_variable(agent, guard, world, "place", Point{5, 6}, sutra::Probe{});
  rules.tick(agent, guard, world, 1);
  EXPECT(rules.take().empty() && world.thieves[Id::thief].health == 75 && guard.target == Id::nobody);
  EXPECT(own.tokens == 4 && world.squad.tokens == 7);
  EXPECT(rules.variable(agent, "kept")->as<Id>() == Id::thief && rules.variable(agent, "place")->as<Point>().y == 6);
}

void outputs_with_no_game() {
  sutra::Sutra<Body> rules;
  rules.field("loudness", &Noise::loudness);
  sutra::TaskHandle later;
  rules.add_task("now", [](Body&, const sutra::Task& task) {
    task.output("loudness", task.data()["all"].as<std::vector<int>>().at(1));
    return sutra::success;
  });
  rules.add_task("later", [&later](Body&, const sutra::Task& task) { later = task.handle(); });
  EXPECT(rules.reload_text(R"json({"variables": {"n": 0}, "values": {"pace": 1},
    "on": {"noise": {"set": {"n": {"$expr": "event.loudness * pace"}}}},
    "tree": {"sequence": [{"task": "now", "data": {"all": [1, 2]}, "out": {"loudness": "n"}},
                          {"repeat": {"task": "later", "out": {"loudness": "n"}}}]}})json"));
  rules.assume_value("pace", 10);

  Body body;
  sutra::Agent agent = rules.spawn(body, 1);
  const auto after_a_tick = [&] {
    rules.tick(agent, body, 1);
    return rules.variable(agent, "n")->as<int>();
  };
  EXPECT(after_a_tick() == 2);
  EXPECT(later.finish(sutra::success, {{"loudness", 3}}) && after_a_tick() == 3);
  rules.set_variable(agent, body, "n", 4);
  EXPECT(after_a_tick() == 4);
  EXPECT(later.finish(sutra::success, Noise{5}) && after_a_tick() == 5);
  rules.send(agent, body, "noise", Noise{6});
  EXPECT(after_a_tick() == 60);
}

/// Plays the file's guard up to the middle of its fight.
sutra::Agent provoked(Rules& rules, Guard& guard, World& world) {
  sutra::Agent agent = rules.spawn(guard, world, 1);
  for (int tick = 0; tick < 8; ++tick) {
    if (tick == 5) rules.send(agent, guard, world, "noise", Noise{2});
    if (tick == 7) guard.health = 20;
    rules.tick(agent, guard, world, 1);
  }
  return agent;
}

void stored_files() {
  Rules rules;
  EXPECT(rules.reload("files/rules.json") && has(rules.to_english(), "Ducks behind a crate"));
  EXPECT(has(rules.vocabulary(), "Ducks behind a crate"));
  const sutra::JsonText vocabulary = *sutra::JsonText::parse(*sutra::read_file("files/vocabulary.json"));
  EXPECT(rules.check({.vocabulary = vocabulary}));

  Guard guard = *rules.create({}, {{"health", 80}});
  World world;
  const sutra::Agent played = provoked(rules, guard, world);
  EXPECT(rules.take() == "sums light douse changed:health " && world.thieves[Id::thief].health == 75);

  sutra::Result<sutra::Agent> stored = rules.restore_text(*sutra::read_file("files/agent.save.json"));
  EXPECT(stored && stored->states() == played.states());
  for (const std::string& name : rules.variables())
    EXPECT(rules.variable(*stored, name)->to_string() == rules.variable(played, name)->to_string());
  EXPECT(rules.variable(*stored, "foe")->as<Id>() == Id::thief);

  sutra::Tracer tracer;
  guard.health = 80;
  rules.tick(*stored, guard, world, 1, tracer);
  EXPECT(world.thieves[Id::thief].health == 70 && !tracer.why_not("hide").empty() && tracer.why_not("fight").empty());
}

/// It was saved with a handle in a behavior's options, a state whose tree had ended, and a task's outputs not yet
/// taken.
void a_save_between_two_ticks() {
  Rules rules;
  EXPECT(rules.reload("files/pending.json"));
  sutra::Result<sutra::Agent> stored = rules.restore_text(*sutra::read_file("files/pending.save.json"));
  Guard guard{.target = Id::nobody};
  World world;
  rules.tick(*stored, guard, world, 1);
  EXPECT(stored && rules.take() == "sawThief " && stored->states() == std::vector<std::string>{"second"});
  EXPECT(rules.variable(*stored, "anger")->as<int>() == 9);
}

void scenes() {
  Rules rules;
  EXPECT(rules.reload("files/rules.json"));
  World world;
  sutra::Scene<Guard, World> scene(rules, world);
  const sutra::ActorId first = scene.add(Guard());
  const sutra::ActorId second = scene.add(Guard());
  scene.update(1);
  scene.send(first, "noise", Noise{1});
  scene.send_all("noise", Noise{2});

  const auto entity_of = [](sutra::ActorId) { return Guard(); };
  sutra::Scene<Guard, World> copy(rules, world);
  EXPECT(copy.restore(*sutra::JsonText::parse(*scene.save()), entity_of));
  sutra::Scene<Guard, World> stored(rules, world);
  EXPECT(stored.restore_text(*sutra::read_file("files/scene.save.json"), entity_of));
  for (auto* each : {&copy, &stored}) {
    EXPECT(each->size() == 2 && rules.variable(*each->agent(first), "anger")->as<int>() == 3);
    EXPECT(rules.variable(*each->agent(second), "anger")->as<int>() == 2);
  }
}

}  // namespace

int main() {
  limits_and_versions();
  building();
  other_entities();
  outputs_with_no_game();
  stored_files();
  a_save_between_two_ticks();
  scenes();
  return failures;
}
