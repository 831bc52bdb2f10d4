// Handles, pointers, containers, typed tasks and events, and an agent's variables, as a game uses them.
#include <deque>
#include <memory_resource>
#include <span>

#include <sutra/version.hpp>

#include "camp.hpp"

namespace {

struct Scene : CampRules {
  explicit Scene(const std::string& text) : CampRules(text) {}

  void begin() {
    must(compile());
    agent = spawn(camp.units[0], camp, 1);
  }
  Strings step() {
    if (!agent.alive()) begin();
    return fired(agent, camp.units[0], camp, 1.0);
  }
  std::string read(std::string_view name) { return variable(agent, name)->to_string(); }

  Camp camp{3};
  sutra::Agent agent;
};

struct Query {
  Vec2 near{};
  std::optional<double> radius{};
};

struct Found {
  Vec2 at{};
  std::optional<UnitId> owner{};
};

void add_search(CampRules& rules) {
  rules.field("near", &Query::near)
      .field("radius", &Query::radius)
      .field("at", &Found::at)
      .field("owner", &Found::owner);
  rules.add_task<int, Query, Found>(
      "search", [](Unit& unit, const sutra::Task&, int& ticks, const Query& query, Found& found) {
        found = {{query.near.x + static_cast<float>(query.radius.value_or(100)), query.near.y}, unit.leader};
        return ++ticks < 2 ? sutra::running : sutra::success;
      });
}

struct Noise {
  Vec2 at{};
  UnitId by{};
};

}  // namespace

TEST_CASE("rules read and write through a handle and a getter's pointer, and find the dead absent") {
  Scene scene(R"json([{"if": "has(leader)", "set": {"leader.n": {"$expr": "leader.leader.n + 10"}, "chief.n": 7},
                   "else": {"action": "alone", "data": {"n": {"$expr": "leader.n ?? -1"}}}}])json");
  scene.step();
  CHECK(scene.camp.units[1].n == 12);
  CHECK(scene.camp.units[0].n == 7);
  scene.camp.units[1].dead = true;
  CHECK(scene.step() == Strings{R"(alone {"n":-1})"});
  CHECK(scene.errors == Strings{});
  refused(scene.reload_text(R"([{"if": "leader.m > 1"}])"), {"\"m\"", "fix"});
}

TEST_CASE("a variable keeps a handle through a save, and takes a copy of what a pointer leads to") {
  Scene scene(R"({"variables": {"foe": {"$expr": "leader"}, "then": {"$expr": "chief"}},
                  "tree": {"action": "see", "data": {"foe": {"$expr": "foe.n"}, "chief": {"$expr": "then.n"}}}})");
  scene.field("chief", [](const Unit&, Camp& camp) { return &camp.units[2].position; });
  scene.field<Vec2>("n", [](const Vec2& point) { return point.x; });
  scene.begin();
  const std::string saved = *scene.save(scene.agent);
  CHECK(json::parse(saved).at("version") == 3);
  scene.agent = *scene.restore_text(saved);
  scene.camp.units[1].n = 50;
  scene.camp.units[2].position.x = 60;
  CHECK(scene.step() == Strings{R"(see {"chief":2,"foe":50})"});
  CHECK(scene.variable(scene.agent, "foe")->as<UnitId>() == UnitId{2});
}

TEST_CASE("a save is written at the newest version") {
  Scene scene(R"([{"wait": 5}])");
  scene.step();
  CHECK(json::parse(*scene.save(scene.agent)).at("version") == sutra::save_format_version);
}

