// Blocks: the root, its behaviors, and their states.
#pragma once

#include <set>

#include "compile/resolve/attributes.hpp"
#include "compile/resolve/nodes.hpp"

namespace sutra::detail {

class BlockResolver {
 public:
  explicit BlockResolver(ResolveContext& context) : context_(context) {}

  void resolve_root();

 private:
  void block(CompiledBlock& made, const Scope& scope);
  void enrol(CompiledBlock& made);
  [[nodiscard]] const OpenVariables* own_variables(CompiledBlock& made);
  void own_lists(CompiledBlock& made);
  void behavior(CompiledBlock& made, const Entry& entry, const Record* use);
  void behavior_options(CompiledBlock& made, const Entry& entry, const Record* use, Options& options);
  void name_states(std::span<CompiledBlock> states, CompiledBlock& machine, const Scope& scope);
  void inner_states(std::span<CompiledBlock> states, const CompiledBlock& machine, const Scope& scope);
  void transitions(std::span<CompiledBlock> states, CompiledBlock& machine);
  void defaults(CompiledBlock& made);
  void resolve_pending();
  /// Finds the shared cooldowns, and what is attached with options.
  void survey_nodes();
  /// Gives out the words that outlast the states around them, after all the others of the top.
  void close_top(CompiledBlock& top);
  void resolve_state_queries();

  ResolveContext& context_;
  TermBuilder terms_{context_};
  PropertyResolver properties_{context_, terms_};
  ExpressionResolver expressions_{context_, terms_, properties_};
  NodeResolver nodes_{context_, terms_, expressions_};
  VariableResolver variables_{context_, expressions_};
  AttributeResolver attributes_{context_, terms_, properties_, expressions_};
  std::vector<const CompiledBlock*> with_history_;
  std::vector<const CompiledBlock*> lasting_;
  const OpenVariables* root_variables_ = nullptr;
  std::size_t transition_count_ = 0;                  // With each "*" written out.
  std::set<std::string_view> attached_with_options_;  // A computed name is empty.
};

}  // namespace sutra::detail
