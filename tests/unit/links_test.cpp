// Where a handle or a pointer is null, dead, missing or of another type, the rules must not find some other entity.
#include <map>
#include <sutra/scene.hpp>

#include "support.hpp"

namespace {

enum class CrewId : std::uint32_t {};
enum class DoorId : std::uint32_t {};
constexpr CrewId nobody{99};

struct Post {
  Vec2* where = nullptr;
};

struct Crew {
  CrewId foe{};
  DoorId door{};
  std::vector<CrewId> seen{};
  std::vector<Vec2> route{};
  Post here{};
  Post there{};
  double* health = nullptr;
};

struct Ship {
  std::array<Crew, 2> crew{};
  Vec2 door{};
};

struct Aim {
  CrewId target{};
  std::optional<int> range{};
};

/// The handle 0 is alive, as in most entity systems.
struct Voyage : Recorded<Crew, Ship> {
  explicit Voyage(const std::string& text, bool names_none = true) : Recorded(text) {
    field("foe", &Crew::foe).field("door", &Crew::door).field("seen", &Crew::seen).field("route", &Crew::route);
    field("here", &Crew::here).field("there", &Crew::there).field("where", &Post::where);
    field("x", &Vec2::x).field("y", &Vec2::y).field("target", &Aim::target).field("range", &Aim::range);
    const auto find = [](Ship& all, CrewId id) {
      const auto index = static_cast<std::size_t>(id);
      return index < all.crew.size() ? &all.crew.at(index) : nullptr;
    };
    names_none ? handle<CrewId>("crew", find, nobody) : handle<CrewId>("crew", find);
    handle<DoorId>("door", [](Ship& all, DoorId) { return &all.door; });
  }

  Strings step() {
    must(compile());
    if (!agent.alive()) agent = spawn(self(), ship, 1);
    return fired(agent, self(), ship, 1.0);
  }
  Crew& self() { return ship.crew[1]; }
  std::string read(std::string_view name) { return variable(agent, name)->to_string(); }

  Ship ship;
  sutra::Agent agent;
};

}  // namespace

TEST_CASE("a handle that a path does not reach is null, and never the handle 0") {
  for (const std::string path : {"foe.foe", "foe.foe.foe", "seen[3]", "held.foe", "empty.foe", "list[5]"}) {
    CAPTURE(path);
    Voyage voyage(R"({"variables": {"held": {"$expr": "foe"}, "empty": null, "list": {"$expr": "seen"}},
                      "tree": {"set": {"foe": {"$expr": ")" +
                  path + R"( ?? null"}}}})");
    voyage.self().foe = CrewId{7};
    voyage.step();
    CHECK(voyage.self().foe == nobody);
    CHECK(voyage.errors == Strings{});
  }
  Voyage voyage(R"({"variables": {"v": null}, "tree": {"set": {"v": {"$expr": "foe.foe"}}}})");
  voyage.self().foe = CrewId{7};
  voyage.step();
  CHECK(voyage.errors == Strings{R"(this has no answer, as "foe" is null)"});
}

TEST_CASE("null fits a handle only if the game has said which one stands for it") {
  refused(Voyage(R"([{"set": {"foe": null}}])", false).compile(), {"stands for null", "std::optional"});

  const std::string aims =
      R"({"variables": {"v": null}, "tree": {"action": "aim", "data": {"target": {"$expr": "v"}}}})";
  for (const bool names_none : {true, false}) {
    Voyage voyage(aims, names_none);
    std::vector<CrewId> heard;
    voyage.on<Aim>("aim", [&](const Crew&, const Aim& aim) { heard.push_back(aim.target); });
    voyage.step();
    CHECK(heard == std::vector<CrewId>(names_none ? 1 : 0, nobody));
    CHECK(voyage.errors.size() == (names_none ? 0 : 1));
    CHECK(voyage.variable(voyage.agent, "v")->as(CrewId{5}) == (names_none ? nobody : CrewId{5}));
  }
}

