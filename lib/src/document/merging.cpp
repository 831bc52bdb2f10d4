#include "document/merging.hpp"

#include <algorithm>
#include <set>

#include "document/json_writer.hpp"
#include "value/literal.hpp"

namespace sutra::detail {
namespace {

using Answers = std::map<const Block*, Entry>;

Entry find_in(const Block& block, Table table, std::string_view name, Answers& answers) {
  const auto found = block.definitions[table].find(name);
  const Entry own = found != block.definitions[table].end()
                        ? Entry{.definition = &found->second, .name = found->first, .table = table}
                        : Entry();
  if (block.includes.empty() || (own.definition != nullptr && own.definition->is_real())) return own;
  if (const auto known = answers.find(&block); known != answers.end()) return known->second;
  Entry held;
  for (const Include& include : block.includes) {
    const Entry entry = find_in(*include.block, table, name, answers);
    if (entry.definition == nullptr) continue;
    if (held.definition == nullptr || !held.definition->is_real())
      held = entry;
    else if (entry.definition->is_real() && !same_definition(*held.definition, *entry.definition))
      held.rival = entry.definition;
  }
  return answers[&block] = held.definition != nullptr ? held : own;
}

std::vector<const Block*> files_included_by(const Block& block) {
  std::vector<const Block*> files{&block};
  std::set<const Block*> seen;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const Include& include : files[i]->includes) {
      if (seen.insert(include.block.get()).second) files.push_back(include.block.get());
    }
  }
  return {files.begin() + 1, files.end()};
}

std::vector<Entry> own_entries(const Block& block) {
  std::vector<Entry> entries;
  for (const Table table : all_tables) {
    for (const auto& [name, definition] : block.definitions[table])
      entries.push_back({.definition = &definition, .name = name, .table = table});
  }
  return entries;
}

}  // namespace

bool same_definition(const Definition& a, const Definition& b) {
  if (&a == &b || (a.block && a.block == b.block)) return true;
  return a.callback == b.callback && a.behavior == b.behavior && !a.in_other_file && !b.in_other_file &&
         to_compact_text(write_definition(a, false)) == to_compact_text(write_definition(b, false));
}

Entry find_definition(const Block& block, Table table, std::string_view name) {
  Answers answers;
  return find_in(block, table, name, answers);
}

PerTable<Entries> all_definitions(const Block& block) { return MergedDefinitions().first_seen_in(block).entries; }

MergedDefinitions::Merged MergedDefinitions::first_seen_in(const Block& block) {
  const std::vector<const Block*> files =
      block.includes.empty() ? std::vector<const Block*>() : files_included_by(block);
  std::vector<const Block*> met_before;
  for (const Block* file : files) {
    if (unseen_.contains(file))
      met_before.push_back(file);
    else
      unseen_[file] = own_entries(*file);
  }
  Merged merged{.is_all = met_before.empty()};
  // Only a name that stands in several files needs the rules of who wins.
  std::set<std::pair<Table, std::string_view>> contested;
  const auto offer = [&](const Entry& entry) {
    const auto defines = [&entry](const Block* file) { return file->definitions[entry.table].contains(entry.name); };
    Entries& entries = merged.entries[entry.table];
    const std::size_t before = entries.size();
    entries.try_emplace(entries.end(), entry.name, entry);
    if (entries.size() == before || std::any_of(met_before.begin(), met_before.end(), defines))
      contested.emplace(entry.table, entry.name);
  };
  for (const Entry& entry : own_entries(block)) offer(entry);
  for (const Block* file : files) std::for_each(unseen_[file].begin(), unseen_[file].end(), offer);
  for (const auto& [table, name] : contested) merged.entries[table][name] = find_definition(block, table, name);
  for (const Block* file : files) {
    std::erase_if(unseen_[file], [&merged](const Entry& entry) {
      return merged.entries[entry.table][entry.name].definition == entry.definition;
    });
  }
  return merged;
}

}  // namespace sutra::detail
