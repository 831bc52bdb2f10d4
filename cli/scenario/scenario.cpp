#include "scenario/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <sutra/version.hpp>

#include "base/text.hpp"

namespace cli {
namespace {

using sutra::JsonText;
using sutra::detail::Advice;
using sutra::detail::in_quotes;
namespace repair = sutra::detail::repair;
using Kind = sutra::Value::Kind;
using Keys = std::vector<std::string_view>;

/// For an unknown key that is surely meant as a check. Empty for one that may be a note.
std::string_view fix_for_idle_check(std::string_view what, std::string_view key) {
  const auto is_any = [key](const Keys& keys) { return std::find(keys.begin(), keys.end(), key) != keys.end(); };
  if (what == "\"final\"" && !is_any({"name", "description", "note"}))
    return R"(write "final": {"entities": [{"health": 1}]})";
  if (what != "a scenario" && what != "a step") return "";
  if (is_any({"expect", "includes", "never", "states"})) return R"(move it into a step: "steps": [{"expect": [...]}])";
  if (is_any({"final", "error"})) return R"(move it beside "steps")";
  return is_any({"assert", "asserts", "assertions", "check", "should", "verify", "excludes"})
             ? R"(a step checks with "expect", "includes", "never" or "states")"
             : "";
}

class ScenarioReader {
 public:
  sutra::Result<Scenario> read(const JsonText& json, const std::string& file) {
    Scenario scenario{.file = file, .at = json};
    if (!keys(json, "a scenario",
              {"name", "description", "version", "rules", "files", "entities", "game", "dt", "seed", "with", "assume",
               "tasks", "steps", "final", "error"}))
      return errors_;
    if (count(json["version"]).value_or(1) - 1 >= sutra::scenario_format_version) {
      return json["version"].error("this Sutra knows only versions 1 to " +
                                       std::to_string(sutra::scenario_format_version) + " of the scenario format",
                                   "update Sutra, or leave the version out");
    }
    if (is(json["name"], Kind::string, "text")) scenario.name = json["name"].scalar().as<std::string>();
    scenario.rules = rules(json["rules"]);
    if (is(json["files"], Kind::object, "an object of file names")) scenario.files = json["files"];
    if (!json["entities"].exists())
      errors_.add(advised(json.error("this scenario has no \"entities\""),
                          Advice(R"(add "entities": [{}])").offering(repair::add_member("entities", "[{}]"))));
    scenario.entities = objects(json["entities"]);
    if (is(json["game"], Kind::object, "an object")) scenario.game = json["game"];
    scenario.dt = seconds(json["dt"]).value_or(scenario.dt);
    scenario.seed = count(json["seed"]).value_or(0);
    scenario.with = rules(json["with"], "definitions");
    scenario.assume = assumptions(json["assume"]);
    scenario.tasks = casting(json["tasks"]);
    if (json["steps"].size() > 0) scenario.steps.clear();
    each(json["steps"], Kind::list, [&](const JsonText& each_step) { scenario.steps.push_back(step(each_step)); });
    for (const Step& each_step : scenario.steps) {
      whole_fields(each_step.game, scenario.game);
      for (std::size_t i = 0; i < each_step.entities.size(); ++i)
        whole_fields(each_step.entities[i], scenario.entities[i]);
    }
    if (json["final"].exists() && keys(json["final"], "\"final\"", {"entities", "game", "variables"})) {
      scenario.final = json["final"];
      objects(json["final"]["entities"]);
      objects(json["final"]["variables"], "an entity's variables");
      is(json["final"]["game"], Kind::object, "an object");
    }
    scenario.any_order = static_cast<bool>(json["x-any-order"].scalar());
    scenario.expects_error = json["error"].exists();
    if (json["error"].kind() == Kind::string)
      scenario.error_words.push_back(json["error"].scalar().as<std::string>());
    else
      each(json["error"], Kind::list, [&](const JsonText& word) {
        if (is(word, Kind::string, "text")) scenario.error_words.push_back(word.scalar().as<std::string>());
      });
    return {std::move(scenario), errors_};
  }

 private:
  static constexpr std::size_t most_shown = 50;

  bool refuse(const JsonText& value, std::string_view wanted) {
    errors_.add(value.error((value.key().empty() ? "this" : in_quotes(value.key())) + " must be " + std::string(wanted),
                            "see the manual's page on scenarios"));
    return false;
  }

  /// False for a value that is absent, and with an error for one of another kind.
  bool is(const JsonText& value, Kind kind, std::string_view wanted) {
    return value.exists() && (value.kind() == kind || refuse(value, wanted));
  }

