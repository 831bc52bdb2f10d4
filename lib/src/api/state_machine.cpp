// A StateMachine is a set of rules with one agent. Its states and edges are those of a Document, and its hooks listen
// for their `enter` and `exit`.
#include <algorithm>
#include <cmath>
#include <sutra/state_machine.hpp>
#include <sutra/sutra.hpp>

#include <sutra/version.hpp>

#include "api/engine.hpp"
#include "base/clock.hpp"
#include "base/text.hpp"
#include "persist/exact_value.hpp"
#include "persist/save_format.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

/// The state before `start`. Leaving it is what lets the first state have a context.
constexpr std::string_view unstarted = "(not started)";

}  // namespace

struct Machine::Inner {
  struct Nobody {};

  struct MachineRules : Sutra<Nobody> {
    using RuleSet::engine;
  };

  struct Scheduled {
    std::int64_t due;
    std::string to;
    Literal context;
  };

  Inner() {
    rules.on_lifecycle([this](const Nobody&, const Event& event) { moved(event); });
    rules.add_function("guard", [this](std::size_t edge, Value context) { return guards[edge](context); });
    rules.on("update", [this] {
      const auto found = states.find(current);
      if (const auto hook = found != states.end() ? found->second.update : decltype(Hooks::update)())
        hook(Inside::core(agent).dt);
    });
  }

  void moved(const Event& event) {
    const auto found = states.find(event.name());
    if (found == states.end()) return;
    const bool entering = event.kind() == EventKind::enter;
    if (entering) current = event.name();
    transitions += entering ? 1 : 0;
    const Finally left([&] {
      if (entering) return;
      current.clear();
      scheduled.clear();
    });
    if (const auto hook = entering ? found->second.enter : found->second.exit) hook(event.data());
  }

  Result<> rebuild() {
    Literal all_states = Literal::object().add(unstarted, Literal::object());
    for (const auto& [name, hooks] : states) all_states.add(name, Literal::object());
    Literal all_edges = edges;
    all_edges.add({{"from", unstarted}, {"to", first}});
    const Result<JsonRef> document = json_ref_of({{"initial", unstarted},
                                                  {"states", all_states},
                                                  {"transitions", all_edges},
                                                  {"on", {{"update", {{"action", "update"}}}}}});
    Result<> result = document ? rules.reload(json_text_of(*document)) : document.diagnostics();
    stale = false;
    // The lint speaks of rule files, and a machine has none.
    return result ? Result<>() : result;
  }

  /// States and edges may be added while it runs.
  bool ready() {
    if (!agent.alive()) return false;
    for (const Diagnostic& error : stale ? rebuild().diagnostics() : Diagnostics()) rules.engine()->report(error);
    return true;
  }

  Transition go_to(std::string_view to, const Literal& context) {
    if (ready()) return rules.go_to(agent, nobody, to, context);
    rules.engine()->report({.message = cat("the machine cannot go to ", in_quotes(to), ", as it is not running"),
                            .fix = "call start() first"});
    return Transition::not_permitted;
  }

  MachineRules rules;
  Nobody nobody;
  Agent agent;
  ByName<Hooks> states;
  Literal edges = Literal::list();
  std::deque<Function<bool(Value)>> guards;
  std::vector<Scheduled> scheduled;  // By time.
  std::string first;
  std::string current;
  std::size_t transitions = 0;
  bool stale = true;
};

Machine::Machine() : inner_(std::make_shared<Inner>()) {}

void Machine::add(std::string_view state, Hooks hooks) {
  inner_->states[std::string(state)] = std::move(hooks);
  inner_->stale = true;
}

void Machine::allow(std::string_view from, std::string_view to, Function<bool(Value)> guard) {
  Literal edge = Literal::object().add("from", from).add("to", to);
  if (guard) {
    // A "*" also leaves the state before `start`, where no guard should be asked.
    edge.add("if", cat("not inState('", unstarted, "') and guard(", std::to_string(inner_->guards.size()), ", event)"));
    inner_->guards.push_back(std::move(guard));
  }
  inner_->edges.add(std::move(edge));
  inner_->stale = true;
}

// Each of these holds on to the machine, so that a hook may destroy it.

Result<> Machine::start(std::string_view state, const Literal& context) {
  const auto inner = inner_;
  if (inner->agent.alive())
    return Diagnostic{.message = "the machine has already started", .fix = "use transition(), or dispose() first"};
  inner->first = state;
  if (Result<> built = inner->rebuild(); !built) return built;
  inner->agent = inner->rules.spawn(inner->nobody, 0);
  inner->go_to(state, context);
  return {};
}

Transition Machine::transition(std::string_view to, const Literal& context) {
  return std::shared_ptr(inner_)->go_to(to, context);
}

