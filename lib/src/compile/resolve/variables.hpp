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
  /// The item of an `each`.
  [[nodiscard]] CompiledVariables item(const Node& each);

 private:
  void place(CompiledVariable& variable);

  ResolveContext& context_;
  ExpressionResolver& expressions_;
};

}  // namespace sutra::detail
