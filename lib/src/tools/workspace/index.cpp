#include "tools/workspace/index.hpp"

#include <algorithm>

#include "tools/workspace/indexer.hpp"

namespace sutra::detail {

Index::Index(Workspace& workspace, const Paths& paths) : workspace_(workspace) {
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
  constexpr int most_passes = 4;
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
  for (const Mention& mention : mentions) ++mention.symbol->mentions;
}

Paths Index::paths_to_read(Workspace& workspace, const std::string& path) {
  Paths paths{workspace.roots_of(path).front()};
  for (std::string& scenario : workspace.scenarios_of(paths.front())) {
    if (scenario != paths.front()) paths.push_back(std::move(scenario));
  }
  return paths;
}

Paths Index::paths_to_search(Workspace& workspace, const std::string& path) {
  workspace.scan();
  Paths paths = workspace.family_of(path);
  std::erase_if(paths, [&workspace](const std::string& each) { return workspace.roots_of(each).front() != each; });
  return paths;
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
      root, [this, held_files](const std::string& path) { return open(path, held_files); }, symbols);
  known->is_whole = known->is_whole && !file(root.source->name).json.errors.has_errors();
  return *known;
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
