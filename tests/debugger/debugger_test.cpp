#include <thread>

#include "addresses.hpp"
#include "editor_stand_in.hpp"
#include "support.hpp"

namespace {

struct Unit {
  int health = 10;
  std::uint8_t ammo = 3;
  int foe = 0;
};

enum class Id : int {};

struct World {
  std::vector<Unit> units{3};
};

const std::string rules_text = R"json({
  "variables": {"anger": 0, "target": null}, "attributes": {"health": {"max": 5}},
  "conditions": {"isHurt": "health < 3"},
  "on": {"hit": {"set": {"anger": {"$expr": "anger + event.force"}, "target": {"$expr": "game.first"}}}},
  "initial": "calm",
  "states": {
    "calm": {"tree": {"if": "isHurt", "task": "flee",
                      "else": {"sequence": [{"wait": 2}, {"action": "yawn", "data": {"at": {"$expr": "random()"}}}]}}},
    "angry": {"variables": {"rage": 1}, "tree": {"action": "roar"}}},
  "transitions": [{"from": "calm", "to": "angry", "when": "anger > 9"}]})json";

struct Game {
  Game() {
    rules.field("health", &Unit::health).field("ammo", &Unit::ammo);
    rules.field<World>("first", [](const World&) { return Id{0}; });
    rules.handle<Id>("unit", [](World& all, Id id) { return &all.units[static_cast<std::size_t>(id)]; });
    rules.add_task("flee", [](Unit&) { return sutra::running; });
    rules.on_any([this](Unit&, const sutra::Event& event) {
      log.push_back(std::string(event.name()) + event.data().to_string());
    });
    must(rules.reload_text(rules_text));
    for (Unit& unit : world.units) agents.push_back(rules.spawn(unit, world, agents.size()));
  }

  bool may_step() {
    return debugger.may_step([this](sutra::Debugger::Agents& all) {
      ++listings;
      for (std::size_t i = 0; i < agents.size(); ++i) all.add(rules, agents[i], world.units[i], world, ids[i]);
    });
  }

  /// Says how many ticks were taken.
  int play(int frames) {
    int ticks = 0;
    for (; frames > 0; --frames) {
      if (!may_step() && !std::exchange(owes_step, false)) continue;
      must(rules.tick_all(agents, world.units, world, 1, events));
      rules.deliver(events, world.units, world);
      ++ticks;
    }
    return ticks;
  }

  json ask(const json& more = json::object()) {
    json request = wanted;
    request.update(more);
    return json::parse(editor.ask(request.dump(),
                                  [&] { owes_step = (may_step() && request.value("do", "") == "step") || owes_step; }));
  }

  json calls() { return json::parse(ask()["news"].get<std::string>())["calls"]; }

  void break_on(const std::string& kind, const std::string& address, const std::string& condition = "",
                const std::string& text = rules_text) {
    wanted["breakpoints"] = {
        {{"id", "b"},
         {"kind", kind},
         {"event", kind == "event" ? address : ""},
         {"condition", condition},
         {"anyAgent", !wanted.contains("agent")},
         {"places", {{{"version", sutra::detail::version_of(text)}, {"address", kind == "event" ? "" : address}}}}}};
    ask({{"do", "resume"}});
  }

  void hit(std::size_t i, int force) { rules.send(agents[i], world.units[i], world, "hit", {{"force", force}}); }

  sutra::Sutra<Unit, World> rules;
  World world;
  std::vector<sutra::Agent> agents;
  std::vector<int> ids{0, 1, 2};
  sutra::EventBuffer events;
  Strings log;
  int listings = 0;
  bool owes_step = false;
  json wanted = json::object();
  sutra::Debugger debugger;
  EditorStandIn editor{debugger};
};

}  // namespace

TEST_CASE("with no editor the game is never asked for its agents, and a frame allocates nothing") {
  Game game;
  game.play(1);
  const std::size_t before = allocations();
  CHECK(game.play(1) == 1);
  CHECK(allocations() == before);
  CHECK(game.listings == 0);
  CHECK(sutra::Debugger().may_step([](sutra::Debugger::Agents&) { FAIL("it does not listen"); }));
  refused(sutra::Debugger().listen("no such folder"), {"no such folder"});
}

TEST_CASE("being watched, with a condition that draws random numbers, changes nothing") {
  Game plain;
  Game watched;
  watched.break_on("event", "yawn", "random() > 2");
  for (Game* game : {&plain, &watched}) {
    game->play(7);
    game->hit(1, 10);
    game->play(2);
  }
  CHECK(watched.log == plain.log);
  for (std::size_t i = 0; i < 3; ++i)
    CHECK(*watched.rules.save(watched.agents[i]) == *plain.rules.save(plain.agents[i]));
}

