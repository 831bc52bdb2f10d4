#include "tools/workspace/contents.hpp"

#include "base/scope.hpp"
#include "base/text.hpp"
#include "tools/explain/wording.hpp"

namespace sutra::detail {
namespace {

std::optional<SymbolKind> kind_in(Construct table) {
  if (const auto definitions = table_of(table)) return symbol_kind(*definitions);
  if (table == Construct::variables) return SymbolKind::variable;
  if (table == Construct::options) return SymbolKind::option;
  if (table == Construct::attributes) return SymbolKind::field;
  if (table == Construct::states) return SymbolKind::state;
  if (table == Construct::held_files) return SymbolKind::file;
  return table == Construct::handlers ? std::optional(SymbolKind::event) : std::nullopt;
}

class Contents {
 public:
  explicit Contents(const Index& index) : index_(index) {}

  /// Adds the value's own heading, or if it has none, those of what it holds.
  void add(Piece piece, std::vector<ContentsEntry>& headings) {
    // No one reads an outline deeper than this, and some editors cannot parse one.
    constexpr std::size_t most_levels = 100;
    const Override deeper(depth_, depth_ + 1);
    if (depth_ > most_levels) return;
    std::string name = piece->is(Tag::object) ? name_of(piece) : "";
    std::vector<ContentsEntry>* into = &headings;
    if (!name.empty())
      into =
          &headings.emplace_back(ContentsEntry{std::move(name), {}, piece->range(), {piece->offset, piece->offset + 1}})
               .inner;
    for (const Syntax* item : in_file_order(*piece.syntax)) {
      const Piece child = piece.child(*item);
      const auto kind = kind_in(piece.is);
      const bool is_part = piece->is(Tag::object) && (has_fixed_keys(child.is) || kind_in(child.is)) &&
                           (piece.is == Construct::block || piece.is == Construct::slots || item->key == "else" ||
                            item->key == "finally" || item->key == "rules" || item->key == "files");
      if (piece->is(Tag::object) && (kind || is_part)) {
        const std::string title = trimmed(item->key).empty() ? "\"\"" : printable(item->key);
        add(child, into->emplace_back(ContentsEntry{title, kind, item->whole_range(), item->key_range()}).inner);
      } else if (has_fixed_keys(child.is) || child.is == Construct::slots) {
        steps_ = piece.is == Construct::scenario ? 0 : steps_;
        add(child, *into);
      }
    }
  }

 private:
  std::string name_of(Piece piece) {
    const std::string_view own = trimmed(piece.text("name"));
    if (piece.is == Construct::scenario) return own.empty() ? "scenario" : printable(own);
    if (piece.is == Construct::step)
      return cat("step ", std::to_string(++steps_), own.empty() ? "" : ": ", printable(own));
    const Context* context = index_.context_of(*piece.syntax);
    if (context == nullptr) return {};
    const Wording words(context->rules->scopes(), Language::english);
    if (const Node* node = piece.is == Construct::node ? context->rules->node_at(*piece.syntax) : nullptr)
      return node->is_remark() ? "" : std::string(trimmed(words.headline(*node, *context->scope)));
    const Edge* edge = piece.is == Construct::transition ? edge_at(*context->scope, *piece.syntax) : nullptr;
    return edge != nullptr ? words.transition(*edge, *context->scope) : "";
  }

  const Index& index_;
  std::size_t steps_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

std::vector<ContentsEntry> contents_of(Workspace& workspace, const std::string& path) {
  Index index(workspace, {workspace.roots_of(path).front()});
  std::vector<ContentsEntry> headings;
  Contents(index).add(index.file(path).root(), headings);
  return headings;
}

}  // namespace sutra::detail
