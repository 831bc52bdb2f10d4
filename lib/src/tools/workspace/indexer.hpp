// One pass over the files of an index. It hands each value its context, and notes the names in keys and strings.
#pragma once

#include "tools/workspace/expression_names.hpp"

namespace sutra::detail {

class Indexer {
 public:
  explicit Indexer(Index& index) : index_(index) {}

  void add_rules(Rulebook& rules);
  void add_scenarios(const JsonRef& root);

 private:
  void visit(const JsonRef& json, Construct is, Context context);
  void visit_member(const JsonRef& member, Piece object, Context context);
  /// Visits what is left of a key of a base once its heirs have replaced their parts.
  void visit_inherited(const JsonRef& member, Piece block, Context context);
  void mention_replaced(const JsonRef& entry, Construct table, const Context& context);
  void visit_file(const JsonRef& root, Context context);

  // indexer.cpp: the keys of rules
  void enter_object(const JsonRef& json, Piece object, Context& context);
  void enter_fixed_key(const JsonRef& member, Piece object, Context& context);
  void enter_named_key(const JsonRef& member, Construct table, Context& context);
  void enter_definition(const JsonRef& member, Table table, Context& context);
  void enter_argument(const JsonRef& member, Construct table, Context& context);
  void add_local(Symbol& symbol, Context& context);

  // indexer_strings.cpp
  void visit_string(const JsonRef& string, Construct is, const Context& context);
  void visit_file_name(const JsonRef& string, Construct is, Context context);

  // indexer_scenarios.cpp
  void visit_scenario(const JsonRef& json, Context& context);
  void use_rules(const JsonRef& rules, Context& context);
  void visit_expected(const JsonRef& name, std::string_view kind, const Context& context);
  void visit_node_path(const JsonRef& path, const Context& context);

  Index& index_;
  JsonRef held_files_;
  std::set<std::pair<const Syntax*, const Scope*>> visited_;
  std::size_t work_ = 0;
};

}  // namespace sutra::detail
