// What a node keeps from one tick to the next, through halts, reloads and restores.
#include "support.hpp"

namespace {

/// A task whose name starts with `try` fails at once. The others run until the entity's `done` names them.
struct Story : Recorded<> {
  explicit Story(const std::string& text, json start = json::object()) : entity(std::move(start)) {
    for (const char* name : {"a", "b", "try"}) {
      add_task(name, [](json& self, const sutra::Task& task) {
        if (task.name() == "try") return sutra::failure;
        return self.value("done", "") == task.name() ? sutra::success : sutra::running;
      });
    }
    must(reload_text(text));
    agent = spawn(entity, 0);
  }

  Strings step() { return fired(agent, entity, 1); }

  /// Moves to other rules, as a reload or as a restore would.
  void move_to(const std::string& text, bool by_save) {
    const auto saved = save(agent);
    must(reload_text(text));
    if (!by_save) return;
    auto restored = restore_text(*saved);
    CHECK(restored.diagnostics().to_string().empty());
    agent = std::move(*restored);
  }

  json entity;
  sutra::Agent agent;
};

}  // namespace

TEST_CASE("a then waits for its node, and its node does not start again while it runs") {
  for (const std::string guard : {"", R"("if": true, )"}) {
    for (const bool by_save : {false, true}) {
      const std::string node = "{" + guard + R"("task": "a", "then": [{"task": "b"}]})";
      Story story("[" + node + "]");
      CHECK(story.step() == Strings{"start a"});
      story.entity["done"] = "a";
      CHECK(story.step() == Strings{"success a", "start b"});
      story.move_to(R"([{"wait": 9}, )" + node + "]", by_save);
      CHECK(story.step() == Strings{});
      story.entity["done"] = "b";
      CHECK(story.step() == Strings{"success b"});
      CHECK(story.step() == Strings{"start a"});
    }
  }
  CHECK(Story(R"([{"selector": [{"task": "try", "then": {"action": "no"}}, {"action": "next"}]}])").step() ==
        Strings{"start try", "failure try", "next"});
}

TEST_CASE("prose and traces say that a then waits") {
  Story story(
      R"([{"task": "a", "then": {"action": "cheer"}}, {"if": true, "task": "try", "then": {"action": "boast"}}])");
  CHECK(contains(story.to_english(), "once that has succeeded\n  cheer"));
  sutra::Tracer tracer;
  story.tick(story.agent, story.entity, 1, tracer);
  CHECK(contains(tracer.why_not("cheer").at(0), "is still running"));
  CHECK(contains(tracer.why_not("boast").at(0), "failed"));
}

TEST_CASE("a then that is halted starts with its node again") {
  Story story(R"([{"if": "on == true", "then": {"task": "a", "then": {"task": "b"}}}])", {{"on", true}, {"done", "a"}});
  story.step();
  story.entity = {{"on", false}};
  CHECK(story.step() == Strings{"halt b"});
  story.entity = {{"on", true}};
  CHECK(story.step() == Strings{"start a"});
}

TEST_CASE("an each that takes time keeps the items that it began with") {
  for (const bool by_save : {false, true}) {
    const std::string each =
        R"({"each": "i", "in": "l", "do": {"sequence": [{"action": "see", "data": {"i": {"$expr": "i"}}}, {"wait": 1}]}})";
    Story story("[" + each + "]", {{"l", {"x", "y"}}});
    CHECK(story.step() == Strings{R"(see {"i":"x"})"});
    story.entity["l"] = json::array();
    story.move_to(R"([{"wait": 9}, )" + each + "]", by_save);
    CHECK(story.step() == Strings{R"(see {"i":"y"})"});
    CHECK(story.step() == Strings{});
  }
}

