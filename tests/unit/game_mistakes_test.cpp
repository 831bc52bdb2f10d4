// Mistakes on the game's side that would otherwise go unseen.
#include <sutra/attribute.hpp>
#include <sutra/scene.hpp>

#include "support.hpp"

namespace {

struct Tagged {
  float weight = 0;
  int tag = 0;  // It is not bound.
};
struct Hero {
  int level = 1;
  float speed = 0.1F;
  std::optional<int> luck{};
  sutra::Attribute<float> hp{100};
  Tagged left{}, right{};
};

struct HeroRules : Recorded<Hero> {
  explicit HeroRules(const std::string& text = "") : Recorded(text) {
    field("level", &Hero::level).field("speed", &Hero::speed).field("luck", &Hero::luck).field("hp", &Hero::hp);
    field("left", &Hero::left).field("right", &Hero::right).field("weight", &Tagged::weight);
  }
};

Strings errors_of_spawn(const std::string& text, Hero hero = {}) {
  HeroRules rules(text);
  CHECK(rules.spawn(hero, 0).alive());
  return rules.errors;
}

}  // namespace

TEST_CASE("spawn refuses to ignore the rules' values in silence") {
  for (const char* text : {R"({"defaults": {"level": 5}})", R"({"attributes": {"hp": {"base": 5}}})",
                           R"({"behaviors": {"b": {"defaults": {"speed": 5}}}, "use": ["b"]})"}) {
    const Strings errors = errors_of_spawn(text);
    REQUIRE(errors.size() == 1);
    CHECK(contains(errors[0], "the value 5"));
    HeroRules rules(text);
    must(rules.create());
    Hero own;
    CHECK(rules.spawn(own, 0).alive());
    CHECK(rules.errors == Strings{});
  }
  CHECK(errors_of_spawn(R"({"defaults": {"level": 1, "speed": 0.1, "luck": 3}})") == Strings{});
  CHECK(errors_of_spawn(R"({"defaults": {"level": 5}})", {.level = 2}) == Strings{});
  CHECK(
      errors_of_spawn(R"({"defaults": {"level": 1}, "behaviors": {"b": {"defaults": {"level": 5}}}, "use": ["b"]})") ==
      Strings{});
}