TEST_CASE("handles of two types cannot be compared, and structs differ by their pointers") {
  refused(Voyage(R"([{"if": "foe == door"}])").compile(), {"type crew", "type door"});
  refused(Voyage(R"([{"if": "door in seen"}])").compile(), {"type crew", "type door"});

  Voyage voyage(R"([{"if": "here == there", "action": "same"}])");
  std::array<Vec2, 2> spots{};
  voyage.self().here.where = voyage.self().there.where = spots.data();
  CHECK(voyage.step() == Strings{"same"});
  voyage.self().there.where = &spots[1];
  CHECK(voyage.step() == Strings{});
}

TEST_CASE("handles of two types differ in variables and lists, though their numbers are the same") {
  Voyage voyage(R"json({"variables": {"who": {"$expr": "foe"}, "what": {"$expr": "door"}}, "tree": [
    {"if": "who == what", "action": "equal"}, {"if": "foe == what", "action": "equal to the field"},
    {"if": "what in seen", "action": "seen"}, {"if": "[who] == [what]", "action": "equal lists"},
    {"if": "who != what and who == foe and who in seen and [who] == seen and who == 0", "action": "right"}]})json");
  voyage.self().seen = {CrewId{0}};
  CHECK(voyage.step() == Strings{"right"});
  voyage.agent = *voyage.restore_text(*voyage.save(voyage.agent));
  CHECK(voyage.step() == Strings{"right"});
}

TEST_CASE("a scene sends a struct, which a C++ behavior can have back") {
  struct Lookout : sutra::Behavior<Crew, Ship> {
    void on_event(const Context& self, sutra::Message& message) override {
      const auto aim = message.data().as<Aim>();
      self.entity.seen.push_back(aim.target);
      self.entity.route.push_back({static_cast<float>(aim.range.value_or(-1)), 0});
    }
  };
  Voyage voyage(R"({"use": ["lookout"]})");
  voyage.add_behavior<Lookout>("lookout", {"aim"});
  must(voyage.compile());
  sutra::Scene<Crew, Ship> scene(voyage, voyage.ship);
  const sutra::ActorId first = scene.add({});
  const sutra::ActorId second = scene.add({});
  scene.send(first, "aim", Aim{CrewId{1}, 5});
  scene.send_all("aim", Aim{CrewId{0}});
  CHECK(scene.find(first)->seen == std::vector{CrewId{1}, CrewId{0}});
  CHECK(scene.find(first)->route.at(0).x == 5);
  CHECK(scene.find(second)->seen == std::vector{CrewId{0}});
  CHECK(scene.find(second)->route.at(0).x == -1);
  CHECK(voyage.errors == Strings{});
}

TEST_CASE("a batch's event gives its data as a struct") {
  Voyage voyage(R"([{"action": "aim", "data": {"target": {"$expr": "foe"}, "range": 3}}])");
  voyage.self().foe = CrewId{1};
  sutra::EventBuffer events;
  must(voyage.tick_all(voyage.ship.crew, voyage.ship, events));
  std::vector<CrewId> targets;
  for (const sutra::Fired event : events) {
    const auto aim = events.data(event).as<Aim>();
    CHECK(aim.range == 3);
    targets.push_back(aim.target);
  }
  CHECK(targets == std::vector{CrewId{0}, CrewId{1}});
}

TEST_CASE("a write that would go nowhere is reported") {
  Voyage empty(R"({"variables": {"v": null}, "tree": {"set": {"v.x": 1}}})");
  empty.step();
  REQUIRE(empty.errors.size() == 1);
  CHECK(contains(empty.errors[0], "the variable is null"));
  CHECK(empty.read("v") == "null");

  const auto warnings = [](const std::string& list, const std::string& path) {
    Voyage voyage(R"([{"each": "item", "in": ")" + list + R"(", "do": {"set": {")" + path + R"(": 1}}}])");
    return voyage.compile().diagnostics().to_string();
  };
  CHECK(contains(warnings("route", "item.x"), "would change only the copy"));
  CHECK(warnings("seen", "item.door.x").empty());
}

