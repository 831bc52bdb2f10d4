// An agent's state apart from any layout. A save is read into one, and a reload takes one of the live agent. The same
// code restores both, so the two cannot disagree about what still stands.
#pragma once

#include "runtime/agent/agent.hpp"

namespace sutra::detail {

/// One that has begun.
struct SavedVariable {
  std::string_view name{};
  // One of these two says where its value is.
  const CompiledVariable* live = nullptr;
  const Syntax* json = nullptr;
};

struct SavedNode {
  // One of these two says where it comes from.
  const CompiledNode* live = nullptr;
  const Syntax* json = nullptr;

  std::span<SavedNode> children{};
  std::span<SavedNode> otherwise{};
  std::span<SavedVariable> variables{};
  std::array<std::int64_t, 2> fields{absent, absent};  // The state fields that its kind's descriptor lists.
  std::uint32_t turn = UINT32_MAX;                     // Under a parent that has an order, unless that left it out.
  std::uint8_t result = 0;                             // Under a parallel: as its word there.
  std::uint8_t side = 0;                               // Of an `if`: its mark, or 0 if that is missing.
  bool running = false;
  bool paused = false;   // It was halted and has kept its place, so it has the rest of a running node's state.
  bool current = false;  // Its parent is at its turn.

  // The restorer's notes
  bool seen = false;
  bool resumed = false;
  bool has_place = false;
  const CompiledNode* successor = nullptr;

  static constexpr std::int64_t absent = -1;
};

struct SavedBlock {
  struct Handler {
    std::string_view event;
    std::span<SavedNode> nodes;
  };

  /// A computed `after`.
  struct Time {
    std::string_view to;
    std::int64_t duration = 0;
  };

  /// The state that a machine was last in.
  struct History {
    std::string_view machine;
    std::string_view state;
  };

  const CompiledBlock* live = nullptr;
  const Syntax* json = nullptr;
  std::uint32_t instance = 0;  // Of a live one.

  std::string_view id{};
  std::string_view name{};
  std::string_view options_text{};
  bool native = false;
  bool detached = false;
  std::uint8_t ended = 0;                // Of a state: as its machine's word.
  std::optional<std::uint32_t> entry{};  // Its mark. Rules that were only a tree have none.
  std::int64_t until = SavedNode::absent;
  std::int64_t entered = SavedNode::absent;
  PerPhase<std::span<SavedNode>> lists{};
  std::span<Handler> handlers{};
  std::span<SavedBlock> use{};
  std::span<Time> after{};
  std::span<SavedVariable> variables{};
  std::span<History> history{};  // Of a top.
  std::span<SavedBlock>
      dormant{};  // Of a top: its lasting blocks that are not active, with their `path_in_top` as `id`.
  SavedBlock* state = nullptr;
};

struct Snapshot {
  struct Cooldown {
    std::string_view name;
    std::int64_t ready = 0;
  };

  AgentCore core{};  // All but its words.
  SavedBlock* root = nullptr;
  std::span<SavedBlock> attached{};
  std::span<Cooldown> cooldowns{};  // The shared ones that are not up.
  std::span<Member> attributes{};   // Of a live agent: the values that were last announced, by name.
};

/// How a save knows a block inside its top: `/states/battle/use/aim`.
[[nodiscard]] std::string path_in_top(const CompiledBlock& block);

/// It lives in the arena, and points into the agent's rules.
[[nodiscard]] Snapshot take_snapshot(const Agent& agent, Arena& arena);
/// Of a save that `check_save` has passed. It lives in the arena, and points into the save.
[[nodiscard]] Snapshot read_snapshot(const Syntax& save, Arena& arena);

}  // namespace sutra::detail
