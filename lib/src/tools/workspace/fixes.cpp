#include "tools/workspace/fixes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/expression.hpp"
#include "tools/workspace/references.hpp"

namespace sutra::detail {
namespace {

class Fixer {
 public:
  Fixer(const Diagnostic& diagnostic, const File& file, Workspace& workspace)
      : workspace_(workspace),
        diagnostic_(diagnostic),
        file_(file),
        source_(file.source()),
        range_(range_of(diagnostic, source_)),
        around_(pieces_around(source_, range_.begin)),
        fixes_(fixes_in(diagnostic, file)) {}

  std::vector<Fix> run() {
    if (!file_.json.errors.has_errors()) {
      uncomputed_text();
      library_with_it();
      unused_definition();
      silence();
    }
    return std::move(fixes_);
  }

 private:
  void offer(const Repair& repair) {
    if (std::optional<Fix> fix = fix_from(repair, file_, range_.begin)) fixes_.push_back(std::move(*fix));
  }

  /// Text that is refused where a value belongs, and that reads as an expression, was probably meant as one.
  void uncomputed_text() {
    const Piece value = around_.back();
    if (diagnostic_.severity == Severity::error && fixes_.empty() && value.is == Construct::value &&
        value->is(Tag::string) && parse_expression(value->text()).mistake.empty())
      offer(repair::wrap_value("$expr"));
  }

  /// A subtree, a map or a behavior that is not defined may be in a library beside the file.
  void library_with_it() {
    const Piece named = around_.back();
    const std::string_view table = named.is == Construct::subtree_name    ? "subtrees"
                                   : named.is == Construct::behavior_name ? "behaviors"
                                   : named.is == Construct::map_name      ? "maps"
                                                                          : "";
    const auto block = root_block(around_);
    if (table.empty() || !block || !named->is(Tag::string) || !diagnostic_.message.starts_with("there is no")) return;
    for (const std::string& path : workspace_.files_near(source_.name)) {
      if (path == source_.name || !workspace_.is_included(path)) continue;
      const FilePointer library = workspace_.file(path);
      const Syntax* all = library->exists() ? library->root().member(table) : nullptr;
      if (all == nullptr || all->find(named->text()) == nullptr) continue;
      const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
      fixes_.insert(fixes_.begin(), {cat("Include ", name), added_to_list(*block, "include", json_string(name))});
    }
  }

  /// The key may be absent, or hold one item that stands for a list.
  [[nodiscard]] Splices added_to_list(Piece block, std::string_view key, const std::string& item) const {
    const Syntax* known = block.member(key);
    if (known != nullptr && known->is(Tag::list)) return *insert_item(source_, *known, SIZE_MAX, {}, item);
    const std::string others =
        known != nullptr && known->is(Tag::string) ? cat(known->range().of(source_.text), ", ") : "";
    return set_member(source_, *block.syntax, known != nullptr ? known->key : key, cat("[", others, item, "]"));
  }

  /// Whether it may be a slip for the definition here: a field that is only ever read, bare, and not by that
  /// definition.
  [[nodiscard]] bool may_be_slip(const Mention& mention) const {
    const std::uint32_t at = mention.place.range.begin;
    if (mention.place.source != &source_ || around_.back()->range().touches(at) || source_.text[at - 1] == '.')
      return false;
    const Piece piece = pieces_around(source_, at).back();
    return at > piece->offset && (piece.is == Construct::condition || piece.is == Construct::expression);
  }

  /// A definition is often unused because its one use is misspelt, and so reads a field.
  void slips(const Index& index) {
    const std::string_view name = around_.back()->key;
    std::map<std::string_view, std::map<std::uint32_t, Splice>> by_word;
    std::set<std::string_view> real;
    for (const Mention& mention : index.mentions) {
      const std::string& word = mention.symbol->name;
      if (mention.symbol->kind != SymbolKind::field || real.contains(word) || !near_miss(word, {name})) continue;
      if (may_be_slip(mention))
        by_word[word][mention.place.range.begin] = replace_in_string(mention.place.range, name);
      else
        real.insert(word);
    }
    for (const auto& [word, edits] : by_word) {
      if (real.contains(word)) continue;
      Fix& fix = fixes_.emplace_back(Fix{cat("Change ", in_quotes(word), " to ", in_quotes(name)), {}});
      for (const auto& [at, edit] : edits) fix.edits.push_back(edit);
    }
  }

  /// The check has looked only at this file's own rules.
  bool is_unused_everywhere() {
    const std::unique_ptr<Index> index = Index::for_uses(workspace_, source_.name, range_.begin + 1);
    const Construct table = around_[around_.size() - 2].is;
    if (table == Construct::conditions || table == Construct::values) slips(*index);
    return is_only_mention(*index, source_, range_.begin + 1);
  }

  void unused_definition() {
    const Syntax& member = *around_.back().syntax;
    if (diagnostic_.code == "unused" && member.key_end > 0 && range_ == member.key_range() && is_unused_everywhere())
      offer(repair::remove(member.key));
  }

  void silence() {
    const auto block = root_block(around_);
    if (!block || diagnostic_.code.empty() || diagnostic_.code == "too-many") return;
    const std::string code = json_string(diagnostic_.code);
    fixes_.push_back({cat("Silence ", code, " in this file"), added_to_list(*block, "silence", code)});
  }

  Workspace& workspace_;
  const Diagnostic& diagnostic_;
  const File& file_;
  const Source& source_;
  TextRange range_;
  std::vector<Piece> around_;
  std::vector<Fix> fixes_;
};

}  // namespace

std::vector<Fix> quick_fixes(Workspace& workspace, const Diagnostic& diagnostic, const File& file) {
  return Fixer(diagnostic, file, workspace).run();
}

}  // namespace sutra::detail
