#include <algorithm>

#include "base/text.hpp"
#include "compile/check/checker.hpp"

namespace sutra::detail {

void warn_of_unused(const Scopes& scopes, const CheckResult& checked, Report& report) {
  const Block& root = *scopes.root().block;
  // A file with nothing to run is a library for other files.
  if (root.lists[Phase::tree].empty() && root.lifetime_key().empty()) return;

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
        report.warning("unused", where_key(definition.at, scope.entries[table].at(name).path),
                       cat("the ", singular(table), " ", in_quotes(name), " is never used"), "use it, or remove it");
      }
    }
  }
}

}  // namespace sutra::detail
