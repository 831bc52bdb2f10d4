#include "tools/workspace/references.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/expression.hpp"
#include "tools/workspace/groups.hpp"

namespace sutra::detail {
namespace {

std::vector<Mention> one_for_each_place(const std::vector<Mention>& mentions) {
  std::vector<Mention> kept;
  for (const Mention& mention : mentions) {
    if (kept.empty() || !share_place(kept.back(), mention)) kept.push_back(mention);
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
    if (mention.rules != nullptr && !mention.rules->is_whole)
      return mend(cat(mention.rules->root.source->name, ", or a file that it names,"));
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
  if (any([](const Mention& each) { return is_field(each) || each.symbol->of_game; }))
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
  return static_cast<std::size_t>(std::count_if(index.mentions.begin(), index.mentions.end(), [](const Mention& each) {
    return each.rules != nullptr && !each.rules->is_whole && !is_field(each);
  }));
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
  // An editor tells of a change on disk a little after it happens, and a rename must miss no file.
  if (workspace.is_watched) workspace.scan();
  std::unique_ptr<Index> index = Index::for_uses(workspace, path, offset);
  Index& before = *index;
  const Source& source = before.file(path).source();
  if (const Result<TextRange> start = renamable_at(before, source, offset); !start) return start.diagnostics();
  const Symbol& symbol = *before.mentions_at(source, offset).front()->symbol;
  if (name == symbol.name) return ByName<Splices>();
  const bool is_bare =
      symbol.kind == SymbolKind::function || (symbol.kind >= SymbolKind::value && symbol.kind <= SymbolKind::local);
  if (Report report; (is_bare || trimmed(name).empty()) && !check_name(name, word(symbol.kind), {}, report))
    return report.take();

  Groups groups(before);
  const std::vector<Mention> uses = groups.all_of(&symbol);
  ByName<Splices> edits;
  for (const Mention& mention : one_for_each_place(uses))
    edits[mention.place.source->name].push_back(replace_in_string(mention.place.range, name));

  std::set<std::string> edited;
  for (const auto& [file, splices] : edits) edited.insert(file);
  if (const std::string alias = workspace.alias_of(edited); !alias.empty())
    return Diagnostic{.message = cat("a file that would change is also named as ", alias, ", through a link"),
                      .fix = "name it by one path everywhere"};

  const auto count_named = [name](const Index& some) {
    return std::count_if(some.mentions.begin(), some.mentions.end(),
                         [name](const Mention& each) { return each.symbol->name == name && !is_field(each); });
  };
  const bool is_taken = clashes(symbol, name, before) || is_sent_by_engine(symbol.kind, name);
  const auto wanted = std::tuple(groups.pattern(), count_named(before) + std::ssize(uses), count_broken(before));
  const std::string old = named(symbol);
  const Paths roots = before.roots();
  ByName<FilePointer> renamed;
  for (const auto& [file, splices] : edits)
    renamed[file] = std::make_shared<File>(File{recover_json(spliced(before.file(file).source().text, splices), file)});
  // A project's index is large, so only one is held at a time.
  index.reset();
  const Index after(workspace, roots, Detail::names, std::move(renamed));
  if (!is_taken && std::tuple(Groups(after).pattern(), count_named(after), count_broken(after)) == wanted) return edits;
  return Diagnostic{.message = cat("calling ", old, " ", in_quotes(name), " would change what the rules mean"),
                    .fix = "choose a name that is not taken, of letters, digits and _"};
}

}  // namespace sutra::detail
