#include "scenario/simulation.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "console/terminal.hpp"
#include "scenario/idle_names.hpp"

namespace cli {

using nlohmann::json;
using sutra::JsonText;
using sutra::Value;

std::string event_line(const Moment& moment, const sutra::Event& event) {
  const json payload = event.payload();
  return R"({"step":)" + std::to_string(moment.step) + R"(,"tick":)" + std::to_string(moment.tick) + R"(,"entity":)" +
         std::to_string(moment.entity) + R"(,"kind":")" + std::string(to_string(event.kind())) + R"(","name":)" +
         Value(event.name()).to_string() + R"(,"data":)" + event.data().to_string() + R"(,"payload":)" +
         Value(payload).to_string() + R"(,"path":)" + Value(event.node().path()).to_string() + "}";
}

Simulation::Simulation(const Scenario& scenario, Hooks hooks)
    : scenario_(scenario),
      hooks_(std::move(hooks)),
      stand_ins_(scenario.tasks),
      keeps_names_(speaks_of_rules(scenario)) {
  for (std::size_t i = 0; i < scenario.files.size(); ++i)
    files_.emplace(beside(scenario.file, scenario.files[i].key()), scenario.files[i]);
  if (scenario.game.exists()) game = scenario.game.to_json();

  const auto tell = [this](const json& /*entity*/, const sutra::Event& event) { hooks_.event(moment_, event); };
  rules.on_any(tell);
  rules.on_lifecycle(tell);
  rules.on_error([this](const sutra::Diagnostic& diagnostic) { hooks_.error(moment_, diagnostic); });
  rules.add_task<std::uint64_t>(sutra::any_task,
                                [this](const json& /*entity*/, const sutra::Task& task, std::uint64_t& state) {
                                  return stand_ins_.tick(moment_.entity, task, state);
                                });
  rules.set_file_reader([this](std::string_view path) { return read(path); });
}

sutra::Result<std::string> Simulation::read(std::string_view path) {
  if (const auto held = files_.find(path); held != files_.end()) return std::string(held->second.text());
  if (const auto known = texts_.find(path); known != texts_.end()) return known->second;
  if (hooks_.reading) hooks_.reading(path);
  return is_loading_ ? texts_.emplace(path, hooks_.read(path)).first->second : hooks_.read(path);
}

sutra::Reach Simulation::in_real_file(sutra::Reach reach) const {
  const auto held = files_.find(reach.file);
  if (held == files_.end()) return reach;
  const sutra::Diagnostic start = held->second.error({});
  if (reach.line == 1) reach.column += start.column - 1;
  reach.line += start.line - 1;
  reach.file = start.file;
  return reach;
}

void Simulation::note_names() {
  if (keeps_names_) names.add(rules);
}

sutra::Diagnostics Simulation::idle_inputs(sutra::Severity severity) const {
  sutra::Diagnostics found = keeps_names_ ? idle_names(scenario_, with_, names, severity) : sutra::Diagnostics();
  found.add(stand_ins_.idle_finishes());
  return found;
}

void Simulation::assume(const Assumptions& assumptions) {
  for (const auto& [name, answer] : assumptions) {
    if (answer.kind() == Value::Kind::boolean) rules.assume(name, answer.scalar().as<bool>());
    rules.assume_value(name, answer);
  }
}

sutra::Result<> Simulation::supply(const std::vector<JsonText>& more) {
  sutra::Result<JsonText> with = scenario_.with;
  if (with->kind() == Value::Kind::string) {
    const std::string path = beside(scenario_.file, with->scalar().as<std::string_view>());
    sutra::Result<std::string> text = read(path);
    with = text ? JsonText::parse(std::move(*text), path) : text.diagnostics();
  }
  sutra::Diagnostics diagnostics = with.diagnostics();
  with_ = *with;
  if (with_.exists()) diagnostics.add(rules.override_definitions(with_).diagnostics());
  for (const JsonText& definitions : more) {
    diagnostics.add(rules.override_definitions(definitions).diagnostics());
    if (keeps_names_) names.add(definitions);
  }
  assume(scenario_.assume);
  return diagnostics;
}

void Simulation::describe_from(const JsonText& source) {
  take_descriptions(rules, source, [this](const std::string& path) {
    sutra::Result<std::string> text = read(path);
    return text ? JsonText::parse(std::move(*text), path) : text.diagnostics();
  });
}

void Simulation::describe_from(const std::string& path) {
  if (sutra::Result<std::string> text = read(path)) describe_from(*JsonText::parse(std::move(*text), path));
}

template <class Source>
sutra::Result<> Simulation::reload(const Source& source) {
  const sutra::detail::Override loading(is_loading_, true);
  const sutra::detail::Finally forget([this] { texts_.clear(); });
  if (hooks_.tracer != nullptr) describe_from(source);
  sutra::Result<> result = rules.reload(source);
  if (result || scenario_.assume.empty()) return result;
  Rules as_written;
  as_written.set_file_reader([this](std::string_view path) { return read(path); });
  RuleNames written;
  if (as_written.load(source)) written.add(as_written);
  const sutra::Diagnostics misfits = misfit_answers(scenario_.assume, written);
  return misfits.empty() ? result : misfits;
}

sutra::Result<> Simulation::load(const JsonText& source) {
  if (source.kind() == Value::Kind::string)
    return load_file(beside(scenario_.file, source.scalar().as<std::string_view>()));
  return reload(source);
}

sutra::Result<> Simulation::load_file(const std::string& path) { return reload(path); }

std::uint64_t Simulation::seed_for(std::size_t entity) const { return scenario_.seed * 0x9e3779b97f4a7c15 + entity; }

sutra::Probe Simulation::visit(std::size_t entity) {
  moment_.entity = entity;
  if (hooks_.tracer != nullptr) hooks_.tracer->set_entity(entity);
  return hooks_.tracer;
}

void Simulation::spawn_all(Fixture& fixture, bool keep_agents) {
  for (JsonText entity = fixture.next_entity(); entity.exists(); entity = fixture.next_entity())
    entities.push_back(entity.to_json());
  const auto needs_agents = [](const Step& step) { return step.reload.exists() || step.stop; };
  if (!keep_agents && !rules.needs_agents() &&
      std::none_of(scenario_.steps.begin(), scenario_.steps.end(), needs_agents))
    return;
  for (std::size_t i = 0; i < entities.size(); ++i)
    agents_.push_back(rules.spawn(entities[i], game, seed_for(i), visit(i)));
}

void Simulation::tick_one(sutra::Agent* agent, json& entity, std::size_t index, double dt) {
  if (agent != nullptr)
    rules.tick(*agent, entity, game, dt, visit(index));
  else
    rules.tick(entity, game, visit(index));
  if (hooks_.entity_ticked) hooks_.entity_ticked(moment_);
}

std::size_t Simulation::stream(Fixture& fixture) {
  const bool needs_agents = rules.needs_agents();
  moment_.tick = 1;
  for (std::size_t index = 0;; ++index) {
    const JsonText text = fixture.next_entity();
    if (!text.exists()) return index;
    json entity = text.to_json();
    moment_.entity = index;
    sutra::Agent agent = needs_agents ? rules.spawn(entity, game, seed_for(index)) : sutra::Agent();
    tick_one(needs_agents ? &agent : nullptr, entity, index, scenario_.dt);
  }
}

void Simulation::lay_over(const Step& step) {
  if (step.game.exists()) game.update(step.game.to_json());
  for (std::size_t i = 0; i < step.entities.size(); ++i) {
    if (i < entities.size())
      entities[i].update(step.entities[i].to_json());
    else
      hooks_.error(moment_,
                   step.entities[i].error("there is no entity " + std::to_string(i) + " to change",
                                          "a step cannot add entities; list them all in the scenario's \"entities\""));
  }
}

void Simulation::set_variables(const JsonText& list) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (i >= agents_.size()) {
      return hooks_.error(moment_, list[i].error("there is no entity " + std::to_string(i) + " with variables",
                                                 R"(list it in "entities", and declare "variables" in the rules)"));
    }
    for (std::size_t n = 0; n < list[i].size(); ++n)
      rules.set_variable(agents_[i], entities[i], game, list[i][n].key(), sutra::Literal(list[i][n]), visit(i));
  }
}

