// What an Agent holds in itself.
#pragma once

#include <array>
#include <cstdint>

namespace sutra::detail {

struct AgentHeap;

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

/// What a tick can know of the attached behaviors without fetching them from the heap.
enum class Attached : std::uint8_t { unknown, none, lasting };

/// The part of an agent that is plain numbers.
struct AgentCore {
  std::int64_t time = 0;  // In flicks: see clock.hpp.
  std::uint64_t ticks = 0;
  std::uint64_t random = 0;
  double dt = 0;
  alignas(8) std::array<std::uint32_t, 19> words{};  // The state of the running nodes, if it fits here.
  AgentPhase phase = AgentPhase::unspawned;
  bool spilled = false;  // The words are on the heap, and those here hold their address.
  Attached attached = Attached::unknown;
  bool watched = false;  // Its heap may have a Watcher.
};

}  // namespace sutra::detail
