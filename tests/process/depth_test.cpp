// Each way to nest, as deep as is allowed on a small stack, and one level deeper.
#include <sutra/tracer.hpp>

#include "child.hpp"

namespace {

constexpr std::size_t small_stack = std::size_t{256} << 10U;
constexpr std::size_t most = sutra::limits::depth;

std::string nest(const std::string& open, const std::string& inmost, const std::string& close, std::size_t times) {
  return repeated(open, times) + inmost + repeated(close, times);
}

/// The members `"n0": link to n1, …`, and at last `"n<count>": last`. A link has an @ where the next name goes.
std::string chain(const std::string& link, const std::string& last, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i)
    text += "\"n" + std::to_string(i) +
            "\":" + std::string(link).replace(link.find('@'), 1, "n" + std::to_string(i + 1)) + ",";
  return "{" + text + "\"n" + std::to_string(count) + "\":" + last + "}";
}

/// Whatever else is deep, the deepest expression stands at the bottom of it.
const std::string leaf =
    R"({"action":"a","data":{"k":{"$expr":")" + nest("abs(", "x", ")", most - 3) + R"("}}},{"task":"t"})";
std::string guarded(const std::string& condition) { return R"({"if":)" + condition + R"(,"then":[)" + leaf + "]}"; }
std::string sum(const std::string& first, std::size_t terms) { return first + repeated(" + x", terms); }

struct DeepRules : Recorded<> {
  DeepRules() {
    add_task("t", [] { return sutra::running; });
    // The file "2" takes in "1", and "2.base" extends "1.base".
    set_file_reader([](std::string_view path) -> sutra::Result<std::string> {
      const int left = std::stoi(std::string(path));
      if (left > 0 && path.ends_with(".base")) return R"({"extends":")" + std::to_string(left - 1) + ".base\"}";
      return left == 0 ? "{}" : R"({"include":[")" + std::to_string(left - 1) + "\"]}";
    });
  }
};

void use_in_every_way(const std::string& text) {
  DeepRules rules;
  const sutra::Result<> loaded = rules.reload_text(text);
  CHECK_MESSAGE(static_cast<bool>(loaded), loaded.diagnostics().to_string().substr(0, 300));
  CHECK(rules.check());
  CHECK(contains(rules.to_english(), "a"));
  CHECK(contains(rules.to_graph(sutra::GraphFormat::mermaid), "a"));
  json entity{{"x", 1}};
  sutra::Agent agent = rules.spawn(entity, 1);
  sutra::Tracer tracer;
  rules.tick(agent, entity, 1);
  rules.tick(agent, entity, 1, tracer);
  CHECK(contains(tracer.to_json(), "\"calls\""));
  CHECK(rules.restore_text(*rules.save(agent)));
  CHECK(rules.reload_text(rules.to_json()));
  rules.tick(agent, entity, 1);
  rules.stop(agent, entity);
  CHECK(std::count(rules.events.begin(), rules.events.end(), "start t") == 1);
  CHECK(rules.errors.empty());
}

void deepest_is(std::size_t levels, const std::string& what,
                const std::function<std::string(std::size_t)>& rules_with) {
  CAPTURE(what);
  passes_in_child([&] { use_in_every_way(rules_with(levels)); }, small_stack);
  for (const std::size_t more : {levels + 1, 20 * levels}) {
    CAPTURE(more);
    passes_in_child([&] { refused(DeepRules().reload_text(rules_with(more)), {"limit of"}); }, small_stack);
  }
}

}  // namespace

TEST_CASE("the deepest nodes run on a 256 KB stack") {
  for (const std::string kind : {R"("if":"x > 0","then")", R"("reactive":true,"sequence")", R"("parallel")",
                                 R"("shuffle":true,"selector")", R"("seconds":9,"timeout")", R"("repeat")",
                                 R"("seconds":9,"every")", R"("times":9,"limit")", R"("each":"i","in":[1],"do")"})
    deepest_is(most - 1, kind, [&](std::size_t n) {
      return "[" + nest("{" + kind + ":[", R"({"parallel":[)" + leaf + "]}", "]}", n - 1) + "]";
    });
  deepest_is(most - 2, "subtrees", [](std::size_t n) {
    return R"({"tree":{"subtree":"n0"},"subtrees":)" + chain(R"([{"subtree":"@"}])", "[" + leaf + "]", n) + "}";
  });
}

