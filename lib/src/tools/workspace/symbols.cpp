#include "tools/workspace/symbols.hpp"

#include "base/text.hpp"

namespace sutra::detail {

std::string_view word(SymbolKind kind) {
  constexpr auto words = std::to_array<std::string_view>(
      {"condition", "map", "function", "subtree", "behavior", "value", "variable", "name", "option", "state", "slot",
       "shared cooldown", "event", "task", "action", "field", "function", "file"});
  static_assert(words.size() == static_cast<std::size_t>(SymbolKind::file) + 1);
  return words[static_cast<std::size_t>(kind)];
}

std::string describe(const Type& type) {
  constexpr std::size_t most_names = 12;
  std::string text;
  const Type* inner = &type;
  // A list may hold itself.
  for (int depth = 0; inner->item != nullptr && !inner->item->type->name.empty() && depth < 3; ++depth) {
    text += inner->is_map ? "map of " : "list of ";
    inner = inner->item->type;
  }
  Names names = inner->enumerators;
  for (auto field = inner->fields.begin(); field != inner->fields.end() && names.size() <= most_names; ++field)
    names.push_back(field->first);
  if (names.empty()) return text.append(inner->name);
  if (names.size() > most_names) {
    names.resize(most_names);
    names.emplace_back("...");
  }
  return text + (inner->enumerators.empty() ? cat("{", join(names, ", "), "}") : join(names, " | "));
}

Symbol& Symbols::make(SymbolKind kind, std::string_view name) {
  return all.emplace_back(Symbol{.kind = kind,
                                 .name = std::string(name),
                                 .type = &make_type({}, true),
                                 .outputs = kind == SymbolKind::task ? &make_type({}, true) : nullptr,
                                 .number = all.size()});
}

Type& Symbols::make_type(std::string_view name, bool is_open) { return types_.emplace_back(Type{name, is_open}); }

Symbol& Symbols::declared(SymbolKind kind, std::string_view name, const void* at) {
  Symbol*& known = declared_[{at, kind}];
  return *(known = known != nullptr ? known : &make(kind, name));
}

Symbol* Symbols::field(Type& owner, std::string_view name) {
  if (const auto found = owner.fields.find(name); found != owner.fields.end()) return found->second;
  return owner.is_open ? owner.fields[std::string(name)] = &make(SymbolKind::field, name) : nullptr;
}

Symbol& Symbols::item(Type& list) {
  if (list.item != nullptr) return *list.item;
  Symbol& made = make(SymbolKind::field, {});
  if (list.is_open) list.item = &made;
  return made;
}

void Symbols::learn(Symbol& symbol, Type* given) {
  if (given == nullptr || given->name.empty() || !symbol.type->name.empty()) return;
  symbol.type = given;
  has_learnt = true;
}

}  // namespace sutra::detail