TEST_CASE("an each over a subtree's variable keeps its items, wherever that variable is written") {
  const std::string clear = R"({"set": {"l": []}})";
  const auto each = [](const std::string& step) {
    return R"({"each": "i", "in": "l", "do": {"sequence": [{"action": "see"}, )" + step + R"(, {"wait": 1}]}})";
  };
  const std::string plain = each(R"({"wait": 0})");
  const Strings trees{
      R"({"sequence": [)" + plain + ", " + clear + "]}", each(clear), "[" + plain + ", " + clear + "]",
      R"({"parallel": [)" + plain + ", " + clear + "]}",
      R"({"reactive": true, "sequence": [{"if": "clock.tick == 1", "else": )" + clear + "}, " + plain + "]}"};
  for (const std::string& tree : trees) {
    CAPTURE(tree);
    Story story(R"({"subtrees": {"s": {"variables": {"l": [1, 2]}, "tree": )" + tree +
                R"(}}, "tree": {"subtree": "s"}})");
    CHECK(story.step() == Strings{"see"});
    CHECK(story.step() == Strings{"see"});
  }
}

TEST_CASE("a finally that is halted has the options of its last tick") {
  for (const bool by_save : {false, true}) {
    const std::string names = R"j({"subtrees": {
      "outer": {"options": {"job": ""}, "tree": {"subtree": "inner", "options": {"what": {"$expr": "options.job + '!'"}}}},
      "inner": {"options": {"what": ""}, "tree": {"wait": 9, "finally": {"action": "free", "data": {"v": {"$expr": "options.what"}}}}}}, "tree": [)j";
    const std::string call = R"({"subtree": "outer", "options": {"job": {"$expr": "job"}}}]})";
    Story story(names + call, {{"job", "wood"}});
    story.step();
    story.entity["job"] = "stone";
    story.step();
    story.entity.erase("job");
    story.move_to(names + std::string(R"({"wait": 9}, )").append(call), by_save);
    story.stop(story.agent, story.entity);
    CHECK(story.take() == Strings{R"(free {"v":"stone!"})"});
    CHECK(story.errors == Strings{});
  }
}

TEST_CASE("a task that ends at once starves the later child only if it has a guard, and that is reported") {
  const auto above_b = [](const std::string& first) {
    return R"([{"reactive": true, "selector": [)" + first + R"(, {"task": "b"}]}])";
  };
  for (const char* unguarded : {R"({"task": "try"})", R"({"sequence": [{"task": "try"}, {"if": true}]})"}) {
    Story story(above_b(unguarded));
    story.step();
    CHECK(story.step() == Strings{"start try", "failure try"});
  }
  for (const char* guarded : {R"({"if": true, "task": "try"})", R"({"sequence": [{"if": true}, {"task": "try"}]})"}) {
    Story story(above_b(guarded));
    story.step();
    for (std::uint32_t tick = 1; tick < sutra::limits::interruptions; ++tick)
      CHECK(story.step() == Strings{"halt b", "start try", "failure try", "start b"});
    CHECK(story.errors == Strings{});
    story.step();
    CHECK(contains(story.errors.at(0), R"(the task "try" has halted a later branch)"));
  }
}

TEST_CASE("a spent limit or a cooldown stays with its node, whatever comes beside it") {
  for (const std::string kind : {R"("times": 1, "limit")", R"("seconds": 99, "cooldown")"}) {
    const auto once = [&](const std::string& action, const std::string& more = "") {
      return ("{" + kind).append(R"(: {"action": ")").append(action).append(R"("})").append(more).append("}");
    };
    for (const bool by_save : {false, true}) {
      CAPTURE(by_save);
      Story story("[" + once("reward") + "]");
      CHECK(story.step() == Strings{"reward"});
      story.move_to("[" + once("greet") + "," + once("reward", R"(, "comment": "only once")") + "]", by_save);
      CHECK(story.step() == Strings{"greet"});
      story.move_to(
          "[" + once("wave") + "," + once("reward", R"(, "finally": {"set": {"n": 1}})") + "," + once("greet") + "]",
          by_save);
      CHECK(story.step() == Strings{"wave"});
      story.move_to(
          "[" + once("reward", R"(, "then": {"action": "cheer"})") + "," + once("greet") + "," + once("wave") + "]",
          by_save);
      CHECK(story.step() == Strings{});
    }
  }
}