  template <class F>
  void each(const JsonText& value, Kind kind, F visit) {
    if (!is(value, kind, kind == Kind::list ? "a list" : "an object")) return;
    for (std::size_t i = 0; i < value.size() && errors_.size() < most_shown; ++i) visit(value[i]);
  }

  /// A misspelt key must not pass unseen, or a test would check nothing.
  bool keys(const JsonText& object, std::string_view what, const Keys& known) {
    if (!is(object, Kind::object, "an object")) return false;
    each(object, Kind::object, [&](const JsonText& member) {
      const std::string_view key = member.key();
      if (std::find(known.begin(), known.end(), key) != known.end() || is_note(key)) return;
      const auto meant = sutra::nearest_spelling(key, known);
      if (const std::string_view fix = meant ? "" : fix_for_idle_check(what, key); !fix.empty())
        return errors_.add(member.key_error("the key " + in_quotes(key) + " checks nothing in " + std::string(what),
                                            std::string(fix)));
      Advice advice = meant ? sutra::detail::did_you_mean(key, *meant).offering(repair::make_note(key))
                            : Advice("remove it, or start it with x- if it is a note").keeping(repair::make_note(key));
      errors_.add(advised(member.key_error("the key " + in_quotes(key) + " means nothing in " + std::string(what)),
                          std::move(advice)));
    });
    return true;
  }

  /// A step replaces whole fields, so a path would make a field of that very name, which no rule reads.
  void whole_fields(const JsonText& changes, const JsonText& first) {
    for (std::size_t i = 0; i < changes.size() && errors_.size() < most_shown; ++i) {
      const std::string_view key = changes[i].key();
      const std::string_view field = sutra::detail::first_name(key);
      if (field == key || first[key].exists()) continue;
      errors_.add(changes[i].key_error("a step sets whole fields, and " + in_quotes(key) + " is a path",
                                       "give all of " + in_quotes(field) + ", with this part changed"));
    }
  }

  std::optional<std::uint64_t> count(const JsonText& value) {
    if (!value.exists()) return std::nullopt;
    const auto number = value.scalar().as<std::uint64_t>();
    if (value.kind() != Kind::number || value.scalar() != number) refuse(value, "a whole number, 0 or more");
    return number;
  }

  std::optional<double> seconds(const JsonText& value) {
    if (!value.exists()) return std::nullopt;
    if (value.scalar().as<double>(-1) < 0) refuse(value, "a number of seconds, 0 or more");
    return value.scalar().as<double>();
  }

  JsonText objects(const JsonText& list, std::string_view what = "an entity") {
    each(list, Kind::list, [&](const JsonText& item) { errors_.add(check_object(item, what).diagnostics()); });
    return list;
  }

  JsonText rules(const JsonText& value, const std::string& what = "rules") {
    if (value.exists() && value.kind() < Kind::string) refuse(value, "a path, or the " + what + " themselves");
    return value;
  }

  StandIn stand_in(const JsonText& json) {
    StandIn task;
    if (!keys(json, "a task's stand-in", {"ticks", "result", "out"})) return task;
    if (is(json["out"], Kind::object, "an object of outputs")) task.out = json["out"];
    task.ticks = count(json["ticks"]).value_or(0);
    const sutra::Value result = json["result"].scalar();
    if (result == "failure")
      task.result = sutra::failure;
    else if (json["result"].exists() && result != "success")
      refuse(json["result"], R"("success" or "failure")");
    return task;
  }

  Casting casting(const JsonText& json) {
    Casting tasks;
    each(json, Kind::object, [&](const JsonText& task) {
      std::vector<StandIn>& list = tasks[std::string(task.key())];
      if (task.kind() != Kind::list)
        list.push_back(stand_in(task));
      else if (task.size() == 0)
        refuse(task, "a stand-in, or a list of at least one");
      else
        each(task, Kind::list, [&](const JsonText& item) { list.push_back(stand_in(item)); });
    });
    return tasks;
  }

  Assumptions assumptions(const JsonText& json) {
    Assumptions all;
    each(json, Kind::object, [&](const JsonText& answer) { all[std::string(answer.key())] = answer; });
    return all;
  }

  JsonText expectations(const JsonText& list) {
    each(list, Kind::list, [this](const JsonText& event) { expectation(event); });
    return list;
  }

  void expectation(const JsonText& event) {
    const bool pair = event.kind() == Kind::list && event.size() == 2 && event[0].kind() == Kind::string &&
                      event[1].kind() == Kind::string;
    if (event.kind() == Kind::object)
      keys(event, "an expected event", {event_keys.begin(), event_keys.end()});
    else if (!pair && event.kind() != Kind::string)
      refuse(event, R"(an action's name, a pair such as ["halt", "walk"], or an object)");
  }

