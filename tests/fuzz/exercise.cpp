#include "exercise.hpp"

#include <cstdio>
#include <sutra/tracer.hpp>

namespace fuzz {
namespace {

using nlohmann::json;

void isolate(sutra::RuleSet& rules) {
  rules.on_error([](const sutra::Diagnostic& error) { promise(!error.to_string().empty(), "an error has a text"); });
  rules.set_file_reader([](std::string_view path) -> sutra::Result<std::string> {
    if (path == "common.json") return std::string(R"({"conditions": {"low": "health < 50"}, "maps": {"m": {"n": 1}}})");
    if (path == "walk.json") return std::string(R"({"options": {"n": 1}, "tree": [{"task": "walk"}]})");
    if (path == "loop.json") return std::string(R"({"include": ["loop.json"]})");
    return sutra::Diagnostic{.message = "there is no such file"};
  });
}

void exercise_writers(JsonRules& rules) {
  for (const auto language : {sutra::Language::english, sutra::Language::japanese})
    promise(rules.to_prose(language).find('\x1b') == std::string::npos, "prose cannot drive a terminal");
  promise(!rules.to_graph(sutra::GraphFormat::mermaid).empty(), "a graph has a heading");
  promise(json::accept(rules.to_outline()), "an outline is JSON");
  const std::string exported = rules.to_json();
  JsonRules again;
  const sutra::Result<> loaded = again.load_text(exported);
  promise(static_cast<bool>(loaded), "an export loads", loaded.diagnostics().to_string());
  promise(again.to_json() == exported, "an export loads back to the same rules", exported);
}

void save_and_restore(sutra::RuleSet& rules, sutra::Agent& agent) {
  const sutra::Result<std::string> saved = rules.save(agent);
  if (!saved) return;
  sutra::Result<sutra::Agent> restored = rules.restore_text(*saved);
  promise(static_cast<bool>(restored), "a save restores", restored.diagnostics().to_string());
  agent = std::move(*restored);
}

void exercise_structs(const std::string& text) {
  StructRules rules;
  std::vector<std::string> heard;
  rules.on_any([&heard](Thing&, const sutra::Event& event) { heard.push_back(event.payload().type_name()); });
  if (!rules.reload_text(text)) return;

  Thing thing;
  json game = json::object();
  if (rules.needs_agents()) {
    sutra::Agent agent = rules.spawn(thing, game, 1);
    for (int i = 0; i < 4; ++i) {
      rules.tick(agent, thing, game, 0.5);
      rules.send(agent, thing, game, "moved", Point());
      if (i == 1) save_and_restore(rules, agent);
    }
    return rules.stop(agent, thing, game);
  }
  std::vector<Thing> crowd(3);
  json crowd_game = game;
  for (Thing& each : std::vector<Thing>(crowd.size())) rules.tick(each, game);
  rules.other = {};
  sutra::EventBuffer events;
  static_cast<void>(rules.tick_all(crowd, crowd_game, events));
  promise(events.size() == heard.size(), "a batch gives the events of a loop");
}

}  // namespace

JsonRules::JsonRules() {
  isolate(*this);
  on_any([](json&, const sutra::Event& event) { promise(json::accept(event.data().to_string()), "data is JSON"); });
  add_task<std::uint64_t>(sutra::any_task, {.update = [](json&, const sutra::Task& task, std::uint64_t& ticks) {
                            task.output("found", ticks);
                            if (ticks++ < task.name().size() % 4) return sutra::running;
                            return task.name().ends_with('1') ? sutra::failure : sutra::success;
                          }});
}

StructRules::StructRules() {
  isolate(*this);
  enumeration<Kind>({{"BOSS", Kind::boss}, {"PLAYER", Kind::player}});
  field("a", &Thing::a).field("b", &Thing::b).field("c", &Thing::c).field("n", &Thing::n);
  field("health", &Thing::health).field("speed", &Thing::speed).field("x", &Thing::x).field("y", &Thing::y);
  field("type", &Thing::type).field("name", &Thing::name).field("position", &Thing::position);
  field("target", &Thing::target).field("items", &Thing::items).field("x", &Point::x).field("y", &Point::y);
  add_function("f", [](int n, const std::string& word) { return word + std::to_string(n); });
  add_task(sutra::any_task, [] { return sutra::running; });
  field("foe", &Thing::foe).field("foes", &Thing::foes).field("home", &Thing::home).field("bag", &Thing::bag);
  handle<Id>(
      "thing", [this](json&, Id id) { return id == Id::other ? &other : nullptr; }, Id::nobody);
  add_task<sutra::NoState, Point, Point>("mirror", [](Thing&, const sutra::Task&, const Point& from, Point& to) {
    to = {from.y, from.x};
    return sutra::success;
  });
  add_event<Point>("moved");
}

json sample_entity() {
  return {{"a", true},       {"b", -3},         {"n", 3},         {"health", 40},
          {"type", "BOSS"},  {"name", "orc"},   {"x", INT64_MIN}, {"position", {{"x", 1}, {"y", 2}}},
          {"y", UINT64_MAX}, {"items", {1, 2}}, {"speed", 2.5},   {"target", nullptr}};
}

void exercise_agent(JsonRules& rules, sutra::Agent agent) {
  json entity = sample_entity();
  json game = json::object();
  sutra::Tracer tracer;
  std::vector<std::string> events = rules.actions();
  events.insert(events.begin(), {"e0", "e1", "damage"});
  for (std::size_t i = 0; i < 5; ++i) {
    const sutra::Probe probe(i == 1 ? &tracer : nullptr);
    rules.tick(agent, entity, game, 0.5, probe);
    rules.send(agent, entity, game, events[i % events.size()], {{"amount", 5}}, probe);
    if (i == 2) rules.fixed_tick(agent, entity, game, 0.5);
    entity["a"] = i % 3 == 0;
  }
  for (const std::string& reason : tracer.why_not(events.back()))
    promise(!reason.empty() && reason.find('\x1b') == std::string::npos, "a reason is safe to print", reason);
  promise(json::accept(tracer.to_json()), "a trace is JSON");
  for (const std::string& name : rules.variables()) {
    if (const auto value = rules.variable(agent, name)) promise(json::accept(value->to_string()), "a variable is JSON");
    rules.set_variable(agent, entity, game, name, 2);
  }
  sutra::Agent copy = agent;
  save_and_restore(rules, copy);
  rules.stop(copy, entity, game);
  if (rules.reload_text(rules.to_json())) rules.tick(agent, entity, game, 0.5);
  rules.stop(agent, entity, game);
}

void exercise_rules(const std::string& text) {
  JsonRules rules;
  if (const auto parsed = sutra::JsonText::parse(text))
    static_cast<void>(rules.check(*parsed).diagnostics().to_string());
  if (const sutra::Result<> loaded = rules.load_text(text); !loaded)
    return promise(!loaded.diagnostics().to_string().empty(), "a refusal has a text");
  exercise_writers(rules);
  exercise_structs(text);
  if (!rules.compile()) return;
  promise(rules.to_cpp("code")->find("\\\n") == std::string::npos,
          "no comment in native code runs on into the next line");
  json entity = sample_entity();
  if (!rules.needs_agents()) rules.tick(entity);
  exercise_agent(rules, rules.spawn(entity, 1));
}

}  // namespace fuzz
