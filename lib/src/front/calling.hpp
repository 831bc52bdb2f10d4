// What the calls that run rules have in common.
#pragma once

#include "front/engine.hpp"
#include "trace/probe.hpp"

namespace sutra::detail {

/// Does `work(run)` under the present rules, if there are any.
template <class F>
void with_run(Engine& engine, Subject subject, Probe probe, CallKind kind, F work) {
  const Compiled* program = engine.current();
  if (program == nullptr || !engine.admits_run()) return;
  const Engine::InCall call(engine);
  const ProbeScope probing(probe, *program, kind);
  Run run(*program, engine.complete(subject), engine.outlet, probing.observer());
  work(run);
}

inline Cell data_of(const Literal& data, Run& run) {
  return data.exists() ? view_of(data, run.scratch) : make_object({});
}

/// Runs `work` with its run-time errors as the result, rather than sent to the handler.
template <class F>
Diagnostics gather_errors(const Compiled& program, Subject subject, F work) {
  Report report;
  Outlet outlet{.error = [&report](Diagnostic error) { report.add(std::move(error)); }};
  Run run(program, subject, outlet);
  work(run);
  return report.take();
}

}  // namespace sutra::detail
