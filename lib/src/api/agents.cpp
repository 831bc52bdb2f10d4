// RuleSet: calls on an agent.
#include <algorithm>

#include "api/calling.hpp"
#include "base/text.hpp"
#include "persist/restore.hpp"
#include "persist/save.hpp"
#include "persist/save_format.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

template <class F>
void with_agent(Engine& engine, const Agent& agent, Subject subject, Probe probe, CallKind kind, F work) {
  if (!engine.ready) {
    const ReadMark mark(agent);  // A compile that fails calls the error handler before the call has begun.
    static_cast<void>(engine.current());
  }
  with_run(engine, subject, &agent, probe, kind, work);
}

SUTRA_INLINE bool needs_no_care(const Engine& engine, const Agent& agent) {
  return engine.is_idle() && is_steady(agent, engine.program.get());
}

SUTRA_INLINE Channel channel_of(const EventName& name, const Run& run) {
  return name.id ? static_cast<Channel>(*name.id) : run.program->channels.find(name.text);
}

SUTRA_INLINE bool is_handled(const Run& run, Channel channel) {
  return channel < run.code->events.size() && run.code->events[channel] != nullptr;
}

std::string_view text_of(const Engine& engine, const EventName& name) {
  return name.id ? engine.channels[static_cast<Channel>(*name.id)].name : name.text;
}

/// Of an event that nothing handles.
SUTRA_NOINLINE bool may_need_warning(const Engine& engine, const EventName& name) {
  return engine.warns_of_unhandled || !engine.judged_sends.contains(text_of(engine, name));
}

void warn_if_unhandled(Engine& engine, Run& run, const EventName& name, Channel channel) {
  if (is_handled(run, channel) || !may_need_warning(engine, name)) return;
  engine.judged_sends.add(text_of(engine, name));
  auto warning = warning_of_send(*run.program, text_of(engine, name), engine.warns_of_unhandled);
  if (!warning) return;
  const Names silenced = silenced_in(*run.program->document);
  if (std::find(silenced.begin(), silenced.end(), warning->code) == silenced.end()) run.report(std::move(*warning));
}

Result<> admit_reader(Engine& engine, const Agent& agent) {
  if (!engine.has_spawned(agent))
    return Diagnostic{.message = "this agent was not spawned by these rules",
                      .fix = "use it with the rules that spawned it"};
  return engine.admit();
}

}  // namespace

void detail::Front::spawn_agent(Agent& agent, Subject subject, std::uint64_t seed, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::spawn, [&](Run& run) {
    if (!agent.alive()) engine_->ignored_defaults.check(run);
    spawn(run, agent, seed);
  });
}

SUTRA_NOINLINE Status detail::Front::tick_with_care(Agent& agent, Subject subject, double dt, Probe probe) {
  Status status = failure;
  with_agent(*engine_, agent, subject, probe, CallKind::tick, [&](Run& run) {
    if (engine_->tick_length.set(dt))
      status = tick(run, agent, engine_->tick_length);
    else
      run.report(bad_dt());
  });
  return status;
}

Status detail::Front::tick_if_steady(Agent& agent, Subject subject, double dt) {
  Engine& engine = *engine_;
  if (!needs_no_care(engine, agent) || SUTRA_SELDOM(!engine.tick_length.is(dt)))
    return tick_with_care(agent, subject, dt, {});
  if (SUTRA_SELDOM(Inside::core(agent).spilled)) prefetch_block(agent, *engine.program.get());
  const Engine::InCall call(engine);
  engine.run.turn_to(engine.complete(subject));
  return tick_steady(engine.run, agent, engine.tick_length);
}

void detail::Front::fixed_tick_agent(Agent& agent, Subject subject, double dt, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::fixed_tick, [&](Run& run) {
    if (TickLength().set(dt))
      fixed_tick(run, agent, dt);
    else
      run.report(bad_dt());
  });
}

void detail::Front::stop_agent(Agent& agent, Subject subject, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::stop, [&](Run& run) { stop(run, agent); });
}

