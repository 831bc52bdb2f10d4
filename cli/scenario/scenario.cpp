#include "scenario/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <sutra/version.hpp>

#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "tools/workspace/pieces.hpp"

namespace cli {
namespace {

using sutra::JsonText;
using sutra::detail::Advice;
using sutra::detail::Construct;
using sutra::detail::in_quotes;
using sutra::detail::json_ref_of;
using sutra::detail::KeyRow;
namespace repair = sutra::detail::repair;
using Kind = sutra::Value::Kind;
using Keys = std::vector<std::string_view>;

/// For an unknown key that is surely meant as a check. Empty for one that may be a note.
std::string_view fix_for_idle_check(Construct is, std::string_view key) {
  const auto is_any = [key](const Keys& keys) { return std::find(keys.begin(), keys.end(), key) != keys.end(); };
  if (is == Construct::check && !is_any({"name", "description", "note"}))
    return R"(put it where it is: {"entities": [{"health": 1}]})";
  if (is != Construct::scenario && is != Construct::step) return "";
  if (is_any({"expect", "includes", "never", "states", "check"}))
    return R"(move it into a step: "steps": [{"expect": [...]}])";
  if (is_any({"final", "error"})) return R"(move it beside "steps")";
  if (key == "attributes") return R"(write "check": {"attributes": [...]} in a step)";
  return is_any({"assert", "asserts", "assertions", "should", "verify", "excludes"})
             ? R"(a step checks with "expect", "includes", "never", "states" or "check")"
             : "";
}

/// The object around the scenarios of its file, if it is one of those.
JsonText shared_set_up_of(const JsonText& scenario) {
  const sutra::detail::JsonRef own = json_ref_of(scenario);
  if (!own || own.syntax == &own.source->root || !has_shared_set_up(own.source->root)) return {};
  return json_text_of(own.with(own.source->root));
}

class ScenarioReader {
 public:
  sutra::Result<Scenario> read(const JsonText& json, const std::string& file) {
    Scenario scenario{.file = file, .at = json, .shared = shared_set_up_of(json)};
    for (const JsonText& keys : {scenario.shared, json}) {
      if (keys.exists() && !set_up(scenario, keys)) return errors_;
    }
    for (const char* key : {"steps", "final", "error"}) {
      if (scenario.shared[key].exists())
        errors_.add(scenario.shared[key].key_error(in_quotes(key) + " cannot be shared", "move it into each scenario"));
    }
    if (json["scenarios"].exists())
      errors_.add(json["scenarios"].key_error(R"("scenarios" is a list at the top of a file)", "move them there"));
    if (!scenario.entities.exists())
      errors_.add(advised(json.error("this scenario has no \"entities\""),
                          Advice(R"(add "entities": [{}])").offering(repair::add_member("entities", "[{}]"))));
    scenario.name = json["name"].scalar().as<std::string>("");
    if (json["steps"].size() > 0) scenario.steps.clear();
    each(json["steps"], [&](const JsonText& each_step) { scenario.steps.push_back(step(each_step)); });
    scenario.final = check(json["final"], R"("final")");
    scenario.expects_error = json["error"].exists();
    const auto add_word = [&](const JsonText& word) {
      if (word.kind() != Kind::string) refuse(word, "text");
      scenario.error_words.push_back(word.scalar().as<std::string>(""));
    };
    scenario.expects_error&& json["error"].kind() != Kind::list ? add_word(json["error"])
                                                                : each(json["error"], add_word);
    return {std::move(scenario), errors_};
  }

 private:
  static constexpr std::size_t most_shown = 50;

  /// Lays the keys over what the scenario has so far.
  bool set_up(Scenario& scenario, const JsonText& json) {
    if (json["version"].scalar() > sutra::scenario_format_version) {
      errors_.add(json["version"].error("this Sutra knows only versions 1 to " +
                                            std::to_string(sutra::scenario_format_version) + " of the scenario format",
                                        "update Sutra, or leave the version out"));
      return false;
    }
    if (!keys(json, Construct::scenario, "a scenario")) return false;
    if (json["rules"].exists()) scenario.rules = json["rules"];
    if (json["with"].exists()) scenario.with.push_back(json["with"]);
    each(json["files"], [&](const JsonText& held) { scenario.files.push_back(held); });
    (scenario.entities.exists() ? scenario.more_entities : scenario.entities) = objects(json["entities"]);
    (scenario.game.exists() ? scenario.more_game : scenario.game) = json["game"];
    scenario.dt = json["dt"].scalar().as<double>(scenario.dt);
    scenario.seed = json["seed"].scalar().as<std::uint64_t>(scenario.seed);
    add_assumptions(json["assume"], scenario.assume);
    add_casting(json["tasks"], scenario.tasks);
    scenario.any_order = json["x-any-order"].scalar().as<bool>(scenario.any_order);
    return true;
  }

