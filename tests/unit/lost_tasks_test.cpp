// Tasks that a restore drops, and tasks whose handle a copy or a restore leaves behind.
#include <sutra/scene.hpp>

#include "support.hpp"

namespace {

struct Claims : Recorded<> {
  explicit Claims(const std::string& text) {
    add_task<int>("claim", {.update = [](json&, const sutra::Task&, int& ticks) { ++ticks; },
                            .halt =
                                [this](json&, const sutra::Task& task, int& ticks) {
                                  CHECK(!task.handle().waiting());
                                  halts.push_back(task.data()["spot"].to_string() + " after " + std::to_string(ticks));
                                }});
    must(reload_text(text));
    agent = spawn(entity, 0);
    tick(agent, entity, 1);
    tick(agent, entity, 1);
    take();
  }

  json entity{{"n", 7}};
  sutra::Agent agent;
  Strings halts;
};

const std::string everywhere = R"({"tree": {"task": "claim", "data": {"spot": {"$expr": "n"}}},
  "behaviors": {"b": {"tree": {"task": "claim", "data": {"spot": "behavior"}}}}, "use": ["b"],
  "initial": "s", "states": {"s": {"tree": {"task": "claim", "data": {"spot": "state"}}}}})";

}  // namespace

TEST_CASE("a task that a restore drops is halted once, as in a reload") {
  for (const std::string next : {"tick", "copy", "rollback", "save", "stop", "reload", "batch", "trace"}) {
    CAPTURE(next);
    Claims rules(everywhere);
    const std::string saved = *rules.save(rules.agent);
    must(rules.reload_text(R"([{"wait": 9}])"));
    rules.refresh(rules.agent, rules.entity);
    const Strings of_reload = std::exchange(rules.halts, {});
    CHECK(of_reload == Strings{"\"state\" after 2", "7 after 2", "\"behavior\" after 2"});
    std::erase(rules.events, "exit s");
    const Strings heard = rules.take();

    sutra::Agent agent = *rules.restore_text(saved);
    if (next == "copy") agent = sutra::Agent(agent);
    if (next == "rollback") agent = rules.agent = agent;
    if (next == "save") agent = *rules.restore_text(*rules.save(agent));
    if (next == "reload") must(rules.reload_text(R"([{"wait": 8}, {"await": "e"}])"));
    CHECK(rules.halts == Strings{});
    if (next == "stop") rules.stop(agent, rules.entity);
    if (sutra::Tracer tracer; next == "trace") {
      rules.tick(agent, rules.entity, 1, tracer);
      CHECK(contains(tracer.to_json(), "claim"));
    }
    if (sutra::EventBuffer buffer; next == "batch") {
      must(rules.tick_all(std::span(&agent, 1), std::span(&rules.entity, 1), 1, buffer));
      rules.deliver(buffer, std::span(&rules.entity, 1));
    }
    rules.tick(agent, rules.entity, 1);
    rules.tick(agent, rules.entity, 1);
    CHECK(rules.halts == of_reload);
    CHECK(rules.take() == heard);
    CHECK(!contains(*rules.save(agent), "claim"));
  }
}

TEST_CASE("a scene halts the tasks that its restore drops") {
  Claims rules(everywhere);
  sutra::Scene<> scene(rules);
  scene.add(rules.entity);
  scene.update(1);
  const std::string saved = *scene.save();
  must(rules.reload_text("[]"));
  sutra::Scene<> loaded(rules);
  must(loaded.restore_text(saved, [](sutra::ActorId) { return json::object(); }));
  loaded.update(1);
  CHECK(rules.halts.size() == 3);
}

TEST_CASE("a task that runs on without its handle is an error, and starts afresh") {
  for (const bool by_save : {false, true}) {
    for (const bool asks_again : {false, true}) {
      Recorded<> rules(R"([{"task": "go", "then": {"action": "arrived"}}])");
      sutra::TaskHandle handle;
      rules.add_task("go", [&](json&, const sutra::Task& task) {
        if (asks_again ? !task.has_handle() : task.starting()) handle = task.handle();
      });
      json entity;
      sutra::Agent agent = rules.spawn(entity, 0);
      CHECK(rules.fired(agent, entity, 1) == Strings{"start go"});
      agent = by_save ? *rules.restore_text(*rules.save(sutra::Agent(agent))) : sutra::Agent(agent);
      CHECK(rules.fired(agent, entity, 1) == (asks_again ? Strings{} : Strings{"halt go"}));
      CHECK(rules.errors.size() == (asks_again ? 0 : 1));
      CHECK(rules.fired(agent, entity, 1) == (asks_again ? Strings{} : Strings{"start go"}));
      CHECK(handle.finish());
      CHECK(rules.fired(agent, entity, 1) == Strings{"success go", "arrived"});
    }
  }
}

TEST_CASE("a halt is never told the data of an earlier run, or of the agent that a rollback replaced") {
  sutra::Sutra<> rules;
  rules.add_task("claim",
                 [](json& self, const sutra::Task&) { return self["n"] == 1 ? sutra::success : sutra::running; });
  must(rules.reload_text(R"([{"task": "claim", "data": {"spot": {"$expr": "n"}}}])"));
  Strings halts;
  const auto listen = [&] {
    return rules.on_lifecycle([&](json&, const sutra::Event& event) {
      if (event.kind() == sutra::EventKind::halt) halts.push_back(event.data().to_string());
    });
  };
  json entity{{"n", 2}};
  sutra::Agent unheard = rules.spawn(entity, 0);
  rules.tick(unheard, entity, 1);
  entity["n"] = 1;
  const sutra::Subscription listening = listen();
  sutra::Agent restarted = rules.spawn(entity, 0);
  rules.tick(restarted, entity, 1);
  sutra::Agent rolled_back = restarted;
  listening.off();
  entity["n"] = 2;
  rules.tick(restarted, entity, 1);
  rolled_back = unheard;
  listen();
  rules.stop(restarted, entity);
  rules.stop(rolled_back, entity);
  CHECK(halts == Strings{"{}", "{}"});
}
