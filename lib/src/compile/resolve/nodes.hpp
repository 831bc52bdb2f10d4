// Nodes, with each subtree written out, and their words in the agent.
#pragma once

#include "compile/resolve/expressions.hpp"

namespace sutra::detail {

class NodeResolver {
 public:
  NodeResolver(ResolveContext& context, TermBuilder& terms, PropertyResolver& properties,
               ExpressionResolver& expressions)
      : context_(context), terms_(terms), properties_(properties), expressions_(expressions) {}

  [[nodiscard]] CompiledNodes list(const Nodes& nodes, const Path* owner, std::string_view key);

 private:
  void fill(std::span<CompiledNode> made, const Nodes& nodes, const Path* owner, std::string_view key);
  void whole_node(CompiledNode& made, const Node& node);
  void branch(CompiledNode& made, const Node& node, bool with_kind);
  void own_kind(CompiledNode& made, const Node& node);
  void settings(CompiledNode& made, const Node& node);
  void subtree(CompiledNode& made, const Node& node);
  void bind_options(CompiledNode& made, const Entry& entry, Options& options);
  void map(CompiledNode& made, const Node& node);
  void task(CompiledNode& made, const Node& node);
  void request(CompiledNode& made, const Node& node);
  void amount(CompiledNode& made, const JsonRef& written, std::string_view key, bool is_time);
  void start(CompiledNode& made, NodeKind kind, const Node& node);
  void finish(CompiledNode& made);
  [[nodiscard]] const EventSite* site_of(EventKind kind, const Node& node);
  [[nodiscard]] std::span<const PropertyWrite> writes(const JsonRef& object);

  ResolveContext& context_;
  TermBuilder& terms_;
  PropertyResolver& properties_;
  ExpressionResolver& expressions_;
};

}  // namespace sutra::detail
