// RuleSet: ticks, agents and crowds.
#include <algorithm>

#include "agent/save_format.hpp"
#include "agent/snapshot.hpp"
#include "compile/compile.hpp"
#include "execute/buffer.hpp"
#include "execute/evaluate.hpp"
#include "execute/parts.hpp"
#include "execute/rows.hpp"
#include "execute/units.hpp"
#include "front/engine.hpp"
#include "support/text.hpp"
#include "trace/probe.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

/// Does `work(run)` under the present rules, if there are any.
template <class F>
void with_run(Engine& engine, Subject subject, Probe probe, CallKind kind, F work) {
  const Compiled* program = engine.current();
  if (program == nullptr) return;
  const Engine::InCall call(engine);
  const ProbeScope probing(probe, *program, kind);
  Run run(*program, engine.complete(subject), engine.outlet, probing.observer());
  work(run);
}

Cell data_of(const Literal& data, Run& run) { return data.exists() ? view_of(data, run.scratch) : make_object({}); }

/// Runs `work` with its run-time errors as the result, rather than sent to the handler.
template <class F>
Diagnostics gather_errors(const Compiled& program, Subject subject, F work) {
  Report report;
  Outlet outlet{.error = [&report](Diagnostic error) { report.add(std::move(error)); }};
  Run run(program, subject, outlet);
  work(run);
  return report.take();
}

// Its arguments are loose so that the steady path, which passes them on, need not put them in memory.
SUTRA_NOINLINE Status tick_agent_with_care(Engine& engine, Agent& agent, void* entity, void* game, double dt,
                                           TickReport* report, Tracer* tracer) {
  Status status = failure;
  with_run(engine, {entity, game}, report != nullptr ? Probe(*report) : Probe(tracer), CallKind::tick, [&](Run& run) {
    if (engine.frame.set(dt))
      status = tick(run, agent, Frame(engine.frame));
    else
      run.report(bad_dt());
  });
  return status;
}

}  // namespace

Status RuleSet::run(void* entity, void* game) {
  Engine& engine = *engine_;
  const Compiled* program = engine.program.get();
  if (!engine.ready || program == nullptr || program->steps == nullptr) return run({entity, game}, {});
  const Engine::InCall call(engine);
  return run_steps(*program, entity, game != nullptr ? game : engine.spare_game, engine.outlet);
}

Status RuleSet::run(Subject subject, Probe probe) {
  Status status = failure;
  with_run(*engine_, subject, probe, CallKind::tick, [&](Run& run) {
    if (run.program->steps == nullptr)
      run.report(needs_agent(*run.program));
    else if (run.observer == nullptr)
      status = run_steps(*run.program, run.entity, run.game, *run.outlet);
    else
      status = run_list(run, run.program->root.lists[Phase::tree]);
  });
  return status;
}

Result<bool> RuleSet::evaluate(std::string_view condition, Subject subject) {
  // A program of its own has only what this condition reaches, so it works while other rules lack something.
  const Block& whole = *engine_->settled();
  Document asked;
  Block& block = writable(asked);
  block.includes = whole.includes;
  block.definitions = whole.definitions;
  block.options = whole.options;
  Edit edit(*engine_);
  edit.reader.read_nodes(block.lists[Phase::tree], edit.piece(Literal::object().add("if", condition)), nullptr,
                         "condition");
  Channels channels;
  const auto program = detail::compile({asked, engine_->overrides, engine_->bindings, channels}, edit.report);
  if (program && !program->agent_reason.empty()) edit.report.add(needs_agent(*program));
  if (!edit.fine()) return edit.report.take();
  bool held = false;
  const Engine::InCall call(*engine_);
  Diagnostics errors = gather_errors(*program, engine_->complete(subject), [&](Run& run) {
    held = run_list(run, program->root.lists[Phase::tree]) == success;
  });
  return {held, std::move(errors)};
}

void RuleSet::announce(std::string_view name, Subject subject, const Literal& data) {
  with_run(*engine_, subject, {}, CallKind::send, [&](Run& run) {
    const Channel channel = run.program->channels.find(name);
    fire(run, {.program = run.program, .channel = channel, .action = channel, .name = name}, data_of(data, run));
  });
}

