// form-*: a rule that uses a list, a name or a point, against a plainer rule that does the same with numbers.
#include "contest.hpp"

namespace bench {
namespace {

struct Vec2 {
  float x, y;
};

struct Unit {
  std::int32_t id, level, rank;
  Type type;
  Vec2 position, home;
  std::optional<std::int32_t> target;
};

struct Form {
  const char* name;
  const char* plain;
  const char* other;
};

constexpr std::array forms{
    Form{"form-in", R"([{"if": "level == 1 or level == 3 or level == 7", "action": "a"}])",
         R"([{"if": "level in [1, 3, 7]", "action": "a"}])"},
    Form{"form-enum", R"([{"set": {"rank": 2}}, {"action": "a"}])",
         R"([{"set": {"type": "ARCHER"}}, {"action": "a"}])"},
    Form{"form-optional", R"([{"set": {"rank": 2}}, {"action": "a"}])", R"([{"set": {"target": 2}}, {"action": "a"}])"},
    Form{"form-point",
         R"([{"set": {"home.x": {"$expr": "position.x"}, "home.y": {"$expr": "position.y"}}}, {"action": "a"}])",
         R"([{"set": {"home": {"$expr": "position"}}}, {"action": "a"}])"},
    Form{"form-option", R"([{"if": "distance(position, home) < 100", "action": "a"}])",
         R"({"subtrees": {"near": {"options": {"to": null},
                                   "tree": [{"if": "distance(position, options.to) < 100", "action": "a"}]}},
             "tree": [{"subtree": "near", "options": {"to": {"$expr": "home"}}}]})"},
    Form{"form-data", R"([{"action": "a", "data": {"x": {"$expr": "home.x"}, "y": {"$expr": "home.y"}}}])",
         R"([{"action": "a", "data": {"at": {"$expr": "home"}}}])"},
    Form{"form-argument", R"j([{"if": "by_rank(rank)", "action": "a"}])j",
         R"j([{"if": "by_type(type)", "action": "a"}])j"},
};

struct World {
  std::vector<std::vector<Unit>> units;
  sutra::Sutra<Unit> rules;
  Events out;
  sutra::EventBuffer buffer;
};

std::shared_ptr<World> make_world(const char* text) {
  auto world = std::make_shared<World>();
  for (const Frame& frame : frames()) {
    std::vector<Unit>& units = world->units.emplace_back();
    for (const Entity& e : frame)
      units.push_back({e.id, e.level, static_cast<std::int32_t>(e.type), e.type, {e.x, e.y}, {e.y, e.x}, {}});
  }
  sutra::Sutra<Unit>& rules = world->rules;
  rules.enumeration<Type>(
      {{"BOSS", Type::Boss}, {"GRUNT", Type::Grunt}, {"ARCHER", Type::Archer}, {"PLAYER", Type::Player}});
  rules.field("level", &Unit::level).field("rank", &Unit::rank).field("type", &Unit::type);
  rules.field("position", &Unit::position).field("home", &Unit::home).field("target", &Unit::target);
  rules.field("x", &Vec2::x).field("y", &Vec2::y);
  rules.add_function("by_rank", [](std::int32_t rank) { return rank == 0; });
  rules.add_function("by_type", [](Type type) { return type == Type::Boss; });
  require(rules.load_text(text));
  return world;
}

Entrant by_tick(const char* text) {
  const auto world = make_world(text);
  world->rules.on("a", [&out = world->out](const Unit& unit) { out.add(unit.id, 0); });
  return {[world](std::size_t frame) {
            World& w = *world;
            w.out.clear();
            for (Unit& unit : w.units[frame]) w.rules.tick(unit);
          },
          [world] { return world->out.checksum(); }};
}

Entrant by_batch(const char* text) {
  const auto world = make_world(text);
  return {[world](std::size_t frame) { require(world->rules.tick_all(world->units[frame], world->buffer)); },
          [world] {
            Events out;
            for (const sutra::Fired event : world->buffer) out.add(static_cast<std::int32_t>(event.row), 0);
            return out.checksum();
          }};
}

}  // namespace

void add_form_measures(Contest& contest) {
  for (const Form& form : forms) {
    contest.push_back({form.name, "plain", "", 16, 1e4, [form] { return by_tick(form.plain); }});
    contest.push_back({form.name, "tick", "plain", 16, 1e4, [form] { return by_tick(form.other); }});
    contest.push_back({form.name, "batch", "plain", 16, 1e4, [form] { return by_batch(form.other); }});
  }
}

}  // namespace bench
