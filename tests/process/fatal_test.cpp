#include <csignal>
#include <sutra/scene.hpp>

#include "child.hpp"

namespace {

constexpr const char* rules_text = R"([{"action": "a"}, {"wait": 1}])";

void ends_with_message(const std::string& words, const std::function<void()>& work) {
  const Ending ending = in_child(work);
  CHECK(ending.signal == SIGABRT);
  CHECK_MESSAGE(contains(ending.output, "sutra: fatal: " + words), ending.output);
}

}  // namespace

TEST_CASE("a failed check in a child fails its test") {
  CHECK(in_child([] { CHECK(true); }).passed);
  CHECK_FALSE(in_child([] { CHECK(false); }).passed);
}

TEST_CASE("freeing or moving the agent that is in a call ends the program with a message") {
  using Agents = std::vector<sutra::Agent>;
  for (void (*misdeed)(Agents&) : {+[](Agents& all) { all.clear(); }, +[](Agents& all) { all.resize(100); },
                                   +[](Agents& all) { all.front() = {}; }}) {
    ends_with_message("an agent was destroyed, moved or replaced", [misdeed] {
      Recorded<> rules(rules_text);
      json entity;
      Agents agents{rules.spawn(entity, 1)};
      rules.on("a", [&] { misdeed(agents); });
      rules.tick(agents.front(), entity, 1);
    });
  }
}

TEST_CASE("so does destroying the scene, the rules or the buffer of a call") {
  ends_with_message("a scene was destroyed", [] {
    Recorded<> rules(rules_text);
    auto scene = std::make_unique<sutra::Scene<>>(rules);
    rules.on("a", [&] { scene.reset(); });
    scene->add(json::object());
    scene->update(1);
  });
  ends_with_message("an agent was destroyed", [] {
    Recorded<> rules(rules_text);
    json entity;
    auto agent = std::make_unique<sutra::Agent>(rules.spawn(entity, 1));
    rules.when("undefined").then("b");
    rules.on_error([&](const sutra::Diagnostic&) { agent.reset(); });
    rules.tick(*agent, entity, 1);
  });
  ends_with_message("rules were destroyed, moved", [] {
    std::vector<sutra::Sutra<>> all(1);
    all[0].then("a");
    all[0].on("a", [&] { all.resize(9); });
    all[0].tick(json::object());
  });
  ends_with_message("rules were destroyed, moved", [] {
    sutra::Sutra<> rules;
    rules.then("a");
    rules.on("a", [&] { rules = {}; });
    rules.tick(json::object());
  });
  ends_with_message("an event buffer was destroyed", [] {
    Recorded<> rules(R"([{"action": "a"}])");
    std::vector<json> crowd(1);
    auto events = std::make_unique<sutra::EventBuffer>();
    rules.on("a", [&] { events.reset(); });
    must(rules.tick_all(crowd, *events));
    rules.deliver(*events, crowd);
  });
}