  void refuse(const JsonText& value, std::string_view wanted, std::string fix = "see the manual's page on scenarios") {
    errors_.add(value.error((value.key().empty() ? "this" : in_quotes(value.key())) + " must be " + std::string(wanted),
                            std::move(fix)));
  }

  template <class F>
  void each(const JsonText& value, F visit) {
    for (std::size_t i = 0; i < value.size() && errors_.size() < most_shown; ++i) visit(value[i]);
  }

  /// A misspelt key must not pass unseen, or a test would check nothing.
  void refuse_key(const JsonText& member, Construct is, std::string_view what) {
    const std::string_view key = member.key();
    const auto meant = is == Construct::detachment && key == "name" ? "id" : sutra::nearest_spelling(key, words_of(is));
    if (const std::string_view fix = meant ? "" : fix_for_idle_check(is, key); !fix.empty())
      return errors_.add(
          member.key_error("the key " + in_quotes(key) + " checks nothing in " + std::string(what), std::string(fix)));
    Advice advice = meant ? sutra::detail::did_you_mean(key, *meant).offering(repair::make_note(key))
                          : Advice("remove it, or start it with x- if it is a note").keeping(repair::make_note(key));
    errors_.add(advised(member.key_error("the key " + in_quotes(key) + " means nothing in " + std::string(what)),
                        std::move(advice)));
  }

  /// Holds the object to the grammar. False if its keys cannot be read.
  bool keys(const JsonText& object, Construct is, std::string_view what) {
    if (object.kind() != Kind::object) {
      if (object.exists()) refuse(object, "an object");
      return false;
    }
    bool fits = true;
    each(object, [&](const JsonText& member) {
      const KeyRow* row = find_row(is, member.key());
      if (row == nullptr) return is_note(member.key()) ? void() : refuse_key(member, is, what);
      const sutra::detail::Fit fit = fit_of(*json_ref_of(member), *row);
      if (!fit.fits) refuse(member, fit.wanted, "for example " + in_quotes(row->word) + ": " + fit.example);
      fits = fits && fit.fits;
    });
    for (const KeyRow& row : rows_of(is)) {
      if (row.needed && !object[row.word].exists())
        refuse(object, std::string(what) + " with its " + in_quotes(row.word));
    }
    return fits;
  }

  JsonText objects(const JsonText& list, std::string_view what = "an entity") {
    each(list, [&](const JsonText& item) { errors_.add(check_object(item, what).diagnostics()); });
    return list;
  }

  StandIn stand_in(const JsonText& json) {
    if (!keys(json, Construct::stand_in, "a task's stand-in")) return {};
    return {json["ticks"].scalar().as<std::uint64_t>(0),
            json["result"].scalar() == "failure" ? sutra::failure : sutra::success, json["out"], json};
  }

  void add_casting(const JsonText& json, Casting& tasks) {
    each(json, [&](const JsonText& task) {
      std::vector<StandIn>& list = tasks[std::string(task.key())] = {};
      if (task.kind() != Kind::list)
        list.push_back(stand_in(task));
      else if (task.size() == 0)
        refuse(task, "a stand-in, or a list of at least one");
      else
        each(task, [&](const JsonText& item) { list.push_back(stand_in(item)); });
    });
  }

  void add_assumptions(const JsonText& json, Assumptions& all) {
    each(json, [&](const JsonText& answer) { all[std::string(answer.key())] = answer; });
  }

  JsonText expectations(const JsonText& list) {
    each(list, [this](const JsonText& event) {
      const bool pair = event.kind() == Kind::list && event.size() == 2 && event[0].kind() == Kind::string &&
                        event[1].kind() == Kind::string;
      if (event.kind() == Kind::object)
        keys(event, Construct::expected_event, "an expected event");
      else if (!pair && event.kind() != Kind::string)
        refuse(event, R"(an action's name, a pair such as ["halt", "walk"], or an object)");
      const KeyRow& kinds = *find_row(Construct::expected_event, "kind");
      if (const auto fit = pair ? fit_of(*json_ref_of(event[0]), kinds) : sutra::detail::Fit{true}; !fit.fits)
        errors_.add(event[0].error("there is no kind of event " + event[0].to_string(), "write " + fit.wanted));
    });
    return list;
  }

  void state(const JsonText& path) {
    if (path.kind() != Kind::string) refuse(path, "a state's dotted path");
  }

  JsonText states(const JsonText& list) {
    const bool by_entity = list[0].kind() == Kind::list;
    each(list, [&](const JsonText& item) {
      if (by_entity && item.kind() != Kind::list) return refuse(item, "the list of one entity's states");
      by_entity ? each(item, [this](const JsonText& path) { state(path); }) : state(item);
    });
    return list;
  }