TEST_CASE("as<T>() with no fallback reports data that is missing or does not fit") {
  Recorded<> rules(R"([{"if": "asks", "action": "a", "data": {"speed": 2.5}}, {"task": "t", "data": {"name": "x"}}])");
  rules.add_condition("asks", [](sutra::Value entity) { return entity["helth"].as<int>() == 0; });
  rules.on("a", [](json&, const sutra::Event& event) {
    const sutra::Value data = event.data();
    CHECK(data["speed"].as<double>() == 2.5);
    CHECK(data["sped"].as<double>(1) == 1);
    CHECK(data["speed"].as<int>(7) == 7);
    CHECK(!data["sped"].as<std::optional<int>>());
    CHECK(data["speed"].as<int>() == 0);
    CHECK(data["destination"]["x"].as<double>() == 0);
  });
  rules.add_task("t", [](json&, const sutra::Task& task) { CHECK(!task.data()["name"].as<bool>()); });
  std::vector<json> entities(2, json::object());
  std::vector<sutra::Agent> agents{rules.spawn(entities[0], 0), rules.spawn(entities[1], 1)};
  rules.tick(agents[0], entities[0], 1);
  const Strings expected{"key \"helth\"", "2.5 in the data of \"a\"", "key \"destinat...\"",
                         "\"x\" in the data of \"t\""};
  REQUIRE(rules.errors.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK_MESSAGE(contains(rules.errors[i], expected[i]), rules.errors[i]);

  rules.errors.clear();
  sutra::EventBuffer buffer;
  refused(rules.program()->tick_all(agents, entities, 1, buffer), {expected[0], expected[3], "in row 0 and 1 more"});
  CHECK(rules.errors == Strings{});
  static_cast<void>(rules.tick_all(agents, entities, 1, buffer));
  CHECK(buffer.data(buffer[0])["sped"].as<double>() == 0);
  CHECK(rules.errors.size() == 1);
}

TEST_CASE("a Value that is missing or null is not less or greater than anything") {
  const json entity{{"none", nullptr}, {"text", "7"}, {"n", 7}};
  const sutra::Value view(entity);
  for (const char* key : {"lacking", "none", "text"}) CHECK(!(view[key] < 50 || view[key] >= 50 || view[key] == 0));
  CHECK((view["lacking"] == nullptr && view["n"] < 50 && view["text"] < "8"));
}

TEST_CASE("a send that is nearly a handled event gets one warning, and then costs no memory") {
  const std::string handlers = R"("on": {"damage": {"action": "ouch"}, "wave1": {"action": "go"}})";
  Recorded<> rules("{" + handlers + "}");
  json entity;
  sutra::Agent agent = rules.spawn(entity, 0);
  for (const char* name : {"damgae", "rain", "wave2"}) rules.send(agent, entity, name);
  const std::size_t before = allocations();
  rules.send(agent, entity, "damgae");
  CHECK(allocations() == before);
  rules.send(agent, entity, rules.action_id("damag"));
  REQUIRE(rules.errors.size() == 2);
  CHECK(contains(rules.errors[0], "damgae"));
  must(rules.reload_text(R"({"silence": "unhandled-event", )" + handlers + "}"));
  rules.send(agent, entity, "damgae");
  CHECK(rules.errors.size() == 2);
}

TEST_CASE("an action that is nearly a listener's name gets one warning, whichever comes first") {
  Recorded<> emitting(R"({"on": {"hit": {"emit": "expldoe"}}})");
  emitting.on("explode", [] {});
  CHECK(contains(emitting.compile().diagnostics().to_string(), "did you mean \"explode\""));
  const std::string text = R"([{"action": "expldoe"}, {"action": "hit"}, {"action": "hid"}])";
  for (const int order : {0, 1, 2}) {
    Recorded<> rules(text);
    json entity;
    if (order == 0) rules.tick(entity);
    rules.on("explode", [] {});
    rules.on("hit", [] {});
    const sutra::Diagnostics of_compile = order == 1 ? rules.compile().diagnostics() : sutra::Diagnostics();
    rules.tick(entity);
    rules.tick(entity);
    REQUIRE(of_compile.size() + rules.errors.size() == 1);
    CHECK(contains(order == 1 ? of_compile[0].message : rules.errors[0], "expldoe"));
  }
}

TEST_CASE("a detach that is nearly a known id is an error") {
  Recorded<> rules(R"({"behaviors": {"shield": {}, "shielf": {}, "poison": {}}})");
  sutra::Scene<> scene(rules);
  const sutra::ActorId id = scene.add(json::object(), {{"fromA", "poison"}, {"aura1", "poison"}});
  scene.attach(id, "poison", {.id = "fromB"});
  for (const char* harmless : {"shield", "aura2", "fromA", "nothing"}) scene.detach(id, harmless);
  scene.set_behaviors(id, {});
  CHECK(rules.errors == Strings{});
  scene.detach(id, "posion");
  scene.detach(id, "formB");
  CHECK(rules.errors.size() == 2);
}

TEST_CASE("reload and compile say what check says") {
  for (const std::string text :
       {R"({"conditions": {"idle": true}, "tree": [{"if": "n > 0", "then": [{"action": "a"}, {"wait": 2}]}]})",
        R"({"silence": "unused", "conditions": {"idle": true}, "tree": [{"if": "1 > 2", "action": "a"}]})",
        R"({"conditions": {"idle": true}, "tree": [{"if": "1 +", "action": "a"}]})"}) {
    sutra::Sutra<> rules;
    const std::string checked = rules.check(parsed(text)).diagnostics().to_string();
    CHECK(!checked.empty());
    const sutra::Result<> reloaded = rules.reload(parsed(text));
    CHECK(reloaded.diagnostics().to_string() == checked);
    if (!reloaded) continue;
    CHECK(rules.compile().diagnostics().to_string() == checked);
    must(rules.load(parsed(text)));
    CHECK(rules.compile().diagnostics().to_string() == checked);
  }
}

TEST_CASE("a vocabulary gives the game's diagnostics of attributes, fractions and unbound members") {
  HeroRules game;
  game.add_value("roll", [] { return 0.5; });
  game.add_function("half", [](int n) { return n / 2.0; });
  const sutra::CheckOptions as_game{.vocabulary = parsed(game.vocabulary())};
  for (const auto& [node, fine] :
       std::map<std::string, bool>{{R"({"set": {"hp": {"$expr": "hp - 10"}}})", false},
                                   {R"({"set": {"hp": {"$expr": "base(hp) - 10"}}})", true},
                                   {R"({"set": {"level": {"$expr": "base(level) + 1"}}})", false},
                                   {R"({"set": {"level": {"$expr": "speed * 2"}}})", false},
                                   {R"({"set": {"level": {"$expr": "half(level) + 1"}}})", false},
                                   {R"({"set": {"level": {"type": "customFunction", "name": "roll"}}})", false},
                                   {R"({"set": {"left": {"$expr": "right"}}})", true},
                                   {R"({"if": "left == right", "set": {"level": 1}})", false}}) {
    const sutra::JsonText text = parsed("[" + node + "]");
    const sutra::Result<> own = game.reload(text);
    INFO(text);
    CHECK(own.ok() == fine);
    CHECK(sutra::Sutra<>().check(text, as_game).diagnostics().to_string() == own.diagnostics().to_string());
  }
}