TEST_CASE("an agent stays watched through a move, a rollback and a reload, and its copy is not") {
  Game game;
  game.wanted["agent"] = "rules 1";
  game.ask();
  sutra::Agent copy = game.agents[1];
  game.rules.tick(copy, game.world.units[1], game.world, 1);
  game.agents.reserve(100);
  game.play(1);
  game.agents[1] = copy;
  sutra::TickReport report;
  game.world.units[1].health = 1;
  game.rules.tick(game.agents[1], game.world.units[1], game.world, 1, report);
  CHECK(report.held("isHurt"));
  must(game.rules.reload_text(R"([{"action": "other"}])"));
  game.play(2);
  json ticks;
  for (const json& call : game.calls()) ticks.push_back({call["tick"], call["rules"]});
  CHECK(ticks == json::parse("[[1, 1], [2, 1], [3, 2], [4, 2]]"));
}

TEST_CASE("a breakpoint stops where something begins, and not while it goes on") {
  Game game;
  game.wanted["agent"] = "rules 0";
  game.break_on("node", "/states/calm/tree/else/sequence/0");
  CHECK(game.play(9) == 1);
  game.ask({{"do", "resume"}});
  CHECK(game.play(9) == 3);
  game.ask({{"do", "step"}});
  CHECK(game.play(9) == 1);

  game.break_on("node", "/states/calm/tree");
  CHECK(game.play(5) == 5);
  game.world.units[0].health = 1;
  CHECK(game.play(5) == 1);
  game.ask({{"do", "resume"}});
  CHECK(game.play(5) == 5);

  // A place in another version of the file is no place in this one.
  game.break_on("state", "/states/angry", "", "{}");
  game.hit(0, 10);
  CHECK(game.play(2) == 2);
}

TEST_CASE("a breakpoint for any agent names the one that met it") {
  for (const auto& [kind, address] : {std::pair("state", "/states/angry"), std::pair("transition", "/transitions/0")}) {
    Game game;
    game.break_on(kind, address);
    CHECK(game.play(2) == 2);
    game.hit(2, 10);
    CHECK(game.play(5) == 1);
    CHECK(game.ask()["stop"]["agent"] == "rules 2");
  }
}

TEST_CASE("a condition reads what a rule would") {
  const auto stop_for = [](const std::string& condition) {
    Game game;
    game.world.units[0].ammo = 7;
    game.break_on("event", "hit", condition);
    game.play(2);
    game.hit(1, 4);
    return game.ask().value("stop", json());
  };
  for (const std::string holds : {"event.force == 4", "anger == 4", "health == 5 and not isHurt", "target.ammo == 7",
                                  "ammo", "inState('calm') and not inState('angry')", "clock.tick == 2"}) {
    CHECK_MESSAGE(stop_for(holds)["problem"] == "", holds);
    CHECK_MESSAGE(stop_for("not (" + holds + ")").is_null(), holds);
  }
  CHECK(contains(stop_for("helth > 1")["problem"], "health"));
}

TEST_CASE("a value is changed as a set would, or refused with the reason") {
  Game game;
  game.wanted["agent"] = "rules 2";
  game.hit(2, 10);
  game.play(1);
  const auto change = [&](const char* group, const json& keys, const json& value, const json& owner = 0) {
    return game.ask({{"change", {{"group", group}, {"keys", keys}, {"value", value}, {"owner", owner}}}});
  };
  change("entity", {"ammo"}, 9);
  CHECK(game.world.units[2].ammo == 9);
  CHECK(contains(change("entity", {"ammo"}, 256)["refusal"], "255"));
  CHECK(contains(change("variables", {"anger"}, "text")["refusal"], "number"));
  change("variables", json::array({"target", "ammo"}), 1);
  CHECK(game.world.units[0].ammo == 1);
  const json rage = json::parse(game.ask()["seen"].get<std::string>())["variables"].back();
  CHECK(json::parse(change("variables", {"rage"}, 8, rage[4])["seen"].get<std::string>())["variables"].back()[2] ==
        "8");
}

TEST_CASE("a game that is paused goes on when its editor falls silent, and can be found again") {
  Game game;
  game.ask({{"do", "pause"}});
  CHECK(game.play(3) == 0);
  CHECK(game.debugger.paused());
  std::filesystem::remove_all(game.editor.folder / ".sutra");
  while (game.play(1) == 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  CHECK(!game.debugger.paused());
  CHECK(std::filesystem::exists(game.editor.folder / ".sutra" / ("game-" + std::to_string(game.editor.port))));
  CHECK(game.ask()["paused"] == false);
}

TEST_CASE("a request that the game does not take is withdrawn, and nonsense does no harm") {
  Game game;
  CHECK(game.editor.post(R"({"do": "pause"})").get().status == 503);
  CHECK(game.play(1) == 1);
  CHECK(game.editor.post("{").get().status == 400);
  for (const char* odd :
       {"1", R"({"agent": 1, "breakpoints": [1, {"places": [{}]}], "change": 2})",
        R"({"agent": "rules 0", "change": {"keys": [1], "value": {}}, "why": {"serial": 1, "numbers": [99999]}})"}) {
    CHECK(json::parse(game.editor.ask(odd, [&] { game.play(1); }))["total"] == 3);
    game.play(2);
  }
}

TEST_CASE("agents outlive their debugger, which leaves nothing in the folder") {
  Game game;
  game.wanted["agent"] = "rules 0";
  game.ask();
  game.debugger = {};
  CHECK(game.play(3) == 3);
  CHECK(std::filesystem::is_empty(game.editor.folder));
}

TEST_CASE("watched agents may be ticked on several threads") {
  Game game;
  game.break_on("node", "/states/calm/tree/else/sequence/1", "clock.tick > 3");
  const auto program = *game.rules.program();
  while (game.may_step()) {
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < 3; ++i) {
      threads.emplace_back([&game, &program, i] {
        sutra::EventBuffer own;
        std::span agents(&game.agents[i], 1);
        std::span units(&game.world.units[i], 1);
        static_cast<void>(program.tick_all(agents, units, game.world, 1, own));
      });
    }
    for (std::thread& each : threads) each.join();
  }
  CHECK(game.agents[2].ticks() == 6);
}

