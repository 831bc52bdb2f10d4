#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Sees each step of a call, for reports and traces. It changes nothing. A call that has one runs the rules' second
/// emission, whose `probe` instructions tell it most of this.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// While an agent is still under the rules that a reload has replaced.
  virtual void switch_rules(bool /*old*/) {}
  virtual void begin(const CompiledNode& /*node*/) {}
  virtual void end(const CompiledNode& /*node*/, Status /*status*/) {}
  virtual void begin(const Term& /*condition*/) {}
  virtual void end(const Term& /*condition*/, bool /*held*/) {}
  /// A value that the condition which has begun is decided by.
  virtual void operand(Cell /*value*/) {}
  virtual void event(const Event& /*event*/) {}
  virtual void wrote(const PropertyWrite& /*write*/, Cell /*value*/) {}
  /// Of a `cooldown` or an `every`.
  virtual void cooling(const CompiledNode& /*node*/, std::int64_t /*flicks_left*/) {}
  virtual void scored(const CompiledNode& /*selector*/, std::size_t /*child*/, Cell /*score*/) {}
  virtual void ticking(const CompiledBlock& /*block*/) {}
  virtual void handling(const CompiledHandler& /*handler*/) {}
  virtual void begin(const CompiledTransition& /*transition*/) {}
  virtual void end(const CompiledTransition& /*transition*/, bool /*taken*/) {}
  virtual void failed(const Diagnostic& /*error*/) {}

  const TickReport* report = nullptr;
};

}  // namespace sutra::detail
