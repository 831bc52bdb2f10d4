// A scenario has JSON where the game has structs, so the two must never take different branches in silence.
#include <map>
#include <random>

#include "support.hpp"

namespace {

enum class Id : std::uint32_t {};

struct Beast {
  int health = 0;
  std::optional<int> luck{};
  Vec2 at{};
};

struct Ranger {
  int n = 0;
  double rate = 0;
  bool armed = false;
  std::string name{};
  std::optional<int> ammo{};
  std::optional<std::string> title{};
  Vec2 at{};
  std::optional<Beast> seen{};
  const Beast* heard = nullptr;
  Id foe{};
  std::vector<Id> pack{};
  std::vector<std::optional<int>> rolls{};
  std::map<std::string, int> bag{};
};

struct Wilds {
  std::map<Id, Beast> alive;
};

struct RangerRules : Recorded<Ranger, Wilds> {
  RangerRules() {
    field("x", &Vec2::x).field("y", &Vec2::y);
    field("health", &Beast::health).field("luck", &Beast::luck).field("at", &Beast::at);
    field("n", &Ranger::n).field("rate", &Ranger::rate).field("armed", &Ranger::armed).field("name", &Ranger::name);
    field("ammo", &Ranger::ammo).field("title", &Ranger::title).field("at", &Ranger::at).field("seen", &Ranger::seen);
    field("heard", &Ranger::heard).field("foe", &Ranger::foe).field("pack", &Ranger::pack);
    field("rolls", &Ranger::rolls).field("bag", &Ranger::bag);
    handle<Id>("beast", [](Wilds& wilds, Id id) { return wilds.alive.contains(id) ? &wilds.alive[id] : nullptr; });
  }
};

class Maker {
 public:
  explicit Maker(std::uint32_t seed) : random_(seed) {}

  /// The same data twice. JSON has `null` for nothing, or with `omits` it lacks the key.
  void data(Ranger& ranger, Wilds& wilds, json& entity, bool omits) {
    const auto put = [omits](json& object, const char* key, json value) {
      if (!omits || !value.is_null()) object[key] = std::move(value);
    };
    const auto of_beast = [&](const Beast* beast) {
      if (beast == nullptr) return json();
      json made{{"health", beast->health}, {"at", {{"x", beast->at.x}, {"y", beast->at.y}}}};
      put(made, "luck", beast->luck ? json(*beast->luck) : json());
      return made;
    };
    const auto of_id = [&](Id id) { return of_beast(wilds.alive.contains(id) ? &wilds.alive[id] : nullptr); };
    wilds.alive = {{Id{0}, beast(10)}, {Id{1}, beast(20)}};
    ranger = {.n = small(),
              .rate = small() / 2.0,
              .armed = below(2) == 0,
              .name = pick({"a", "b"}),
              .ammo = maybe(),
              .foe = Id{below(4)}};
    if (below(2) == 0) ranger.title = "a";
    if (below(2) == 0) ranger.seen = beast(30);
    if (below(2) == 0) ranger.heard = &wilds.alive[Id{1}];
    if (below(2) == 0) ranger.bag["a"] = small();
    entity = {{"n", ranger.n},         {"rate", ranger.rate},        {"armed", ranger.armed},
              {"name", ranger.name},   {"at", {{"x", 0}, {"y", 0}}}, {"bag", ranger.bag},
              {"pack", json::array()}, {"rolls", json::array()}};
    for (std::uint32_t i = below(4); i > 0; --i) {
      entity["pack"].push_back(of_id(ranger.pack.emplace_back(Id{below(4)})));
      entity["rolls"].push_back(ranger.rolls.emplace_back(maybe()) ? json(*ranger.rolls.back()) : json());
    }
    put(entity, "ammo", ranger.ammo ? json(*ranger.ammo) : json());
    put(entity, "title", ranger.title ? json(*ranger.title) : json());
    put(entity, "seen", of_beast(ranger.seen ? &*ranger.seen : nullptr));
    put(entity, "heard", of_beast(ranger.heard));
    put(entity, "foe", of_id(ranger.foe));
  }

  json rules() {
    json tree = json::array();
    for (int i = 0; i < 4; ++i) tree.push_back(node());
    return {{"variables", {{"kept", nullptr}}},
            {"values", {{"weakest", "minBy(pack, b => b.health)"}}},
            {"functions", {{"twice", {{"parameters", {"v"}}, {"returns", "v * 2"}}}}},
            {"tree", tree}};
  }

 private:
  std::uint32_t below(std::uint32_t end) { return static_cast<std::uint32_t>(random_() % end); }
  int small() { return static_cast<int>(below(5)) - 1; }
  std::optional<int> maybe() { return below(2) == 0 ? std::optional(small()) : std::nullopt; }
  Beast beast(int health) { return {health, maybe(), {static_cast<float>(small()), 4}}; }
  const char* pick(std::initializer_list<const char*> all) {
    return all.begin()[below(static_cast<std::uint32_t>(all.size()))];
  }