TEST_CASE("the deepest slots, clean-ups, values and functions run on a 256 KB stack") {
  const auto each_depth = [](const std::string& what, const std::function<std::string(std::size_t)>& rules_with) {
    CAPTURE(what);
    passes_in_child(
        [&] {
          std::size_t levels = most;
          while (!DeepRules().reload_text(rules_with(levels))) --levels;
          CHECK(levels >= most / 4);
          refused(DeepRules().reload_text(rules_with(levels + 1)), {"limit of"});
          refused(DeepRules().reload_text(rules_with(20 * most)), {"limit of"});
          use_in_every_way(rules_with(levels));
        },
        small_stack);
  };
  each_depth("slots", [](std::size_t n) {
    return R"({"subtrees":{"s":{"variables":{"v":0},"tree":{"slot":"w"}}},"tree":[)" +
           nest(R"({"subtree":"s","slots":{"w":[)", leaf, "]}}", n) + "]}";
  });
  each_depth("finally", [](std::size_t n) {
    return "[" + nest(R"({"finally":{"action":"f"},"parallel":[)", leaf, "]}", n) + "]";
  });
  each_depth("values", [](std::size_t n) {
    return R"({"tree":[)" + guarded(R"("n0 > 0")") + R"(],"values":)" + chain(R"("@ + 1")", R"("x")", n) + "}";
  });
  each_depth("functions", [](std::size_t n) {
    return R"({"tree":[)" + guarded(R"("n0(x) > 0")") + R"(],"functions":)" +
           chain(R"({"parameters":["a"],"returns":"@(a) + 1"})", R"({"parameters":["a"],"returns":"a"})", n) + "}";
  });
}

TEST_CASE("the deepest blocks and files run on a 256 KB stack") {
  const std::string block = R"({"tree":[)" + leaf + "]}";
  deepest_is(most - 1, "states",
             [&](std::size_t n) { return nest(R"({"initial":"s","states":{"s":)", block, "}}", n); });
  deepest_is(most - 2, "behaviors", [&](std::size_t n) {
    return R"({"use":["n0"],"behaviors":)" + chain(R"({"use":["@"]})", block, n) + "}";
  });
  deepest_is(most - 1, "definitions in definitions", [](std::size_t n) {
    return R"({"tree":[)" + leaf + R"(],"subtrees":{"s":)" + nest(R"({"subtrees":{"s":)", "[]", "}}", n) + "}}";
  });
  deepest_is(most - 1, "files that were read before", [](std::size_t n) {
    std::string names;
    for (std::size_t i = 0; i <= n; ++i) names += '"' + std::to_string(i) + "\",";
    return R"({"include":[)" + names + R"(],"tree":[)" + leaf + "]}";
  });
  deepest_is(most - 1, "bases",
             [](std::size_t n) { return R"({"extends":")" + std::to_string(n) + R"(.base","tree":[)" + leaf + "]}"; });
  deepest_is(most - 1, "files",
             [](std::size_t n) { return R"({"include":[")" + std::to_string(n) + R"("],"tree":[)" + leaf + "]}"; });
}

TEST_CASE("the deepest conditions and values run on a 256 KB stack") {
  deepest_is(most - 1, "conditions",
             [](std::size_t n) { return guarded(nest(R"({"op":"or","conditions":[false,)", "true", "]}", n)); });
  deepest_is(most - 2, "named conditions", [](std::size_t n) {
    return R"({"conditions":)" + chain("\"@\"", "true", n) + R"(,"tree":)" + guarded("\"n0\"") + "}";
  });
  deepest_is(most - 1, "brackets", [](std::size_t n) { return guarded('"' + nest("(", "x", ")", n) + '"'); });
  deepest_is(most - 2, "calls", [](std::size_t n) { return guarded('"' + nest("abs(", "x", ")", n) + '"'); });
  deepest_is(most / 2 - 1, "loops",
             [](std::size_t n) { return guarded('"' + nest("any([x], v => ", "v", ")", n) + '"'); });
  deepest_is(most - 2, "operators", [](std::size_t n) { return guarded('"' + sum("x", n) + '"'); });
  deepest_is(most - 1, "data", [](std::size_t n) {
    return R"([{"action":"b","data":)" + nest(R"({"k":)", R"({"$expr":"x"})", "}", n) + "}," + leaf + "]";
  });
  deepest_is(sutra::limits::json_depth - 1, "notes",
             [](std::size_t n) { return R"({"x-note":)" + nest("[", "", "]", n) + R"(,"tree":[)" + leaf + "]}"; });
}

TEST_CASE("the deepest attributes, read from the deepest nodes, run on a 256 KB stack") {
  const auto with_attributes = [](std::size_t count, std::size_t operators) {
    return R"({"attributes":)" + chain(R"({"derive":")" + sum("@", operators) + "\"}", R"({"base":1})", count) +
           R"(,"tree":)" + nest(R"({"sequence":[)", guarded('"' + sum("n0", most - 2) + '"'), "]}", most - 2) + "}";
  };
  deepest_is(sutra::limits::attribute_depth, "attributes", [&](std::size_t n) { return with_attributes(n, 6); });
  deepest_is(most / 2 - 2, "the expressions of attributes", [&](std::size_t n) { return with_attributes(2, n); });
}
