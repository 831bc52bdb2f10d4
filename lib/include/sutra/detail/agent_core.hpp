// What an Agent holds in itself.
#pragma once

#include <array>
#include <cstdint>

namespace sutra::detail {

struct AgentMemory;

enum class AgentPhase : std::uint8_t {
  unspawned,
  idle,
  busy,
  stopping,      // Busy, and a callback has asked for a stop.
  read,          // Busy, but only for a save or an attribute, so there is no call for a stop to wait for.
  interrupted,   // An exception ended its last call.
  half_stopped,  // The same, and a stop had been asked for, which its next call finishes.
  restored,      // What is new since its save is still to be entered.
  stopped,
};

/// The part of an agent that is plain numbers.
struct AgentCore {
  std::int64_t time = 0;  // In flicks: see clock.hpp.
  std::uint64_t ticks = 0;
  std::uint64_t random = 0;
  double dt = 0;
  alignas(8) std::array<std::uint32_t, 19> words{};  // The state of the running nodes, if it fits here.
  // A call tests these three at once.
  AgentPhase phase = AgentPhase::unspawned;
  bool watched = false;  // Its extras may have a Watcher.
  bool untidy = false;   // Its block of memory should grow or shrink.
  bool spilled = false;  // The words are in that block.
};

}  // namespace sutra::detail
