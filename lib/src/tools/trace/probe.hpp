// Turns the last argument of a call into the Observer that the runtime tells.
#pragma once

#include "base/inside.hpp"
#include "runtime/observer.hpp"
#include "tools/trace/trace.hpp"

namespace sutra::detail {

class ReportObserver final : public Observer {
 public:
  explicit ReportObserver(TickReport& into);

  void switch_rules(const CompiledProgram* old) override;
  using Observer::end;
  void end(const Term& condition, bool held) override;
  void event(const Event& event) override;

 private:
  TickReport& into_;
};

/// Emits the traced code of the rules, and of those that the agent, if there is one, is still under.
void prepare_for_probe(const CompiledProgram& program, const Agent* agent);

/// The numbers of its blocks and nodes that are under way. It must be alive.
[[nodiscard]] std::vector<std::uint32_t> active_numbers(const Agent& agent);

/// The game may send an event by its number alone.
[[nodiscard]] std::string_view name_of(const Request& request, const CompiledProgram& program);

/// Its call joins the trace when it is destroyed.
[[nodiscard]] std::unique_ptr<Observer> make_recorder(std::shared_ptr<TraceState> trace, const CompiledProgram& program,
                                                      CallKind kind);

class ProbeScope {
 public:
  ProbeScope(Probe probe, const CompiledProgram& program, CallKind kind) {
    if (TickReport* report = Inside::report(probe)) observer_ = &report_.emplace(*report);
    if (Tracer* tracer = Inside::tracer(probe))
      observer_ = (recorder_ = make_recorder(Inside::shared_state(*tracer), program, kind)).get();
  }

  [[nodiscard]] Observer* observer() const { return observer_; }

 private:
  Observer* observer_ = nullptr;
  std::optional<ReportObserver> report_;
  std::unique_ptr<Observer> recorder_;
};

}  // namespace sutra::detail