TEST_CASE("the game reads and writes the root's variables, which keep their types") {
  Scene scene(
      R"({"variables": {"anger": 0, "home": null}, "tree": {"if": "anger > 1", "action": "go", "data": {"x": {"$expr": "home.x"}}}})");
  scene.begin();
  Unit& unit = scene.camp.units[0];
  CHECK(scene.variables() == Strings{"anger", "home"});
  scene.set_variable(scene.agent, unit, scene.camp, "anger", 1.5);
  scene.set_variable(scene.agent, unit, scene.camp, "home", Vec2{4, 5});
  CHECK(scene.step() == Strings{R"(go {"x":4})"});
  CHECK(scene.variable(scene.agent, "home")->as<Vec2>().y == 5);

  scene.set_variable(scene.agent, unit, scene.camp, "anger", "very");
  REQUIRE(scene.errors.size() == 1);
  CHECK(contains(scene.errors[0], "began as a number"));
  CHECK(scene.read("anger") == "1.5");
  refused(scene.variable(scene.agent, "angre"), {"did you mean \"anger\""});
}

TEST_CASE("a variable holds any point exactly, and no more than the limit") {
  Scene scene(R"({"variables": {"v": null}})");
  scene.begin();
  for (const char* text : {R"({"x":1,"y":2})", R"({"x":0.1,"y":-2.5,"z":3.5})", R"({"x":1,"y":2.5})",
                           R"({"x":1,"z":2})", R"({"x":true,"y":false})", "[1,2]", "null"}) {
    scene.set_variable(scene.agent, scene.camp.units[0], scene.camp, "v", sutra::Literal(json::parse(text)));
    scene.agent = *scene.restore_text(*scene.save(scene.agent));
    CHECK(scene.read("v") == text);
  }
  scene.set_variable(scene.agent, scene.camp.units[0], scene.camp, "v",
                     std::string(sutra::limits::variable_bytes, 'a'));
  CHECK(scene.errors == Strings{});
  scene.set_variable(scene.agent, scene.camp.units[0], scene.camp, "v",
                     std::string(sutra::limits::variable_bytes + 1, 'b'));
  REQUIRE(scene.errors.size() == 1);
  CHECK(contains(scene.errors[0], "1,048,576"));
  CHECK(scene.read("v")[1] == 'a');
}

TEST_CASE("a typed task gets its data as a struct, and gives its outputs as one") {
  Scene scene(R"({"variables": {"spot": null, "owner": null},
    "tree": {"task": "search", "data": {"near": {"$expr": "position"}, "radius": 3}, "out": {"at": "spot", "owner": "owner"}}})");
  add_search(scene);
  scene.step();
  CHECK(scene.read("spot") == "null");
  CHECK(scene.read("owner") == "2");
  scene.step();
  CHECK(scene.read("spot") == R"({"x":3,"y":1})");
  CHECK(scene.errors == Strings{});

  refused(scene.reload_text(R"([{"task": "search", "data": {"naer": {"$expr": "position"}}}])"),
          {"naer", "did you mean \"near\""});
  refused(scene.reload_text(R"([{"task": "search"}])"), {"\"near\" is missing"});
  refused(
      scene.reload_text(R"([{"task": "search", "data": {"near": {"$expr": "position"}}, "out": {"ownr": "leader"}}])"),
      {"did you mean \"owner\""});
}

TEST_CASE("a task gives outputs through its handle") {
  Scene scene(R"({"variables": {"path": null}, "tree": {"task": "plan", "out": {"path": "path"}}})");
  sutra::TaskHandle later;
  scene.add_task("plan", [&](Unit&, const sutra::Task& task) { later = task.handle(); });
  scene.step();
  CHECK(later.finish(sutra::success, {{"path", {1, 2, 3}}}));
  scene.agent = *scene.restore_text(*scene.save(scene.agent));
  CHECK(scene.step() == Strings{"success plan"});
  CHECK(scene.read("path") == "[1,2,3]");
}

