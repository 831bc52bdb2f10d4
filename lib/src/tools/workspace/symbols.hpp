// The names of rule files: what each stands for, and where it is written.
#pragma once

#include <deque>

#include "document/scopes.hpp"

namespace sutra::detail {

struct Symbol;
struct Type;
class Rulebook;

/// The first six are in the order of Table.
enum class SymbolKind : std::uint8_t {
  condition,
  map,
  function,
  subtree,
  behavior,
  value,
  variable,
  local,  // A parameter, or an item of a list.
  option,
  state,
  slot,
  cooldown,
  event,
  task,
  action,
  field,
  builtin,
  file,
};

[[nodiscard]] constexpr SymbolKind symbol_kind(Table table) { return static_cast<SymbolKind>(table); }
[[nodiscard]] std::string_view word(SymbolKind kind);

struct Place {
  const Source* source = nullptr;
  TextRange range{};
};

struct Symbol {
  SymbolKind kind = SymbolKind::field;
  std::string name{};
  Type* type = nullptr;          // Never null. Of a task, an action or an event, its data; of a function, its result.
  Type* outputs = nullptr;       // Of a task.
  Place definition{};            // Its name there. Nowhere for what is only ever used, such as an action.
  JsonRef written{};             // What stands under that name in the rules.
  const Scope* scope = nullptr;  // Where the names in that are looked up.
  const Rulebook* rules = nullptr;
  std::string_view description{};
  std::vector<Symbol*> parameters{};
  bool of_game = false;      // The game's code has this name too.
  bool is_optional = false;  // Of a field in the vocabulary: data may leave it out.
  bool is_untraced = false;  // It is declared where the rules never look, so its uses cannot be told from others.
  std::size_t mentions = 0;
  std::size_t number = 0;  // Among all the symbols of its index.
};

/// What is known of a value. With a vocabulary that is its C++ type, and otherwise what the files show of it.
struct Type {
  std::string_view name{};  // Empty if nothing is known.
  bool is_open = true;      // It has whatever fields the files mention.
  bool is_map = false;
  ByName<Symbol*> fields{};
  Symbol* item = nullptr;  // Of a list or a map.
  Names enumerators{};
};

/// Such as `list of {x, y}`. Empty if nothing is known.
[[nodiscard]] std::string describe(const Type& type);

struct Mention {
  Place place;
  Symbol* symbol = nullptr;
  /// The same text may mean something else in other rules that take it in. Null in a vocabulary.
  const Rulebook* rules = nullptr;
  bool defines = false;
};

[[nodiscard]] inline bool is_field(const Mention& mention) { return mention.symbol->kind == SymbolKind::field; }

/// Owns the symbols and types of an index.
class Symbols {
 public:
  [[nodiscard]] Symbol& make(SymbolKind kind, std::string_view name);
  [[nodiscard]] Type& make_type(std::string_view name, bool is_open = false);
  /// The one whose name is written at this address of a syntax tree. It is made on the first call.
  [[nodiscard]] Symbol& declared(SymbolKind kind, std::string_view name, const void* at);

  /// Null if it has no such field and cannot gain one.
  [[nodiscard]] Symbol* field(Type& owner, std::string_view name);
  [[nodiscard]] Symbol& item(Type& list);
  /// Takes `given` for the symbol's type, if it says something and nothing is known yet.
  void learn(Symbol& symbol, Type* given);

  bool has_learnt = false;
  std::deque<Symbol> all;

 private:
  std::deque<Type> types_;
  std::map<std::pair<const void*, SymbolKind>, Symbol*> declared_;
};

}  // namespace sutra::detail
