// The names in the strings of rules.
#include "tools/workspace/indexer.hpp"

namespace sutra::detail {
namespace {

void mention_states(ExpressionNames& names, std::string_view path, Construct is, const Context& context) {
  Rulebook& rules = *context.rules;
  std::vector<Symbol*> steps;
  for (const Scope* around = is == Construct::state_path ? nullptr : context.scope; around != nullptr && steps.empty();
       around = is == Construct::own_state ? nullptr : around->parent)
    steps = rules.states_from(*around, path);
  if (!steps.empty() || is == Construct::own_state) return names.dotted(steps);
  // A `goto` in a subtree or a behavior asks the machines around whoever runs that.
  for (const std::vector<Symbol*>& each : rules.states_ending(path)) names.dotted(each);
}

}  // namespace

void Indexer::visit_file_name(const JsonRef& string, Construct is, Context context) {
  Symbol& file = context.rules->named(SymbolKind::file, relative_to(string.source->name, string->text()));
  const JsonRef root = *index_.open(file.name, held_files_);
  if (root) file.definition = {root.source.get(), {root->offset, root->offset}};
  ExpressionNames(index_, context, string, false).mention(file);
  // Only a file that the reader has followed, as it stops at cycles and at the limit of depth.
  const bool is_part = is == Construct::file && context.holder != nullptr && context.holder->kind != SymbolKind::state;
  if (is_part && !context.is_untraced) visit_file(context.scope->block->at, context);
  if (is != Construct::included_file && is != Construct::base_file) return;
  context.is_included = context.is_included || is == Construct::included_file;
  if (const Block* block = context.rules->included_by(*string)) visit_file(block->at, context);
}

void Indexer::visit_string(const JsonRef& string, Construct is, const Context& context) {
  if (names_file(is)) return visit_file_name(string, is, context);
  Rulebook& rules = *context.rules;
  const std::string_view text = string->text();
  ExpressionNames names(index_, context, string, false);
  const auto definition = [&](Table table) {
    Symbol* found = rules.definition(table, text, *context.scope);
    names.mention(found != nullptr ? *found : rules.named(symbol_kind(table), text));
  };
  if (is == Construct::condition) {
    if (rules.definition(Table::conditions, text, *context.scope) != nullptr || !names.is_expression())
      return definition(Table::conditions);
    index_.expressions.push_back(string);
    names.expression(parsed_once(string).tree);
  } else if (is == Construct::expression) {
    index_.expressions.push_back(string);
    Type* type = names.expression(parsed_once(string).tree);
    if (context.holder != nullptr) index_.symbols.learn(*context.holder, type);
  } else if (is == Construct::target) {
    Symbol* written = names.target();
    if (written != nullptr && context.holder != nullptr) index_.symbols.learn(*written, context.holder->type);
  } else if (is == Construct::map_name || is == Construct::subtree_name || is == Construct::behavior_name) {
    definition(is == Construct::map_name ? Table::maps
                                         : (is == Construct::subtree_name ? Table::subtrees : Table::behaviors));
  } else if (is == Construct::behavior_id) {
    // An id is its behavior's name unless another is given.
    for (Symbol* behavior : rules.all_called(SymbolKind::behavior, text)) names.mention(*behavior);
  } else if (is == Construct::own_state || is == Construct::nearest_state || is == Construct::state_path) {
    if (text != "*" || string->key == "to" || is != Construct::own_state) mention_states(names, text, is, context);
  } else if (is == Construct::action_name || is == Construct::task_name) {
    names.mention(rules.named(is == Construct::task_name ? SymbolKind::task : SymbolKind::action, text));
  } else if (is == Construct::event_name || is == Construct::cooldown_name) {
    names.mention(rules.named(is == Construct::event_name ? SymbolKind::event : SymbolKind::cooldown, text));
  } else if (is == Construct::slot_name) {
    names.mention(rules.slot(*context.scope, text), 0, SIZE_MAX, true);
  } else if (is == Construct::item_name || is == Construct::parameter) {
    names.mention(index_.symbols.declared(SymbolKind::local, text, string.syntax), 0, SIZE_MAX, true);
  } else if (is == Construct::attribute_name) {
    names.property(*rules.entity);
  } else if (is == Construct::node_path) {
    visit_node_path(string, context);
  }
}

}  // namespace sutra::detail
