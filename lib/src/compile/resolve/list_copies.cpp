#include "compile/resolve/list_copies.hpp"

#include <algorithm>

#include "program/walk.hpp"

namespace sutra::detail {
namespace {

/// How often the nodes in a piece of a tree write a variable, and which of its `each` nodes read that undisturbed.
struct Uses {
  std::size_t writes = 0;
  std::vector<const CompiledNode*> loops{};
};

Uses uses_of(const CompiledVariable& variable, const CompiledNode& node) {
  const bool one_at_a_time = info(node.kind).children == Children::in_turn && !node.reactive;
  Uses all;
  for (const CompiledNode& child : node.children) {
    const Uses own = uses_of(variable, child);
    if (!one_at_a_time && own.writes > 0) all.loops.clear();
    if (one_at_a_time || all.writes == 0) all.loops.insert(all.loops.end(), own.loops.begin(), own.loops.end());
    all.writes += own.writes;
  }
  if (node.kind == NodeKind::each && node.term->op == TermKind::variable && node.term->detail == &variable &&
      all.writes == 0 && node.place_word == no_word)
    all.loops.push_back(&node);
  const auto own_writes =
      std::count_if(node.writes.begin(), node.writes.end(),
                    [&variable](const PropertyWrite& write) { return write.variable == &variable; });
  // A map writes on every tick that passes through it.
  if (own_writes > 0 && node.kind == NodeKind::map) all.loops.clear();
  all.writes += static_cast<std::size_t>(own_writes);
  return all;
}

}  // namespace

void spare_list_copies(const CompiledNode& subtree) {
  // Each variable takes a walk, so a subtree that loops over very many keeps its copies.
  constexpr std::size_t most_variables = 8;
  std::set<const void*> lists;
  auto visit = [&lists](const CompiledNode& node) {
    if (node.kind == NodeKind::each && node.term->op == TermKind::variable) lists.insert(node.term->detail);
  };
  each_compiled_node(subtree.children, visit);
  if (lists.size() > most_variables) return;
  for (const CompiledVariable& variable : subtree.variables) {
    if (!lists.contains(&variable)) continue;
    for (const CompiledNode* loop : uses_of(variable, subtree).loops) {
      auto& each = const_cast<CompiledNode&>(*loop);  // The program is still being made.
      each.list_stays = true;
      each.variables = each.variables.subspan(each.kept() != nullptr ? 1 : 0);
    }
  }
}

}  // namespace sutra::detail
