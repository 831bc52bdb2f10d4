// What the debugger keeps of one agent. The agent's calls may be on any thread, and share nothing with another's.
#pragma once

#include "breakpoints.hpp"

namespace sutra::detail {

class AgentWatch final : public Watcher, public std::enable_shared_from_this<AgentWatch> {
 public:
  explicit AgentWatch(std::uint64_t number) : serial(number) {}

  /// The agent that the editor shows keeps its values too, and more of its past.
  void set_up(bool is_shown, const Breakpoints& breakpoints);

  [[nodiscard]] std::unique_ptr<Observer> observe(const CompiledProgram& program, const Agent& agent, CallKind kind,
                                                  Observer* also, bool in_batch) override;

  const std::uint64_t serial;
  std::shared_ptr<TraceState> trace = std::make_shared<TraceState>();
  std::optional<BreakHit> hit;  // The first since this was last cleared.

 private:
  class Call;

  bool is_shown_ = false;
  Breakpoints breakpoints_;
  std::shared_ptr<PlacedBreakpoints> placed_;
};

}  // namespace sutra::detail
