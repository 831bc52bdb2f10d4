#include "scenario/idle_names.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "testing/matching.hpp"

namespace cli {
namespace {

using sutra::JsonText;
using sutra::Severity;
using sutra::detail::Advice;
using Use = RuleNames::Use;

/// What a flag gives has no place in a file.
sutra::Diagnostic error_at_key(const JsonText& member, std::string message, Advice fix) {
  return advised(
      member.key().empty() ? sutra::Diagnostic{.message = std::move(message)} : member.key_error(std::move(message)),
      std::move(fix));
}

class IdleNames {
 public:
  explicit IdleNames(const RuleNames& names, Severity severity = Severity::warning)
      : names_(names), severity_(severity) {}

  void sends(const Step& step) {
    for (const Order& event : step.sends) {
      // Rules that are meant to ignore some events say so with `silence`.
      if (names_.has(Use::handled, event.name) || names_.has(Use::silenced, "unhandled-event")) continue;
      const JsonText name = event.at["name"];
      add(severity_, "unhandled-event",
          advised(name.error("nothing in the rules handles the event " + name.to_string()),
                  names_.suggest({Use::handled}, event.name, R"(handle it under "on")")));
    }
  }

  void assumptions(const Assumptions& all) {
    found.add(misfit_answers(all, names_));
    for (const auto& [name, answer] : all) {
      // Only true or false can stand for a name that nothing defines, which is then a condition.
      if (names_.has(Use::condition, name) || names_.has(Use::computed, name) || names_.has(Use::called, name) ||
          (answer.kind() == sutra::Value::Kind::boolean && names_.has(Use::tested, name)))
        continue;
      idle(severity_, answer, name, "have no condition, function or value named",
           {Use::condition, Use::computed, Use::called}, "remove it; a field belongs in the entity");
    }
  }

  void definitions(const JsonText& with, const RuleNames& of_rules) {
    for (const sutra::detail::Table which : sutra::detail::all_tables) {
      const std::string_view table = sutra::detail::plural(which);
      for (std::size_t i = 0; i < with[table].size(); ++i) {
        const std::string_view name = with[table][i].key();
        if (!names_.has(Use::mentioned, name) && !of_rules.has(Use::condition, name) &&
            !of_rules.has(Use::computed, name) && !of_rules.has(Use::part, name))
          IdleNames(of_rules).unused_definition(with[table][i], found);
      }
    }
  }

  void unused_definition(const JsonText& member, sutra::Diagnostics& into) {
    idle(Severity::warning, member, member.key(), "never use the name",
         {Use::condition, Use::computed, Use::part, Use::called}, "remove it");
    if (into.size() < sutra::limits::diagnostics) into.add(found);
  }

  void stand_ins(const JsonText& written, const Casting& tasks) {
    for (const auto& [name, list] : tasks) {
      if (!names_.has(Use::task, name))
        idle(severity_, written[name], name, "have no task named", {Use::task}, "remove it");
      for (const StandIn& stand_in : list) {
        for (std::size_t i = 0; i < stand_in.out.size(); ++i) {
          const std::string_view output = stand_in.out[i].key();
          if (!names_.has(Use::output, output))
            idle(severity_, stand_in.out[i], output, "ask for no output named", {Use::output},
                 R"(add it to the node's "out")");
        }
      }
    }
  }

  void expectations(const Step& step, const std::vector<std::string>& variables) {
    for (const JsonText& list : {step.expect, step.includes, step.never}) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        const nlohmann::json event = as_event(list[i].to_json());
        const JsonText name = list[i].kind() == sutra::Value::Kind::string
                                  ? list[i]
                                  : (list[i]["name"].exists() ? list[i]["name"] : list[i][1]);
        if (!event.contains("name") || !event["name"].is_string()) continue;
        if (const auto fix = names_.fix_for(sutra::Value(event)["kind"].as<std::string_view>(), event["name"]))
          warn(name.error("the rules cannot give " + name.to_string() + " as this kind of event"), *fix);
      }
    }
    states(step.states);
    states(step.check["states"]);
    for (std::size_t i = 0; i < step.variables.size(); ++i) {
      for (std::size_t j = 0; j < step.variables[i].size(); ++j) {
        const JsonText variable = step.variables[i][j];
        if (std::find(variables.begin(), variables.end(), variable.key()) == variables.end())
          warn(variable.key_error("the root of the rules has no variable " + sutra::Value(variable.key()).to_string()),
               sutra::detail::suggest(variable.key(), {variables.begin(), variables.end()}, "remove it"));
      }
    }
  }