  void event_kind(const JsonText& kind) {
    const Keys kinds{"action", "emit", "start", "success", "failure", "halt", "enter", "exit"};
    if (kind.exists() && std::find(kinds.begin(), kinds.end(), kind.scalar().as<std::string_view>()) == kinds.end())
      errors_.add(kind.error("there is no kind of event " + kind.to_string(),
                             "use one of: action, emit, start, success, failure, halt, enter, exit"));
  }

  Step step(const JsonText& json) {
    Step read{.at = json};
    if (!keys(json, "a step",
              {"name", "game", "entities", "variables", "reload", "assume", "tasks", "finish", "send", "ticks", "fixed",
               "dt", "stop", "expect", "includes", "never", "states"}))
      return read;
    if (is(json["game"], Kind::object, "an object")) read.game = json["game"];
    read.entities = objects(json["entities"]);
    read.variables = objects(json["variables"], "an entity's variables");
    read.reload = rules(json["reload"]);
    read.assume = assumptions(json["assume"]);
    read.tasks = casting(json["tasks"]);
    each(json["finish"], Kind::object, [&](const JsonText& task) {
      if (task["ticks"].exists())
        errors_.add(task["ticks"].key_error(R"("finish" ends a task on its next tick)",
                                            "let an earlier step take those ticks"));
      read.finish[std::string(task.key())] = {stand_in(task)};
    });
    each(json["send"], Kind::list, [&](const JsonText& event) {
      if (!keys(event, "an event to send", {"name", "data", "entity"})) return;
      if (event["name"].kind() != Kind::string) refuse(event, "an event with a \"name\"");
      is(event["data"], Kind::object, "an object");
      read.sends.push_back({event["name"].scalar().as<std::string>(), event["data"], count(event["entity"]), event});
    });
    read.ticks = count(json["ticks"]).value_or(1);
    read.fixed = count(json["fixed"]).value_or(0);
    read.dt = seconds(json["dt"]);
    read.stop = is(json["stop"], Kind::boolean, "true or false") && json["stop"].scalar().as<bool>();
    read.expect = expectations(json["expect"]);
    read.includes = expectations(json["includes"]);
    read.never = expectations(json["never"]);
    for (std::size_t i = 0; i < read.never.size(); ++i)
      event_kind(read.never[i].kind() == Kind::list ? read.never[i][0] : read.never[i]["kind"]);
    read.states = json["states"];
    each(read.states, Kind::list, [this](const JsonText& state) { is(state, Kind::string, "a state's dotted path"); });
    return read;
  }

  sutra::Diagnostics errors_;
};

}  // namespace

bool is_scenario(const JsonText& json) { return json["entities"].kind() == Kind::list; }

bool is_scenario_list(const JsonText& json) {
  return json.kind() == Kind::list && is_scenario(json[0]) && (json[0]["steps"].exists() || json[0]["rules"].exists());
}

bool has_expectations(const JsonText& json) {
  for (std::size_t i = 0; i < json["steps"].size(); ++i) {
    for (const char* key : {"expect", "includes", "never", "states"}) {
      if (json["steps"][i][key].exists()) return true;
    }
  }
  return false;
}

sutra::Result<JsonText> pick_scenario(const JsonText& json, const std::string& name) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < (json.kind() == Kind::list ? json.size() : 1); ++i) {
    const JsonText scenario = json.kind() == Kind::list ? json[i] : json;
    if (scenario["name"].kind() != Kind::string) continue;
    if (scenario["name"].scalar() == name) return scenario;
    names.push_back(scenario["name"].scalar().as<std::string_view>());
  }
  std::string fix =
      names.empty() ? R"(give each a "name", and pick one with --scenario NAME)" : "pick one with --scenario:";
  for (std::size_t i = 0; i < names.size() && i <= 10; ++i)
    fix += (i > 0 ? ", " : " ") + (i < 10 ? in_quotes(names[i]) : "...");
  if (name.empty()) return json.error("this is a list of scenarios, and run takes one", fix);
  const auto meant = sutra::nearest_spelling(name, names);
  return json.error("there is no scenario named " + in_quotes(name),
                    meant ? "did you mean " + in_quotes(*meant) + "?" : fix);
}

sutra::Result<Scenario> read_scenario(const JsonText& json, const std::string& file) {
  return ScenarioReader().read(json, file);
}

sutra::Result<> check_object(const JsonText& json, std::string_view what) {
  if (json.kind() == Kind::object) return {};
  return json.error(std::string(what) + " must be an object", R"(for example {"health": 100})");
}

}  // namespace cli
