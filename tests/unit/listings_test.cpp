// The quick paths give the same results as the general ones, so only a listing shows that they still apply.
#include "api/engine.hpp"
#include "base/inside.hpp"
#include "tools/listing/disassembler.hpp"
#include "town.hpp"

namespace {

using sutra::detail::CompiledProgram, sutra::detail::Inside;

const CompiledProgram& compiled(TownRules& rules) {
  must(rules.compile());
  return *Inside::engine(static_cast<sutra::RuleSet&>(rules)).current();
}

std::string listing(const std::string& text) {
  TownRules rules(text);
  return "\n" + disassemble(compiled(rules).code.tick);
}

/// The listing has each of these, in this order.
void check_listing(const std::string& text, const Strings& parts) {
  const std::string all = listing(text);
  std::size_t place = 0;
  for (const std::string& part : parts) {
    place = all.find("  " + part, place + 1);
    REQUIRE_MESSAGE(place != std::string::npos, part, " is not in its place in: ", all);
  }
}

bool runs_in_lanes(const std::string& text) {
  TownRules rules(text);
  return compiled(rules).code.batch.in_lanes;
}

}  // namespace

TEST_CASE("two tests of fields against constants are one instruction") {
  CHECK(listing(R"([{"if": "hunger > 5 && coins < 3", "action": "beg"}])") == R"(
0  ranges @0 @4 -> 2 else 3
2  fire 1 beg -> 3 +s
3  end
)");
}

TEST_CASE("arithmetic takes its operands straight from fields, constants and the accumulator") {
  CHECK(listing(R"([{"if": "hunger * 2 + at.x > at.y", "action": "beg"}])") == R"(
0  multiply_fk r8 @0 2
1  add_af r8 r8 @8 0
2  greater_af r8 @12 1 -> 3 else 4
3  fire 1 beg -> 4 +s
4  end
)");
}

TEST_CASE("one test screens the transitions of a state") {
  check_listing(R"({"initial": "a", "states": {"a": {}, "b": {}},
      "transitions": [{"from": "a", "to": "b", "when": "hunger > 5"}, {"from": "a", "to": "b", "when": "coins > 5"}]})",
                {"resume", "ranges @0 @4", "transition b"});
}

TEST_CASE("members are read at an offset behind handles, getters and variables, and never by name") {
  const std::string text = R"({"variables": {"goal": {"$expr": "at"}, "who": {"$expr": "pal"}},
      "tree": [{"if": "pal.hunger > home.x", "action": "feed"}, {"if": "who.coins > goal.x", "action": "beg"}]})";
  check_listing(text, {"expected_member", "call_getter", "load_f32", "load_variable", "expected_member", "view_struct",
                       "expected_member"});
  CHECK_FALSE(contains(listing(text), "  member"));
}

TEST_CASE("a struct goes from a variable to a task's struct as its bytes") {
  check_listing(
      R"({"variables": {"goal": {"$expr": "at"}}, "tree": {"task": "walk", "data": {"to": {"$expr": "goal"}}}})",
      {"view_struct", "task w4 walk direct"});
}

TEST_CASE("a loop over a vector of structs steps through it, and knows its items' type") {
  CHECK(listing(R"j([{"if": "any(route, stop => stop.y > 3)", "action": "go"}])j") == R"(
0  begin_array r8 entity @24
1  next_item r8 entity r10 -> 2 else 5
2  range_at @4 r10 -> 4 else 1
4  fire 1 go -> 5 +s
5  end
)");
}

TEST_CASE("an array is indexed with no look-up by a size_t, and one past its end gives null") {
  const std::string text = R"([{"if": "route[game.turn].x == 7", "action": "go"},
      {"if": "route[game.turn] == null", "action": "stop"}])";
  check_listing(text, {"item", "item"});
  TownRules rules(text);
  rules.self().route = {{1, 0}, {7, 0}};
  for (const std::uint64_t turn : {std::uint64_t{0}, std::uint64_t{1}, std::uint64_t{2}, UINT64_MAX}) {
    rules.town.turn = turn;
    rules.step();
  }
  CHECK(rules.take() == Strings{"go", "stop", "stop"});
}

TEST_CASE("scores are computed as reals, each in its own register") {
  const std::string text = R"j({"tree": {"selector": [{"score": "coins > 2 ? hunger * 2 : 0", "wait": 1},
      {"score": "distance(home, at)", "wait": 1}]}})j";
  check_listing(text, {"multiply_fk r9", "constant r9", "distance_2f r10", "rank_children r9"});
  CHECK_FALSE(contains(listing(text), "  move"));
}

TEST_CASE("normalize and length take a point apart") {
  const std::string text = R"j([{"if": "length(at) > 1", "set": {"at": {"$expr": "at + normalize(at) * 2"}}}])j";
  check_listing(text, {"distance_apart", "direction", "direction", "store_f32", "store_f32"});
  CHECK_FALSE(contains(listing(text), "call_builtin"));
}

TEST_CASE("an attribute's modifiers are applied only if its cache is stale") {
  check_listing(R"({"attributes": {"speed": {"derive": "hunger"}},
      "behaviors": {"haste": {"modifiers": [{"attribute": "speed", "apply": "value * 2"}]}},
      "tree": [{"if": "speed > 3", "action": "run"}]})",
                {"cached_field", "apply_modifiers", "compare_number", "cached_field", "end"});
}

TEST_CASE("rules with no state run in lanes, and those with state do not") {
  CHECK(runs_in_lanes(R"([{"if": "hunger > 5 && coins < 3", "action": "beg"}])"));
  CHECK(runs_in_lanes(R"([{"if": "hunger * 2 + at.x > at.y", "action": "beg"}])"));
  CHECK(runs_in_lanes(R"j([{"if": "any(route, stop => stop.x > 3)", "action": "go"}])j"));
  CHECK_FALSE(runs_in_lanes(R"({"initial": "a", "states": {"a": {}}})"));
}
