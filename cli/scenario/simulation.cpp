#include "scenario/simulation.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "console/terminal.hpp"
#include "scenario/idle_names.hpp"
#include "tools/trace/trace.hpp"

namespace cli {

using nlohmann::json;
using sutra::JsonText;
using sutra::Value;

Simulation::Simulation(const Scenario& scenario, Hooks hooks)
    : game(
          scenario,
          [this](std::string_view path) {
            if (hooks_.reading) hooks_.reading(path);
            return hooks_.read(path);
          },
          [this](const sutra::Task& task, std::uint64_t& state) {
            return stand_ins_.tick(moment_.entity, task, state);
          }),
      scenario_(scenario),
      hooks_(std::move(hooks)),
      stand_ins_(scenario.tasks),
      keeps_names_(speaks_of_rules(scenario)) {
  using Hears = sutra::detail::ListenerInfo::Hears;
  const auto tell = [this](void*, void*, const sutra::Event& event, const void*) { hooks_.event(moment_, event); };
  for (const Hears hears : {Hears::any, Hears::lifecycle})
    rules.calls().listen({.function = tell, .hears = hears, .reads_only = true});
  rules.on_error([this](const sutra::Diagnostic& diagnostic) {
    const bool has_no_place = order_.exists() && diagnostic.line == 0 && diagnostic.severity == sutra::Severity::error;
    hooks_.error(moment_, has_no_place ? order_.error(diagnostic.message, diagnostic.fix) : diagnostic);
  });
}

std::string Simulation::text_of(Value data) const {
  if (world.is_plain()) return data.to_string();
  const json shown = world.shown(data);
  return Value(shown).to_string();
}

std::string Simulation::event_line(const sutra::Event& event) const {
  // Entities that are streamed take turns in one place.
  json payload =
      world.is_plain() ? event.payload() : world.shown(world.entity(std::min(moment_.entity, world.size() - 1)));
  if (!world.is_plain() && event.data().kind() == Value::Kind::object) payload.update(world.shown(event.data()));
  return R"({"step":)" + std::to_string(moment_.step) + R"(,"tick":)" + std::to_string(moment_.tick) + R"(,"entity":)" +
         std::to_string(moment_.entity) + R"(,"kind":")" + std::string(to_string(event.kind())) + R"(","name":)" +
         Value(event.name()).to_string() + R"(,"data":)" + text_of(event.data()) + R"(,"payload":)" +
         Value(payload).to_string() + R"(,"path":)" + Value(event.node().path()).to_string() + "}";
}

void Simulation::note_names() {
  if (keeps_names_) names.add(rules);
}

sutra::Diagnostics Simulation::idle_inputs(sutra::Severity severity) const {
  sutra::Diagnostics found =
      keeps_names_ ? idle_names(scenario_, names, game.with_supplied(names), severity) : sutra::Diagnostics();
  found.add(stand_ins_.idle_finishes());
  return found;
}

std::uint64_t Simulation::seed_for(std::size_t entity) const { return scenario_.seed * 0x9e3779b97f4a7c15 + entity; }

sutra::Probe Simulation::visit(std::size_t entity) {
  moment_.entity = entity;
  if (hooks_.tracer != nullptr) hooks_.tracer->set_entity(entity);
  return hooks_.tracer;
}

bool Simulation::tell_misfits() {
  const sutra::Diagnostics errors = world.take_errors();
  for (const sutra::Diagnostic& error : errors) hooks_.error(moment_, error);
  return errors.empty();
}

void Simulation::set_up_game(const Scenario& scenario) {
  world.clear();
  world.lay_over(world.game(), scenario.game, false);
  world.lay_over(world.game(), scenario.more_game, true);
}

void Simulation::add_entity(const JsonText& first, bool only) {
  const World::Spot entity = world.add_entity(only);
  // A struct gets the rules' defaults as it is made. JSON gets them as it is spawned, where it has no such key.
  if (sutra::detail::Inside::engine(rules).bindings.types.entity->kind != sutra::detail::TypeKind::json) {
    for (const sutra::Diagnostic& error : rules.calls().fill_entity(entity.address, {}, {}).diagnostics())
      hooks_.error(moment_, error);
  }
  world.lay_over(entity, first, false);
}

bool Simulation::set_up(Fixture& fixture) {
  const Scenario& scenario = fixture.scenario;
  set_up_game(scenario);
  for (JsonText entity = fixture.next_entity(); entity.exists(); entity = fixture.next_entity())
    add_entity(entity, false);
  for (std::size_t i = 0; i < scenario.more_entities.size(); ++i) {
    const bool is_shared = i < world.size();
    is_shared ? world.lay_over(world.entity(i), scenario.more_entities[i], true)
              : add_entity(scenario.more_entities[i], false);
  }
  if (game.assume_again(scenario.assume)) static_cast<void>(rules.compile());
  return tell_misfits();
}

bool Simulation::spawn_all(Fixture& fixture, bool keep_agents) {
  if (!set_up(fixture)) return false;
  const auto needs_agents = [](const Step& step) {
    return step.reload.exists() || step.stop || !step.attaches.empty() || !step.detaches.empty();
  };
  if (!keep_agents && !rules.needs_agents() &&
      std::none_of(scenario_.steps.begin(), scenario_.steps.end(), needs_agents))
    return true;
  agents_.resize(world.size());
  for (std::size_t i = 0; i < world.size(); ++i)
    rules.calls().spawn_agent(agents_[i], world.subject(i), seed_for(i), visit(i));
  return true;
}

void Simulation::tick_one(sutra::Agent* agent, sutra::detail::Subject subject, std::size_t index, double dt) {
  if (agent != nullptr)
    rules.calls().tick_agent(*agent, subject, dt, visit(index));
  else
    rules.calls().run(subject, visit(index));
  tell_misfits();
  if (hooks_.entity_ticked) hooks_.entity_ticked(moment_);
}

std::size_t Simulation::stream(Fixture& fixture) {
  const bool needs_agents = rules.needs_agents();
  moment_.tick = 1;
  set_up_game(scenario_);
  for (std::size_t index = 0;; ++index) {
    const JsonText text = fixture.next_entity();
    if (!text.exists()) return index;
    moment_.entity = index;
    add_entity(text, true);
    if (!tell_misfits()) continue;
    sutra::Agent agent;
    if (needs_agents) rules.calls().spawn_agent(agent, world.subject(0), seed_for(index), {});
    tick_one(needs_agents ? &agent : nullptr, world.subject(0), index, scenario_.dt);
  }
}

void Simulation::lay_over(const Step& step) {
  if (!step.game.exists() && !step.entities.exists()) return;
  world.settle();
  world.lay_over(world.game(), step.game, true);
  for (std::size_t i = 0; i < step.entities.size(); ++i) {
    if (i < world.size())
      world.lay_over(world.entity(i), step.entities[i], true);
    else
      hooks_.error(moment_,
                   step.entities[i].error("there is no entity " + std::to_string(i) + " to change",
                                          "a step cannot add entities; list them all in the scenario's \"entities\""));
  }
  world.settle();
}

void Simulation::set_variables(const JsonText& list) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (i >= agents_.size()) {
      return hooks_.error(moment_, list[i].error("there is no entity " + std::to_string(i) + " with variables",
                                                 R"(list it in "entities", and declare "variables" in the rules)"));
    }
    for (std::size_t n = 0; n < list[i].size(); ++n) {
      const sutra::detail::Override placing(order_, list[i][n]);
      const sutra::Literal value = world.value_of(list[i][n]);
      rules.calls().write_variable(agents_[i], world.subject(i), list[i][n].key(), sutra::detail::any_value(value),
                                   visit(i));
    }
  }
}

