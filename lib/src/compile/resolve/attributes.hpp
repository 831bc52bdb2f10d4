// Attributes, and the modifiers that blocks have for them.
#pragma once

#include "compile/resolve/expressions.hpp"

namespace sutra::detail {

class AttributeResolver {
 public:
  AttributeResolver(ResolveContext& context, TermBuilder& terms, PropertyResolver& properties,
                    ExpressionResolver& expressions)
      : context_(context), terms_(terms), properties_(properties), expressions_(expressions) {}

  /// Their names come first, as any expression may read one.
  void declare();
  void define();
  [[nodiscard]] std::span<const CompiledModifier> modifiers(const CompiledBlock& owner);
  void check_cycles();
  /// Decides which need a list in the agent, once every block is known.
  void order_modifiers();

 private:
  ResolveContext& context_;
  TermBuilder& terms_;
  PropertyResolver& properties_;
  ExpressionResolver& expressions_;
};

}  // namespace sutra::detail