  void states(const JsonText& written) {
    for (std::size_t i = 0; i < written.size(); ++i) states(written[i]);
    const auto state = written.scalar().as<std::string>("");
    if (written.kind() == sutra::Value::Kind::string && !names_.has(Use::state, state))
      warn(written.error("the rules have no state " + written.to_string()),
           names_.suggest({Use::state}, state, "give its whole dotted path"));
  }

  sutra::Diagnostics found;

 private:
  void idle(Severity severity, const JsonText& member, std::string_view name, const std::string& what,
            std::initializer_list<Use> among, const char* fix) {
    if (found.size() >= sutra::limits::diagnostics ||
        (severity == Severity::warning && names_.has(Use::silenced, "unused")))
      return;
    add(severity, "unused",
        error_at_key(member, "the rules " + what + " " + sutra::Value(name).to_string(),
                     names_.suggest(among, name, fix)));
  }

  /// A name is told of once, however many steps have it.
  void add(Severity severity, std::string code, sutra::Diagnostic diagnostic) {
    if (found.size() >= sutra::limits::diagnostics || !told_.insert(diagnostic.message).second) return;
    diagnostic.severity = severity;
    if (severity == Severity::warning) diagnostic.code = std::move(code);
    found.add(std::move(diagnostic));
  }

  void warn(sutra::Diagnostic diagnostic, Advice fix) {
    diagnostic.severity = Severity::warning;
    found.add(advised(std::move(diagnostic), std::move(fix)));
  }

  const RuleNames& names_;
  Severity severity_;
  std::set<std::string> told_;
};

}  // namespace

bool speaks_of_rules(const Scenario& scenario) {
  return !scenario.with.empty() || !scenario.assume.empty() || !scenario.tasks.empty() ||
         std::any_of(scenario.steps.begin(), scenario.steps.end(), [](const Step& step) {
           return step.never.exists() || !step.tasks.empty() || !step.finish.empty() || !step.assume.empty() ||
                  !step.sends.empty() || !step.detaches.empty();
         });
}

sutra::Diagnostics misfit_answers(const Assumptions& answers, const RuleNames& names) {
  sutra::Diagnostics found;
  for (const auto& [name, answer] : answers) {
    if (answer.kind() == sutra::Value::Kind::boolean || !names.has(Use::condition, name) ||
        names.has(Use::computed, name) || names.has(Use::called, name))
      continue;
    found.add(error_at_key(
        answer, sutra::Value(name).to_string() + " is a condition, so its answer cannot be " + answer.to_string(),
        "assume true or false"));
  }
  return found;
}

sutra::Diagnostics idle_names(const Scenario& scenario, const RuleNames& names, const RuleNames& all_names,
                              Severity severity) {
  IdleNames idle(all_names, severity);
  // A file of definitions is shared, so it may well hold some that these rules do not need. So may a shared set-up, for
  // a scenario that has rules of its own.
  idle.definitions(scenario.at["with"], names);
  const bool has_own_rules = scenario.at["rules"].exists();
  for (const JsonText& keys : {has_own_rules ? JsonText() : scenario.shared, scenario.at}) {
    Assumptions assumed;
    Casting cast;
    for (const auto& [name, answer] : scenario.assume) {
      if (keys["assume"][name].exists() || answer.key().empty()) assumed[name] = answer;
    }
    for (const auto& [name, list] : scenario.tasks) {
      if (keys["tasks"][name].exists()) cast[name] = list;
    }
    idle.assumptions(assumed);
    idle.stand_ins(keys["tasks"], cast);
  }
  for (const Step& step : scenario.steps) {
    idle.assumptions(step.assume);
    idle.stand_ins(step.at["tasks"], step.tasks);
    idle.stand_ins(step.at["finish"], step.finish);
    idle.sends(step);
  }
  return idle.found;
}

sutra::Diagnostics impossible_steps(const Scenario& scenario, const RuleNames& names,
                                    const std::vector<std::string>& variables) {
  IdleNames idle(names);
  for (const Step& step : scenario.steps) {
    if (idle.found.size() < sutra::limits::diagnostics) idle.expectations(step, variables);
  }
  return idle.found;
}

sutra::Diagnostics unhandled_events(const Scenario& scenario, const RuleNames& names) {
  IdleNames idle(names);
  for (const Step& step : scenario.steps) {
    if (step.reload.exists()) break;
    idle.sends(step);
  }
  return idle.found;
}

}  // namespace cli
