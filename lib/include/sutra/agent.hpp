#pragma once

#include <string>
#include <sutra/detail/agent_core.hpp>
#include <sutra/fwd.hpp>
#include <vector>

namespace sutra {

/// One entity's running state: its clock, its random stream, and which nodes and states are under way.
/// It is a value. Copy it, move it, keep it in a component. `Sutra::spawn` makes one.
/// Destroying an agent runs no hook, so call `Sutra::stop` first if its tasks must be halted.
/// During a call on it, it must stay where it is: moving, replacing or destroying it then ends the program.
class Agent {
 public:
  Agent() = default;
  Agent(const Agent& other);
  Agent(Agent&& other) noexcept;
  Agent& operator=(const Agent& other);
  Agent& operator=(Agent&& other) noexcept;
  ~Agent();

  /// Spawned, and not yet stopped.
  [[nodiscard]] bool alive() const {
    return core_.phase != detail::AgentPhase::unspawned && core_.phase != detail::AgentPhase::stopped;
  }
  /// Seconds on its clock, and the number of ticks it has had.
  [[nodiscard]] double time() const;
  [[nodiscard]] std::uint64_t ticks() const { return core_.ticks; }

  /// The dotted paths of its active states, outermost first.
  [[nodiscard]] std::vector<std::string> states() const;
  /// The ids of its active behaviors, in the order they run.
  [[nodiscard]] std::vector<std::string> behaviors() const;

  /// Its size, with all that it holds on the heap. What a C++ behavior allocates for itself is not counted.
  [[nodiscard]] std::size_t bytes() const;

 private:
  friend struct detail::Inside;
  const detail::CompiledProgram* program_ = nullptr;  // A counted reference: the rules that its state belongs to.
  detail::AgentMemory* memory_ = nullptr;
  mutable detail::AgentCore core_;  // Even a call that only reads marks it as busy.
};
static_assert(sizeof(Agent) <= 128);

}  // namespace sutra
