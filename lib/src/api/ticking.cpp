// RuleSet: calls that need no agent.
#include "api/calling.hpp"
#include "api/question.hpp"
#include "runtime/instructions/effects.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

SUTRA_NOINLINE Status tick_from(Engine& engine, void* entity, void* game, const Instruction* from) {
  const Engine::InCall call(engine);
  engine.run.turn_to(engine.complete({entity, game}));
  return execute_tick(engine.run, engine.program->code.tick, from);
}

}  // namespace

Status detail::Front::run(void* entity, void* game) {
  Engine& engine = *engine_;
  if (!engine.is_idle() || engine.needs_agent) [[unlikely]]
    return run({entity, game}, {});
  const Routine& tick = engine.program->code.tick;
  if (SUTRA_USUALLY(tick.native.get() != nullptr)) return tick_from(engine, entity, game, tick.code);
  const Instruction* from = past_ranges(tick.code, entity);
  return from->op == Opcode::end ? status_of(from->status) : tick_from(engine, entity, game, from);
}

SUTRA_NOINLINE Status detail::Front::run(Subject subject, Probe probe) {
  Status status = failure;
  with_run(*engine_, subject, nullptr, probe, CallKind::tick, [&](Run& run) {
    if (run.program->needs_agent())
      run.report(needs_agent(*run.program));
    else
      status = execute(run, run.code->tick);
  });
  return status;
}

Result<bool> detail::Front::evaluate(std::string_view condition, Subject subject) {
  if (Result<> admitted = engine_->admit(); !admitted) return std::move(admitted).diagnostics();
  // A program of its own has only what this condition reaches, so it works while other rules lack something.
  const Engine::InCall call(*engine_);
  return Question(std::string(condition))
      .holds({*engine_->source.settled(), engine_->source.overrides, engine_->bindings}, engine_->complete(subject));
}

void detail::Front::announce(std::string_view name, Subject subject, const Literal& data) {
  with_run(*engine_, subject, nullptr, {}, CallKind::send, [&](Run& run) {
    const Channel channel = run.program->channels.find(name);
    fire(run, {.program = run.program, .channel = channel, .action = channel, .name = name}, data_of(data, run));
  });
}

}  // namespace sutra