void Simulation::note_input(const std::string& text) {
  for (std::size_t i = 0; hooks_.tracer != nullptr && i < world.size(); ++i)
    sutra::detail::Inside::state(*hooks_.tracer).entities[i].inputs.push_back(text);
}

void Simulation::refresh() {
  for (std::size_t i = 0; i < agents_.size(); ++i) rules.calls().refresh_agent(agents_[i], world.subject(i), visit(i));
}

template <class F>
void Simulation::for_whom(const Order& order, F give) {
  if (order.entity >= world.size()) {
    return hooks_.error(moment_,
                        order.at["entity"].error("there is no entity " + std::to_string(order.entity.value_or(0)),
                                                 "entities count from 0"));
  }
  // What the game is told of its own calls has no place, so it is shown at the order.
  const sutra::detail::Override placing(order_, order.at);
  for (std::size_t i = 0; i < agents_.size(); ++i) {
    if (order.entity.value_or(i) == i) give(i);
  }
}

void Simulation::give_orders(const Step& step) {
  sutra::detail::Front& calls = rules.calls();
  for (const Order& order : step.detaches) {
    const auto has_it = [&order](const sutra::Agent& agent) {
      const auto ids = agent.behaviors();
      return std::find(ids.begin(), ids.end(), order.name) != ids.end();
    };
    using Use = RuleNames::Use;
    if (!names.has(Use::part, order.name) && !names.has(Use::mentioned, order.name) &&
        std::none_of(agents_.begin(), agents_.end(), has_it)) {
      hooks_.error(moment_, advised(order.at.error("no behavior has the id " + Value(order.name).to_string()),
                                    names.suggest({Use::part}, order.name, "give the name or the id of one")));
      continue;
    }
    for_whom(order,
             [&](std::size_t i) { calls.detach_from_agent(agents_[i], world.subject(i), order.name, visit(i)); });
  }
  for (const Order& order : step.attaches) {
    sutra::Attachment how{order.at["id"].scalar().as<std::string>(""), world.value_of(order.at["options"])};
    if (order.at["for"].exists()) how.seconds = order.at["for"].scalar().as<double>();
    for_whom(order,
             [&](std::size_t i) { calls.attach_to_agent(agents_[i], world.subject(i), order.name, how, visit(i)); });
  }
  for (const Order& order : step.sends) {
    const sutra::detail::TypeInfo* type = game.type_of_event(order.name);
    const World::OwnedObject own = type != nullptr ? world.make(*type, order.at["data"]) : World::OwnedObject();
    const sutra::Literal plain = type != nullptr ? sutra::Literal() : world.value_of(order.at["data"]);
    for_whom(order, [&](std::size_t i) {
      if (type != nullptr)
        calls.send_to_agent(agents_[i], world.subject(i), order.name, sutra::detail::AnyValue{type, own.get()},
                            visit(i));
      else
        calls.send_to_agent(agents_[i], world.subject(i), order.name, plain, visit(i));
    });
  }
}

