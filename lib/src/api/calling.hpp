// What the calls that run rules have in common.
#pragma once

#include "api/engine.hpp"
#include "compile/compile.hpp"
#include "tools/trace/probe.hpp"

namespace sutra::detail {

/// Does `work(run)` under the present rules, if there are any.
template <class F>
void with_run(Engine& engine, Subject subject, const Agent* agent, Probe probe, CallKind kind, F work) {
  const CompiledProgram* program = engine.current();
  if (program == nullptr || !engine.admits_run()) return;
  const bool is_outermost = engine.depth == 0;
  const Engine::InCall call(engine);
  const ProbeScope probing(probe, *program, kind);
  if (probing.observer() != nullptr) {
    prepare_for_probe(*program, agent);
    probing.observer()->last_load(engine.source.refused);
  }
  const auto work_in = [&](Run& run) {
    const ArenaScope scope(run.scratch);
    run.use(*program);
    run.turn_to(engine.complete(subject));
    work(run);
  };
  const bool is_watched = agent != nullptr && Inside::core(*agent).watched;
  if (is_outermost && probing.observer() == nullptr && !is_watched) return work_in(engine.run);
  const auto watching = is_watched ? observe_watched(*program, *agent, kind, probing.observer(), false) : nullptr;
  Run own(engine.sink, subject, watching ? watching.get() : probing.observer());
  work_in(own);
  if (own.observer != nullptr) own.observer->finished(agent, engine.complete(subject));
}

inline Cell data_of(const Literal& data, Run& run) {
  return data.exists() ? view_of(data, run.scratch) : make_object({});
}

/// Runs `work` with its run-time errors as the result, rather than sent to the handler.
template <class F>
Diagnostics gather_errors(const CompiledProgram& program, Subject subject, F work) {
  Report report;
  EventSink sink{.error = [&report](Diagnostic error) { report.add(std::move(error)); }};
  Run run(sink, subject);
  run.use(program);
  work(run);
  return report.take();
}

/// Reading changes nothing, not even the random stream if a formula draws from it.
inline Result<Cell> peek_attribute(const Agent& agent, Subject subject, const CompiledAttribute& attribute) {
  Cell value;
  Diagnostics errors = gather_errors(*Inside::program(agent), subject, [&](Run& run) {
    run.agent = const_cast<Agent*>(&agent);
    run.words = root_words(*run.agent);
    const Override random(run.core().random, run.core().random);
    value = read_attribute(run, attribute);
  });
  return {value, std::move(errors)};
}

}  // namespace sutra::detail