TEST_CASE("a limit and a running task carry on through the usual edits around them") {
  const std::string reward = R"("limit": {"action": "reward"}, "times": 1)";
  const std::string both = "{" + reward + R"(}, {"task": "a"})";
  for (
      const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
          {both, R"({"if": true, )" + reward + R"(}, {"if": true, "task": "a"})"},
          {R"({"if": true, )" + reward + R"(}, {"if": true, "task": "a"})", both},
          {both,
           R"({"limit": {"set": {"n": 1}}, "times": 1}, {"limit": {"action": "reward", "data": {"gold": 9}}, "times": 1}, {"task": "a"})"},
          {R"({"repeat": {"sequence": [{"wait": 0}, {"succeed": {)" + reward + R"(}}, {"task": "a"}]}})",
           R"({"repeat": {"then": {"sequence": [{"wait": 0}, {"succeed": {)" + reward + R"(}}, {"task": "a"}]}}})"}}) {
    const std::string edited = "[" + after + "]";
    for (const bool by_save : {false, true}) {
      CAPTURE(edited);
      CAPTURE(by_save);
      Story story("[" + before + "]");
      CHECK(story.step() == Strings{"reward", "start a"});
      story.move_to(edited, by_save);
      CHECK(story.step() == Strings{});
      story.stop(story.agent, story.entity);
      CHECK(story.take() == Strings{"halt a"});
    }
  }
}

TEST_CASE("adding a finally restarts nothing") {
  for (const std::string keys :
       {R"("task": "a")", R"("if": true, "task": "a")", R"("if": true, "then": [{"action": "tick"}, {"task": "a"}])",
        R"("if": true, "wait": 0, "then": {"task": "a"})", R"("sequence": [{"wait": 0}, {"task": "a"}])"}) {
    for (const bool by_save : {false, true}) {
      CAPTURE(keys);
      CAPTURE(by_save);
      Story story("[{" + keys + "}]");
      story.step();
      story.move_to("[{" + keys + R"(, "finally": {"action": "tidy"}}])", by_save);
      Strings events = story.step();
      std::erase(events, "tick");
      CHECK(events == Strings{});
      story.stop(story.agent, story.entity);
      CHECK(story.take() == Strings{"halt a", "tidy"});
    }
  }
}

TEST_CASE("a second attach gives the options that it names, and keeps the others") {
  const std::string behaviors = R"j("behaviors": {"p": {"options": {"a": 1, "b": 1}, "enter": {"action": "in"},
    "tree": {"action": "v", "data": {"v": {"$expr": "[options.a, options.b]"}}}}})j";
  SUBCASE("to one that was attached") {
    Story story("{" + behaviors + "}");
    story.attach(story.agent, story.entity, "p", {.options = {{"a", 2}}});
    story.attach(story.agent, story.entity, "p", {.options = {{"b", 3}}});
    CHECK(story.step() == Strings{"in", R"(v {"v":[2,3]})"});
  }
  SUBCASE("to one that the rules use") {
    Story story("{" + behaviors +
                R"(, "use": [{"name": "p", "options": {"a": 2}}], "enter": {"attach": "p", "options": {"b": 3}}})");
    CHECK(story.step() == Strings{"in", R"(v {"v":[2,3]})"});
  }
  SUBCASE("from the game, to one whose options were fixed when the rules compiled") {
    Story story("{" + behaviors + R"(, "use": [{"name": "p", "options": {"a": 2}}]})");
    story.attach(story.agent, story.entity, "p", {.options = {{"a", 2}}});
    CHECK(story.take() == Strings{"in"});
    story.attach(story.agent, story.entity, "p", {.options = {{"b", 3}}});
    CHECK(story.step() == Strings{"in", R"(v {"v":[2,3]})"});
  }
}
