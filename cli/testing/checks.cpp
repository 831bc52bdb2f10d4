#include "testing/checks.hpp"

#include "api/question.hpp"
#include "base/text.hpp"
#include "testing/matching.hpp"

namespace cli {
namespace {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it asks the agents themselves.
using nlohmann::json;
using sutra::JsonText;
using sutra::Value;

std::string entity_called(std::size_t index) { return "entity " + std::to_string(index); }

Mismatches states_of(const JsonText& wanted, bool by_entity, const Simulation& simulation) {
  Mismatches found;
  for (std::size_t entity = 0; entity < (by_entity ? wanted.size() : 1); ++entity) {
    const JsonText states = by_entity ? wanted[entity] : wanted;
    if (by_entity && entity >= simulation.world.size())
      found.push_back({states, "there is no " + entity_called(entity)});
    const sutra::Agent* agent = simulation.agent(entity);
    const json active = agent != nullptr ? agent->states() : std::vector<std::string>();
    const bool is_one = states.kind() == Value::Kind::string;
    for (std::size_t i = 0; i < (is_one ? 1 : states.size()); ++i) {
      const JsonText state = is_one ? states : states[i];
      if (std::find(active.begin(), active.end(), state.scalar().as<std::string>()) != active.end()) continue;
      found.push_back({state, cat("the state ", state.to_string(), " is not active",
                                  simulation.world.size() > 1 ? " in " + entity_called(entity) : "",
                                  "; these are: ", Value(active).to_string())});
    }
  }
  return found;
}

class Checker {
 public:
  explicit Checker(Simulation& simulation) : simulation_(simulation), world_(simulation.world) {}

  Mismatches run(const JsonText& check) {
    each_key(check["entities"],
             [this](const JsonText& wanted, std::size_t i) { field(wanted, world_.entity(i), entity_called(i)); });
    each_key(check["variables"], [this](const JsonText& wanted, std::size_t i) { variable(wanted, i); });
    each_key(check["attributes"], [this](const JsonText& wanted, std::size_t i) { attribute(wanted, i); });
    for (std::size_t i = 0; i < check["game"].size(); ++i) field(check["game"][i], world_.game(), "the game");
    for (Mismatch& each : states_of(check["states"], true, simulation_)) found_.push_back(std::move(each));
    return std::move(found_);
  }

 private:
  template <class F>
  void each_key(const JsonText& by_entity, F visit) {
    for (std::size_t entity = 0; entity < by_entity.size(); ++entity) {
      if (entity >= world_.size()) return found_.push_back({by_entity[entity], "there is no " + entity_called(entity)});
      for (std::size_t i = 0; i < by_entity[entity].size(); ++i) visit(by_entity[entity][i], entity);
    }
  }

  void differs(const JsonText& wanted, const std::string& whose, const std::string& got, std::string_view hint = {}) {
    found_.push_back({wanted, cat(sutra::printable(wanted.key()), " of ", whose, " is ", got, ", not ",
                                  wanted.to_string(), hint.empty() ? "" : "; ", sutra::printable(hint))});
  }

  template <class Place>
  void compare(const JsonText& wanted, const Place& place, const std::string& whose) {
    const json like = wanted.to_json();
    const json got = world_.shown(place, &like);
    if (!same(like, got)) differs(wanted, whose, Value(got).to_string());
  }

  void field(const JsonText& wanted, const World::Spot& object, const std::string& whose) {
    const World::Spot spot = world_.find(object, wanted.key());
    if (spot.address != nullptr) return compare(wanted, spot, whose);
    const json all = world_.shown(object);
    Names keys;
    for (auto each = all.begin(); each != all.end(); ++each) keys.push_back(each.key());
    differs(wanted, whose, "missing", suggest(wanted.key(), keys, "").text);
  }

  void ask(Question question, const JsonText& wanted, std::size_t entity, const std::string& whose) {
    const sutra::Result<sutra::Literal> value = question.value(*simulation_.agent(entity), world_.subject(entity));
    Arena arena;
    value ? compare(wanted, Value(view_of(*value, arena)), whose)
          : differs(wanted, whose, "missing", value.diagnostics()[0].message);
  }

  /// The key is a variable or a path into one, perhaps after the name of its state, behavior or subtree.
  void variable(const JsonText& wanted, std::size_t entity) {
    const std::string whose = "the variables of " + entity_called(entity);
    const sutra::Agent* agent = simulation_.agent(entity);
    const std::string_view key = wanted.key();
    const std::string_view first = first_name(key);
    const std::string_view rest = key.substr(std::min(first.size() + 1, key.size()));
    const std::vector<LiveVariable> live = agent != nullptr ? live_variables(*agent) : std::vector<LiveVariable>();
    Names names;
    bool is_owned = false;
    for (const LiveVariable& each : live) {
      names.push_back(each.variable->name);
      is_owned =
          is_owned || ((each.owner_name == first || each.owner_id == first) && each.variable->name == first_name(rest));
    }
    if (std::find(names.begin(), names.end(), first) != names.end())
      return ask(Question(std::string(key)), wanted, entity, whose);
    if (is_owned) return ask(Question(std::string(rest), std::string(first)), wanted, entity, whose);
    differs(wanted, whose, "missing", suggest(first, names, "nothing that is active has such a variable").text);
  }

  void attribute(const JsonText& wanted, std::size_t entity) {
    const std::string whose = "the attributes of " + entity_called(entity);
    const sutra::Agent* agent = simulation_.agent(entity);
    Names names;
    if (agent != nullptr && agent->alive()) {
      for (const CompiledAttribute& each : Inside::program(*agent)->attributes) names.push_back(each.name);
    }
    if (std::find(names.begin(), names.end(), wanted.key()) != names.end())
      return ask(Question(std::string(wanted.key())), wanted, entity, whose);
    differs(wanted, whose, "missing", suggest(wanted.key(), names, "it has no such attribute").text);
  }

  Simulation& simulation_;
  const World& world_;
  Mismatches found_;
};

}  // namespace

Mismatches check_states(const JsonText& wanted, const Simulation& simulation) {
  return states_of(wanted, wanted[0].kind() == Value::Kind::list, simulation);
}

Mismatches check_values(const JsonText& check, Simulation& simulation) { return Checker(simulation).run(check); }

}  // namespace cli