TEST_CASE("steady ticks with variables, handles, scores, typed tasks and struct events allocate nothing") {
  sutra::Sutra<Unit, Camp> rules;
  bind_camp(rules);
  rules.field("at", &Noise::at).field("by", &Noise::by).add_event<Noise>("noise");
  rules.field("near", &Query::near).field("radius", &Query::radius);
  int steps = 0;
  rules.add_task<sutra::NoState, Query>("go", [&](Unit&, const sutra::Task&, const Query&) {
    return ++steps % 3 == 0 ? sutra::success : sutra::running;
  });
  must(rules.reload_text(R"json({"variables": {"foe": null, "lead": null, "seen": null, "word": "a"},
    "on": {"noise": {"set": {"foe": {"$expr": "event.by"}, "lead": {"$expr": "event.at"}}}},
    "tree": [{"seconds": 2, "every": {"set": {"seen": {"$expr": "filter(game.ids, u => u.n > 0)"}, "word": {"$expr": "text(clock.tick % 10)"}}}},
      {"reactive": true, "selector": [
        {"score": "clock.tick % 8 - 3", "task": "go", "data": {"near": {"$expr": "lead + foe.position"}}, "finally": {"set": {"foe.n": 1, "bag.k": 2}}},
        {"score": 1, "each": "u", "in": "seen", "do": {"task": "go", "data": {"near": {"$expr": "u.position"}, "radius": 2}}}]}]})json"));
  Camp camp(3);
  Unit& unit = camp.units[0];
  sutra::Agent agent = rules.spawn(unit, camp, 1);
  sutra::Agent copy;
  const auto frames = [&] {
    const std::size_t before = allocations();
    for (int frame = 0; frame < 20; ++frame) {
      rules.send(agent, unit, camp, "noise", Noise{{1, 2}, UnitId{3}});
      rules.tick(agent, unit, camp, 1);
      copy = agent;
    }
    return allocations() - before;
  };
  frames();
  CHECK(frames() == 0);
  CHECK(steps >= 40);
  CHECK(camp.units[2].n == 1);
  refused(rules.reload_text(R"({"on": {"noise": {"if": "event.bi > 1"}}})"), {"bi", "by"});
}

TEST_CASE("maps, deques, spans, character arrays, other strings and smart pointers are fields") {
  struct Pack {
    std::map<std::string, int> stock{{"nail", 2}};
    std::map<int, double> by_rank{{7, 0.5}};
    std::deque<int> queue{4, 5};
    std::span<int> window{};
    char tag[6] = "old";  // NOLINT(modernize-avoid-c-arrays): it is what is tested.
    std::pmr::string name{"rope"};
    std::shared_ptr<Vec2> anchor = std::make_shared<Vec2>();
    std::unique_ptr<Vec2> none{};
  };
  Recorded<Pack> rules(R"json([
    {"set": {"stock[name]": {"$expr": "stock.nail + round(byRank[7] * 2)"}, "queue[1]": {"$expr": "sum(window, w => w)"}, "window[0]": 9,
             "tag": {"$expr": "upper(name)"}, "name": {"$expr": "tag + 'er'"}, "anchor.y": {"$expr": "has(none) ? 1 : 2"}}},
    {"set": {"tag": {"$expr": "name + name"}}}, {"set": {"none.x": 1}}])json");
  rules.field("stock", &Pack::stock)
      .field("byRank", &Pack::by_rank)
      .field("queue", &Pack::queue)
      .field("window", &Pack::window);
  rules.field("tag", &Pack::tag).field("name", &Pack::name).field("anchor", &Pack::anchor).field("none", &Pack::none);
  rules.field("x", &Vec2::x).field("y", &Vec2::y);
  std::array<int, 2> numbers{10, 20};
  Pack pack{.window = numbers};
  rules.tick(pack);
  CAPTURE(rules.errors);
  CHECK(pack.stock["rope"] == 3);
  CHECK(pack.queue[1] == 30);
  CHECK(numbers[0] == 9);
  CHECK(std::string(pack.tag) == "ROPE");
  CHECK(std::string(pack.name) == "older");
  CHECK(pack.anchor->y == 2);
  REQUIRE(rules.errors.size() == 2);
  CHECK(contains(rules.errors[0], "room for 5 bytes"));
  CHECK(contains(rules.errors[1], "null pointer"));
}