TEST_CASE("a batch does not read the rest of the game for the agent that is shown") {
  Game game;
  game.wanted["agent"] = "rules 0";
  game.ask();
  game.play(1);
  game.hit(0, 1);
  const json calls = game.calls();
  REQUIRE(calls.size() == 2);
  CHECK(calls[0]["seen"]["game"].empty());
  CHECK(!calls[0]["seen"]["entity"].empty());
  CHECK(!calls[1]["seen"]["game"].empty());
}

TEST_CASE("the watch follows an id to another agent by the next step, with no request between") {
  Game game;
  game.wanted["agent"] = "rules 0";
  game.ask();
  game.play(1);
  const int listings = game.listings;
  game.play(1);
  CHECK(game.listings == listings);
  SUBCASE("a save is restored") { game.agents[0] = *game.rules.restore_text(*game.rules.save(game.agents[0])); }
  SUBCASE("the list is copied") { game.agents = std::vector(game.agents); }
  SUBCASE("agents are copied over each other") {
    game.agents[2] = game.agents[0];
    game.agents[0] = game.agents[1];
    game.ids = {2, 1, 0};
    game.world.units[0].ammo = 1;
  }
  game.play(2);
  CHECK(game.listings == listings + 1);
  json ticks;
  json ammo;
  for (const json& call : game.calls()) {
    // A call has only the rows that it changed.
    if (const json rows = call["seen"].value("entity", json()); !rows.is_null())
      ammo = (rows.is_array() ? rows[0] : rows.value("0", json{0, 0, ammo}))[2];
    ticks.push_back({call["tick"], ammo});
  }
  CHECK(ticks == json::parse(R"([[1, "3"], [2, "3"], [3, "3"], [4, "3"]])"));
}

TEST_CASE("a wrong list of agents does no harm, and the editor is told what is wrong with it") {
  Game game;
  game.wanted["agent"] = "rules 0";
  CHECK(game.ask()["misuse"] == "");
  const auto answer_to = [&game](const auto& list) {
    game.wanted["change"] = {{"group", "entity"}, {"keys", {"ammo"}}, {"value", 9}};
    return json::parse(game.editor.ask(game.wanted.dump(), [&] { static_cast<void>(game.debugger.may_step(list)); }));
  };
  SUBCASE("copies") {
    const json answer = answer_to([&game](sutra::Debugger::Agents& all) {
      const auto agent = std::make_unique<sutra::Agent>(game.agents[0]);
      all.add(game.rules, *agent, *std::make_unique<Unit>(), game.world, 0);
    });
    CHECK(contains(answer["misuse"], "by reference"));
  }
  SUBCASE("other rules") {
    Game other;
    const json answer = answer_to([&](sutra::Debugger::Agents& all) {
      all.add(game.rules, other.agents[0], game.world.units[0], game.world, 0);
    });
    CHECK(contains(answer["misuse"], "rules 0 with rules that did not spawn it"));
    CHECK(answer["total"] == 0);
    CHECK(game.world.units[0].ammo == 3);
  }
  SUBCASE("one id for all") {
    game.ids = {0, 0, 0};
    CHECK(contains(game.ask()["misuse"], "several agents as rules 0"));
    game.play(1);
    CHECK(game.calls().size() == 1);
  }
}

TEST_CASE("rules that have moved keep their name") {
  Game game;
  game.ask();
  Game next_level;
  const auto list = [&next_level](sutra::Debugger::Agents& all) {
    all.add(next_level.rules, next_level.agents[0], next_level.world.units[0], next_level.world, 0);
  };
  const auto serve = [&] { static_cast<void>(game.debugger.may_step(list)); };
  game.editor.ask("{}", serve);
  CHECK(json::parse(game.editor.ask(R"({"filter": ""})", serve))["agents"][0][0] == "rules 0");
}

TEST_CASE("a condition is checked against every variable that the rules can have") {
  Game game;
  game.break_on("state", "/states/angry", "rage > anger and inState('angry')");
  CHECK(game.ask({{"check", true}})["mistakes"].empty());
  game.break_on("state", "/states/angry", "rage >");
  CHECK(game.ask({{"check", true}})["mistakes"].contains("b"));
}
