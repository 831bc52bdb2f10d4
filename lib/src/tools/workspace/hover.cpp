#include "tools/workspace/hover.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tools/explain/prose.hpp"

namespace sutra::detail {
namespace {

std::string first_lines(const std::string& text) {
  constexpr std::size_t most = 24;
  std::size_t end = 0;
  for (std::size_t line = 0; line < most && end < text.size(); ++line)
    end = std::min(text.find('\n', end), text.size()) + 1;
  return end < text.size() ? text.substr(0, end) + "..." : std::string(trimmed(text));
}

/// What a definition says, if it is short enough to say in a line or is a subtree.
std::string meaning_of(const Symbol& symbol) {
  if (symbol.rules == nullptr || symbol.kind > SymbolKind::option) return {};
  const Wording words(symbol.rules->scopes(), Language::english);
  if (symbol.kind >= SymbolKind::variable) {
    return cat(symbol.kind == SymbolKind::option ? "by default " : "at first ",
               words.value(symbol.written, symbol.name));
  }
  const Entry* entry = symbol.rules->scopes().find(*symbol.scope, static_cast<Table>(symbol.kind), symbol.name).entry;
  if (entry == nullptr || entry->definition->declared) return {};
  const Definition& defined = *entry->definition;
  if (defined.condition) return words.condition(*defined.condition, *entry->scope);
  if (entry->table == Table::values) return words.formula(defined.at);
  if (entry->table == Table::functions) return words.formula(defined.returns());
  std::string text;
  if (entry->table == Table::maps) {
    for (const Syntax& member : defined.at->items()) text += words.write(defined.at.with(member)) + "\n";
  } else if (entry->table == Table::subtrees && entry->inner != nullptr) {
    for (const Node& node : defined.block->lists[Phase::tree]) text += write_prose(node, *entry->inner, words);
  }
  return text;
}

/// Of the innermost node or transition.
std::string english_of(const std::vector<Piece>& around, const Index& index) {
  for (auto piece = around.rbegin(); piece != around.rend() && piece->is != Construct::block; ++piece) {
    const Context* context = index.context_of(*piece->syntax);
    if (context == nullptr || !piece->syntax->is(Tag::object)) continue;
    const Wording words(context->rules->scopes(), Language::english);
    if (const Node* node = piece->is == Construct::node ? context->rules->node_at(*piece->syntax) : nullptr)
      return write_prose(*node, *context->scope, words);
    if (const Edge* edge = edge_at(*context->scope, *piece->syntax)) return words.transition(*edge, *context->scope);
  }
  return {};
}

}  // namespace

std::vector<std::string> parameters_of(const Symbol& function) {
  std::vector<std::string> all;
  if (function.kind == SymbolKind::builtin) {
    for (std::string_view rest = info(*find_builtin(function.name)).parameters; !rest.empty();) {
      const std::size_t end = std::min(rest.find(','), rest.size());
      all.emplace_back(trimmed(rest.substr(0, end)));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  for (const Symbol* parameter : function.parameters)
    all.push_back(parameter->name.empty() ? describe(*parameter->type) : parameter->name);
  return all;
}

std::string declaration_of(const Symbol& symbol) {
  std::string text = cat(word(symbol.kind), " ", symbol.name);
  if (symbol.kind == SymbolKind::function || symbol.kind == SymbolKind::builtin)
    text += cat("(", join(parameters_of(symbol), ", "), ")");
  const bool has_data = symbol.kind >= SymbolKind::event && symbol.kind <= SymbolKind::action;
  const bool has_type = symbol.kind == SymbolKind::function || symbol.kind == SymbolKind::field ||
                        (symbol.kind >= SymbolKind::value && symbol.kind <= SymbolKind::option);
  if (const std::string type = has_data || has_type ? describe(*symbol.type) : ""; !type.empty())
    text += cat(has_data ? " with " : ": ", type);
  if (const std::string outputs = symbol.outputs != nullptr ? describe(*symbol.outputs) : ""; !outputs.empty())
    text += ", giving " + outputs;
  return printable(text);
}

std::string description_of(const Symbol& symbol) {
  if (symbol.kind != SymbolKind::builtin) return std::string(symbol.description);
  const Builtin builtin = *find_builtin(symbol.name);
  std::vector<std::string> parts = parameters_of(symbol);
  if (is_loop(builtin)) parts = {parts[0], "item", parts[1].substr(parts[1].rfind(' ') + 1)};
  if (info(builtin).most == SIZE_MAX || builtin == Builtin::point) parts = {std::string(info(builtin).parameters)};
  parts.resize(3);
  const Phrase& phrase = builtin == Builtin::random ? phrases::random_between : info(builtin).phrase;
  return cat(info(builtin).gives == Gives::flag ? "Whether " : "Gives ",
             fill_phrase(phrase, Language::english, {parts[0], parts[1], parts[2]}), ". For example ",
             info(builtin).example, ".");
}

std::optional<Hover> hover_at(Workspace& workspace, const std::string& path, std::uint32_t offset) {
  Index index(workspace, Index::paths_to_read(workspace, path));
  const Source& source = index.file(path).source();
  std::vector<Piece> around = pieces_around(source, offset);
  const Piece innermost = around.back();
  const bool is_on_key = around.size() > 1 && innermost->key_end > 0 && innermost->key_range().touches(offset);
  Hover hover{is_on_key ? innermost->key_range() : innermost->range()};
  if (is_on_key) around.pop_back();
  if (const auto mentions = index.mentions_at(source, offset); !mentions.empty()) {
    const Symbol& symbol = *mentions.front()->symbol;
    hover = {mentions.front()->place.range, declaration_of(symbol), description_of(symbol),
             first_lines(meaning_of(symbol))};
    // A task's name is all that there is of most nodes to point at.
    if (symbol.kind < SymbolKind::state || symbol.kind > SymbolKind::action || innermost.is == Construct::condition)
      return hover;
  } else if (const KeyRow* row = is_on_key ? around.back().row(innermost->key) : nullptr) {
    hover.description = row->description;
  } else if (innermost->has_items() && !is_on_key) {
    if (offset > innermost->offset + 1) return std::nullopt;
    hover.range.end = hover.range.begin + 1;
  }
  hover.english = first_lines(english_of(around, index));
  return hover.english.empty() && hover.description.empty() && hover.declaration.empty() ? std::nullopt
                                                                                         : std::optional(hover);
}

}  // namespace sutra::detail