void Simulation::refresh() {
  for (std::size_t i = 0; i < agents_.size(); ++i) rules.refresh(agents_[i], entities[i], game, visit(i));
}

void Simulation::send(const Send& event) {
  if (event.entity >= entities.size()) {
    return hooks_.error(moment_,
                        event.at["entity"].error("there is no entity " + std::to_string(event.entity.value_or(0)),
                                                 "entities count from 0"));
  }
  const sutra::Literal data(event.data);
  for (std::size_t i = 0; i < agents_.size(); ++i) {
    if (event.entity.value_or(i) == i) rules.send(agents_[i], entities[i], game, event.name, data, visit(i));
  }
}

void Simulation::tick(double dt) {
  ++moment_.tick;
  if (hooks_.tracer != nullptr) hooks_.tracer->set_tick(moment_.tick);
  for (std::size_t i = 0; i < entities.size(); ++i)
    tick_one(agents_.empty() ? nullptr : &agents_[i], entities[i], i, dt);
}

void Simulation::play(const Step& step, std::uint64_t number) {
  moment_.step = number;
  lay_over(step);
  stand_ins_.recast(step.tasks);
  stand_ins_.finish(step, entities.size());
  assume(step.assume);
  if (step.reload.exists() || !step.assume.empty()) {
    const sutra::Result<> changed = step.reload.exists() ? load(step.reload) : rules.compile();
    for (const sutra::Diagnostic& diagnostic : changed.diagnostics()) hooks_.error(moment_, diagnostic);
    if (step.reload.exists()) note_names();
    refresh();
  }
  set_variables(step.variables);
  for (const Send& event : step.sends) send(event);
  const double dt = step.dt.value_or(scenario_.dt);
  for (std::uint64_t n = 0; n < step.ticks && (!hooks_.may_tick || hooks_.may_tick(dt)); ++n) tick(dt);
  for (std::uint64_t n = 0; n < step.fixed; ++n) {
    for (std::size_t i = 0; i < agents_.size(); ++i) rules.fixed_tick(agents_[i], entities[i], game, dt, visit(i));
  }
  for (std::size_t i = 0; step.stop && i < agents_.size(); ++i) rules.stop(agents_[i], entities[i], game, visit(i));
}