void Simulation::tick(double dt) {
  ++moment_.tick;
  if (hooks_.tracer != nullptr) hooks_.tracer->set_tick(moment_.tick);
  for (std::size_t i = 0; i < world.size(); ++i)
    tick_one(agents_.empty() ? nullptr : &agents_[i], world.subject(i), i, dt);
}

void Simulation::play(const Step& step, std::uint64_t number) {
  moment_.step = number;
  lay_over(step);
  stand_ins_.recast(step.tasks);
  stand_ins_.finish(step, world.size());
  game.assume(step.assume);
  for (const auto& [name, answer] : step.assume)
    note_input(sutra::detail::cat("assume ", sutra::printable(name), " = ", answer.to_string()));
  tell_misfits();
  if (step.reload.exists() || !step.assume.empty()) {
    const sutra::Result<> changed = step.reload.exists() ? game.load(step.reload) : rules.compile();
    for (const sutra::Diagnostic& diagnostic : changed.diagnostics()) hooks_.error(moment_, diagnostic);
    if (step.reload.exists()) note_names();
    if (step.reload.exists() && changed) note_input("reload");
    refresh();
  }
  set_variables(step.variables);
  give_orders(step);
  tell_misfits();
  const double dt = step.dt.value_or(scenario_.dt);
  for (std::uint64_t n = 0; n < step.ticks && (!hooks_.may_tick || hooks_.may_tick(dt)); ++n) tick(dt);
  for (std::uint64_t n = 0; n < step.fixed; ++n) {
    for (std::size_t i = 0; i < agents_.size(); ++i)
      rules.calls().fixed_tick_agent(agents_[i], world.subject(i), dt, visit(i));
  }
  for (std::size_t i = 0; step.stop && i < agents_.size(); ++i)
    rules.calls().stop_agent(agents_[i], world.subject(i), visit(i));
  tell_misfits();
  world.settle();
}