  JsonText check(const JsonText& json, std::string_view what) {
    if (!keys(json, Construct::check, what)) return {};
    objects(json["entities"]);
    objects(json["variables"], "an entity's variables");
    objects(json["attributes"], "an entity's attributes");
    each(json["states"], [this](const JsonText& own) {
      own.kind() == Kind::list ? each(own, [this](const JsonText& path) { state(path); }) : state(own);
    });
    return json;
  }

  std::vector<Order> orders(const JsonText& list, Construct is, std::string_view what) {
    std::vector<Order> all;
    each(list, [&](const JsonText& order) {
      if (is != Construct::send && order.kind() == Kind::string)
        return all.push_back({order.scalar().as<std::string>(), {}, order});
      if (!keys(order, is, what)) return;
      all.push_back({order[rows_of(is).front().word].scalar().as<std::string>(""), {}, order});
      if (order["entity"].exists()) all.back().entity = order["entity"].scalar().as<std::size_t>(SIZE_MAX);
    });
    return all;
  }

  Step step(const JsonText& json) {
    Step read{.at = json};
    if (!keys(json, Construct::step, "a step")) return read;
    read.game = json["game"];
    read.entities = objects(json["entities"]);
    read.variables = objects(json["variables"], "an entity's variables");
    read.reload = json["reload"];
    add_assumptions(json["assume"], read.assume);
    add_casting(json["tasks"], read.tasks);
    each(json["finish"], [&](const JsonText& task) {
      if (task["ticks"].exists())
        errors_.add(task["ticks"].key_error(R"("finish" ends a task on its next tick)",
                                            "let an earlier step take those ticks"));
      read.finish[std::string(task.key())] = {stand_in(task)};
    });
    read.detaches = orders(json["detach"], Construct::detachment, "a behavior to detach");
    read.attaches = orders(json["attach"], Construct::attachment, "a behavior to attach");
    read.sends = orders(json["send"], Construct::send, "an event to send");
    read.ticks = json["ticks"].scalar().as<std::uint64_t>(1);
    read.fixed = json["fixed"].scalar().as<std::uint64_t>(0);
    if (json["dt"].exists()) read.dt = json["dt"].scalar().as<double>();
    read.stop = json["stop"].scalar().as<bool>(false);
    read.expect = expectations(json["expect"]);
    read.includes = expectations(json["includes"]);
    read.never = expectations(json["never"]);
    read.states = states(json["states"]);
    read.check = check(json["check"], R"("check")");
    return read;
  }

  sutra::Diagnostics errors_;
};

}  // namespace

bool is_scenario(const JsonText& json) { return json["entities"].kind() == Kind::list; }

bool is_scenario_list(const JsonText& json) {
  if (json.exists() && has_shared_set_up(*json_ref_of(json))) return true;
  return json.kind() == Kind::list && is_scenario(json[0]) && (json[0]["steps"].exists() || json[0]["rules"].exists());
}

bool has_expectations(const JsonText& json) {
  for (std::size_t i = 0; i < json["steps"].size(); ++i) {
    for (const char* key : {"expect", "includes", "never", "states", "check"}) {
      if (json["steps"][i][key].exists()) return true;
    }
  }
  return false;
}

std::vector<JsonText> scenarios_in(const JsonText& file) {
  std::vector<JsonText> all;
  const sutra::detail::JsonRef root = json_ref_of(file);
  for (const sutra::detail::Syntax& each : scenarios_in(*root)) all.push_back(json_text_of(root.with(each)));
  return all;
}

sutra::Diagnostics repeated_names(const std::vector<JsonText>& scenarios) {
  sutra::Diagnostics found;
  std::map<std::string_view, JsonText> first;
  for (const JsonText& scenario : scenarios) {
    const JsonText name = scenario["name"];
    if (name.kind() != Kind::string || found.size() >= sutra::limits::diagnostics) continue;
    if (const auto [earlier, is_new] = first.try_emplace(name.scalar().as<std::string_view>(), name); !is_new)
      found.add(
          name.error("the scenario on line " + std::to_string(earlier->second.error({}).line) + " has this name too",
                     "give each a name of its own, as reports and --scenario go by that"));
  }
  return found;
}

sutra::Result<JsonText> pick_scenario(const JsonText& json, const std::string& name) {
  const std::vector<JsonText> all = scenarios_in(json);
  if (sutra::Diagnostics repeated = repeated_names(all); !repeated.empty()) return repeated;
  std::vector<std::string_view> names;
  for (const JsonText& scenario : all) {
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
