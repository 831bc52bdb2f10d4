// A copy of an agent, its save, and the save of a scene all stand as the original did.
#include <sutra/scene.hpp>

#include "support.hpp"

namespace {

constexpr const char* rolling = R"j({
  "behaviors": {"haste": {"exit": {"action": "slow"}}},
  "tree": {"action": "roll", "data": {"n": {"$expr": "randomInt(1, 1000000000)"}}}})j";

json blank(sutra::ActorId /*id*/) { return json::object(); }

}  // namespace

TEST_CASE("a handle finishes the task of one agent, and a copy asks again") {
  Recorded<> rules(R"({"behaviors": {"b": {"task": "path"}}, "tree": {"task": "path"}})");
  std::vector<sutra::TaskHandle> handles;
  rules.add_task("path", [&](json&, const sutra::Task& task) {
    if (!task.has_handle()) handles.push_back(task.handle());
  });
  json entity;
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.attach(agent, entity, "b");
  rules.tick(agent, entity, 1);
  rules.take();
  sutra::Agent before = agent;
  REQUIRE(handles.size() == 2);
  CHECK((handles[0].finish() && handles[1].finish()));
  sutra::Agent after;
  after = agent;

  CHECK(rules.fired(before, entity, 1) == Strings{});
  CHECK(handles.size() == 4);
  CHECK(rules.fired(after, entity, 1) == Strings{"success path", "success path"});
  CHECK(rules.fired(agent, entity, 1) == Strings{"success path", "success path"});

  agent = before;
  CHECK(handles[2].waiting());
  before = after;
  CHECK(!handles[2].waiting());
}

TEST_CASE("a halt has the data of its task's last tick, at any depth") {
  Recorded<> rules(R"([{"task": "hold", "data": {"side": "left", "at": {"x": 1, "y": {"$expr": "y"}},
                                                "all": {"y": {"$expr": "y"}}, "list": [1, {"$expr": "y"}]}}])");
  std::string halted_with;
  rules.add_task<sutra::NoState>(
      "hold", {.halt = [&](json&, const sutra::Task& task) { halted_with = task.data().to_string(); }});
  json entity{{"y", 2}};
  sutra::Agent agent = rules.spawn(entity, 0);
  CHECK(rules.fired(agent, entity, 1) ==
        Strings{R"(start hold {"all":{"y":2},"at":{"x":1,"y":2},"list":[1,2],"side":"left"})"});
  entity["y"] = 3;
  rules.tick(agent, entity, 1);
  entity["y"] = 4;
  SUBCASE("as it is") {}
  SUBCASE("in a copy") { agent = sutra::Agent(agent); }
  SUBCASE("after a restore") { agent = *rules.restore_text(*rules.save(agent)); }
  SUBCASE("after a reload") { must(rules.add_node("tree", {{"wait", 1}})); }
  rules.stop(agent, entity);
  CHECK(halted_with == R"({"all":{"y":3},"at":{"x":1,"y":3},"list":[1,3],"side":"left"})");
  CHECK(rules.take() == Strings{"halt hold " + halted_with});
}

TEST_CASE("a restored scene has the ids, lists and random streams of the original") {
  Recorded<> rules(rolling);
  sutra::Scene<json> scene(rules, UINT64_MAX - 6);
  std::array<sutra::ActorId, 4> ids{};
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = scene.add({{"n", i}}, {{.name = "haste"}});
  scene.remove(ids[0]);
  scene.remove(ids[3]);
  scene.update(1);
  const auto save = scene.save();
  must(save);

  sutra::Scene<json> later(rules);
  must(later.restore_text(*save, [&](sutra::ActorId id) { return *scene.find(id); }));
  CHECK(later.size() == 2);
  CHECK(later.find(ids[0]) == nullptr);
  CHECK(*later.find(ids[2]) == json{{"n", 2}});
  CHECK(later.id_of(*later.find(ids[1])) == ids[1]);
  CHECK(*later.save() == *save);
  const auto go_on = [&](sutra::Scene<json>& each) {
    rules.take();
    rules.events.push_back(std::to_string(static_cast<std::uint64_t>(each.add(json::object()))));
    each.set_behaviors(ids[1], {});
    each.update(1);
    return rules.take();
  };
  const Strings original = go_on(scene);
  CHECK(original.size() == 5);
  CHECK(go_on(later) == original);
  refused(later.restore_text(*save, blank), {"only an empty scene"});
}

