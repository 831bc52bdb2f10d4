#pragma once

#include <sutra/detail/front.hpp>

#include "program/program.hpp"

namespace sutra::detail {

struct Request;

enum class CallKind : std::uint8_t { spawn, tick, fixed_tick, send, reload, stop };

/// Sees each step of a call, for reports and traces. It changes nothing. A call that has one runs the rules' second
/// emission, whose `probe` instructions tell it most of this.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// Not null while an agent is still under the rules that a reload has replaced.
  virtual void switch_rules(const CompiledProgram* /*old*/) {}
  virtual void begin(const CompiledNode& /*node*/) {}
  virtual void end(const CompiledNode& /*node*/, Status /*status*/) {}
  virtual void begin(const Term& /*condition*/) {}
  virtual void end(const Term& /*condition*/, bool /*held*/) {}
  /// A value that the condition which has begun is decided by.
  virtual void operand(Cell /*value*/) {}
  /// The condition that has begun has no answer, for a cause such as `"foe" is null`.
  virtual void no_answer(const std::string& /*cause*/) {}
  virtual void event(const Event& /*event*/) {}
  /// `changed` is false only if the target is known to have had that value already.
  virtual void wrote(const PropertyWrite& /*write*/, Cell /*value*/, bool /*changed*/) {}
  /// A round of an `each` begins.
  virtual void took_item(const CompiledNode& /*loop*/, Cell /*item*/) {}
  /// Of a `cooldown` or an `every`.
  virtual void cooling(const CompiledNode& /*node*/, std::int64_t /*flicks_left*/) {}
  virtual void scored(const CompiledNode& /*selector*/, std::size_t /*child*/, Cell /*score*/) {}
  virtual void ticking(const CompiledBlock& /*block*/) {}
  virtual void handling(const CompiledHandler& /*handler*/) {}
  virtual void begin(const CompiledTransition& /*transition*/) {}
  virtual void end(const CompiledTransition& /*transition*/, bool /*taken*/) {}
  virtual void failed(const Diagnostic& /*error*/) {}
  /// What the game asks of the agent, such as to take an event.
  virtual void asked(const Request& /*request*/) {}
  /// Before the call. They are empty unless the last load of the rules was refused.
  virtual void last_load(const Diagnostics& /*errors*/) {}
  /// The call has done its work, and no exception has cut it short. `agent` is null for rules that run with none.
  virtual void finished(const Agent* /*agent*/, Subject /*subject*/) {}

  const TickReport* report = nullptr;
  std::string overwritten;  // What the target of the write under way held, as text. Empty if that is unknown.
};

/// Sees every call on the agents that it watches, with no probe passed. It may be asked on any thread.
class Watcher {
 public:
  Watcher() = default;
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  virtual ~Watcher() = default;

  /// It emits the traced code that the call needs. `also` is the call's own observer or null, and is told too.
  /// In a batch, other threads may be writing whatever the rules do not read.
  [[nodiscard]] virtual std::unique_ptr<Observer> observe(const CompiledProgram& program, const Agent& agent,
                                                          CallKind kind, Observer* also, bool in_batch) = 0;

  /// `watch` sets it. It is cleared when that agent is assigned over or destroyed, as the entity may then have another.
  bool is_placed = false;
};

/// Until the watcher is destroyed, or null is given. A copy of the agent is not watched, and an agent that is copied
/// over stays so.
void watch(Agent& agent, const std::shared_ptr<Watcher>& watcher);
/// For an agent whose `watched` is set, before it is assigned over or destroyed.
void displace_watcher(const Agent& agent);
/// For an agent whose `watched` is set. Null if its watcher is gone, and it is then no longer watched.
[[nodiscard]] std::unique_ptr<Observer> observe_watched(const CompiledProgram& program, const Agent& agent,
                                                        CallKind kind, Observer* also, bool in_batch);

}  // namespace sutra::detail
