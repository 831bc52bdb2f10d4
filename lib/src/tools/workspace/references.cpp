#include "tools/workspace/references.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/expression.hpp"

namespace sutra::detail {
namespace {

auto order_of(const Place& place) { return std::pair(std::string_view(place.source->name), place.range.begin); }

std::vector<Mention> in_order(std::vector<Mention> mentions) {
  std::stable_sort(mentions.begin(), mentions.end(),
                   [](const Mention& a, const Mention& b) { return order_of(a.place) < order_of(b.place); });
  return mentions;
}

/// Symbols that share a place must share a name, so they make one group.
class Groups {
 public:
  explicit Groups(const Index& index) : mentions(in_order(index.mentions)) {
    for (std::size_t i = 1; i < mentions.size(); ++i) {
      if (order_of(mentions[i].place) == order_of(mentions[i - 1].place))
        leaders_[leader(mentions[i].symbol)] = leader(mentions[i - 1].symbol);
    }
  }

  const Symbol* leader(const Symbol* symbol) {
    const Symbol* top = symbol;
    for (auto next = leaders_.find(top); next != leaders_.end() && next->second != top; next = leaders_.find(top))
      top = next->second;
    return leaders_[symbol] = top;
  }

  [[nodiscard]] std::vector<Mention> all_of(const Symbol* symbol) {
    std::vector<Mention> found;
    const Symbol* wanted = leader(symbol);
    std::copy_if(mentions.begin(), mentions.end(), std::back_inserter(found),
                 [&](const Mention& each) { return leader(each.symbol) == wanted; });
    return found;
  }

  /// What each place means, with no names in it: its kind, and the first place that means the same.
  [[nodiscard]] std::vector<std::pair<SymbolKind, std::size_t>> pattern() {
    std::vector<std::pair<SymbolKind, std::size_t>> all;
    std::map<const Symbol*, std::size_t> firsts;
    for (const Mention& mention : mentions)
      all.emplace_back(mention.symbol->kind, firsts.try_emplace(leader(mention.symbol), all.size()).first->second);
    return all;
  }

  std::vector<Mention> mentions;

