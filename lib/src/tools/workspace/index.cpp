#include "tools/workspace/index.hpp"

#include <algorithm>

#include "tools/workspace/groups.hpp"
#include "tools/workspace/indexer.hpp"

namespace sutra::detail {

Index::Index(Workspace& workspace, const Paths& paths, Detail detail, ByName<FilePointer> instead)
    : workspace_(workspace), roots_(paths), detail_(detail), files_(std::move(instead)) {
  std::vector<JsonRef> scenarios;
  for (const std::string& path : paths) {
    const File& found = file(path);
    if (!found.exists() || found.root().is == Construct::note) continue;
    if (found.root().is == Construct::scenario)
      scenarios.push_back(found.json.root);
    else
      rulebook(found.json.root, {});
  }
  // A variable's type is known only once a write to it has been seen, and that may come after its reads.
  const int most_passes = detail == Detail::types ? 4 : 1;
  for (int pass = 0; pass == 0 || (symbols.has_learnt && pass < most_passes); ++pass) {
    symbols.has_learnt = false;
    mentions.clear();
    expressions.clear();
    contexts_.clear();
    Indexer indexer(*this);
    // A scenario may bring more rules.
    for (std::size_t rules = 0, next = 0; rules < rulebooks_.size() || next < scenarios.size();) {
      if (rules < rulebooks_.size())
        indexer.add_rules(rulebooks_[rules++]);
      else
        indexer.add_scenarios(scenarios[next++]);
    }
  }
  for (const auto& [written, names] : vocabularies_)
    mentions.insert(mentions.end(), names.mentions.begin(), names.mentions.end());
  for (const Mention& mention : mentions) ++mention.symbol->mentions;
}

Paths Index::paths_to_read(Workspace& workspace, const std::string& path) {
  Paths paths{workspace.roots_of(path).front()};
  for (std::string& scenario : workspace.scenarios_of(paths.front())) {
    if (scenario != paths.front()) paths.push_back(std::move(scenario));
  }
  return paths;
}

std::unique_ptr<Index> Index::for_uses(Workspace& workspace, const std::string& path, std::uint32_t offset) {
  if (!workspace.is_watched) workspace.scan();
  std::set<std::string> paths;
  std::set<std::string> searched;
  const auto add_readers_of = [&](const std::string& file) {
    for (std::string& reader : searched.insert(file).second ? workspace.readers_of(file) : Paths())
      paths.insert(std::move(reader));
  };
  auto index = std::make_unique<Index>(workspace, paths_to_read(workspace, path), Detail::names);
  const Source& source = index->file(path).source();
  const auto first = index->mentions_at(source, offset);
  // The name of a parameter or of a list's item means the same under any rules.
  if (!first.empty() && first.front()->symbol->kind == SymbolKind::local) return index;
  const bool may_be_field =
      first.empty() || std::any_of(first.begin(), first.end(), [](const Mention* each) { return is_field(*each); });
  const Detail detail = may_be_field ? Detail::types : Detail::names;
  if (detail == Detail::types) index = std::make_unique<Index>(workspace, Paths(index->roots()));
  add_readers_of(path);
  // Each file that has a use brings the rules that take that file in, and those may have further uses.
  for (;;) {
    const auto here = index->mentions_at(source, offset);
    for (const Mention& use : here.empty() ? std::vector<Mention>() : Groups(*index).all_of(here.front()->symbol))
      add_readers_of(use.place.source->name);
    paths.insert(index->roots().begin(), index->roots().end());
    if (paths.size() == index->roots().size()) return index;
    index = std::make_unique<Index>(workspace, Paths(paths.begin(), paths.end()), detail);
  }
}

const File& Index::file(const std::string& path) {
  FilePointer& known = files_[path];
  return *(known = known ? known : workspace_.file(path));
}

Paths Index::paths() const {
  Paths all;
  for (const auto& [path, opened] : files_) all.push_back(path);
  return all;
}

Result<JsonRef> Index::open(const std::string& path, const JsonRef& held_files) {
  for (const Syntax& held : held_files ? held_files->items() : std::span<const Syntax>()) {
    if (relative_to(held_files.source->name, held.key) == path) return held_files.with(held);
  }
  const File& found = file(path);
  return {found.json.root, found.json.errors};
}

Rulebook& Index::rulebook(const JsonRef& root, const JsonRef& held_files) {
  Rulebook*& known = by_root_[{root.syntax, held_files.syntax}];
  if (known != nullptr) return *known;
  known = &rulebooks_.emplace_back(
      root, [this, held_files](const std::string& path) { return open(path, held_files); }, symbols,
      [this](const JsonRef& vocabulary) -> const GameNames& {
        return vocabularies_.try_emplace(vocabulary.syntax, vocabulary, symbols, detail_ == Detail::types)
            .first->second;
      });
  known->is_whole = known->is_whole && !file(root.source->name).json.errors.has_errors();
  return *known;
}

void Index::note_context(const Syntax& value, const Context& context) {
  if (detail_ == Detail::types) contexts_.try_emplace(&value, context);
}

const Context* Index::context_of(const Syntax& value) const {
  const auto found = contexts_.find(&value);
  return found != contexts_.end() ? &found->second : nullptr;
}

std::vector<const Mention*> Index::mentions_at(const Source& source, std::uint32_t offset) const {
  std::vector<const Mention*> found;
  for (const Mention& mention : mentions) {
    if (mention.place.source != &source || !mention.place.range.touches(offset)) continue;
    // Where two names meet, the cursor is on the second.
    if (!found.empty() && mention.place.range.begin > found.front()->place.range.begin) found.clear();
    if (found.empty() || mention.place.range == found.front()->place.range) found.push_back(&mention);
  }
  return found;
}

}  // namespace sutra::detail