void Machine::transition_after(double seconds, std::string_view to, const Literal& context) {
  const auto inner = inner_;
  if (!inner->agent.alive()) return static_cast<void>(inner->go_to(to, context));
  const std::int64_t due = Inside::core(inner->agent).time + (std::isnan(seconds) ? 0 : to_flicks(seconds));
  const auto later = std::find_if(inner->scheduled.begin(), inner->scheduled.end(),
                                  [due](const Inner::Scheduled& each) { return each.due > due; });
  inner->scheduled.insert(later, {due, std::string(to), context});
}

void Machine::update(double dt) {
  const auto inner = inner_;
  if (!inner->ready()) return;
  const std::uint64_t ticks = inner->agent.ticks();
  inner->rules.tick(inner->agent, inner->nobody, dt);
  if (inner->agent.ticks() == ticks) return;
  // As in a rule file, a machine takes at most one timed edge in a tick.
  for (std::size_t left = inner->scheduled.size();
       left > 0 && !inner->scheduled.empty() && inner->scheduled.front().due <= Inside::core(inner->agent).time;
       --left) {
    const Inner::Scheduled next = std::move(inner->scheduled.front());
    inner->scheduled.erase(inner->scheduled.begin());
    if (inner->go_to(next.to, next.context) == Transition::taken) break;
  }
  inner->rules.send(inner->agent, inner->nobody, "update");
}

void Machine::dispose() {
  const auto inner = inner_;
  inner->scheduled.clear();
  if (inner->agent.alive()) inner->rules.stop(inner->agent, inner->nobody);
}

Result<std::string> Machine::save() const {
  const Result<std::string> agent = inner_->rules.save(inner_->agent);
  if (!agent) return agent.diagnostics();
  Arena arena;
  SaveText out(2 * agent->size());
  out.open('{');
  out.key("version").number(save_format_version);
  out.key("state").name(inner_->current);
  out.key("agent").inner_save(to_compact_text(*JsonText::parse(*agent)));
  out.key("scheduled").open('[');
  for (const Inner::Scheduled& each : inner_->scheduled) {
    out.open('{');
    out.key("due").number(each.due);
    out.key("to").name(each.to);
    if (each.context.exists()) write_exact(out.key("exactContext"), view_of(each.context, arena), {});
    out.close('}');
  }
  out.close(']');
  out.close('}');
  Report report;
  std::string text = out.finish(report);
  return {std::move(text), report.take()};
}

Result<> Machine::restore_text(std::string text, std::string_view name) {
  const Result<JsonText> json = JsonText::parse(std::move(text), name);
  return json ? restore(*json) : json.diagnostics();
}

Result<> Machine::restore(const JsonText& save) {
  Inner& inner = *inner_;
  const auto state = save["state"].scalar().as<std::string>();
  bool whole = save["version"].scalar() >= 1 && save["version"].scalar() <= save_format_version &&
               inner.states.contains(state) && save["agent"]["root"]["state"]["name"].scalar() == state;
  std::vector<Inner::Scheduled> scheduled;
  for (std::size_t i = 0; i < save["scheduled"].size(); ++i) {
    const JsonText entry = save["scheduled"][i];
    scheduled.push_back(
        {entry["due"].scalar().as<std::int64_t>(-1), entry["to"].scalar().as<std::string>(), entry["context"]});
    if (const JsonText exact = entry["exactContext"]; exact.exists()) {
      Arena arena;
      const auto context = exact["value"].exists() ? read_exact(*json_ref_of(exact), {}, arena) : std::nullopt;
      scheduled.back().context = Value(context.value_or(Cell()));
      whole = whole && context;
    }
    whole = whole && scheduled.back().due >= 0;
  }
  if (!whole)
    return save.error(
        "this save is damaged, is newer than this Sutra, or is not of a running machine with these states",
        "use another save");
  if (inner.agent.alive()) return Diagnostic{.message = "the machine has already started", .fix = "dispose() first"};

  inner.first = state;
  if (Result<> built = inner.rebuild(); !built) return built;
  Result<Agent> agent = inner.rules.restore(save["agent"]);
  if (!agent) return agent.diagnostics();
  inner.agent = std::move(*agent);
  inner.current = state;
  inner.scheduled = std::move(scheduled);
  return {};
}

std::string_view Machine::state() const { return inner_->current; }

MachineInfo Machine::inspect() const {
  MachineInfo info{
      inner_->current,         inner_->states.size(), Inside::items(inner_->edges).size(), inner_->transitions, 0,
      inner_->scheduled.size()};
  for (const Run* run = inner_->rules.engine()->sink.innermost; run != nullptr; run = run->outer) {
    if (run->agent != nullptr) info.queued = run->queue.size();
  }
  return info;
}

void Machine::on_error(Function<void(const Diagnostic&)> handler) { inner_->rules.on_error(std::move(handler)); }

}  // namespace sutra
