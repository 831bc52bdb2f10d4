// What each name means where it is used. A file that two places name has a scope for each, as the trees around differ.
#pragma once

#include <deque>

#include "base/spelling.hpp"
#include "document/merging.hpp"
#include "language/builtins.hpp"

namespace sutra::detail {

struct Scope {
  const Block* block = nullptr;
  const Scope* parent = nullptr;
  const Path* path = nullptr;
  /// The root has all of its own. Another scope gets one that an earlier scope includes too when it is looked up.
  mutable PerTable<Entries> entries{};
  bool has_all_entries = true;
  std::size_t depth = 0;
  std::map<std::string_view, const Scope*> states{};
};

struct Lookup {
  const Entry* entry = nullptr;
  const Entry* rival = nullptr;  // A different definition that is just as near.
};

class Scopes {
 public:
  enum class Included : std::uint8_t { when_looked_up, at_once };

  /// Paths go in `paths`, so that they can outlive this. `overrides` may be null.
  Scopes(const Block& root, const Block* overrides, Arena& paths, Report& report,
         Included included = Included::when_looked_up);

  /// False if there were more scopes than the limit.
  [[nodiscard]] bool complete() const { return complete_; }
  [[nodiscard]] const Scope& root() const { return scopes_.front(); }
  /// A look-up may add to these, and to the entries.
  [[nodiscard]] const std::deque<Scope>& all() const { return scopes_; }
  [[nodiscard]] std::size_t entry_count() const { return entry_count_; }

  [[nodiscard]] Lookup find(const Scope& from, Table table, std::string_view name) const;
  /// What the name means in this very scope, or null.
  [[nodiscard]] const Entry* find_own(const Scope& scope, Table table, std::string_view name) const;
  /// The built-in function that a call of this name means here, if it means one.
  [[nodiscard]] std::optional<Builtin> builtin(const Scope& from, std::string_view name) const;
  /// Every name in the table, for a suggestion.
  [[nodiscard]] Names names(Table table) const;

 private:
  [[nodiscard]] Lookup find_in_rules(const Scope& from, Table table, std::string_view name) const;
  Scope& add(const Block& block, const Scope* parent, const Path* path, std::size_t depth) const;
  void take_entries(Scope& scope) const;
  void place(Entry& entry, const Scope& scope, const Path* table_path) const;
  bool within_limits(const Block& block, const Path* path, std::size_t depth) const;

  Arena& paths_;
  Report& report_;
  Included included_;
  mutable MergedDefinitions merged_;
  mutable std::deque<Scope> scopes_;
  const Scope* overrides_ = nullptr;
  mutable PerTable<std::map<std::string_view, std::vector<const Entry*>>> lent_;
  mutable std::map<const void*, Lookup> settled_;
  mutable std::size_t entry_count_ = 0;
  mutable bool complete_ = true;
  bool lending_ = true;  // What is added on a look-up has been lent by an earlier scope.
};

/// The innermost scope around `from` that declares the variable, or null.
[[nodiscard]] const Scope* variable_owner(const Scope* from, std::string_view name);

}  // namespace sutra::detail
