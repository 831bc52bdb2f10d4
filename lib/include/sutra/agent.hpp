#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <sutra/fwd.hpp>
#include <vector>

namespace sutra {

namespace detail {
struct AgentHeap;

enum class AgentPhase : std::uint8_t {
  unspawned,
  idle,
  busy,
  stopping,     // Busy, and a callback has asked for a stop.
  interrupted,  // An exception ended its last call.
  restored,     // What is new since its save is still to be entered.
  stopped,
};

/// The part of an agent that is plain numbers.
struct AgentCore {
  std::int64_t time = 0;  // In flicks: see clock.hpp.
  std::uint64_t ticks = 0;
  std::uint64_t random = 0;
  double dt = 0;
  std::array<std::uint32_t, 19> words{};  // The state of the running nodes, if it fits here.
  AgentPhase phase = AgentPhase::unspawned;
  bool spilled = false;        // The words are on the heap.
  std::uint16_t shortcut = 0;  // To the one node that is running, if it has one.
};
}  // namespace detail

/// One entity's running state: its clock, its random stream, and which nodes and states are under way.
/// It is a value. Copy it, move it, keep it in a component. `Sutra::spawn` makes one.
/// Destroying an agent runs no hook, so call `Sutra::stop` first if its tasks must be halted.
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

  /// Its size, with what it holds on the heap.
  [[nodiscard]] std::size_t bytes() const;

 private:
  friend struct detail::Inside;
  const detail::Compiled* program_ = nullptr;  // A counted reference: the rules that its state belongs to.
  detail::AgentHeap* heap_ = nullptr;
  detail::AgentCore core_;
};
static_assert(sizeof(Agent) <= 128);

}  // namespace sutra
