#include "tools/workspace/indexer.hpp"

#include <sutra/limits.hpp>

#include "base/text.hpp"
#include "document/inheritance.hpp"

namespace sutra::detail {
namespace {

std::string_view type_name(const Syntax& value) {
  if (value.cell.is_number()) return "number";
  if (value.has_items()) return value.is(Tag::list) ? "list" : "object";
  if (value.is(Tag::null)) return "";
  return value.is(Tag::string) ? "text" : "boolean";
}

/// What a node, a `use` entry or an event gives its data or options to.
Symbol* called_by(Piece object, const Context& context) {
  Rulebook& rules = *context.rules;
  if (object.is == Construct::use || object.is == Construct::attachment)
    return rules.definition(Table::behaviors, object.text("name"), *context.scope);
  if (object.is == Construct::send) return &rules.named(SymbolKind::event, object.text("name"));
  for (const auto& [word, kind] : {std::pair("task", SymbolKind::task), std::pair("action", SymbolKind::action),
                                   std::pair("emit", SymbolKind::event)}) {
    if (object.is == Construct::node && !object.text(word).empty()) return &rules.named(kind, object.text(word));
    const std::string_view expected = kind == SymbolKind::task ? "start" : word;
    if (object.is == Construct::expected_event && object.text("kind") == expected)
      return &rules.named(kind, object.text("name"));
  }
  if (!object.text("attach").empty()) return rules.definition(Table::behaviors, object.text("attach"), *context.scope);
  return object.member("subtree") != nullptr ? rules.definition(Table::subtrees, object.text("subtree"), *context.scope)
                                             : nullptr;
}

}  // namespace

void Indexer::add_rules(Rulebook& rules) {
  rules.begin_pass();
  work_ = 0;
  visit_file(rules.root, {.rules = &rules, .scope = &rules.scopes().root()});
}

void Indexer::visit_file(const JsonRef& root, Context context) {
  if (root && root->has_items() && visited_.emplace(root.syntax, context.scope).second)
    visit(root, piece_of(*root, Construct::rules).is, context);
}

void Indexer::visit(const JsonRef& json, Construct is, Context context) {
  if (is == Construct::note || is == Construct::declaration) return;
  // Files that are each named in many places multiply.
  if (++work_ > limits::terms) {
    index_.is_complete = false;
    return;
  }
  const Piece piece{json.syntax, is};
  if (is == Construct::value && context.holder != nullptr) {
    Type& type = *(context.fields = context.holder->type);
    if (type.is_open && type.name.empty() && !json->is(Tag::null)) {
      type.name = type_name(*json);
      index_.symbols.has_learnt = true;
    }
    if (json->is(Tag::list)) context.holder = &index_.symbols.item(type);
  }
  // A base that is only nodes is a `tree`.
  if (is == Construct::node) {
    for (const Heir* heir = std::exchange(context.heirs, nullptr); heir != nullptr; heir = heir->next) {
      if (replaces(*heir->written, *find_row(Construct::block, "tree"))) return;
    }
  }
  if (json->is(Tag::object) && has_fixed_keys(is)) enter_object(json, piece, context);
  index_.note_context(*json.syntax, context);
  if (json->is(Tag::string)) return visit_string(json, is, context);
  if (is == Construct::expectation && json->items().size() == 2 && json->items()[0].is(Tag::string))
    visit_expected(json.with(json->items()[1]), json->items()[0].text(), context);
  for (const Syntax& item : json->items()) {
    if (json->is(Tag::object))
      visit_member(json.with(item), piece, context);
    else
      visit(json.with(item), piece.child(item).is, context);
  }
}

void Indexer::visit_member(const JsonRef& member, Piece object, Context context) {
  const Construct is = object.child(*member).is;
  if (object.is == Construct::block) {
    const bool leads_on = is == Construct::included_file || is == Construct::base_file;
    if (context.is_included && !table_of(is) && !leads_on) return;
    if (!leads_on) context.is_included = false;
    if (is == Construct::base_file)
      context.heirs = &index_.heirs.emplace_back(Heir{object.syntax, context.heirs});
    else if (context.heirs != nullptr)
      return visit_inherited(member, object, context);
  }
  if (object.is == Construct::step && member->key == "reload") return;
  if (has_fixed_keys(object.is)) {
    enter_fixed_key(member, object, context);
  } else if (is_value(object.is)) {
    const bool is_path =
        object.is <= Construct::game && object.is != Construct::value && first_name(member->key) != member->key;
    Symbol* field =
        context.fields != nullptr && !is_path ? index_.symbols.field(*context.fields, member->key) : nullptr;
    if (field != nullptr) ExpressionNames(index_, context, member, true).mention(*field);
    if (is_path && context.fields != nullptr)
      field = ExpressionNames(index_, context, member, true).property(*context.fields);
    context.holder = field;
    context.fields = nullptr;
  } else if (has_named_keys(object.is)) {
    enter_named_key(member, object.is, context);
  }
  visit(member, is, context);
}

void Indexer::visit_inherited(const JsonRef& member, Piece block, Context context) {
  const KeyRow* row = block.row(member->key);
  const auto is_replaced = [row, heirs = std::exchange(context.heirs, nullptr)](std::string_view name) {
    for (const Heir* heir = heirs; heir != nullptr; heir = heir->next) {
      if (replaces(*heir->written, *row, name)) return true;
    }
    return false;
  };
  if (row == nullptr) return;
  if (!is_inherited_by_name(*row) || !member->is(Tag::object))
    return is_replaced({}) ? void() : visit_member(member, block, context);
  const Piece table = block.child(*member);
  enter_fixed_key(member, block, context);
  for (const Syntax& entry : member->items()) {
    if (is_replaced(entry.key))
      mention_replaced(member.with(entry), table.is, context);
    else
      visit_member(member.with(entry), table, context);
  }
}

/// What an heir replaces shares its name with the replacement, so a rename must change both.
void Indexer::mention_replaced(const JsonRef& entry, Construct table, const Context& context) {
  Rulebook& rules = *context.rules;
  const Block& whole = *context.scope->block;
  Symbol* winner = nullptr;
  if (const auto definitions = table_of(table)) winner = rules.definition(*definitions, entry->key, *context.scope);
  if (table == Construct::variables) winner = rules.variable(entry->key, *context.scope);
  if (table == Construct::handlers) winner = &rules.named(SymbolKind::event, entry->key);
  if (table == Construct::options && whole.options.contains(entry->key))
    winner = rules.options(entry->key, *context.scope).front();
  if (table == Construct::states && whole.states.contains(entry->key))
    winner = rules.states_from(*context.scope, entry->key).front();
  if (winner != nullptr) ExpressionNames(index_, context, entry, true).mention(*winner);
}

void Indexer::add_local(Symbol& symbol, Context& context) {
  context.locals = &index_.locals.emplace_back(LocalName{&symbol, context.locals});
}

void Indexer::enter_object(const JsonRef& json, Piece object, Context& context) {
  Rulebook& rules = *context.rules;
  if (object.is == Construct::node || object.is == Construct::use || object.is == Construct::send ||
      object.is == Construct::attachment || object.is == Construct::expected_event)
    context.called = called_by(object, context);
  if (object.is == Construct::transition && !object.text("on").empty())
    context.event = &rules.named(SymbolKind::event, object.text("on"));
  if (const Syntax* name = object.is == Construct::expected_event ? object.member("name") : nullptr)
    visit_expected(json.with(*name), object.text("kind"), context);
  if (object.is == Construct::function && context.holder != nullptr) {
    for (Symbol* parameter : context.holder->parameters) add_local(*parameter, context);
  }
  if (object.is == Construct::modifier) {
    Symbol& so_far = index_.symbols.declared(SymbolKind::local, "value", json.syntax);
    so_far.description = "The attribute, after the modifiers that come before this one.";
    add_local(so_far, context);
  }
  if (object.is != Construct::operation) return;
  context.holder = nullptr;
  for (const Syntax& member : json->items()) {
    const Construct is = object.child(member).is;
    if (member.is(Tag::string) && (is == Construct::property || is == Construct::game_property))
      context.holder = ExpressionNames(index_, context, json.with(member), false)
                           .property(is == Construct::property ? *rules.entity : *rules.game);
  }
}

void Indexer::enter_fixed_key(const JsonRef& member, Piece object, Context& context) {
  const Construct expected = object.expects(member->key);
  if (expected == Construct::entity) context.fields = context.rules->entity;
  if (expected == Construct::game) context.fields = context.rules->game;
  if (expected == Construct::data) context.fields = context.called != nullptr ? context.called->type : nullptr;
  if (expected == Construct::given_outputs)
    context.fields = context.called != nullptr ? context.called->outputs : nullptr;
  if (object.is != Construct::computed && object.is != Construct::function && object.is != Construct::operation &&
      object.is != Construct::attribute)
    context.holder = nullptr;
  const Syntax* name = object.is == Construct::node ? object->find("each") : nullptr;
  if (name == nullptr || !name->is(Tag::string)) return;
  Symbol& item = index_.symbols.declared(SymbolKind::local, name->text(), name);
  if (member->key == "do") add_local(item, context);
  if (const Syntax* index = object.member("index"); member->key == "do" && index != nullptr && index->is(Tag::string))
    add_local(index_.symbols.declared(SymbolKind::local, index->text(), index), context);
  if (member->key != "in") return;
  context.holder = &index_.symbols.declared(SymbolKind::local, {}, member.syntax);
  index_.symbols.learn(item, index_.symbols.item(*context.holder->type).type);
}

void Indexer::enter_definition(const JsonRef& member, Table table, Context& context) {
  Rulebook& rules = *context.rules;
  ExpressionNames key(index_, context, member, true);
  const Entry* entry = rules.scopes().find_own(*context.scope, table, member->key);
  const bool counts = entry != nullptr && entry->definition->at.syntax == member.syntax;
  if (context.overrides) key.mention(rules.named(symbol_kind(table), member->key));
  Symbol& own = counts ? rules.symbol_of(*entry) : rules.declared(symbol_kind(table), member, context.scope);
  own.of_game = own.of_game || is_supplied(*member);
  key.mention(own, 0, SIZE_MAX, true);
  // A definition shares its name with those that it overrides or yields to, so a rename must change them all.
  if (entry != nullptr && !counts) key.mention(rules.symbol_of(*entry));
  for (Symbol* beaten :
       context.overrides ? rules.all_called(symbol_kind(table), member->key) : std::span<Symbol* const>())
    key.mention(*beaten);

  const bool is_block = table == Table::subtrees || table == Table::behaviors;
  context = {.rules = &rules,
             .scope = counts && is_block && entry->inner != nullptr ? entry->inner : context.scope,
             .holder = &own,
             .own_condition = table == Table::conditions ? member->key : "",
             .is_untraced = context.is_untraced || (is_block && !counts)};
}

void Indexer::enter_argument(const JsonRef& member, Construct table, Context& context) {
  Rulebook& rules = *context.rules;
  const Symbol* called = context.called;
  if (called == nullptr) return;
  Symbol* found = nullptr;
  if (called->kind == SymbolKind::task && table == Construct::outputs) {
    found = index_.symbols.field(*called->outputs, member->key);
  } else if (const Scope* inner = rules.scope_of(*called, *context.scope)) {
    const auto& declared = table == Construct::outputs ? inner->block->variables : inner->block->options;
    if (table == Construct::slots)
      found = &rules.slot(*inner, member->key);
    else if (const auto each = declared.find(member->key); each != declared.end())
      found =
          &rules.declared(table == Construct::outputs ? SymbolKind::variable : SymbolKind::option, each->second, inner);
  }
  if (found != nullptr) ExpressionNames(index_, context, member, true).mention(*found);
  context.holder = found;
}

void Indexer::enter_named_key(const JsonRef& member, Construct table, Context& context) {
  if (const auto definitions = table_of(table)) return enter_definition(member, *definitions, context);
  Rulebook& rules = *context.rules;
  ExpressionNames key(index_, context, member, true);
  Symbol*& found = context.holder = nullptr;
  bool defines = false;
  if (table == Construct::given_options || table == Construct::outputs || table == Construct::slots)
    return enter_argument(member, table, context);
  if (table == Construct::writes) {
    found = key.target();
    return;
  }
  if (table == Construct::variables || table == Construct::options || table == Construct::states) {
    const auto state = context.scope->states.find(member->key);
    if (table == Construct::states && state != context.scope->states.end() && !context.is_untraced)
      context.scope = state->second;
    const SymbolKind kind = table == Construct::variables ? SymbolKind::variable : SymbolKind::option;
    found = &rules.declared(table == Construct::states ? SymbolKind::state : kind, member, context.scope);
    found->is_untraced = context.is_untraced;
    if (table == Construct::variables) context.beginning = context.scope;
    defines = true;
  } else if (table == Construct::attributes) {
    found = index_.symbols.field(*rules.entity, member->key);
    defines = true;
  } else if (table == Construct::handlers) {
    found = context.event = &rules.named(SymbolKind::event, member->key);
    defines = true;
  } else if (table == Construct::stand_ins) {
    found = context.called = &rules.named(SymbolKind::task, member->key);
  } else if (table == Construct::root_variables) {
    found = rules.variable(member->key, rules.scopes().root());
    // A check may name the variable of any state, behavior or subtree.
    const Names steps = split_property(member->key);
    for (std::size_t i = 0; found == nullptr && i < std::min<std::size_t>(steps.size(), 2); ++i) {
      const auto at = static_cast<std::size_t>(steps[i].data() - member->key.data());
      const auto variables = rules.all_called(SymbolKind::variable, steps[i]);
      for (Symbol* variable : variables) key.dotted({variable}, at);
      if (!variables.empty()) break;
      for (const std::vector<Symbol*>& path : rules.states_ending(steps[i])) key.dotted(path, at);
      for (const SymbolKind kind : {SymbolKind::behavior, SymbolKind::subtree}) {
        for (Symbol* owner : rules.all_called(kind, steps[i])) key.dotted({owner}, at);
      }
    }
  } else if (table == Construct::live_attributes) {
    found = index_.symbols.field(*rules.entity, member->key);
  } else if (table == Construct::assumptions) {
    for (const SymbolKind kind : {SymbolKind::condition, SymbolKind::function, SymbolKind::value}) {
      for (Symbol* assumed : rules.all_called(kind, member->key)) key.mention(*assumed);
    }
  }
  if (found != nullptr) key.mention(*found, 0, SIZE_MAX, defines);
}

}  // namespace sutra::detail
