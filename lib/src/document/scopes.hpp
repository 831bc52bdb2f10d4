// What each name means where it is used. A file that two places name has a scope for each, as the trees around differ.
#pragma once

#include <deque>

#include "base/spelling.hpp"
#include "document/document.hpp"
#include "language/builtins.hpp"

namespace sutra::detail {

struct Scope;

/// A definition as one scope sees it.
struct Entry {
  const Definition* definition = nullptr;
  const Definition* rival = nullptr;  // One of the same name that another included file brings.
  std::string_view name{};
  Table table = Table::conditions;
  const Scope* scope = nullptr;  // Where the names inside it are looked up.
  const Scope* inner = nullptr;  // Of a subtree or behavior.
  const Path* path = nullptr;
  std::size_t number = 0;  // Among all entries, for a pass to keep notes by.
};

using Entries = std::map<std::string_view, Entry>;

/// A block's definitions with those of the files that it includes.
class MergedDefinitions {
 public:
  const PerTable<Entries>& of(const Block& block);

 private:
  std::map<const Block*, PerTable<Entries>> known_;
};

struct Scope {
  const Block* block = nullptr;
  const Scope* parent = nullptr;
  const Path* path = nullptr;
  PerTable<Entries> entries{};
  std::map<std::string_view, const Scope*> states{};
};

struct Lookup {
  const Entry* entry = nullptr;
  const Entry* rival = nullptr;  // A different definition that is just as near.
};

class Scopes {
 public:
  /// Paths go in `paths`, so that they can outlive this. `overrides` may be null.
  Scopes(const Block& root, const Block* overrides, Arena& paths, Report& report);

  /// False if there were more scopes than the limit.
  [[nodiscard]] bool complete() const { return complete_; }
  [[nodiscard]] const Scope& root() const { return scopes_.front(); }
  [[nodiscard]] const std::deque<Scope>& all() const { return scopes_; }
  [[nodiscard]] std::size_t entry_count() const { return entry_count_; }

  [[nodiscard]] Lookup find(const Scope& from, Table table, std::string_view name) const;
  /// The built-in function that a call of this name means here, if it means one.
  [[nodiscard]] std::optional<Builtin> builtin(const Scope& from, std::string_view name) const;
  /// Every name in the table, for a suggestion.
  [[nodiscard]] Names names(Table table) const;

 private:
  [[nodiscard]] Lookup find_in_rules(const Scope& from, Table table, std::string_view name) const;
  Scope& add(const Block& block, const Scope* parent, const Path* path, std::size_t depth);
  bool within_limits(const Block& block, const Path* path, std::size_t depth);

  Arena& paths_;
  Report& report_;
  MergedDefinitions merged_;
  std::deque<Scope> scopes_;
  const Scope* overrides_ = nullptr;
  PerTable<std::map<std::string_view, std::vector<const Entry*>>> lent_;
  mutable std::map<const void*, Lookup> settled_;
  std::size_t entry_count_ = 0;
  bool complete_ = true;
};

/// The innermost scope around `from` that declares the variable, or null.
[[nodiscard]] const Scope* variable_owner(const Scope* from, std::string_view name);

/// Whether two definitions say the same.
[[nodiscard]] bool same_definition(const Definition& a, const Definition& b);

}  // namespace sutra::detail