TEST_CASE("a variable that began as a number keeps a handle through a save") {
  Voyage voyage(
      R"({"variables": {"n": 0, "v": null}, "tree": {"set": {"n": {"$expr": "foe"}, "v": {"$expr": "foe"}}}})");
  voyage.self().foe = CrewId{1};
  voyage.step();
  const sutra::Result<sutra::Agent> restored = voyage.restore_text(*voyage.save(voyage.agent));
  CHECK(restored.diagnostics().empty());
  CHECK(voyage.variable(*restored, "n")->as<CrewId>() == CrewId{1});
  CHECK(voyage.variable(*restored, "v")->as<CrewId>() == CrewId{1});
}

TEST_CASE("an output may be null, and a struct with no bound fields is an error") {
  struct Unbound {
    bool seen = false;
  };
  Voyage voyage(R"({"variables": {"a": [1], "b": [1], "c": [1], "d": [1]},
                    "tree": {"task": "look", "out": {"a": "a", "b": "b", "c": "c", "d": "d"}}})");
  voyage.add_task("look", [](Crew&, const sutra::Task& task) {
    task.output("a", nullptr);
    task.output("b", std::nullopt);
    task.output("c", std::array{Unbound{}});
    task.output("d", std::map<std::string, Vec2>{{"k", {1, 2}}});
    return sutra::success;
  });
  voyage.step();
  CHECK(voyage.read("a") + voyage.read("b") + voyage.read("c") == "nullnull[1]");
  CHECK(json::parse(voyage.read("d")) == json::parse(R"({"k": {"x": 1, "y": 2}})"));
  REQUIRE(voyage.errors.size() == 1);
  CHECK(contains(voyage.errors[0], "the output \"c\" is a struct with no bound fields"));
}

TEST_CASE("a task's handle gives a struct of outputs, which a save keeps") {
  for (const bool saves : {false, true}) {
    Voyage voyage(R"({"variables": {"who": null, "far": 5},
                      "tree": {"sequence": [{"task": "pick", "out": {"target": "who", "range": "far"}}, {"set": {"who.door.x": 3}}]}})");
    sutra::TaskHandle handle;
    voyage.add_task("pick", {.start = [&](Crew&, const sutra::Task& task) { handle = task.handle(); }});
    voyage.step();
    CHECK(handle.finish(sutra::success, Aim{CrewId{1}}));
    CHECK_FALSE(handle.finish(sutra::failure, Aim{}));
    if (saves) voyage.agent = *voyage.restore_text(*voyage.save(voyage.agent));
    voyage.step();
    CHECK(voyage.read("who") + voyage.read("far") == "15");
    CHECK(voyage.ship.door.x == 3);
    CHECK(voyage.errors == Strings{});
  }
}

TEST_CASE("a getter's reference is in the payload, and a function's Value can be had as a struct") {
  Voyage voyage(R"json([{"if": "across(point(3, 4)) == 3", "action": "go"}])json");
  double health = 8;
  voyage.self().health = &health;
  voyage.field("health", [](const Crew& crew) -> double& { return *crew.health; });
  voyage.add_function("across", [](sutra::Value point) { return point.as<Vec2>().x; });
  json payload;
  voyage.on("go", [&](const Crew&, const sutra::Event& event) { payload = event.payload(); });
  voyage.step();
  CHECK(payload.value("health", 0.0) == 8);
}

TEST_CASE("a misspelt field of a handle in a variable is refused, and a misspelt variable gets a hint") {
  Voyage voyage("[]");
  refused(voyage.reload_text(R"({"variables": {"v": {"$expr": "foe"}}, "tree": {"if": "v.sene == 0"}})"),
          {"no field \"sene\"", "did you mean \"seen\""});
  refused(voyage.reload_text(R"({"variables": {"trips": 0}, "tree": {"set": {"trip": 1}}})"),
          {"did you mean \"trips\""});
}

TEST_CASE("create refuses to write through a getter that needs the game state") {
  Voyage voyage(R"({"defaults": {"width": 3}})");
  voyage.field("width", [](const Crew&, Ship& ship) -> float& { return ship.door.x; });
  refused(voyage.create().diagnostics(), {"\"width\"", "needs the game state"});
  must(voyage.reload_text("[]"));
  refused(voyage.create({}, {{"width", 1}}).diagnostics(), {"needs the game state"});
}
