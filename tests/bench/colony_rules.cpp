#include "colony_rules.hpp"

#include "contest.hpp"

namespace colony {
namespace {

struct PathQuery {
  Vec2 to;
};
struct Found {
  std::vector<Vec2> path;
};
struct Step {
  Vec2 to;
  float speed = 0;
};
struct Wanted {
  Kind kind{};
};
struct Subject {
  ItemId item;
};

template <auto Member>
void bind_column(Rules& rules, std::string_view name) {
  rules.field(
      name, [](const Pawn& pawn) -> auto& { return (pawn.world->*Member)[pawn.i]; });
}

void bind_fields(Rules& rules) {
  rules.enumeration<Kind>({{"meal", Kind::meal}, {"crate", Kind::crate}, {"site", Kind::site}});
  rules.enumeration<Shift>({{"sleep", Shift::sleep}, {"work", Shift::work}, {"free", Shift::free}});
  rules.enumeration<Thought>(
      {{"ateMeal", Thought::ate_meal}, {"builtSomething", Thought::built_something}, {"sawDeath", Thought::saw_death}});
  bind_column<&World::position>(rules, "position");
  bind_column<&World::bed>(rules, "bed");
  bind_column<&World::food>(rules, "food");
  bind_column<&World::rest>(rules, "rest");
  bind_column<&World::mood>(rules, "mood");
  bind_column<&World::speed>(rules, "speed");
  bind_column<&World::carrying>(rules, "carrying");
  rules.field("timetable", [](const Pawn& pawn) -> const Timetable& { return pawn.world->timetable(pawn.i); });
  rules.field("x", &Vec2::x).field("y", &Vec2::y).field("position", &Item::position);
  rules.field("hour", &World::hour).field("raider", &World::raider);
  const auto find = [](const World& world, ItemId id) { return world.item(id); };
  rules.handle<ItemId>("item", find, ItemId{});
}

sutra::Status until(bool done) { return done ? sutra::success : sutra::running; }

void bind_tasks(Rules& rules, PathFinder& paths) {
  using sutra::NoState, sutra::Task;
  rules.field("to", &PathQuery::to).field("path", &Found::path).field("to", &Step::to).field("speed", &Step::speed);
  rules.field("kind", &Wanted::kind).field("item", &Subject::item);
  rules.add_task<NoState, PathQuery, Found>("findPath",
                                            [&paths](Pawn& pawn, const Task& task, const PathQuery& query, Found&) {
                                              if (!task.has_handle())
                                                paths.ask(pawn.world->position[pawn.i], query.to, task.handle());
                                              return sutra::running;
                                            });
  rules.add_task<NoState, Step>("stepTo", [](Pawn& pawn, const Task&, const Step& step) {
    return until(pawn.world->step(pawn.i, step.to, step.speed));
  });
  rules.add_task<NoState, Wanted, Subject>("claim", [](Pawn& pawn, const Task&, const Wanted& wanted, Subject& out) {
    out.item = pawn.world->claim(pawn.i, wanted.kind);
    return out.item.generation != 0 ? sutra::success : sutra::failure;
  });
  rules.add_task("sleep", [](Pawn& pawn, const Task&) { return until(pawn.world->sleep(pawn.i)); });
  rules.add_task<NoState, Subject>(
      "build", [](Pawn& pawn, const Task&, const Subject& site) { return until(pawn.world->build(site.item)); });
}

void bind_events(Rules& rules) {
  rules.field("kind", &Feeling::kind).field("at", &Order::at);
  rules.add_event<Feeling>("feel").add_event<Order>("draft");
  rules.on<Subject>("release", [](Pawn& pawn, const Subject& held) { pawn.world->release(pawn.i, held.item); });
  rules.on<Subject>("consume", [](Pawn& pawn, const Subject& held) { pawn.world->consume(pawn.i, held.item); });
  rules.on("sulk", [](Pawn& pawn) { ++pawn.world->sulks; });
  // A call that fails would be timed as a fast one.
  rules.on_error([](const sutra::Diagnostic& error) { bench::require(error); });
}

}  // namespace

std::size_t PathFinder::answer() {
  const std::size_t count = requests_.size();
  for (const Request& request : requests_) {
    const Path path = find_path(request.from, request.to);
    if (request.answer.waiting()) request.answer.finish(sutra::success, Found{{path.begin(), path.end()}});
  }
  requests_.clear();
  return count;
}

void load(Rules& rules, const std::string& archetype, PathFinder& paths) {
  bind_fields(rules);
  bind_tasks(rules, paths);
  bind_events(rules);
  bench::require(rules.reload(bench::workload_file("colony/" + archetype)));
}

}  // namespace colony