 private:
  std::map<const Symbol*, const Symbol*> leaders_;
};

std::vector<Mention> one_for_each_place(const std::vector<Mention>& mentions) {
  std::vector<Mention> kept;
  for (const Mention& mention : mentions) {
    if (kept.empty() || order_of(kept.back().place) != order_of(mention.place)) kept.push_back(mention);
    kept.back().defines = kept.back().defines || mention.defines;
  }
  return kept;
}

std::string named(const Symbol& symbol) { return cat("the ", word(symbol.kind), " ", in_quotes(symbol.name)); }

/// Why some use of the name may be out of sight.
std::optional<Diagnostic> doubt_about(Index& index, const std::vector<Mention>& group) {
  const std::string& name = group.front().symbol->name;
  const auto mend = [](const std::string& place) {
    return Diagnostic{.message = cat(place, " has an error, which may hide a use of this name"),
                      .fix = "mend it first"};
  };
  if (!index.is_complete) return Diagnostic{.message = "these files name each other too often to be searched whole"};
  for (const std::string& path : index.paths()) {
    const File& file = index.file(path);
    if (file.exists() && file.json.errors.has_errors() && file.source().text.find(name) != std::string::npos)
      return mend(path);
  }
  for (const Mention& mention : group) {
    if (!mention.rules->is_whole) return mend(cat(mention.rules->root.source->name, ", or a file that it names,"));
  }
  for (const JsonRef& text : index.expressions) {
    if (expression_of(text) == nullptr && text->text().find(name) != std::string_view::npos)
      return mend(short_place(place_of(text)));
  }
  return std::nullopt;
}

bool is_sent_by_engine(SymbolKind kind, std::string_view name) {
  return kind == SymbolKind::event && name.starts_with("changed:");
}

std::optional<Diagnostic> objection_to(const std::vector<Mention>& group) {
  const Symbol& first = *group.front().symbol;
  const auto any = [&group](auto test) { return std::any_of(group.begin(), group.end(), test); };
  if (first.kind == SymbolKind::file)
    return Diagnostic{.message = "this is the name of a file", .fix = "rename the file"};
  if (first.kind == SymbolKind::builtin || is_sent_by_engine(first.kind, first.name) ||
      (first.kind == SymbolKind::local && !any([](const Mention& each) { return each.defines; })))
    return Diagnostic{.message = cat(in_quotes(first.name), " is a word of the language")};
  if (first.kind == SymbolKind::field || any([](const Mention& each) { return each.symbol->of_game; }))
    return Diagnostic{.message = cat(named(first), " has its name from the game"),
                      .fix = "rename it in the game's code"};
  if (first.kind <= SymbolKind::value && !any([](const Mention& each) { return each.symbol->written; }))
    return Diagnostic{.message = cat(named(first), " is not defined in these files")};
  if (any([](const Mention& each) { return each.symbol->is_untraced; }))
    return Diagnostic{.message = cat(named(first), " is in a definition that replaces, or is replaced by, another")};
  return std::nullopt;
}

/// A variable may not have the name of a condition or a value, even where no use would be in doubt.
bool clashes(const Symbol& renamed, std::string_view name, const Index& index) {
  const auto is_bare = [](SymbolKind kind) { return kind == SymbolKind::condition || kind == SymbolKind::value; };
  return std::any_of(index.mentions.begin(), index.mentions.end(), [&](const Mention& each) {
    const SymbolKind kind = each.symbol->kind;
    return each.symbol->name == name &&
           (renamed.kind == SymbolKind::variable ? is_bare(kind)
                                                 : is_bare(renamed.kind) && kind == SymbolKind::variable);
  });
}

std::size_t count_broken(const Index& index) {
  return static_cast<std::size_t>(std::count_if(index.mentions.begin(), index.mentions.end(),
                                                [](const Mention& each) { return !each.rules->is_whole; }));
}

}  // namespace

std::vector<Place> definitions_at(const Index& index, const Source& source, std::uint32_t offset) {
  std::vector<Mention> found;
  std::set<const Symbol*> with_several;  // An event may have many handlers, and a slot many places.
  for (const Mention* mention : index.mentions_at(source, offset)) {
    const Symbol& symbol = *mention->symbol;
    if (symbol.definition.source != nullptr) found.push_back({symbol.definition});
    if (symbol.kind == SymbolKind::event || symbol.kind == SymbolKind::slot) with_several.insert(&symbol);
  }
  for (const Mention& other : index.mentions) {
    if (other.defines && with_several.contains(other.symbol)) found.push_back(other);
  }
  std::vector<Place> places;
  for (const Mention& mention : one_for_each_place(in_order(std::move(found)))) places.push_back(mention.place);
  return places;
}

std::vector<Mention> references_at(const Index& index, const Source& source, std::uint32_t offset) {
  const auto here = index.mentions_at(source, offset);
  return here.empty() ? std::vector<Mention>() : one_for_each_place(Groups(index).all_of(here.front()->symbol));
}

bool is_only_mention(Index& index, const Source& source, std::uint32_t offset) {
  const std::vector<Mention> all = references_at(index, source, offset);
  return all.size() == 1 && !doubt_about(index, all);
}

Result<TextRange> renamable_at(Index& index, const Source& source, std::uint32_t offset) {
  const auto here = index.mentions_at(source, offset);
  if (here.empty()) return Diagnostic{.message = "there is no name here"};
  const std::vector<Mention> group = Groups(index).all_of(here.front()->symbol);
  if (auto objection = objection_to(group)) return std::move(*objection);
  if (auto doubt = doubt_about(index, group)) return std::move(*doubt);
  return here.front()->place.range;
}

Result<ByName<Splices>> rename(Workspace& workspace, const std::string& path, std::uint32_t offset,
                               std::string_view name) {
  const Paths paths = Index::paths_to_search(workspace, path);
  Index before(workspace, paths);
  const Source& source = before.file(path).source();
  if (const Result<TextRange> start = renamable_at(before, source, offset); !start) return start.diagnostics();
  const Symbol& symbol = *before.mentions_at(source, offset).front()->symbol;
  if (name == symbol.name) return ByName<Splices>();
  const bool is_bare =
      symbol.kind == SymbolKind::function || (symbol.kind >= SymbolKind::value && symbol.kind <= SymbolKind::local);
  if (Report report; (is_bare || trimmed(name).empty()) && !check_name(name, word(symbol.kind), {}, report))
    return report.take();

  Groups groups(before);
  ByName<Splices> edits;
  for (const Mention& mention : one_for_each_place(groups.all_of(&symbol)))
    edits[mention.place.source->name].push_back(replace_in_string(mention.place.range, name));

  std::set<std::string> edited;
  for (const auto& [file, splices] : edits) edited.insert(file);
  if (const std::string alias = workspace.alias_of(edited); !alias.empty())
    return Diagnostic{.message = cat("a file that would change is also named as ", alias, ", through a link"),
                      .fix = "name it by one path everywhere"};

  Workspace trial = workspace;
  for (const auto& [file, splices] : edits) trial.open(file, spliced(before.file(file).source().text, splices));
  const Index after(trial, paths);
  const auto is_renamed = [name](const Mention& each) { return each.symbol->name == name; };
  const auto renamed = std::count_if(after.mentions.begin(), after.mentions.end(), is_renamed) -
                       std::count_if(before.mentions.begin(), before.mentions.end(), is_renamed);
  if (Groups(after).pattern() == groups.pattern() && renamed == std::ssize(groups.all_of(&symbol)) &&
      count_broken(after) == count_broken(before) && !clashes(symbol, name, before) &&
      !is_sent_by_engine(symbol.kind, name))
    return edits;
  return Diagnostic{
      .message = cat("calling ", named(symbol), " ", in_quotes(name), " would change what the rules mean"),
      .fix = "choose a name that is not taken, of letters, digits and _"};
}

}  // namespace sutra::detail