TEST_CASE("a damaged save of a scene is refused, and leaves the scene empty") {
  Recorded<> rules(rolling);
  sutra::Scene<json> scene(rules);
  scene.add(json::object());
  scene.add(json::object());
  const json good = json::parse(*scene.save());
  sutra::Scene<json> later(rules);
  for (const auto& [place, value] : std::map<std::string, json>{{"/version", 99},
                                                                {"/seed", 1},
                                                                {"/lastId", 1},
                                                                {"/actors/1/id", 1},
                                                                {"/actors/1/list/0", 5},
                                                                {"/actors/1/agent/time", "x"},
                                                                {"/actor", 1}}) {
    json bad = good;
    bad[json::json_pointer(place)] = value;
    refused(later.restore_text(bad.dump(), blank), {"this save"});
    CHECK(later.size() == 0);
  }
  refused(later.restore_text(good["actors"][0]["agent"].dump(), blank), {"not a scene's save"});
}

TEST_CASE("an actor that is added after add_restored has a random stream of its own") {
  Recorded<> rules(rolling);
  sutra::Scene<json> scene(rules, 7);
  sutra::Scene<json> later(rules, 7);
  scene.remove(scene.add(json::object()));
  const sutra::ActorId second = scene.add(json::object());
  scene.update(1);
  const Strings first_roll = rules.take();
  later.add_restored(json::object(), *scene.agent(second));
  sutra::Scene<json> loaded(rules);
  must(loaded.restore_text(*later.save(), blank));
  for (sutra::Scene<json>* each : {&later, &loaded}) {
    each->add(json::object());
    each->update(1);
    CHECK(rules.take().at(1) != first_roll.at(0));
  }
}

TEST_CASE("a save that could not be read back is refused") {
  // Each level is four brackets of the save. Those in the text are none.
  const auto nested = [](std::size_t levels) {
    return R"({"variables": {"note": "\"[[[[[[[[\\"}, "tree": )" +
           repeated(R"({"if": "x > 0", "sequence": [)", levels) + R"({"wait": 5})" + repeated("]}", levels) + "}";
  };
  for (const std::size_t levels : {148U, 149U, 150U}) {
    CAPTURE(levels);
    Recorded<> rules(nested(levels));
    sutra::Scene<json> scene(rules);
    const sutra::ActorId id = scene.add({{"x", 1}});
    scene.update(1);
    const auto of_agent = rules.save(*scene.agent(id));
    if (levels <= 149)
      must(rules.restore_text(*of_agent));
    else
      refused(of_agent, {"limit of 600 levels", "could not be read back"});
    if (levels <= 148)
      must(sutra::Scene<json>(rules).restore_text(*scene.save(), blank));
    else
      refused(scene.save(), {"limit of 600 levels", "could not be read back"});
  }
}

TEST_CASE("a save with a kind that no node has is refused") {
  Recorded<> rules(R"([{"wait": 5}])");
  json entity;
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.tick(agent, entity, 1);
  std::string save = *rules.save(agent);
  must(rules.restore_text(save));
  refused(rules.restore_text(save.replace(save.find("wait"), 4, "wiat")), {"damaged", "wiat"});
}

TEST_CASE("after a queue overflow, a restored agent fires what the original does") {
  Recorded<> rules(R"({"attributes": {"sp": {"base": 1}}, "on": {"loop": {"emit": "loop"}}, "tree": [
    {"if": "clock.tick == 1", "then": [{"set": {"sp": 2}}, {"emit": "loop"}]}, {"action": "tick"}]})");
  json entity = json::object();
  sutra::Agent agent = rules.spawn(entity, 0);
  rules.fired(agent, entity, 1);
  REQUIRE(rules.errors.size() == 1);
  sutra::Agent restored = *rules.restore_text(*rules.save(agent));
  const Strings original = rules.fired(agent, entity, 1);
  CHECK(original.size() == 2);
  CHECK(rules.fired(restored, entity, 1) == original);
}

TEST_CASE("a huge dt is an error, and the timers go on") {
  Recorded<> rules(R"([{"sequence": [{"wait": 1}, {"action": "ring"}]}])");
  json entity;
  sutra::Agent agent = rules.spawn(entity, 0);
  for (const double dt : {1e10, 4e9, 4e9}) rules.fired(agent, entity, dt);
  CHECK(rules.errors.size() == 2);
  CHECK(rules.fired(agent, entity, 1) == Strings{"ring"});
}
