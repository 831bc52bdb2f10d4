#include "document/scopes.hpp"

#include <algorithm>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"

namespace sutra::detail {

Scopes::Scopes(const Block& root, const Block* overrides, Arena& paths, Report& report, Included included)
    : paths_(paths), report_(report), included_(included) {
  add(root, nullptr, nullptr, 0);
  if (overrides != nullptr) overrides_ = &add(*overrides, &scopes_.front(), nullptr, 0);
  lending_ = false;
}

SUTRA_NOINLINE bool Scopes::within_limits(const Block& block, const Path* path, std::size_t depth) const {
  if (complete_ && (scopes_.size() - 1 > limits::scopes || entry_count_ > limits::nodes || depth > limits::depth)) {
    complete_ = false;
    report_.error(where(block.at, path),
                  cat("counting a file once for each place that names it, the rules pass the limit of ",
                      grouped(limits::scopes), " subtrees, behaviors and states, ", grouped(limits::nodes),
                      " definitions or ", grouped(limits::depth), " levels"),
                  "name each file once, at the root");
  }
  return complete_;
}

SUTRA_NOINLINE void Scopes::take_entries(Scope& scope) const {
  if (included_ == Included::at_once) {
    scope.entries = all_definitions(*scope.block);
    return;
  }
  MergedDefinitions::Merged merged = merged_.first_seen_in(*scope.block);
  scope.entries = std::move(merged.entries);
  scope.has_all_entries = merged.is_all;
}

void Scopes::place(Entry& entry, const Scope& scope, const Path* table_path) const {
  entry.scope = &scope;
  entry.path = paths_.make(Path{table_path, entry.name});
  entry.number = entry_count_++;
  if (entry.definition->block) entry.inner = &add(*entry.definition->block, &scope, entry.path, scope.depth + 1);
  if (lending_ && scope.parent != nullptr && !entry.definition->assumed)
    lent_[entry.table][entry.name].push_back(&entry);
}

const Entry* Scopes::find_own(const Scope& scope, Table table, std::string_view name) const {
  if (const auto found = scope.entries[table].find(name); found != scope.entries[table].end()) return &found->second;
  const Entry included = scope.has_all_entries ? Entry() : find_definition(*scope.block, table, name);
  if (included.definition == nullptr) return nullptr;
  Entry& entry = scope.entries[table][included.name] = included;
  place(entry, scope, paths_.make(Path{scope.path, plural(table)}));
  return &entry;
}

Scope& Scopes::add(const Block& block, const Scope* parent, const Path* path, std::size_t depth) const {
  Scope& scope = scopes_.emplace_back();
  scope.block = &block;
  scope.parent = parent;
  scope.path = path;
  scope.depth = depth;
  if (!within_limits(block, path, depth)) return scope;
  take_entries(scope);
  for (const Table table : all_tables) {
    if (scope.entries[table].empty()) continue;
    const Path* table_path = paths_.make(Path{path, plural(table)});
    for (auto& [name, entry] : scope.entries[table]) place(entry, scope, table_path);
  }
  if (!within_limits(block, path, depth)) return scope;
  const Path* states = block.states.empty() ? nullptr : paths_.make(Path{path, "states"});
  for (const auto& [name, state] : block.states)
    scope.states[name] = &add(*state, &scope, paths_.make(Path{states, name}), depth + 1);
  return scope;
}

Lookup Scopes::find(const Scope& from, Table table, std::string_view name) const {
  const Lookup own = find_in_rules(from, table, name);
  if (overrides_ == nullptr) return own;
  const Entry* found = find_own(*overrides_, table, name);
  if (found == nullptr) return own;
  const Definition& given = *found->definition;
  // An assumption names no table, so it must not hide a field or a built-in function.
  if (given.assumed && own.entry == nullptr && (table == Table::values || find_builtin(name))) return own;
  return given.is_real() || own.entry == nullptr ? Lookup{found} : own;
}

Lookup Scopes::find_in_rules(const Scope& from, Table table, std::string_view name) const {
  const Entry* declaration = nullptr;
  const auto real_in = [&](const Scope& scope) -> const Entry* {
    const Entry* found = find_own(scope, table, name);
    if (found == nullptr || found->definition->is_real()) return found;
    if (declaration == nullptr) declaration = found;
    return nullptr;
  };

  for (const Scope* scope = &from; scope != nullptr; scope = scope->parent) {
    if (const Entry* entry = real_in(*scope)) return {entry};
  }
  const auto lent = lent_[table].find(name);
  if (lent == lent_[table].end()) return {declaration};

  const auto [settled, fresh] = settled_.try_emplace(&lent->second);
  Lookup& result = settled->second;
  for (std::size_t i = 0; fresh && i < lent->second.size() && result.rival == nullptr; ++i) {
    const Entry* entry = lent->second[i];
    if (result.entry == nullptr || !result.entry->definition->is_real())
      result.entry = entry;
    else if (entry->definition->is_real() && !same_definition(*result.entry->definition, *entry->definition))
      result.rival = entry;
  }
  return result.entry->definition->is_real() || declaration == nullptr ? result : Lookup{declaration};
}

std::optional<Builtin> Scopes::builtin(const Scope& from, std::string_view name) const {
  const auto found = find_builtin(name);
  return found && can_be_replaced(*found) && find(from, Table::functions, name).entry != nullptr ? std::nullopt : found;
}

const Scope* variable_owner(const Scope* from, std::string_view name) {
  while (from != nullptr && !from->block->variables.contains(name)) from = from->parent;
  return from;
}

Names Scopes::names(Table table) const {
  Names names;
  for (const auto& [name, entry] : root().entries[table]) names.push_back(name);
  for (const auto& [name, entries] : lent_[table]) names.push_back(name);
  return names;
}

}  // namespace sutra::detail
