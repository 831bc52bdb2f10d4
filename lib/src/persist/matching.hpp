// Which node of some rules carries on from which node of others. That depends on the two sets of rules and not on any
// agent, so for a reload it is worked out once.
#pragma once

#include "persist/snapshot.hpp"

namespace sutra::detail {

/// How a save knows a node.
struct NodeKey {
  using Identity = std::pair<std::string_view, std::string_view>;  // A kind and a name.

  Identity own;
  /// That of the node which was written. It differs for the nodes that an `if`, a `finally` or a `then` puts around
  /// that.
  Identity core;
  std::string_view id{};
  std::string condition{};    // Of an `if`.
  std::string_view label{};   // Its `name` key.
  std::uint64_t content = 0;  // 0 in a save that has none.
};

/// A node's `own` and its `core`, which cost less than the whole key.
[[nodiscard]] std::array<NodeKey::Identity, 2> identities_of(const CompiledNode& node);
/// Of an `if`. One that was not written as text is spelt out in `room`.
[[nodiscard]] std::string_view condition_of(const CompiledNode& branch, std::string& room);
[[nodiscard]] NodeKey key_of(const CompiledNode& node, bool with_condition = true);
[[nodiscard]] NodeKey key_of(const Syntax& entry);
/// Whether it is only there for an `if`, a `finally` or a `then` beside its first child.
[[nodiscard]] inline bool is_wrapper(const CompiledNode& node) {
  const NodeKind written = node.written->kind;
  if (node.kind == NodeKind::branch) return written != NodeKind::none && written != NodeKind::map;
  return node.kind == NodeKind::finally || (node.kind == NodeKind::none && node.leads_then);
}

class Matcher {
 public:
  /// A node, after those above it.
  using Chain = std::vector<const CompiledNode*>;

  /// `old` is null for a save.
  Matcher(const CompiledProgram* old, const CompiledProgram& target);

  /// Sets the `successor` of each entry among `nodes`, by each Clue in turn. `old` is the list that live entries are
  /// from, and `top` the block's list that `nodes` are in.
  void match(std::span<SavedNode> entries, CompiledNodes old, CompiledNodes nodes, CompiledNodes top);
  /// The first node in `top` with this entry's id, kind and name, or null.
  [[nodiscard]] const Chain* find_by_id(const SavedNode& entry, CompiledNodes top);
  /// The block that an attached behavior now has, or null.
  [[nodiscard]] const CompiledBlock* find_attachable(const SavedBlock& entry);
  [[nodiscard]] const CompiledBlock* find_attachable(const CompiledBlock& old);

  /// Whether the words of the root or an attachable behavior mean the same in the target.
  [[nodiscard]] bool has_same_layout(const CompiledBlock& old_top);

 private:
  using ById = std::map<std::array<std::string_view, 3>, Chain>;

  struct OldNode {
    const CompiledNode* matched_among = nullptr;  // Of the first of a list.
    const CompiledNode* successor = nullptr;
  };

  struct OldTop {
    std::optional<const CompiledBlock*> successor;
    std::optional<bool> same_layout;
  };

  const ById& ids_in(CompiledNodes top);
  std::vector<const CompiledNode*> match(const std::vector<NodeKey>& keys, CompiledNodes nodes, CompiledNodes top);
  void match_list(CompiledNodes old, CompiledNodes nodes, CompiledNodes top);
  const CompiledBlock* attachable_named(std::string_view name, std::string_view path) const;
  bool same_nodes(CompiledNodes old, CompiledNodes nodes, CompiledNodes top, bool by_position);
  bool same_node(const CompiledNode& old, const CompiledNode& node, CompiledNodes top);
  bool same_own_layout(const CompiledBlock& old, const CompiledBlock& block);
  bool same_block(const CompiledBlock& old, const CompiledBlock& block);

  const CompiledProgram* old_;
  const CompiledProgram& target_;
  std::vector<OldNode> old_nodes_;  // By number.
  std::vector<OldTop> old_tops_;    // By index.
  std::map<const CompiledNode*, ById> ids_;
};

}  // namespace sutra::detail
