#pragma once

// Variables: their words in the agent, and their first values.

#include "compile/resolve/expressions.hpp"

namespace sutra::detail {

class VariableResolver {
 public:
  VariableResolver(ResolveContext& context, ExpressionResolver& expressions)
      : context_(context), expressions_(expressions) {}

  /// Those of the present scope. They are open once the context points at the result.
  [[nodiscard]] const OpenVariables* declare();
  /// The item and the index of an `each`, after room for a variable that keeps its list.
  [[nodiscard]] std::span<CompiledVariable> loop(const Node& each);
  /// Makes a variable in which a node keeps something from one tick for a later one.
  void keep(CompiledVariable& variable, std::string_view name, StaticType type, SourcePos at);

 private:
  void place(CompiledVariable& variable);

  ResolveContext& context_;
  ExpressionResolver& expressions_;
};

}  // namespace sutra::detail
