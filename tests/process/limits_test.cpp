// Each limit on size and work, at its value and one past it. Those on nesting are in depth_test.cpp.
#include "child.hpp"

namespace {

namespace limits = sutra::limits;

/// `attempt(n)` gives the errors of an input of size n.
void limit_is(std::size_t limit, const std::string& words, const std::function<std::string(std::size_t)>& attempt) {
  CAPTURE(words);
  passes_in_child([&] { CHECK(attempt(limit).substr(0, 400) == ""); });
  passes_in_child([&] {
    const std::string errors = attempt(limit + 1);
    CHECK_MESSAGE(contains(errors, words), errors.substr(0, 400));
  });
}

/// Loads, spawns and ticks.
std::string errors_of(std::string text, json entity = {{"x", 1}}) {
  sutra::Sutra<> rules;
  std::string errors;
  rules.on_error([&errors](const sutra::Diagnostic& error) { errors += error.message; });
  if (const sutra::Result<> loaded = rules.reload_text(std::move(text)); !loaded)
    return loaded.diagnostics()[0].message;
  sutra::Agent agent = rules.spawn(entity, 1);
  rules.tick(agent, entity, 1);
  return errors;
}

std::string list_of(const std::string& item, std::size_t count) { return "[" + repeated(item + ",", count) + "]"; }

std::string members(std::size_t count, const std::string& value) {
  std::string text = "{";
  for (std::size_t i = 0; i < count; ++i) text += "\"n" + std::to_string(i) + "\":" + value + ",";
  return text + "}";
}

}  // namespace

TEST_CASE("the size of a file, of a line and of an expression") {
  const auto padded = [](std::size_t size) { return "[" + std::string(size - 2, ' ') + "]"; };
  limit_is(limits::file_bytes, "128 MB", [&](std::size_t size) { return errors_of(padded(size)); });
  limit_is(limits::file_bytes, "128 MB", [&](std::size_t size) {
    const std::string text = padded(size) + "\n[]";
    std::size_t at = 0;
    const auto read = [&](char* buffer, std::size_t room) {
      const std::size_t got = text.copy(buffer, room, at);
      at += got;
      return got;
    };
    return sutra::JsonStream(read, "lines").next().diagnostics().to_string();
  });
  limit_is(limits::expression_bytes, "65,536",
           [](std::size_t size) { return errors_of(R"({"if":"x >)" + std::string(size - 4, ' ') + "0\"}"); });
}

TEST_CASE("the nodes, terms and blocks of the rules") {
  limit_is(limits::nodes, "2,000,000 nodes",
           [](std::size_t count) { return errors_of(list_of(R"({"action":"a"})", count)); });
  limit_is(limits::terms, "20,000,000 terms", [](std::size_t count) {
    // A use of "big" is 10,000 terms: its name, its list, and the items.
    return errors_of(R"({"conditions":{"big":)" + list_of("true", 9'998) + R"(},"tree":[)" +
                     repeated(R"({"if":"big"},)", count / 10'000) + repeated(R"({"if":true},)", count % 10'000) + "]}");
  });
  limit_is(limits::scopes, "250,000",
           [](std::size_t count) { return errors_of(R"({"subtrees":)" + members(count, "[]") + "}"); });
  limit_is(limits::nodes, "2,000,000 definitions",
           [](std::size_t count) { return errors_of(R"({"conditions":)" + members(count, "true") + "}"); });
  limit_is(limits::weighted_children, "1,024", [](std::size_t count) {
    return errors_of(R"({"shuffle":true,"weights":)" + list_of("1", count) + R"(,"selector":)" +
                     list_of(R"({"action":"a"})", count) + "}");
  });
}

TEST_CASE("the values and the work of a tick") {
  limit_is(limits::value_bytes, "4,194,304", [](std::size_t size) {
    return errors_of(R"({"set":{"s":{"$expr":"s + 'a'"}}})", {{"s", std::string(size - 1, 'a')}});
  });
  limit_is(limits::value_bytes / 16, "4,194,304", [](std::size_t count) {
    return errors_of(R"({"set":{"copy":{"$expr":"items"}}})", {{"items", std::vector<int>(count)}});
  });
  limit_is(limits::loop_items, "10,000,000", [](std::size_t count) {
    return errors_of(R"json({"if":"all(rows, r => all(columns, c => true)) and all(rest, r => true)"})json",
                     {{"rows", std::vector<int>(count / 10'000)},
                      {"columns", std::vector<int>(9'999)},
                      {"rest", std::vector<int>(count % 10'000)}});
  });
}

TEST_CASE("attributes that multiply their work stop at the limit") {
  json attributes{{"a0", {{"derive", "max(x" + repeated(", x", 1000) + ")"}}}};
  for (int i = 1; i < 15; ++i) {
    const std::string below = "a" + std::to_string(i - 1);
    attributes["a" + std::to_string(i)]["derive"] = std::string(below).append(" + ").append(below);
  }
  passes_in_child([&] { CHECK(contains(errors_of(json{{"attributes", attributes}}.dump()), "10,000,000")); });
}

TEST_CASE("the queue of one call") {
  limit_is(limits::queue_chain, "64 requests in a chain", [](std::size_t count) {
    return errors_of(
        R"({"tree":{"emit":"e"},"on":{"e":{"if":"x > 1","set":{"x":{"$expr":"x - 1"}},"then":{"emit":"e"}}}})",
        {{"x", count}});
  });
  limit_is(limits::queue_entries, "4,096 requests",
           [](std::size_t count) { return errors_of(list_of(R"({"emit":"e"})", count)); });
  limit_is(limits::queue_bytes, "33,554,432", [](std::size_t size) {
    // Beside its text, each event's data counts two values and a key of one letter.
    const std::size_t each = limits::queue_bytes / 16 - 33;
    const std::string emit = R"({"emit":"e","data":{"k":{"$expr":"s"}}},)";
    return errors_of("[" + repeated(emit, 15) + R"({"emit":"e","data":{"k":{"$expr":"last"}}}])",
                     {{"s", std::string(each, 'a')}, {"last", std::string(each + size - limits::queue_bytes, 'a')}});
  });
}

TEST_CASE("calls inside calls") {
  limit_is(limits::nested_calls, "limit of 32", [](std::size_t count) {
    Recorded<> rules(R"({"if":"x > 1","action":"again"})");
    rules.on("again", [&](json& entity) { rules.tick(json{{"x", entity["x"].get<int>() - 1}}); });
    rules.tick(json{{"x", count}});
    return rules.errors.empty() ? "" : rules.errors.front();
  });
  passes_in_child([] {
    Recorded<> rules(R"([{"action":"again"},{"action":"again"}])");
    rules.on("again", [&](json& entity) { rules.tick(entity); });
    rules.tick(json::object());
    CHECK(rules.events.size() == 2 * limits::nested_calls);
    CHECK(rules.errors.size() == 1);
  });
}

TEST_CASE("the diagnostics of one result") {
  const auto errors = [](std::size_t count) {
    const sutra::Diagnostics all = sutra::Sutra<>().load_text(list_of(R"({"action":1})", count)).diagnostics();
    return std::count_if(all.begin(), all.end(), [](const auto& each) { return contains(each.message, "must be"); });
  };
  CHECK(errors(limits::diagnostics) == limits::diagnostics);
  CHECK(errors(limits::diagnostics + 1) == limits::diagnostics);
}
