#include <locale>
#include <sstream>
#include <sutra/tracer.hpp>

#include "child.hpp"

namespace {

/// Decimals, thousands, and a capital I, through everything that reads or writes text.
std::string all_output() {
  Recorded<> rules;
  std::ostringstream out;
  out << rules
             .load_text(
                 R"json([{"IF": ["n > 1.5e3", {"op": "<", "property": "text", "value": 3}], "action": "İ", "data": {"v": {"$expr": "n / 0.25"}}},
                                 {"if": {"op": "NOTEQUALS", "property": "n", "value": 1234.5}, "action": "b"},
                                 {"wait": 1234.5}])json")
             .diagnostics();
  out << rules.to_json() << rules.to_english() << rules.to_graph(sutra::GraphFormat::graphviz);
  json entity{{"n", 1234567.125}, {"text", "2.5"}};
  sutra::Tracer tracer;
  sutra::Agent agent = rules.spawn(entity, 1);
  rules.tick(agent, entity, 0.125, tracer);
  out << *rules.save(*rules.restore_text(*rules.save(agent))) << tracer.to_json() << sutra::Value(entity);
  out << rules.load_text(repeated("\n", 1500) + "[1,5]").diagnostics();
  for (const std::string& event : rules.events) out << event;
  return out.str();
}

}  // namespace

TEST_CASE("results do not depend on the locale") {
  const std::string usual = all_output();
  CHECK(contains(usual, R"(İ {"v":4938268.5})"));
  passes_in_child([&usual] {
    // Turkish has a decimal comma, a point between thousands, and a capital I that is not that of i.
    std::locale::global(std::locale("tr_TR.UTF-8"));
    CHECK(std::to_string(0.5) == "0,500000");
    CHECK(all_output() == usual);
  });
}
