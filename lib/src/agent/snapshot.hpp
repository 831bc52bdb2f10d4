// An agent's state by the names of its nodes. A save is such a snapshot, and a reload goes through one too, so the two
// cannot disagree about what still stands.
#pragma once

#include <set>

#include "agent/agent_heap.hpp"

namespace sutra::detail {

/// For a reload, it also says where each piece was, and leaves out what can be carried over as it is.
[[nodiscard]] Literal take_snapshot(const Agent& agent, bool for_reload, Report& report);

/// An agent as it will be under other rules, and what it takes from the old one.
struct Carried {
  Agent agent;
  std::vector<Slot> tasks{};  // Of the old agent: the running tasks that still stand.
  std::set<Slot> parts{};     // And the blocks.
  std::vector<std::pair<Slot, Slot>> moves{};
};

/// `old` is null for a save. What no longer stands is then reported as a warning.
[[nodiscard]] Carried restore_snapshot(const Piece& snapshot, const Compiled& program, const Agent* old,
                                       Report& report);

[[nodiscard]] Carried carry_over(const Agent& agent, const Compiled& program);
/// Once the rest has ended, makes `agent` the carried one.
void finish_carrying(Carried& carried, Agent& agent);

/// How a snapshot knows a unit.
struct Identity {
  std::string_view kind;
  std::string_view name;

  auto operator<=>(const Identity&) const = default;
};

[[nodiscard]] Identity identity_of(const Unit& unit);
[[nodiscard]] std::string condition_text(const Unit& branch);
/// The options of a `use` entry as they are written. Empty for an attached behavior.
[[nodiscard]] std::string options_text(const Part& behavior);

}  // namespace sutra::detail
