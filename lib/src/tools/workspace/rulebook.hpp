// One set of rules as a game would load it, with its vocabulary: what a name means at each place in it.
// It asks the compiler's own scopes, so the two cannot disagree.
#pragma once

#include "document/read/reader.hpp"
#include "tools/workspace/symbols.hpp"

namespace sutra::detail {

/// A vocabulary's names and types. All the rules that name it share them.
struct GameNames {
  GameNames(const JsonRef& vocabulary, Symbols& symbols, bool with_fields);

  Type* entity = nullptr;
  Type* game = nullptr;
  std::map<SymbolKind, ByName<Symbol*>> named;
  std::vector<Mention> mentions;
};

class Rulebook {
 public:
  struct State {
    const Scope* scope;
    const State* parent;  // Null at the top of a machine.
    Symbol* symbol;
  };

  Rulebook(JsonRef root, FileOpener open_file, Symbols& symbols,
           const Function<const GameNames&(const JsonRef& vocabulary)>& names_in);
  Rulebook(const Rulebook&) = delete;
  Rulebook& operator=(const Rulebook&) = delete;
  ~Rulebook() = default;

  /// What this member of a table of the format declares.
  [[nodiscard]] Symbol& declared(SymbolKind kind, const JsonRef& member, const Scope* scope) const;
  /// What goes by its name alone: a task, an action, an event, and whatever the game defines or nothing does.
  [[nodiscard]] Symbol& named(SymbolKind kind, std::string_view name);

  /// Null if neither the rules nor the game have it.
  [[nodiscard]] Symbol* definition(Table table, std::string_view name, const Scope& from);
  [[nodiscard]] Symbol& symbol_of(const Entry& entry);
  /// That of a subtree or behavior as it is named from there, or null.
  [[nodiscard]] const Scope* scope_of(const Symbol& called, const Scope& from) const;
  /// In any scope. This and `states_ending` give all only the first time in a pass, and then a few. That still joins
  /// them for a rename, and a name that a thousand machines share does not get a million mentions.
  [[nodiscard]] std::span<Symbol* const> all_called(SymbolKind kind, std::string_view name);
  /// It passes over the variables of `beginning`, as their first values cannot read them.
  [[nodiscard]] Symbol* variable(std::string_view name, const Scope& from, const Scope* beginning = nullptr) const;
  /// Several if it depends on who calls.
  [[nodiscard]] std::vector<Symbol*> options(std::string_view name, const Scope& from);
  [[nodiscard]] Symbol& slot(const Scope& subtree, std::string_view name);
  [[nodiscard]] const std::map<std::string, Symbol*, std::less<>>& slots_of(const Scope& subtree) {
    return slots_[subtree.block];
  }
  /// The states along a dotted path from a machine. Empty if there is no such path.
  [[nodiscard]] std::vector<Symbol*> states_from(const Scope& machine, std::string_view path) const;
  /// The same for every path that ends so, wherever it starts.
  [[nodiscard]] std::span<const std::vector<Symbol*>> states_ending(std::string_view tail);
  void begin_pass() { given_whole_.clear(); }
  /// The file that this string of an `include` or an `extends` has brought, or null.
  [[nodiscard]] const Block* included_by(const Syntax& path) const;
  [[nodiscard]] const Node* node_at(const Syntax& written) const;

  [[nodiscard]] const Scopes& scopes() const { return *scopes_; }
  [[nodiscard]] const std::deque<State>& states() const { return states_; }
  [[nodiscard]] const ByName<Symbol*>& all_named(SymbolKind kind);

  JsonRef root;
  Type* entity;
  Type* game;
  bool is_whole = true;  // It was read with no error, so nothing has been left out.

 private:
  template <class T>
  std::span<const T> all_or_few(const std::vector<T>& all) {
    return std::span(all).first(given_whole_.insert(&all).second ? all.size() : std::min<std::size_t>(all.size(), 8));
  }
  [[nodiscard]] Symbol* of_vocabulary(SymbolKind kind, std::string_view name) const;
  void gather(const Scope& scope, const State* state);
  void gather_includes(const Block& block);

  Symbols& symbols_;
  const GameNames* vocabulary_ = nullptr;
  Arena paths_;
  Report report_;
  Document document_;
  std::optional<Scopes> scopes_;
  std::map<SymbolKind, ByName<Symbol*>> named_;
  std::map<SymbolKind, ByName<std::vector<Symbol*>>> declared_;
  std::map<const Block*, ByName<Symbol*>> slots_;
  std::map<const Syntax*, const Block*> includes_;
  std::set<const void*> given_whole_;
  ByName<std::vector<std::vector<Symbol*>>> states_by_tail_;
  std::deque<State> states_;
  std::multimap<std::string_view, const State*> states_by_last_word_;
  mutable std::map<const Syntax*, const Node*> nodes_;
};

/// The transition of this scope's own that is written there, or null.
[[nodiscard]] const Edge* edge_at(const Scope& scope, const Syntax& written);
/// The member's name, between its quotes.
[[nodiscard]] Place place_of_key(const JsonRef& member);

}  // namespace sutra::detail
