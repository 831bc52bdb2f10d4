#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "compile/check/checker.hpp"
#include "document/names.hpp"

namespace sutra::detail {

namespace {

template <class T>
Names names_in(const ByName<T>& table) {
  Names names;
  for (const auto& entry : table) names.push_back(entry.first);
  return names;
}

/// The game may read a variable that no rule names, but one that is spelt nearly like the base's was meant to replace
/// it.
void warn_of_missed_variables(const Block& root, Report& report) {
  const ByName<JsonRef>& inherited = root.base.block->variables;
  const NearMisses near(names_in(inherited));
  std::optional<NamesInUse> in_use;
  for (const auto& [name, first] : root.variables) {
    const auto meant = inherited.contains(name) ? std::nullopt : near.of(name);
    if (!meant) continue;
    if (!in_use) add_names(root, in_use.emplace());
    if (!(*in_use)[NameUse::mentioned].contains(name))
      report.warning("unused", where_key(first, nullptr),
                     cat("the variable ", in_quotes(name), " is never used, and replaces none of the base's"),
                     did_you_mean(name, *meant));
  }
}

}  // namespace

void warn_of_unused(const Scopes& scopes, const CheckResult& checked, Report& report) {
  const Block& root = *scopes.root().block;
  // A file with nothing to run is a library for other files.
  if (root.lists[Phase::tree].empty() && root.lifetime_key().empty()) return;

  if (root.base.block) warn_of_missed_variables(root, report);

  // A file may have several scopes, and a subtree that only lends definitions is used if one of those is.
  std::set<const Definition*> used;
  std::set<const Block*> lenders;
  for (const Scope& scope : scopes.all()) {
    for (const Table table : all_tables) {
      for (const auto& [name, entry] : scope.entries[table]) {
        if (entry.number >= checked.used.size() || !checked.used[entry.number]) continue;
        used.insert(entry.definition);
        for (const Scope* around = &scope; around != nullptr && lenders.insert(around->block).second;)
          around = around->parent;
      }
    }
  }
  for (std::size_t i = 0; i < scopes.all().size(); ++i) {
    const Scope& scope = scopes.all()[i];
    for (const Table table : all_tables) {
      // The game may attach any behavior of the root's.
      if (table == Table::behaviors && scope.parent == nullptr) continue;
      for (const auto& [name, definition] : scope.block->definitions[table]) {
        const bool from_a_file = definition.at && definition.at.source == root.at.source;
        if (!from_a_file || !definition.is_real() || used.contains(&definition) ||
            lenders.contains(definition.block.get()))
          continue;
        const Lookup replaced = scopes.find(scope, table, name);
        if (replaced.entry != nullptr && replaced.entry->definition != &definition) continue;
        if (report.full("unused")) return;
        const Block* base = scope.block->base.block.get();
        const bool may_be_misspelt = base != nullptr && !base->definitions[table].contains(name);
        report.warning(
            "unused", where_key(definition.at, scope.entries[table].at(name).path),
            cat("the ", singular(table), " ", in_quotes(name), " is never used"),
            suggest(name, may_be_misspelt ? names_in(base->definitions[table]) : Names(), "use it, or remove it"));
      }
    }
  }
}

}  // namespace sutra::detail