Result<> RuleSet::run_crowd(Crowd crowd, EventStore& events) {
  const Compiled* program = engine_->current();
  if (program == nullptr) return engine_->compile();
  const Engine::InCall call(*engine_);
  crowd.game = engine_->complete({nullptr, crowd.game}).game;
  return tick_crowd(program, crowd, events);
}

void RuleSet::deliver_events(const EventStore& events, const Crowd& crowd) {
  const BufferState& buffer = Inside::state(events);
  if (buffer.program.get() == nullptr) return;
  with_run(*engine_, {nullptr, crowd.game}, {}, CallKind::send, [&](Run& run) {
    if (buffer.program->lineage != run.program->lineage)
      return run.report(
          {.message = "these events come from other rules", .fix = "deliver them with the rules that made them"});
    const Rows rows(*buffer.program.get(), crowd, run.scratch);
    if (auto refusal = rows.check()) return run.report(std::move(*refusal));
    // Inside a call, the buffer may come from rules that have not taken over yet, and so have channels with no route.
    if (buffer.program.get() != run.program && engine_->depth > 1) engine_->listeners->route();
    const auto deliver = [&](const FiredList& list) {
      for (const Fired event : list.all()) {
        if (event.entity >= crowd.count)
          return run.report({.message = "an event is for an entity past the end of those given",
                             .fix = "pass the entities that were ticked"});
        rows.with(event.entity, [&](void* entity) {
          run.entity = entity;
          fire(run, buffer.site_of(event), buffer.data_of(event));
        });
      }
    };
    deliver(buffer.ordered);
    for (const FiredList& group : buffer.groups) deliver(group);
  });
}

Agent RuleSet::spawn_agent(Subject subject, std::uint64_t seed, Probe probe) {
  Agent agent;
  with_run(*engine_, subject, probe, CallKind::spawn, [&](Run& run) { spawn(run, agent, seed); });
  return agent;
}

Status RuleSet::tick_agent(Agent& agent, Subject subject, double dt, Probe probe) {
  Engine& engine = *engine_;
  const bool steady = engine.ready && dt == engine.frame.dt && probe.report == nullptr && probe.tracer == nullptr &&
                      is_steady(agent, engine.program.get());
  if (!steady) return tick_agent_with_care(engine, agent, subject.entity, subject.game, dt, probe.report, probe.tracer);
  const Engine::InCall call(engine);
  return tick_by_shortcut(*engine.program.get(), agent, engine.complete(subject), engine.outlet, engine.frame);
}

void RuleSet::fixed_tick_agent(Agent& agent, Subject subject, double dt, Probe probe) {
  with_run(*engine_, subject, probe, CallKind::fixed_tick, [&](Run& run) {
    if (Frame().set(dt))
      fixed_tick(run, agent, dt);
    else
      run.report(bad_dt());
  });
}

void RuleSet::stop_agent(Agent& agent, Subject subject, Probe probe) {
  with_run(*engine_, subject, probe, CallKind::stop, [&](Run& run) { stop(run, agent); });
}

void RuleSet::refresh_agent(Agent& agent, Subject subject, Probe probe) {
  with_run(*engine_, subject, probe, CallKind::reload, [&](Run& run) { refresh(run, agent); });
}

void RuleSet::send_to_agent(Agent& agent, Subject subject, const EventName& name, const Literal& data, Probe probe) {
  with_run(*engine_, subject, probe, CallKind::send, [&](Run& run) {
    const Channel channel = name.id ? static_cast<Channel>(*name.id) : run.program->channels.find(name.text);
    ask(run, agent, {.does = Request::Does::send, .name = name.text, .data = data_of(data, run), .state = channel});
  });
}

Transition RuleSet::move_agent(Agent& agent, Subject subject, std::string_view state, const Literal& data) {
  Transition result = Transition::not_permitted;
  with_run(*engine_, subject, {}, CallKind::send, [&](Run& run) {
    result = ask(run, agent, {.does = Request::Does::go_to, .name = state, .data = data_of(data, run)});
  });
  return result;
}

void RuleSet::attach_to_agent(Agent& agent, Subject subject, std::string_view behavior, const Attachment& how) {
  with_run(*engine_, subject, {}, CallKind::send, [&](Run& run) {
    Request request = attach_request(behavior, how);
    request.data = data_of(how.options, run);
    ask(run, agent, request);
  });
}

void RuleSet::detach_from_agent(Agent& agent, Subject subject, std::string_view id) {
  with_run(*engine_, subject, {}, CallKind::send,
           [&](Run& run) { ask(run, agent, {.does = Request::Does::detach, .name = id}); });
}

