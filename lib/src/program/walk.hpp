// Walks over a Program, for the tools that describe or judge one.
#pragma once

#include <set>

#include "program/program.hpp"

namespace sutra::detail {

template <class F>
void each_compiled_node(CompiledNodes nodes, F& visit) {
  for (const CompiledNode& node : nodes) {
    visit(node);
    each_compiled_node(node.children, visit);
  }
}

template <class F>
void each_block(const CompiledBlock& block, F& visit) {
  visit(block);
  for (const CompiledBlock& used : block.use) each_block(used, visit);
  for (const CompiledBlock& state : block.states) each_block(state, visit);
}

template <class F>
void each_block(const CompiledProgram& program, F visit) {
  each_block(program.root, visit);
  for (const CompiledBlock& behavior : program.attachable) each_block(behavior, visit);
}

/// Calls `visit(nodes)` for each of a block's own lists and handlers.
template <class F>
void each_own_list(const CompiledBlock& block, F visit) {
  for (const Phase phase : all_phases) visit(block.lists[phase]);
  for (const CompiledHandler& handler : block.handlers) visit(handler.nodes);
}

template <class F>
void each_compiled_node(const CompiledProgram& program, F visit) {
  each_block(program, [&](const CompiledBlock& block) {
    each_own_list(block, [&](CompiledNodes nodes) { each_compiled_node(nodes, visit); });
  });
}

/// Adds what identifies each local that the term reads.
void find_locals(const Term& term, std::set<const void*>& found);
/// The same of a node and all that is in it.
[[nodiscard]] std::set<const void*> locals_read_by(const CompiledNode& node);

/// The attachable behaviors worth showing: those that a rule attaches, or that no `use` list shows already.
[[nodiscard]] std::vector<const CompiledBlock*> attachables_to_show(const CompiledProgram& program);

}  // namespace sutra::detail