TEST_CASE("the vocabulary lets rules with no game find what the game would") {
  CampRules game;
  add_search(game);
  game.field("at", &Noise::at).field("by", &Noise::by).add_event<Noise>("noise");
  game.describe("search", "Looks about.");
  CHECK(contains(game.vocabulary(), "Looks about."));
  const sutra::CheckOptions options{.vocabulary = parsed(game.vocabulary())};
  const sutra::Sutra<> tool;
  must(tool.check(
      parsed(
          R"([{"if": "leader.leader.bag.k > chief.n", "task": "search", "data": {"near": {"$expr": "position"}}, "out": {"owner": "leader"}}])"),
      options));
  for (const char* bad :
       {R"([{"if": "leader.m > 1"}])", R"([{"task": "search", "data": {"naer": 1}}])",
        R"({"on": {"noise": {"if": "event.bi > 1"}}})", R"([{"emit": "noise", "data": {"at": 1, "by": 2}}])"}) {
    const sutra::Result<> found = tool.check(parsed(bad), options);
    CHECK_MESSAGE(!found, bad);
    CHECK(found.diagnostics().to_string() == game.check(parsed(bad)).diagnostics().to_string());
  }
}

TEST_CASE("the fluent API builds what a file can say of memory, choice and reuse") {
  CampRules built;
  must(built.add_variable("mood", 1));
  built.add_value("gap", "leader.n - n").add_function("twice", {"a"}, "a * 2");
  built.at("subtrees.wrap.tree").slot("work").finally([](auto& r) { r.action("done"); });
  built
      .selector({.reactive = true},
                [](auto& r) {
                  r.subtree("wrap")
                      .fill_slot("work", [](auto& work) { work.await("ping"); })
                      .with("score", "twice(gap)")
                      .with("name", "Wait");
                  r.each("item", "items", [](auto& round) {
                     round.limit(2, [](auto& once) { once.action("hit"); });
                   }).with("score", "mood");
                })
      .with("bias", 0.5);
  built.every(2, [](auto& r) { r.action("look"); }).with("stagger", true);
  CampRules loaded(
      R"json({"variables": {"mood": 1}, "values": {"gap": "leader.n - n"}, "functions": {"twice": {"parameters": ["a"], "returns": "a * 2"}},
    "subtrees": {"wrap": [{"slot": "work", "finally": {"action": "done"}}]},
    "tree": [{"reactive": true, "bias": 0.5, "selector": [
               {"name": "Wait", "score": "twice(gap)", "subtree": "wrap", "slots": {"work": {"await": "ping"}}},
               {"score": "mood", "each": "item", "in": "items", "do": {"limit": {"action": "hit"}, "times": 2}}]},
             {"every": {"action": "look"}, "seconds": 2, "stagger": true}]})json");
  must(built.compile());
  CHECK(built.to_json() == loaded.to_json());
  CHECK(json::parse(built.to_json()).at("version") == 3);
}

TEST_CASE("each mistake with memory and reuse has a place and a fix") {
  const std::vector<std::pair<std::string, Strings>> mistakes{
      {R"({"variables": {"v": 0}, "tree": {"set": {"v": "high"}}})", {"\"v\"", "number"}},
      {R"({"subtrees": {"s": {"slot": "work"}}, "tree": {"subtree": "s"}})", {"slot", "work"}},
      {R"({"values": {"a": "b + 1", "b": "a"}, "tree": {"if": "a > 1"}})", {"itself"}},
      {R"({"subtrees": {"s": {"variables": {"inner": 0}, "tree": []}}, "tree": [{"subtree": "s"}, {"if": "inner > 1"}]})",
       {"inner", "variable"}}};
  for (auto [text, words] : mistakes) {
    words.insert(words.end(), {"test.json:1:", "fix: "});
    refused(CampRules().reload(parsed(text)), words);
  }
}
