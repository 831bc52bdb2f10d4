#include "tools/workspace/expression_names.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/targets.hpp"

namespace sutra::detail {

using Form = Expression::Form;

ExpressionNames::ExpressionNames(Index& index, const Context& context, const JsonRef& json, bool in_key)
    : index_(index),
      context_(context),
      json_(json),
      in_key_(in_key),
      text_(in_key ? json->key : json->text()),
      places_(std::in_place, *json.source, in_key ? json->key_range() : json->range(), text_) {}

void ExpressionNames::mention(Symbol& symbol, std::size_t begin, std::size_t end, bool defines) {
  if (!places_) return;
  const Place place{json_.source.get(), places_->range(shift_ + begin, end == SIZE_MAX ? end : shift_ + end)};
  if (defines && symbol.definition.source == nullptr) symbol.definition = place;
  index_.mentions.push_back({place, &symbol, context_.rules, defines});
}

void ExpressionNames::dotted(const std::vector<Symbol*>& steps, std::size_t begin) {
  for (Symbol* each : steps) {
    mention(*each, begin, begin + each->name.size());
    begin += each->name.size() + 1;
  }
}

Type* ExpressionNames::plain(std::string_view name) {
  Symbol& holder = index_.symbols.declared(SymbolKind::builtin, name, name.data());
  if (holder.type->name.empty()) holder.type = &index_.symbols.make_type(name);
  return holder.type;
}

Symbol* ExpressionNames::remembered(std::string_view name) {
  for (const LocalName* local = context_.locals; local != nullptr; local = local->outer) {
    if (local->symbol->name == name) return local->symbol;
  }
  Symbol* variable = context_.rules->variable(name, *context_.scope, context_.beginning);
  return variable != nullptr ? variable : context_.rules->definition(Table::values, name, *context_.scope);
}

/// A definition that a first value uses reads the outer variable or the field there, and the block's own variable
/// anywhere else. One text then means both, so they must keep one name.
void ExpressionNames::join_hidden_names(const Symbol& used) {
  const Scope* scope = context_.beginning;
  if (scope == nullptr || used.scope != scope || used.kind > SymbolKind::value || !places_) return;
  Rulebook& rules = *context_.rules;
  for (const auto& variable : scope->block->variables) {
    const auto& name = variable.first;
    const auto& written = variable.second;
    const auto reads_it = [&](Table table) {
      const Definitions& all = scope->block->definitions[table];
      return std::any_of(all.begin(), all.end(), [&name](const auto& each) {
        return each.second.at &&
               each.second.at->range().of(each.second.at.source->text).find(name) != std::string_view::npos;
      });
    };
    Symbol* hidden = rules.variable(name, *scope, scope);
    if (hidden == nullptr && written->range().touches(json_->offset))
      hidden = index_.symbols.field(*rules.entity, name);
    if (hidden != nullptr && (reads_it(Table::values) || reads_it(Table::functions) || reads_it(Table::conditions)))
      ExpressionNames(index_, context_, written, true).mention(*hidden);
  }
}

bool ExpressionNames::is_expression() {
  return looks_like_expression(text_) || remembered(first_name(text_)) != nullptr;
}

Type* ExpressionNames::root(std::string_view name) {
  if (name == "entity") return context_.rules->entity;
  if (name == "game") return context_.rules->game;
  if (name == "event") return context_.event != nullptr ? context_.event->type : nullptr;
  if (name != "clock") return nullptr;
  Type* clock = plain("clock");
  for (const auto& [key, description] :
       {std::pair("time", "The seconds that this entity has been ticked for."),
        std::pair("dt", "The length of this tick, in seconds."), std::pair("tick", "The number of this tick.")}) {
    if (clock->fields.contains(key)) continue;
    Symbol& field = *(clock->fields[key] = &index_.symbols.make(SymbolKind::field, key));
    field.type = plain("number");
    field.description = description;
  }
  return clock;
}

Symbol* ExpressionNames::step(Type* owner, std::string_view key, std::size_t at) {
  if (owner == nullptr || key.empty()) return nullptr;
  if (owner->is_map || is_digit(key.front())) return &index_.symbols.item(*owner);
  Symbol* field = index_.symbols.field(*owner, key);
  if (field != nullptr) mention(*field, at, at + key.size());
  return field;
}

Type* ExpressionNames::name(const Expression& written, bool starts_path) {
  if (written.text.ends_with(cursor_mark)) {
    at_cursor.is = AtCursor::Is::name;
    at_cursor.locals = context_.locals;
    return nullptr;
  }
  const bool is_root = is_root_word(written.text);
  if (is_root) return root(written.text);
  Symbol* found = remembered(written.text);
  if (found == nullptr && !starts_path && written.text != context_.own_condition)
    found = context_.rules->definition(Table::conditions, written.text, *context_.scope);
  if (found != nullptr)
    mention(*found, written.at, written.at + written.text.size());
  else
    found = step(context_.rules->entity, written.text, written.at);
  if (found == nullptr) return nullptr;
  join_hidden_names(*found);
  return found->kind == SymbolKind::condition ? plain("boolean") : found->type;
}

Type* ExpressionNames::member(const Expression& written, std::string_view key, std::size_t at) {
  const Expression& first = written.parts[0];
  Type* owner = first.form == Form::name ? name(first, true) : expression(first);
  const bool is_option = first.form == Form::name && first.text == "options";
  if (key.ends_with(cursor_mark)) {
    at_cursor.is = is_option ? AtCursor::Is::option : AtCursor::Is::member;
    at_cursor.type = owner;
    return nullptr;
  }
  if (is_option) {
    const std::vector<Symbol*> options = context_.rules->options(key, *context_.scope);
    for (Symbol* option : options) mention(*option, at, at + key.size());
    return options.empty() ? nullptr : options.front()->type;
  }
  if (key == "length" && (owner == nullptr || !owner->fields.contains(key))) return plain("number");
  const Symbol* field = step(owner, key, at);
  return field != nullptr ? field->type : nullptr;
}

Type* ExpressionNames::lambda(const Expression& written, Type* list) {
  Symbol& item = places_ ? index_.symbols.declared(SymbolKind::local, written.text, &written)
                         : index_.symbols.make(SymbolKind::local, written.text);
  // An item shares its list's type even while nothing is known of it, so that the fields of one are those of all.
  if (list != nullptr) item.type = index_.symbols.item(*list).type;
  mention(item, written.at, written.at + written.text.size(), true);
  const Override inner(context_.locals, &index_.locals.emplace_back(LocalName{&item, context_.locals}));
  return expression(written.parts[0]);
}

Type* ExpressionNames::builtin_result(const BuiltinDescriptor& builtin, Type* first, Type* last) {
  switch (builtin.gives) {
    case Gives::flag: return plain("boolean");
    case Gives::number:
    case Gives::random_number: return plain("number");
    case Gives::text: return plain("text");
    case Gives::item:
    case Gives::random_item: return first != nullptr ? index_.symbols.item(*first).type : nullptr;
    case Gives::list: break;
    case Gives::point: {
      Type* point = plain("point");
      for (const char* axis : {"x", "y", "z"}) {
        if (!point->fields.contains(axis))
          (point->fields[axis] = &index_.symbols.make(SymbolKind::field, axis))->type = plain("number");
      }
      return point;
    }
  }
  if (builtin.name == info(Builtin::filter).name) return first;
  Type& list = index_.symbols.make_type("list", true);
  if (last != nullptr) index_.symbols.item(list).type = last;
  return &list;
}

Type* ExpressionNames::call(const Expression& written) {
  Rulebook& rules = *context_.rules;
  Symbol* function = rules.definition(Table::functions, written.text, *context_.scope);
  const auto found = find_builtin(written.text);
  const BuiltinDescriptor* builtin =
      found && (!can_be_replaced(*found) || function == nullptr) ? &info(*found) : nullptr;
  if (builtin != nullptr || function == nullptr)
    function = &rules.named(builtin != nullptr ? SymbolKind::builtin : SymbolKind::function, written.text);
  mention(*function, written.at, written.at + written.text.size());
  join_hidden_names(*function);
  const bool takes_path = builtin == &info(Builtin::has) || builtin == &info(Builtin::base);
  Type* first = nullptr;
  Type* last = nullptr;
  for (std::size_t i = 0; i < written.parts.size(); ++i) {
    const Expression& part = written.parts[i];
    const bool was_met = at_cursor.is != AtCursor::Is::nothing;
    if (part.form == Form::lambda)
      last = lambda(part, first);
    else
      last = takes_path && part.form == Form::name ? name(part, true) : expression(part);
    if (i == 0) first = last;
    if (i < function->parameters.size()) index_.symbols.learn(*function->parameters[i], last);
    const bool names_state = builtin == &info(Builtin::in_state) && part.form == Form::literal;
    if (names_state) {
      for (const std::vector<Symbol*>& path : rules.states_ending(part.text)) dotted(path, part.at + 1);
    }
    if (builtin == &info(Builtin::ready) && part.form == Form::literal && !part.text.ends_with(cursor_mark))
      dotted({&rules.named(SymbolKind::cooldown, part.text)}, part.at + 1);
    if (was_met || at_cursor.is == AtCursor::Is::nothing || at_cursor.function != nullptr) continue;
    if (names_state) at_cursor.is = AtCursor::Is::state;
    at_cursor.function = function;
    at_cursor.argument = i;
  }
  return builtin != nullptr ? builtin_result(*builtin, first, last) : function->type;
}

Type* ExpressionNames::operation(const Expression& written) {
  Type* first = nullptr;
  Type* known = nullptr;
  for (const Expression& part : written.parts) {
    Type* type = expression(part);
    const bool is_first = &part == written.parts.data();
    if (is_first) first = type;
    const bool gives_result = written.form != Form::choice || !is_first;
    if (gives_result && type != nullptr && !type->name.empty() && (known == nullptr || !type->fields.empty()))
      known = type;
  }
  const bool compares = written.form == Form::comparison || written.form == Form::contains;
  if (compares && at_cursor.is == AtCursor::Is::text && at_cursor.type == nullptr) at_cursor.type = first;
  if (written.form == Form::arithmetic || written.form == Form::minus || written.form == Form::choice ||
      written.form == Form::fallback)
    return known;
  return plain(written.form == Form::list ? "list" : "boolean");
}

Type* ExpressionNames::expression(const Expression& written) {
  if (written.form == Form::name) return name(written, false);
  if (written.form == Form::call) return call(written);
  if (written.form == Form::member) return member(written, written.text, written.at);
  if (written.form == Form::literal) {
    if (written.text.ends_with(cursor_mark)) at_cursor.is = AtCursor::Is::text;
    if (written.value.tag == Tag::string) return plain("text");
    return written.value.is_number() ? plain("number")
                                     : (written.value.tag == Tag::boolean ? plain("boolean") : nullptr);
  }
  if (written.form != Form::index) return operation(written);
  const Expression& first = written.parts[0];
  const Expression& key = written.parts.back();
  if (key.form == Form::literal && key.value.tag == Tag::string) return member(written, key.text, key.at + 1);
  Type* list = first.form == Form::name ? name(first, true) : expression(first);
  expression(key);
  return list != nullptr ? index_.symbols.item(*list).type : nullptr;
}

Symbol* ExpressionNames::target() {
  const Target written = in_key_ ? target_in_key(json_) : target_in_string(json_);
  Symbol* holder = nullptr;
  Type* owner = context_.rules->entity;
  for (const Target::Step& each : written.steps) {
    const std::size_t at = index_of(each.text);
    const bool is_first = &each == written.steps.data();
    if (is_first && written.steps.size() > 1 && is_root_word(each.text)) {
      owner = root(each.text);
      continue;
    }
    if (each.computed) {
      const Override shifted(shift_, at);
      expression(parsed_once(each.computed).tree);
      holder = owner != nullptr ? &index_.symbols.item(*owner) : nullptr;
    } else if (holder = is_first ? remembered(each.text) : nullptr; holder != nullptr) {
      mention(*holder, at, at + each.text.size());
    } else {
      holder = step(owner, each.text, at);
    }
    owner = holder != nullptr ? holder->type : nullptr;
  }
  return holder;
}

Symbol* ExpressionNames::property(Type& owner) {
  Symbol* holder = nullptr;
  Type* next = &owner;
  for (const std::string_view key : split_property(text_)) {
    holder = step(next, key, index_of(key));
    next = holder != nullptr ? holder->type : nullptr;
  }
  return holder;
}

}  // namespace sutra::detail
