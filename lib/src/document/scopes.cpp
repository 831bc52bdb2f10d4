#include "document/scopes.hpp"

#include <algorithm>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/json_writer.hpp"
#include "value/literal.hpp"

namespace sutra::detail {

bool same_definition(const Definition& a, const Definition& b) {
  if (&a == &b || (a.block && a.block == b.block)) return true;
  return a.callback == b.callback && a.behavior == b.behavior && !a.in_other_file && !b.in_other_file &&
         to_compact_text(write_definition(a, false)) == to_compact_text(write_definition(b, false));
}

const PerTable<Entries>& MergedDefinitions::of(const Block& block) {
  const auto [known, fresh] = known_.try_emplace(&block);
  PerTable<Entries>& merged = known->second;
  if (!fresh) return merged;
  for (const Include& include : block.includes) {
    for (const Table table : all_tables) {
      for (const auto& [name, entry] : of(*include.block)[table]) {
        Entry& held = merged[table].try_emplace(name, entry).first->second;
        if (!held.definition->is_real())
          held = entry;
        else if (entry.definition->is_real() && !same_definition(*held.definition, *entry.definition))
          held.rival = entry.definition;
      }
    }
  }
  for (const Table table : all_tables) {
    for (const auto& [name, definition] : block.definitions[table]) {
      Entry& held = merged[table].try_emplace(merged[table].end(), name)->second;
      if (held.definition == nullptr || definition.is_real())
        held = {.definition = &definition, .name = name, .table = table};
    }
  }
  return merged;
}

Scopes::Scopes(const Block& root, const Block* overrides, Arena& paths, Report& report)
    : paths_(paths), report_(report) {
  add(root, nullptr, nullptr, 0);
  if (overrides != nullptr) overrides_ = &add(*overrides, &scopes_.front(), nullptr, 0);
}

SUTRA_NOINLINE bool Scopes::within_limits(const Block& block, const Path* path, std::size_t depth) {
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

Scope& Scopes::add(const Block& block, const Scope* parent, const Path* path, std::size_t depth) {
  Scope& scope = scopes_.emplace_back();
  scope.block = &block;
  scope.parent = parent;
  scope.path = path;
  if (!within_limits(block, path, depth)) return scope;
  scope.entries = merged_.of(block);
  for (const Table table : all_tables) {
    if (scope.entries[table].empty()) continue;
    const Path* table_path = paths_.make(Path{path, plural(table)});
    for (auto& [name, entry] : scope.entries[table]) {
      entry.scope = &scope;
      entry.path = paths_.make(Path{table_path, name});
      entry.number = entry_count_++;
      if (entry.definition->block) entry.inner = &add(*entry.definition->block, &scope, entry.path, depth + 1);
      if (parent != nullptr && !entry.definition->assumed) lent_[table][name].push_back(&entry);
    }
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
  const auto found = overrides_->entries[table].find(name);
  if (found == overrides_->entries[table].end()) return own;
  const Definition& given = *found->second.definition;
  // An assumption names no table, so it must not hide a field or a built-in function.
  if (given.assumed && own.entry == nullptr && (table == Table::values || find_builtin(name))) return own;
  return given.is_real() || own.entry == nullptr ? Lookup{&found->second} : own;
}

Lookup Scopes::find_in_rules(const Scope& from, Table table, std::string_view name) const {
  const Entry* declaration = nullptr;
  const auto real_in = [&](const Scope& scope) -> const Entry* {
    const auto found = scope.entries[table].find(name);
    if (found == scope.entries[table].end()) return nullptr;
    if (found->second.definition->is_real()) return &found->second;
    if (declaration == nullptr) declaration = &found->second;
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
  return found && is_later(*found) && find(from, Table::functions, name).entry != nullptr ? std::nullopt : found;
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