  /// `#` stands for a number, `@` for a beast, `&` for a condition and `~` for a comparator.
  std::string fill(std::string_view pattern, int depth) {
    std::string made;
    for (const char c : pattern) made += blank(c, depth - 1);
    return made;
  }

  std::string blank(char c, int depth) {
    if (c == '~') return pick({"<", "<=", ">", ">=", "==", "!="});
    if (c == '@') return pick({"seen", "heard", "foe", "kept", "weakest", "pack[0]", "pack[n]", "(foe ?? heard)"});
    if (c == '#' && depth <= 0)
      return fill(pick({"0", "2", "15", "n", "rate", "ammo", "ammo", "@.health", "@.luck", "rolls[1]", "bag.a",
                        "bag[name]", "bag['b']"}),
                  0);
    if (c == '#')
      return fill(pick({"#", "(# + #)", "(# * #)", "(# ?? #)", "(& ? # : #)", "max(#, #)", "twice(#)",
                        "distance(at, @.at)", "length(@.at - at)", "sum(pack, b => b.luck)", "sum(rolls, r => r)",
                        "count(pack, b => b.luck ~ #)", "map(pack, b => b.luck).length"}),
                  depth);
    if (c != '&') return {c};
    if (depth <= 0)
      return fill(pick({"armed", "(ammo)", "(@)", "has(@)", "(@ == null)", "(title != name)", "(title == 'a')",
                        "(foe in pack)", "(foe != pack[0])"}),
                  0);
    return fill(
        pick({"&", "(# ~ #)", "(# ~ #)", "(# ~ 1)", "has(#)", "(# != null)", "(# in rolls)", "(# in [0, 1, null])",
              "(not &)", "(& and &)", "(& or &)", "all(pack, b => b.health ~ #)", "any(pack, b => b)"}),
        depth);
  }

  json node() {
    const auto action = [this] { return json{{"action", "a" + std::to_string(++actions_)}}; };
    const auto computed = [this](const char* pattern) { return json{{"$expr", fill(pattern, 2)}}; };
    switch (below(8)) {
      case 0: return {{"set", {{"kept", computed("@")}}}};
      case 1: return {{"set", {{pick({"ammo", "bag[name]", "seen.luck"}), computed("floor(#) ?? 3")}}}};
      case 2:
        return {{"selector",
                 {{{"score", fill("#", 3)}, {"then", action()}}, {{"score", fill("#", 3)}, {"then", action()}}}}};
      case 3:
        return {{"each", "item"},
                {"in", "pack"},
                {"do", {{"if", fill("item.luck ~ #", 2)}, {"then", action()}, {"else", action()}}}};
      case 4:
        return {{"if",
                 {{"op", blank('~', 0)},
                  {"property", pick({"n", "seen.health", "foe.health", "bag.a", "pack[1].health"})},
                  {"value", small()}}},
                {"then", action()},
                {"else", action()}};
      default: return {{"if", "(" + fill("&", 4) + ")"}, {"then", action()}, {"else", action()}};
    }
  }

  std::mt19937 random_;
  int actions_ = 0;
};

}  // namespace

TEST_CASE("random rules take the same branches over structs as over JSON, or one of the two gives an error") {
  int compared = 0;
  int played = 0;
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    Maker maker(seed);
    const std::string text = maker.rules().dump();
    CAPTURE(text);
    RangerRules structs;
    Recorded<> plain;
    must(structs.reload_text(text));
    must(plain.reload_text(text));
    for (int round = 0; round < 12; ++round, ++played) {
      Ranger ranger;
      Wilds wilds;
      json entity;
      // In Sutra.js's form a key that is left out is 0, as its users' files expect, and so it is not like null.
      const bool omits = round % 3 == 0 && !contains(text, R"("op")");
      maker.data(ranger, wilds, entity, omits);
      CAPTURE(entity.dump());
      structs.errors = plain.errors = {};
      sutra::Agent first = structs.spawn(ranger, wilds, 0);
      sutra::Agent second = plain.spawn(entity, 0);
      Strings of_structs;
      Strings of_json;
      for (int tick = 0; tick < 2; ++tick) {
        for (std::string& event : structs.fired(first, ranger, wilds, 1)) of_structs.push_back(std::move(event));
        for (std::string& event : plain.fired(second, entity, 1)) of_json.push_back(std::move(event));
      }
      if (!structs.errors.empty() || !plain.errors.empty()) continue;
      REQUIRE(of_structs == of_json);
      ++compared;
    }
  }
  CHECK(compared > played / 2);
}