namespace {

std::string list_of(const std::vector<json>& values, std::string_view gap) {
  std::string text = "[";
  for (const json& value : values)
    text.append(&value == values.data() ? "" : ",").append(gap).append(Value(value).to_string());
  return text + "]";
}

}  // namespace

json Simulation::variables(std::size_t entity) {
  json all = json::object();
  for (const std::string& name : entity < agents_.size() ? rules.variables() : std::vector<std::string>()) {
    if (const sutra::Result<Value> value = rules.variable(agents_[entity], name)) all[name] = world.shown(*value);
  }
  return all;
}

std::string Simulation::final_line() {
  std::vector<json> entities;
  entities.reserve(world.size());
  for (std::size_t i = 0; i < world.size(); ++i) entities.push_back(world.shown(world.entity(i)));
  const json state = world.shown(world.game());
  std::string line = R"({"final":{"entities":)" + list_of(entities, "") + R"(,"game":)" + Value(state).to_string();
  if (rules.variables().empty()) return line + "}}";
  std::vector<json> all;
  all.reserve(entities.size());
  for (std::size_t i = 0; i < entities.size(); ++i) all.push_back(variables(i));
  return line + R"(,"variables":)" + list_of(all, "") + "}}";
}

sutra::Result<std::string> Simulation::save() const {
  std::vector<json> entities;
  entities.reserve(world.size());
  for (std::size_t i = 0; i < world.size(); ++i) entities.push_back(world.saved(world.entity(i)));
  const json state = world.saved(world.game());
  const json links = world.saved_links();
  std::string text = R"({"version":)" + std::to_string(sutra::save_format_version) + R"(,"starts":)" +
                     Value(stand_ins_.save()).to_string() + R"(,"tick":)" + std::to_string(moment_.tick) +
                     (links.empty() ? "" : ",\n\"handles\":" + Value(links).to_string()) +
                     ",\n\"game\":" + Value(state).to_string() + ",\n\"entities\":" + list_of(entities, "\n") +
                     ",\n\"agents\":[";
  for (const sutra::Agent& agent : agents_) {
    const sutra::Result<std::string> saved = rules.save(agent);
    if (!saved) return saved.diagnostics();
    text.append(&agent == agents_.data() ? "\n" : ",\n").append(*saved);
  }
  text += "]}\n";
  // A save that could not be read back must not take the place of one that can.
  if (const auto again = JsonText::parse(text, "the save"); !again) return again.diagnostics();
  return text;
}

sutra::Result<> Simulation::resume(const JsonText& saved) {
  if (saved["version"].scalar() > sutra::save_format_version) {
    return saved["version"].error(
        "this save has format version " + saved["version"].to_string() + ", which is newer than this Sutra knows",
        "update Sutra");
  }
  const bool whole = saved["version"].scalar().as<int>() >= 1 && saved["tick"].scalar().as<std::int64_t>(-1) >= 0 &&
                     saved["game"].kind() == Value::Kind::object && is_scenario(saved) &&
                     saved["agents"].kind() == Value::Kind::list && saved["agents"].size() == saved["entities"].size();
  if (!whole) return saved.error("this save is damaged, or was not written by run --save", "use another save");
  sutra::Diagnostics diagnostics = stand_ins_.resume(saved["starts"]).diagnostics();
  world.clear();
  world.restore_links(saved["handles"]);
  world.lay_over(world.game(), saved["game"], false);
  if (game.assume_again(scenario_.assume)) diagnostics.add(rules.compile().diagnostics());
  for (std::size_t i = 0; i < saved["entities"].size() && !diagnostics.has_errors(); ++i) {
    sutra::Result<sutra::Agent> agent = rules.restore(saved["agents"][i]);
    diagnostics.add(agent.diagnostics());
    diagnostics.add(check_object(saved["entities"][i], "an entity").diagnostics());
    agents_.push_back(std::move(*agent));
    world.lay_over(world.add_entity(), saved["entities"][i], false);
  }
  diagnostics.add(world.take_errors(true));
  moment_.tick = saved["tick"].scalar().as<std::uint64_t>();
  if (hooks_.tracer != nullptr) hooks_.tracer->set_tick(moment_.tick);
  return diagnostics;
}

}  // namespace cli
