// Nodes, with each subtree written out, and their words in the agent.
#pragma once

#include "compile/resolve/content.hpp"
#include "compile/resolve/expressions.hpp"
#include "compile/resolve/variables.hpp"

namespace sutra::detail {

/// A bit for each Status that "success", "failure", or any other word for an end stands for.
[[nodiscard]] inline std::uint8_t statuses_named(std::string_view word) {
  return static_cast<std::uint8_t>((word != "failure" ? bit_of(success) : 0U) |
                                   (word != "success" ? bit_of(failure) : 0U));
}

class NodeResolver {
 public:
  NodeResolver(ResolveContext& context, TermBuilder& terms, ExpressionResolver& expressions)
      : context_(context), terms_(terms), expressions_(expressions) {}

  [[nodiscard]] CompiledNodes list(const Nodes& nodes, const Path* owner, std::string_view key);

 private:
  void fill(std::span<CompiledNode> made, const Nodes& nodes, const Path* owner, std::string_view key);
  void whole_node(CompiledNode& made, const Node& node);
  void branch(CompiledNode& made, const Node& node, bool with_kind);
  /// The node's kind and its `then`, under its `finally`.
  void guarded(CompiledNode& made, const Node& node, bool with_kind);
  void unguarded(CompiledNode& made, const Node& node, bool with_kind);
  void keep_options(CompiledNode& finally);
  /// The node's own kind, if it has one, and then its `then`.
  void own_kind_and_then(CompiledNode& made, std::span<CompiledNode> children, const Node& node, bool with_kind);
  void check_cleanup(const CompiledNode& cleanup);
  void each(CompiledNode& made, const Node& node);
  void slot(CompiledNode& made, const Node& node);
  void scores(CompiledNode& made, const Node& node);
  void weights(CompiledNode& made, const Node& node);
  void cooldown(CompiledNode& made, const Node& node);

  void outputs(CompiledNode& made, const Node& node);
  void go_to(CompiledNode& made, const Node& node);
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
  [[nodiscard]] EventSite* site_of(EventKind kind, const Node& node);
  [[nodiscard]] std::span<const PropertyWrite> writes(const JsonRef& object);

  ResolveContext& context_;
  TermBuilder& terms_;

  ExpressionResolver& expressions_;
  ContentHasher contents_;
  VariableResolver variables_{context_, expressions_};
};

}  // namespace sutra::detail