void detail::Front::refresh_agent(Agent& agent, Subject subject, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::reload, [&](Run& run) { refresh(run, agent); });
}

SUTRA_NOINLINE void detail::Front::send_with_care(Agent& agent, Subject subject, const EventName& name,
                                                  const Literal& data, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::send, [&](Run& run) {
    const Channel channel = channel_of(name, run);
    warn_if_unhandled(*engine_, run, name, channel);
    ask(run, agent, {.does = Request::Does::send, .channel = channel, .name = name.text, .data = data_of(data, run)});
  });
}

void detail::Front::send_if_steady(Agent& agent, Subject subject, const EventName& name, const Literal& data) {
  Engine& engine = *engine_;
  FlatView flat;
  if (!needs_no_care(engine, agent) || !flat.look_at(data)) [[unlikely]]
    return send_with_care(agent, subject, name, data, {});
  const Channel channel = channel_of(name, engine.run);
  if (!is_handled(engine.run, channel) && may_need_warning(engine, name)) [[unlikely]]
    return send_with_care(agent, subject, name, data, {});
  const Engine::InCall call(engine);
  engine.run.turn_to(engine.complete(subject));
  send_steady(engine.run, agent, channel, flat.cell());
}

void detail::Front::send_to_agent(Agent& agent, Subject subject, const EventName& name, AnyValue data, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::send, [&](Run& run) {
    const Channel channel = channel_of(name, run);
    warn_if_unhandled(*engine_, run, name, channel);
    with_given(run, data, "event", text_of(*engine_, name), [&](Cell cell) {
      if (cell.tag == Tag::null) cell = make_object({});
      ask(run, agent, {.does = Request::Does::send, .channel = channel, .name = name.text, .data = cell});
    });
  });
}

void detail::Front::write_variable(Agent& agent, Subject subject, std::string_view name, AnyValue value, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::send, [&](Run& run) {
    with_given(run, value, "variable", name,
               [&](Cell cell) { ask(run, agent, {.does = Request::Does::set_variable, .name = name, .data = cell}); });
  });
}

Result<Value> RuleSet::variable(const Agent& agent, std::string_view name) const {
  if (Result<> admitted = admit_reader(*engine_, agent); !admitted) return std::move(admitted).diagnostics();
  const CompiledProgram& program = *Inside::program(agent);
  const CompiledVariable* found = find_variable(program.root.variables, name);
  if (found == nullptr && find_variable(engine_->newest()->root.variables, name) != nullptr)
    return Diagnostic{.message = cat("the variable ", in_quotes(name), " is new, and has not begun in this agent"),
                      .fix = "tick or refresh the agent first"};
  if (found == nullptr) return unknown_variable(program, name);
  return Value(view_variable(agent, *found), &program.own_site);
}

Transition detail::Front::move_agent(Agent& agent, Subject subject, std::string_view state, const Literal& data,
                                     Probe probe) {
  Transition result = Transition::not_permitted;
  with_agent(*engine_, agent, subject, probe, CallKind::send, [&](Run& run) {
    result = ask(run, agent, {.does = Request::Does::go_to, .name = state, .data = data_of(data, run)});
  });
  return result;
}

void detail::Front::attach_to_agent(Agent& agent, Subject subject, std::string_view behavior, const Attachment& how,
                                    Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::send, [&](Run& run) {
    Request request = attach_request(behavior, how);
    request.data = data_of(how.options, run);
    ask(run, agent, request);
  });
}

void detail::Front::detach_from_agent(Agent& agent, Subject subject, std::string_view id, Probe probe) {
  with_agent(*engine_, agent, subject, probe, CallKind::send,
             [&](Run& run) { ask(run, agent, {.does = Request::Does::detach, .name = id}); });
}

