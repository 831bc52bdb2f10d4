// RuleSet: calls that need no agent.
#include "compile/compile.hpp"
#include "front/calling.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

Status detail::Front::run(void* entity, void* game) {
  Engine& engine = *engine_;
  const Compiled* program = engine.program.get();
  if (!engine.ready || engine.depth > 0 || program == nullptr || program->steps == nullptr)
    return run({entity, game}, {});
  const Engine::InCall call(engine);
  return run_steps(*program, entity, game != nullptr ? game : engine.spare_game, engine.outlet);
}

Status detail::Front::run(Subject subject, Probe probe) {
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

Result<bool> detail::Front::evaluate(std::string_view condition, Subject subject) {
  if (Result<> admitted = engine_->admit(); !admitted) return std::move(admitted).diagnostics();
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

void detail::Front::announce(std::string_view name, Subject subject, const Literal& data) {
  with_run(*engine_, subject, {}, CallKind::send, [&](Run& run) {
    const Channel channel = run.program->channels.find(name);
    fire(run, {.program = run.program, .channel = channel, .action = channel, .name = name}, data_of(data, run));
  });
}

}  // namespace sutra
