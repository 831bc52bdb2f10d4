// boss, wide and npc: by hand, and by each way of ticking.
#include <nlohmann/json.hpp>

#include "contest.hpp"
#include "workloads/by_hand.hpp"

namespace bench {
namespace {

using nlohmann::json;
using ByHand = void (*)(const Entity&, const Game&, Events&);

std::vector<std::vector<json>>& json_frames() {
  static auto all = [] {
    std::vector<std::vector<json>> made;
    for (const Frame& frame : frames()) {
      auto& entities = made.emplace_back();
      for (const Entity& e : frame) {
        entities.push_back({{"id", e.id},
                            {"health", e.health},
                            {"stamina", e.stamina},
                            {"distance", e.distance},
                            {"x", e.x},
                            {"y", e.y},
                            {"ammo", e.ammo},
                            {"level", e.level},
                            {"gold", e.gold},
                            {"type", type_names[static_cast<int>(e.type)]},
                            {"alerted", e.alerted},
                            {"armed", e.armed}});
      }
    }
    return made;
  }();
  return all;
}

/// Reads, once, each field that the workload names.
template <ByHand Workload>
Entity read_entity(const json& from, std::int32_t id) {
  Entity e{};
  e.id = id;
  const auto& type = from.at("type").get_ref<const std::string&>();
  while (type != type_names[static_cast<int>(e.type)]) e.type = static_cast<Type>(static_cast<int>(e.type) + 1);
  from.at("health").get_to(e.health);
  if (Workload == boss) return e;
  from.at("distance").get_to(e.distance);
  from.at("x").get_to(e.x);
  from.at("y").get_to(e.y);
  from.at("ammo").get_to(e.ammo);
  from.at("level").get_to(e.level);
  from.at("armed").get_to(e.armed);
  if (Workload == npc) return e;
  from.at("stamina").get_to(e.stamina);
  from.at("gold").get_to(e.gold);
  from.at("alerted").get_to(e.alerted);
  return e;
}

struct World {
  Rules rules;
  Game game;
  Events out;
};

template <ByHand Workload>
Entrant by_hand() {
  const auto world = std::make_shared<World>();
  return {[world](std::size_t frame) {
            world->out.clear();
            for (const Entity& e : frames()[frame]) Workload(e, world->game, world->out);
          },
          [world] { return world->out.checksum(); }};
}

template <ByHand Workload>
Entrant by_hand_over_json() {
  const auto world = std::make_shared<World>();
  return {[world, game = json{{"running", true}}](std::size_t frame) {
            world->out.clear();
            std::int32_t id = 0;
            for (const json& e : json_frames()[frame]) {
              if (Workload == npc) game.at("running").get_to(world->game.running);
              Workload(read_entity<Workload>(e, id++), world->game, world->out);
            }
          },
          [world] { return world->out.checksum(); }};
}

Entrant tick(const std::string& workload, Code code) {
  const auto world = std::make_shared<World>();
  prepare(world->rules, workload);
  record_actions(world->rules, world->out);
  run_as(code, world->rules);
  return {[world](std::size_t frame) {
            World& w = *world;
            w.out.clear();
            for (Entity& e : frames()[frame]) w.rules.tick(e, w.game);
          },
          [world] { return world->out.checksum(); }};
}

Entrant tick_json(const std::string& workload) {
  struct JsonWorld {
    sutra::Sutra<> rules;
    json game{{"running", true}};
    Events out;
    std::int32_t id = 0;
  };
  const auto world = std::make_shared<JsonWorld>();
  require(world->rules.load(workload_file(workload)));
  for (const std::string& name : world->rules.actions()) {
    world->rules.on(name, [&w = *world, action = std::stoi(name.substr(1))](const json&) { w.out.add(w.id, action); });
  }
  return {[world](std::size_t frame) {
            JsonWorld& w = *world;
            w.out.clear();
            w.id = 0;
            for (json& e : json_frames()[frame]) {
              w.rules.tick(e, w.game);
              ++w.id;
            }
          },
          [world] { return world->out.checksum(); }};
}

Entrant batch(const std::string& workload, Code code) {
  const auto world = std::make_shared<World>();
  const auto events = std::make_shared<sutra::EventBuffer>();
  prepare(world->rules, workload);
  run_as(code, world->rules);
  return {[world, events](std::size_t frame) { require(world->rules.tick_all(frames()[frame], world->game, *events)); },
          [events] { return checksum_of(*events, *events, frames()[0].data()); }};
}

Entrant columns(const std::string& workload) {
  struct ColumnWorld : World {
    std::vector<std::shared_ptr<void>> arrays;
    std::vector<sutra::Columns<Entity>> columns;
    sutra::EventGroups events;
  };
  const auto world = std::make_shared<ColumnWorld>();
  prepare(world->rules, workload);
  for (const Frame& frame : frames()) {
    auto& columns = world->columns.emplace_back();
    const auto add = [&]<class T>(T Entity::*member) {
      // NOLINTNEXTLINE(modernize-avoid-c-arrays): vector<bool> is no array.
      const std::shared_ptr<T[]> array(new T[frame.size()]);
      const std::span<T> items(array.get(), frame.size());
      for (std::size_t i = 0; i < frame.size(); ++i) items[i] = frame[i].*member;
      columns.add(member, items);
      world->arrays.push_back(array);
    };
    for (const auto member : {&Entity::health, &Entity::stamina, &Entity::distance, &Entity::x, &Entity::y})
      add(member);
    for (const auto member : {&Entity::ammo, &Entity::level, &Entity::gold}) add(member);
    for (const auto member : {&Entity::alerted, &Entity::armed}) add(member);
    add(&Entity::type);
  }
  return {
      [world](std::size_t frame) { require(world->rules.tick_all(world->columns[frame], world->game, world->events)); },
      [world] {
        std::uint64_t sum = 0;
        for (const std::string& name : world->rules.actions())
          sum += checksum_of(world->events, world->events.of(world->rules.action_id(name)), frames()[0].data());
        return sum;
      }};
}

template <ByHand Workload>
void add(Contest& contest, const std::string& workload) {
  const auto enter = [&](const char* name, const char* baseline, std::function<Entrant()> entrant) {
    contest.push_back({.workload = workload, .name = name, .baseline = baseline, .enter = std::move(entrant)});
  };
  enter("hand", "", by_hand<Workload>);
  enter("native", "hand", [workload] { return tick(workload, Code::native); });
  enter("tick", "hand", [workload] { return tick(workload, Code::interpreted); });
  enter("native-batch", "hand", [workload] { return batch(workload, Code::native); });
  enter("batch", "hand", [workload] { return batch(workload, Code::interpreted); });
  enter("columns", "hand", [workload] { return columns(workload); });
  enter("hand-json", "", by_hand_over_json<Workload>);
  enter("tick-json", "hand-json", [workload] { return tick_json(workload); });
}

}  // namespace

void add_tree_workloads(Contest& contest) {
  add<boss>(contest, "boss");
  add<wide>(contest, "wide");
  add<npc>(contest, "npc");
}

}  // namespace bench