Result<double> detail::Front::read_attribute(const Agent& agent, Subject subject, std::string_view name) {
  const CompiledProgram* program = Inside::program(agent);
  if (Result<> admitted = admit_reader(*engine_, agent); !admitted) return std::move(admitted).diagnostics();
  const Engine::InCall call(*engine_);
  const ReadMark reading(agent);
  for (const CompiledAttribute& attribute : program->attributes) {
    if (attribute.name != name) continue;
    Result<Cell> value = peek_attribute(agent, engine_->complete(subject), attribute);
    if (value.ok() && value->tag <= Tag::null)
      return Diagnostic{
          .message = cat("the attribute ", in_quotes(name), " has no value, as its base is null or missing"),
          .fix = R"(give it a "base", or give the entity that field)"};
    const double number = value.ok() ? value->to_double() : 0;
    return {number, std::move(value).diagnostics()};
  }
  Names names;
  for (const CompiledAttribute& attribute : program->attributes) names.push_back(attribute.name);
  return Diagnostic{.message = cat("there is no attribute named ", in_quotes(name)),
                    .fix = suggest_or_list(name, names).text};
}

Result<> detail::Front::fill_entity(void* entity, std::string_view behavior, const Literal& overrides) {
  const CompiledProgram* program = engine_->current();
  if (program == nullptr) return engine_->compile();
  if (Result<> admitted = engine_->admit(); !admitted) return admitted;
  const Engine::InCall call(*engine_);
  engine_->ignored_defaults.game_creates = true;
  const auto found = program->behaviors.find(behavior);
  if (!behavior.empty() && found == program->behaviors.end()) return unknown_behavior(*program, behavior);
  const bool has_game = engine_->spare_game != nullptr;
  Agent blank = blank_agent(*program);
  return gather_errors(*program, engine_->complete({entity, nullptr}), [&](Run& run) {
    run.agent = &blank;
    run.words = root_words(blank);
    // Defaults that others override are written first. A computed default may need the game state, so it waits for
    // `spawn`.
    const auto give = [&](auto& self, const CompiledBlock& block) -> void {
      std::for_each(block.use.rbegin(), block.use.rend(), [&](const CompiledBlock& used) { self(self, used); });
      for (std::size_t i = 0; i < block.defaults.size(); ++i) {
        if (block.defaults[i].value->is_constant() || has_game) execute(run, run.code_of(block).write_default[i]);
      }
    };
    give(give, program->root);
    if (!behavior.empty()) {
      const InstanceScope inside(run, add_instance(blank, *found->second, behavior));
      give(give, *found->second);
    }
    each_member(data_of(overrides, run), [&](std::string_view key, Cell value) {
      const Refusal refusal = run.access().write(program->entity_shape, entity, {&key, 1}, {value});
      if (!refusal.empty())
        run.fail({}, cat("cannot write to ", in_quotes(key), ": ", refusal), "give it a value that fits");
      return true;
    });
  });
}

Result<std::string> RuleSet::save(const Agent& agent) const {
  if (Result<> admitted = admit_reader(*engine_, agent); !admitted) return std::move(admitted).diagnostics();
  if (is_busy(agent))
    return Diagnostic{.message = "this agent is in the middle of a call", .fix = "save it after the tick"};
  const Engine::InCall call(*engine_);
  Report report;
  std::string text = write_save(agent, report);
  return {std::move(text), report.take()};
}

Result<Agent> RuleSet::restore(const JsonText& save) {
  const CompiledProgram* program = engine_->current();
  if (program == nullptr) return engine_->compile().diagnostics();
  if (!save.exists())
    return Diagnostic{.message = "there is no save to restore", .fix = "check the result that it came from"};
  if (Result<> admitted = engine_->admit(); !admitted) return std::move(admitted).diagnostics();
  const Engine::InCall call(*engine_);
  Report report;
  const JsonRef json = json_ref_of(save);
  if (!check_save(json, report)) return report.take();
  Agent restored = restore_save(json, *program, report);
  return {report.has_errors() ? Agent() : std::move(restored), report.take()};
}

Result<Agent> RuleSet::restore_text(std::string text, std::string_view name) {
  const Result<JsonText> json = JsonText::parse(std::move(text), name);
  return json ? restore(*json) : json.diagnostics();
}

}  // namespace sutra