Result<double> RuleSet::read_attribute(const Agent& agent, Subject subject, std::string_view name) {
  const Compiled* program = Inside::program(agent);
  if (program == nullptr || engine_->newest() == nullptr || program->lineage != engine_->newest()->lineage) {
    return Diagnostic{.message = "this agent was not spawned by these rules", .fix = "get one from spawn()"};
  }
  for (const CompiledAttribute& attribute : program->attributes) {
    if (attribute.name != name) continue;
    double value = 0;
    Diagnostics errors = gather_errors(*program, engine_->complete(subject), [&](Run& run) {
      // Reading changes nothing, but for the random stream if a formula draws from it.
      run.agent = const_cast<Agent*>(&agent);
      run.words = root_words(*run.agent);
      const Override random(run.core().random, run.core().random);
      value = resolve(run, attribute).to_double();
    });
    return {value, std::move(errors)};
  }
  Names names;
  for (const CompiledAttribute& attribute : program->attributes) names.push_back(attribute.name);
  return Diagnostic{.message = cat("there is no attribute named ", in_quotes(name)),
                    .fix = suggest_or_list(name, names)};
}

Result<> RuleSet::fill_entity(void* entity, std::string_view behavior, const Literal& overrides) {
  const Compiled* program = engine_->current();
  if (program == nullptr) return engine_->compile();
  const auto found = program->behaviors.find(behavior);
  if (!behavior.empty() && found == program->behaviors.end()) {
    Names names;
    for (const auto& [name, part] : program->behaviors) names.push_back(name);
    return Diagnostic{.message = cat("there is no behavior named ", in_quotes(behavior)),
                      .fix = suggest_or_list(behavior, names)};
  }
  if (!behavior.empty() && found->second->refusal != nullptr) return *found->second->refusal;
  const bool has_game =
      program->bindings.types.game->kind == TypeKind::json || program->bindings.types.game == type_of<NoGame>();
  Agent blank = blank_agent(*program);
  return gather_errors(*program, engine_->complete({entity, nullptr}), [&](Run& run) {
    run.agent = &blank;
    run.words = root_words(blank);
    // The weakest is written first. A computed default may need the game state, so it waits for `spawn`.
    const auto give = [&](auto& self, const Part& part) -> void {
      std::for_each(part.use.rbegin(), part.use.rend(), [&](const Part& used) { self(self, used); });
      for (const Write& write : part.defaults) {
        if (write.value->is_constant() || has_game) apply_writes(run, {&write, 1});
      }
    };
    give(give, program->root);
    if (!behavior.empty()) give(give, *found->second);
    each_member(data_of(overrides, run), [&](std::string_view key, Cell value) {
      const Refusal refusal = run.access().write(program->entity_shape, entity, {&key, 1}, value, true);
      if (!refusal.empty())
        run.fail({}, cat("cannot write to ", in_quotes(key), ": ", refusal), "give it a value that fits");
      return true;
    });
  });
}

Result<std::string> RuleSet::save(const Agent& agent) const {
  const Compiled* program = Inside::program(agent);
  const AgentPhase phase = Inside::core(agent).phase;
  if (program == nullptr || engine_->newest() == nullptr || program->lineage != engine_->newest()->lineage) {
    return Diagnostic{.message = "this agent was not spawned by these rules",
                      .fix = "save it with the rules that spawned it"};
  }
  if (phase == AgentPhase::busy || phase == AgentPhase::stopping)
    return Diagnostic{.message = "this agent is in the middle of a call", .fix = "save it after the tick"};
  Report report;
  std::string text = to_compact_text(take_snapshot(agent, false, report));
  return {report.has_errors() ? std::string() : std::move(text), report.take()};
}

Result<Agent> RuleSet::restore_agent(const JsonText& save) {
  const Compiled* program = engine_->current();
  if (program == nullptr) return engine_->compile().diagnostics();
  if (!save.exists())
    return Diagnostic{.message = "there is no save to restore", .fix = "check the result that it came from"};
  Report report;
  const Piece json = piece_of(save);
  if (!check_save(json, report)) return report.take();
  Carried restored = restore_snapshot(json, *program, nullptr, report);
  return {report.has_errors() ? Agent() : std::move(restored.agent), report.take()};
}

}  // namespace sutra
