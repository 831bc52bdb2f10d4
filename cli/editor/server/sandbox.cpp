#include "sandbox.hpp"

#include <algorithm>

#include "api/inspection.hpp"
#include "recording.hpp"
#include "rewrite.hpp"
#include "stand_in_names.hpp"
#include "testing/matching.hpp"
#include "typed_text.hpp"

namespace cli::editor {
namespace {

constexpr std::size_t most_deeds = 10'000;

/// In the order that a step does them.
constexpr auto step_keys =
    std::to_array<const char*>({"game", "entities", "tasks", "finish", "assume", "reload", "variables", "detach",
                                "attach", "send", "ticks", "dt", "fixed", "stop"});
const auto ticks_key =
    std::find_if(step_keys.begin(), step_keys.end(), [](std::string_view key) { return key == "ticks"; });

json parsed(const std::string& text) { return insist(sutra::JsonText::parse(text)).to_json(); }

/// A list whose only item that says anything is at this index.
json for_entity(std::size_t entity, json item) {
  json all(entity, json::object());
  all.push_back(std::move(item));
  return all;
}

/// The scenario as the only one of a file with this shared set-up, which may be null.
sutra::JsonText under(json shared, const json& scenario) {
  if (!shared.is_null()) shared["scenarios"] = json::array({scenario});
  return cli::scenarios_in(insist(sutra::JsonText::parse(text_of(shared.is_null() ? scenario : shared)))).front();
}

/// Ticks in a row become one step, with what was done just before them.
std::vector<json> joined_steps(const std::vector<json>& deeds) {
  const auto does = [](const json& step) {
    return [&step](const char* key) { return step.contains(key) && step[key] != 0; };
  };
  std::vector<json> steps{{{"ticks", 0}}};
  for (const json& deed : deeds) {
    json& last = steps.back();
    const auto first = std::find_if(step_keys.begin(), step_keys.end(), does(deed));
    const bool has_ended = does(last)("fixed") || does(last)("stop");
    const bool goes_on = deed["ticks"] > 0 && !has_ended && last.value("dt", json()) == deed.value("dt", json());
    if (goes_on)
      last["ticks"] = last["ticks"].get<int>() + 1;
    else if (last["ticks"] == 0 && !has_ended && std::none_of(first, step_keys.end(), does(last)))
      last.update(deed);
    else
      steps.push_back(deed);
  }
  return steps;
}

std::string in_order(const json& object, const auto& keys, const std::string& last = {}) {
  std::vector<std::string> members;
  for (const char* key : keys) {
    if (object.contains(key) && !object[key].empty() && (object[key] != 1 || std::string_view(key) != "ticks"))
      members.push_back(cat("\"", key, "\": ", text_of(object[key])));
  }
  return cat("{", join(members, ", "), last, "}");
}

sutra::Diagnostics load(Simulation& simulation, const Scenario& scenario) {
  sutra::Diagnostics found = simulation.game.supply().diagnostics();
  if (!found.has_errors()) found.add(simulation.game.load(scenario.rules).diagnostics());
  return found;
}

json changed_keys(const json& before, const json& after) {
  json changed = json::object();
  for (const auto& [key, value] : after.items()) {
    if (!before.contains(key) || before[key] != value) changed[key] = value;
  }
  return changed;
}

}  // namespace

Sandbox::Sandbox(Workspace& workspace, const Folder& folder, const json& start, Left& left)
    : workspace_(workspace), folder_(folder), tried_(folder.path_of(text_at(start, "path"))) {
  workspace.scan();
  rules_ = workspace.roots_of(tried_).front();
  home_ = rules_.substr(0, rules_.rfind('.')) + ".test.json";
  set_up_ = {{"rules", utf8(native(rules_).filename())}, {"entities", {json::object()}}, {"dt", 0.1}};
  if (start.contains("scenario")) {
    play_scenario(start["scenario"]);
  } else if (const auto run = left.extract(tried_)) {
    take_set_up(insist(read_scenario(run.mapped().scenario, run.mapped().file)), true);
    is_used_ = true;
  } else if (const auto moved =
                 left.extract(start.contains("formerPath") ? folder.path_of(text_at(start, "formerPath")) : "")) {
    take_set_up(insist(read_scenario(moved.mapped().scenario, moved.mapped().file)), true);
    set_up_["rules"] = utf8(native(rules_).lexically_proximate(native(home_).parent_path()));
    is_used_ = true;
  } else {
    take_first_set_up();
  }
  replay();
}

void Sandbox::play_scenario(const json& location) {
  home_ = folder_.path_of(text_at(location, "path"));
  scenario_address_ = text_at(location, "address");
  const Scenario scenario = insist(read_scenario(written_at(*scenario_address_), home_));
  if (!scenario.rules.exists()) throw Declined{R"(this scenario has no "rules")"};
  const bool is_named = scenario.rules.kind() == sutra::Value::Kind::string;
  rules_ = is_named ? relative_to(home_, scenario.rules.scalar().as<std::string_view>()) : home_;
  // Only the scenario knows what a file that it holds is.
  if (!is_named || !workspace_.file(rules_)->exists()) {
    rules_ = home_;
    rules_address_ = address_at(json_ref_of(scenario.rules).source->root, json_ref_of(scenario.rules)->offset);
  }
  take_set_up(scenario, true);
}

/// A behavior's own test suits it better than that of the rules which it is a part of.
void Sandbox::take_first_set_up() {
  Paths files = workspace_.scenarios_of(rules_);
  for (const std::string& own : {home_, tried_.substr(0, tried_.rfind('.')) + ".test.json"})
    std::stable_partition(files.begin(), files.end(), [&own](const std::string& each) { return each == own; });
  for (const std::string& each : files) {
    const FilePointer file = workspace_.file(each);
    for (const Syntax& one : file->exists() ? scenarios_in(*file->json.root) : std::span<const Syntax>()) {
      const sutra::Result<Scenario> read = read_scenario(json_text_of(file->json.root.with(one)), each);
      if (read && read->entity_count() > 0 &&
          relative_to(each, read->rules.scalar().as<std::string_view>("")) == rules_)
        return take_set_up(*read, false);
    }
  }
}

void Sandbox::leave(Left& left) const {
  if (!is_used_ || !rules_address_.empty()) return;
  if (workspace_.file(tried_)->exists() && rules_ != workspace_.roots_of(tried_).front()) return;
  json scenario = set_up_;
  scenario["steps"] = json::array();
  for (const Deed& deed : deeds_) scenario["steps"].push_back(deed.step);
  left.insert_or_assign(tried_, Run{home_, under(shared_, scenario)});
}

sutra::JsonText Sandbox::written_at(const std::string& address) const {
  const FilePointer file = workspace_.file(home_);
  if (!file->exists()) insist(sutra::Result<>(file->json.errors));
  return json_text_of(file->json.root.with(*Rewrite(*file).at(address).syntax));
}

bool Sandbox::is_at_start() const {
  return std::all_of(deeds_.begin(), deeds_.end(),
                     [](const Deed& deed) { return deed.step.size() == 2 && deed.step.contains("attach"); });
}

/// The last call at a `failedAt` of the scenario.
std::uint64_t Sandbox::serial_at(const json& moment) const {
  std::uint64_t serial = 0;
  std::uint64_t ticks = 0;
  for (const Deed& deed : deeds_) {
    ticks += deed.step.value("ticks", std::uint64_t{0});
    if (deed.number > moment.at("step") || ticks > moment.at("tick")) break;
    serial = deed.calls_after;
  }
  return serial;
}

json Sandbox::by_name(const char* key) const {
  json all = shared_.is_null() ? json::object() : shared_.value(key, json::object());
  all.update(set_up_.value(key, json::object()));
  return all;
}

void Sandbox::take_set_up(const Scenario& read, bool with_steps) {
  const json scenario = read.at.to_json();
  home_ = read.file;
  shared_ = read.shared.exists() ? read.shared.to_json() : json();
  if (read.shared.exists()) shared_.erase("scenarios");
  set_up_ = scenario;
  for (const char* key : {"steps", "final", "error", "name"}) set_up_.erase(key);
  std::uint64_t number = 0;
  for (const json& step : with_steps ? scenario.value("steps", json::array({json::object()})) : json::array()) {
    ++number;
    const auto part = [&step](std::span<const char* const> keys) {
      json some{{"ticks", 0}};
      for (const char* key : keys) {
        if (step.contains(key)) some[key] = step[key];
      }
      return some;
    };
    if (json before = part({step_keys.begin(), ticks_key}); before.size() > 1)
      deeds_.push_back({std::move(before), 0, number});
    const auto ticks = step.value("ticks", std::uint64_t{1});
    if (ticks + deeds_.size() > most_deeds)
      throw Declined{"this scenario has more than 10,000 ticks; trace it with sutra-cli test --trace"};
    json tick = part(std::array{"dt"});
    tick["ticks"] = 1;
    deeds_.insert(deeds_.end(), static_cast<std::size_t>(ticks), {tick, 0, number});
    if (step.contains("fixed") || step.contains("stop"))
      deeds_.push_back({part(std::array{"dt", "fixed", "stop"}), 0, number});
  }
}

/// What the rules ask of a game gets a stand-in, so that they run at once.
void Sandbox::learn_names() {
  AskedOfGame asked = asked_of_game(workspace_, folder_, rules_, rules_address_);
  names_ = std::move(asked.offers);
  json given = json::object();
  for (const json* keys : {&shared_, &set_up_}) {
    const json with = keys->contains("with") ? keys->at("with") : json::object();
    const FilePointer other = with.is_string() ? workspace_.file(relative_to(home_, with.get<std::string>())) : nullptr;
    const json tables = other && other->exists() ? json_text_of(other->json.root).to_json() : with;
    if (tables.is_object()) given.update(tables, true);
  }
  const json assumed = by_name("assume");
  for (const auto& [kind, name, answer] : asked.supplied) {
    const std::string table(plural(kind));
    if (given.contains(table) && given[table].contains(name)) continue;
    if (kind == Table::maps || kind == Table::behaviors) {
      if (set_up_.value("with", json::object()).is_object()) set_up_["with"][table][name] = json::object();
    } else if (!assumed.contains(name)) {
      set_up_["assume"][name] = answer;
    }
  }
}

void Sandbox::note(const sutra::Diagnostic& diagnostic, std::optional<std::uint64_t> tick) {
  const std::string place = diagnostic.line > 0 && !diagnostic.file.empty()
                                ? cat(folder_.name_of(diagnostic.file), ":", std::to_string(diagnostic.line), ": ")
                                : "";
  const std::string text = folder_.shortened(place + sentence_of(diagnostic));
  const auto known =
      std::find_if(problems_.begin(), problems_.end(), [&](const json& each) { return each["text"] == text; });
  if (known == problems_.end() && problems_.size() == 20) return;
  json& problem = known != problems_.end() ? *known : problems_.emplace_back();
  problem = {{"text", text}, {"isError", diagnostic.severity == sutra::Severity::error}};
  if (tick) problem["tick"] = *tick;
}

void Sandbox::replay() {
  learn_names();
  problems_ = json::array();
  told_ = 0;
  is_new_ = true;
  playing_ = std::make_unique<Playing>();
  keep_values(trace());
  playing_->scenario = insist(read_scenario(under(shared_, set_up_), home_));
  if (scenario_address_ && !rules_address_.empty()) {
    const Scenario written = insist(read_scenario(written_at(*scenario_address_), home_));
    playing_->scenario.rules = written.rules;
    playing_->scenario.files = written.files;
  }
  const Onlookers onlookers = onlookers_for(workspace_);
  Simulation& simulation = playing_->simulation.emplace(
      playing_->scenario,
      Simulation::Hooks{.event = [](const Moment&, const sutra::Event&) {},
                        .error = [this](const Moment& at, const sutra::Diagnostic& found) { note(found, at.tick); },
                        .tracer = &playing_->tracer,
                        .read = onlookers.read});
  simulation.rules.set_missing_property(sutra::MissingProperty::warn);
  const sutra::Diagnostics found = load(simulation, playing_->scenario);
  for (const sutra::Diagnostic& each : found) {
    if (each.severity == sutra::Severity::error) note(each);
  }
  if (found.has_errors()) return;
  Fixture fixture(playing_->scenario);
  if (!simulation.spawn_all(fixture, true)) return;
  for (Deed& deed : deeds_) {
    onlookers.may_tick(0);
    play(deed);
  }
  playing_->is_loaded = true;
}

Step Sandbox::step_of(const Deed& deed) const {
  Step step =
      insist(read_scenario(under({}, {{"entities", json::array()}, {"steps", json::array({deed.step})}}), home_))
          .steps.front();
  if (step.reload.exists() && deed.number > 0 && scenario_address_) {
    const sutra::JsonText written =
        written_at(*scenario_address_)["steps"][static_cast<std::size_t>(deed.number - 1)]["reload"];
    if (written.exists()) step.reload = written;
  }
  return step;
}

void Sandbox::play(Deed& deed) {
  playing_->simulation->play(step_of(deed), 1);
  deed.calls_after = trace().calls_made;
}

void Sandbox::add(json step) {
  if (deeds_.size() >= most_deeds) throw Declined{"a run has at most 10,000 ticks; go back, or start again"};
  step.emplace("ticks", 0);
  Deed deed{std::move(step)};
  play(deed);
  deeds_.push_back(std::move(deed));
}

/// Before anything has happened, it changes the set-up.
void Sandbox::change(const json& order, const json& value) {
  const std::string group = text_at(order, "group");
  const auto entity = order.value("entity", std::size_t{0});
  Simulation& simulation = *playing_->simulation;
  const World& world = simulation.world;
  if (entity >= world.size()) throw Declined{"there is no such entity"};
  const bool is_first = is_at_start() && group != "variables";
  while (is_first && group != "game" && set_up_["entities"].size() <= entity)
    set_up_["entities"].push_back(json::object());
  if (is_first && group == "game") set_up_.emplace("game", json::object());
  json* first = !is_first ? nullptr : group == "game" ? &set_up_["game"] : &set_up_["entities"][entity];
  json whole = group == "variables"            ? simulation.variables(entity)
               : is_first && shared_.is_null() ? *first
                                               : world.shown(group == "game" ? world.game() : world.entity(entity));
  json* at = &whole;
  for (const std::string key : order.at("keys")) {
    if (!at->is_structured()) *at = json::object();
    at = at->is_array() ? &at->at(std::stoul(key)) : &(*at)[key];
  }
  *at = value;
  const std::string top = order.at("keys").at(0);
  if (is_first) {
    // A path into it would be laid over it.
    std::erase_if(first->get_ref<json::object_t&>(), [&top](const auto& member) {
      return member.first.starts_with(top + ".") || member.first.starts_with(top + "[");
    });
    (*first)[top] = whole[top];
    return replay();
  }
  const json laid{{top, whole[top]}};
  add({{group == "entity" ? "entities" : group, group == "game" ? laid : for_entity(entity, laid)}});
}

json Sandbox::obey(const json& order) {
  const std::string what = text_at(order, "do");
  const std::string name = text_at(order, "name");
  const auto entity = order.value("entity", std::size_t{0});
  if (what == "why")
    return parsed(
        folder_.shortened(to_compact_text(answer_why(trace(), insist(sutra::JsonText::parse(text_of(order)))))));
  // A mistake in what was typed is found before anything is dropped.
  const json value = order.contains("typed") ? parsed(data_of_typed(text_at(order, "typed"))) : json();
  json data = order.value("data", json::object());
  for (json& each : data) each = parsed(data_of_typed(each.get<std::string>()));
  if (what != "start" && what != "replay" && what != "look") is_used_ = true;
  // What is done in the past takes the place of what came after.
  if (order.contains("at")) {
    const auto last =
        std::find_if(deeds_.begin(), deeds_.end(), [&](const Deed& each) { return each.calls_after >= order["at"]; });
    const bool is_at_spawn = order.value("isSpawn", false);
    deeds_.erase(is_at_spawn ? deeds_.begin() : last + (last != deeds_.end() ? 1 : 0), deeds_.end());
  }
  if (what == "restart") deeds_.clear();
  if (what == "dt" || what == "seed") {
    if (!order.at("value").is_number() || order["value"] < 0 || (what == "seed" && !order["value"].is_number_integer()))
      throw Declined{"this must be a number, 0 or more"};
    set_up_[what] = order["value"];
  }
  if (what == "cast" && order.contains("standIn")) set_up_["tasks"][name] = order["standIn"];
  if (what == "cast" && !order.contains("standIn") && set_up_.contains("tasks")) set_up_["tasks"].erase(name);
  if (what == "assume" && is_at_start()) set_up_["assume"][name] = value;
  const bool is_set_up = what == "dt" || what == "seed" || what == "cast" || (what == "assume" && is_at_start());
  if (is_set_up || what == "restart" || what == "replay" || order.contains("at")) replay();
  if (is_set_up || !playing_->is_loaded) return present(entity);

  if (what == "set") change(order, value);
  if (what == "assume") add({{"assume", {{name, value}}}});
  if (what == "send" || what == "attach" || what == "detach") {
    json given{{"name", name}};
    if (!data.empty()) given[what == "send" ? "data" : "options"] = data;
    if (playing_->scenario.entity_count() > 1) given["entity"] = entity;
    add({{what, {given}}});
  }
  if (what == "finish") {
    json ending{{"result", order.at("result")}};
    if (!data.empty()) ending["out"] = data;
    add({{"finish", {{name, ending}}}});
  }
  if (what == "fixed") add({{"fixed", 1}});
  // Each answer comes soon, so that a run with long ticks can still be paused.
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
  for (int left = what == "finish" ? 1
                  : what == "tick" ? order.value("count", 1)
                                   : 0;
       left > 0; left = std::chrono::steady_clock::now() < end ? left - 1 : 0)
    add({{"ticks", 1}});
  json state = present(entity);
  if (order.contains("failedAt")) state["failedAt"] = serial_at(order["failedAt"]);
  return state;
}

json Sandbox::present(std::size_t entity) {
  Simulation& simulation = *playing_->simulation;
  json state = names_;
  json& answers = state["answers"] = json::array();
  const auto add_answers = [&answers](const json& some, std::uint64_t from) {
    for (const auto& [name, answer] : some.items())
      answers.push_back({{"name", name}, {"typed", text_of(answer)}, {"from", from}});
  };
  add_answers(by_name("assume"), 0);
  std::uint64_t calls = 0;
  for (const Deed& deed : deeds_)
    add_answers(deed.step.value("assume", json::object()), std::exchange(calls, deed.calls_after) + 1);
  state.update({{"rules", folder_.name_of(rules_)},
                {"isLoaded", playing_->is_loaded},
                {"isNew", std::exchange(is_new_, false)},
                {"problems", problems_},
                {"entities", playing_->scenario.entity_count()},
                {"dt", playing_->scenario.dt},
                {"seed", playing_->scenario.seed},
                {"standIns", by_name("tasks")},
                {"isAtStart", is_at_start()}});
  state["news"] = news_of(trace(), std::exchange(told_, trace().calls_made),
                          [this](const std::string& path) { return folder_.name_of(path); });
  if (playing_->is_loaded && simulation.agent(entity) != nullptr)
    state["seen"] =
        inspect(*Inside::program(*simulation.agent(entity)), simulation.agent(entity), simulation.world.subject(entity))
            .to_json();
  return state;
}

/// That is no event, so it is checked at the end. It is how the world differs from one where no rule has run.
json Sandbox::what_rules_wrote() {
  Simulation idle(playing_->scenario,
                  {.error = [](const Moment&, const sutra::Diagnostic&) {}, .read = onlookers_for(workspace_).read});
  Fixture fixture(playing_->scenario);
  if (load(idle, playing_->scenario).has_errors() || !idle.set_up(fixture))
    throw Declined{"the rules have changed; start again"};
  for (const Deed& deed : deeds_) {
    if (deed.step.contains("game") || deed.step.contains("entities")) idle.lay_over(step_of(deed));
  }
  Simulation& simulation = *playing_->simulation;
  const World& world = simulation.world;
  json final{{"game", changed_keys(idle.world.shown(idle.world.game()), world.shown(world.game()))}};
  for (std::size_t i = 0; i < world.size(); ++i) {
    final["entities"].push_back(changed_keys(idle.world.shown(idle.world.entity(i)), world.shown(world.entity(i))));
    final["variables"].push_back(simulation.variables(i));
  }
  for (const char* key : {"game", "entities", "variables"}) {
    if (std::all_of(final[key].begin(), final[key].end(),
                    [](const json& each) { return each.is_object() && each.empty(); }))
      final.erase(key);
  }
  return final;
}

std::pair<std::string, std::string> Sandbox::keep(const std::string& name) {
  if (!playing_->is_loaded || is_at_start()) throw Declined{"take a step first"};
  std::vector<json> deeds;
  deeds.reserve(deeds_.size());
  for (const Deed& deed : deeds_) deeds.push_back(deed.step);
  std::vector<std::string> steps;
  for (const json& step : joined_steps(deeds)) steps.push_back(in_order(step, step_keys));
  const json final = what_rules_wrote();
  json head = set_up_;
  if (!rules_address_.empty() && head.contains("rules")) head["rules"] = playing_->scenario.rules.to_json();
  head["name"] = free_name(workspace_, home_, name);
  const std::array keys{"name", "rules", "files", "with", "assume", "entities", "game", "dt", "seed", "tasks"};
  const std::string rest =
      cat(",\n\"steps\": [\n", join(steps, ",\n"), "\n]", final.empty() ? "" : ", \"final\": " + text_of(final));
  return {home_, with_recorded_scenario(workspace_, home_, "{\n" + in_order(head, keys, rest).substr(1))};
}

}  // namespace cli::editor