namespace {

std::string list_of(const std::vector<json>& values, std::string_view gap) {
  std::string text = "[";
  for (const json& value : values)
    text.append(&value == values.data() ? "" : ",").append(gap).append(Value(value).to_string());
  return text + "]";
}

}  // namespace

std::vector<std::string> Simulation::states(std::size_t entity) const {
  return entity < agents_.size() ? agents_[entity].states() : std::vector<std::string>();
}

json Simulation::variables(std::size_t entity) {
  json all = json::object();
  for (const std::string& name : entity < agents_.size() ? rules.variables() : std::vector<std::string>()) {
    if (const sutra::Result<Value> value = rules.variable(agents_[entity], name)) all[name] = value->to_json();
  }
  return all;
}

std::string Simulation::final_line() {
  std::string line = R"({"final":{"entities":)" + list_of(entities, "") + R"(,"game":)" + Value(game).to_string();
  if (rules.variables().empty()) return line + "}}";
  std::vector<json> all;
  all.reserve(entities.size());
  for (std::size_t i = 0; i < entities.size(); ++i) all.push_back(variables(i));
  return line + R"(,"variables":)" + list_of(all, "") + "}}";
}

sutra::Result<std::string> Simulation::save() const {
  std::string text = R"({"version":)" + std::to_string(sutra::save_format_version) + R"(,"starts":)" +
                     Value(stand_ins_.save()).to_string() + R"(,"tick":)" + std::to_string(moment_.tick) +
                     ",\n\"game\":" + Value(game).to_string() + ",\n\"entities\":" + list_of(entities, "\n") +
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
  for (std::size_t i = 0; i < saved["entities"].size() && !diagnostics.has_errors(); ++i) {
    sutra::Result<sutra::Agent> agent = rules.restore(saved["agents"][i]);
    diagnostics.add(agent.diagnostics());
    diagnostics.add(check_object(saved["entities"][i], "an entity").diagnostics());
    agents_.push_back(std::move(*agent));
    entities.push_back(saved["entities"][i].to_json());
  }
  game = saved["game"].to_json();
  moment_.tick = saved["tick"].scalar().as<std::uint64_t>();
  if (hooks_.tracer != nullptr) hooks_.tracer->set_tick(moment_.tick);
  return diagnostics;
}

}  // namespace cli
