// A diagnostic's advice is written for people, in a few set forms. Reading those here spares the public Diagnostic a
// member, and means that a new message in a known form has its quick fix at once.
#include "tools/workspace/fixes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/expression.hpp"
#include "syntax/expression_lexer.hpp"
#include "tools/workspace/references.hpp"

namespace sutra::detail {
namespace {

std::optional<std::string_view> between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t start = text.find(before);
  const std::size_t end = after.empty() ? text.size() : text.find(after, start + before.size());
  if (start == std::string_view::npos || end == std::string_view::npos) return std::nullopt;
  return text.substr(start + before.size(), end - start - before.size());
}

Names quoted_in(std::string_view message) {
  Names all;
  while (const auto quoted = between(message, "\"", "\"")) {
    all.push_back(*quoted);
    message.remove_prefix(message.find('"') + quoted->size() + 2);
  }
  return all;
}

std::string as_json(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

/// The word or sign of an expression that starts at the offset.
TextRange token_in(const Source& source, TextRange written, std::string_view value, std::uint32_t offset) {
  const StringPlaces places(source, written, value);
  const std::size_t start = places.index(offset);
  const Token token = next_token(value, start, false);
  // At the end of an expression there is only its closing quote to point at.
  if (token.type == Token::Type::end) return {std::min(offset, written.end - 1), written.end};
  const bool is_unclosed =
      token.type == Token::Type::mistake && (value[token.begin] == '\'' || value[token.begin] == '"');
  return {offset, places.offset(is_unclosed ? value.size() : token.end())};
}

class Fixer {
 public:
  Fixer(const Diagnostic& diagnostic, const File& file, Workspace& workspace, std::optional<Index>& index)
      : workspace_(workspace),
        index_(index),
        diagnostic_(diagnostic),
        advice_(diagnostic.fix),
        source_(file.source()),
        range_(range_of(diagnostic, source_)),
        around_(pieces_around(source_, range_.begin)),
        is_sound_(!file.json.errors.has_errors()) {}

  std::vector<Fix> run() {
    punctuation();
    spelling();
    // Edits of a container go by its commas and brackets.
    if (is_sound_) {
      values();
      members();
      definition();
      silence();
    }
    return std::move(fixes_);
  }

 private:
  [[nodiscard]] std::string_view text() const { return range_.of(source_.text); }
  [[nodiscard]] bool says(std::string_view words) const { return advice_.find(words) != std::string_view::npos; }
  [[nodiscard]] bool is_on_key() const { return around_.back()->key_end > 0 && range_ == around_.back()->key_range(); }

  void replace(std::string_view with) { fixes_.push_back({cat("Change to ", with), {{range_, std::string(with)}}}); }

  void punctuation() {
    if (says("add the missing comma") && around_.size() > 1) {
      const Syntax* previous = nullptr;
      for (const Syntax& item : around_[around_.size() - 2]->items()) {
        if (item.end <= range_.begin && (previous == nullptr || item.end > previous->end)) previous = &item;
      }
      if (previous != nullptr && around_.back()->whole_range().begin == range_.begin)
        fixes_.push_back({"Add the missing comma", {{{previous->end, previous->end}, ","}}});
    }
    if (says("put keys in double quotes") || says("put text in double quotes")) replace(as_json(text()));
    if (says("use double quotes") && text().size() > 1 && text().back() == '\'')
      replace(as_json(text().substr(1, text().size() - 2)));
    if (says("start it with //")) replace("//");
    if (const auto lower = between(advice_, "write it in lower case: ", "")) replace(*lower);
    const std::string_view rest = advice_.starts_with("write ") ? advice_.substr(6) : "";
    const std::string_view sign = rest.substr(0, rest.find_first_of(", "));
    if (rest == "null" || (!sign.empty() && sign.find_first_not_of("=!<>*/-") == std::string_view::npos)) replace(sign);
  }

  void spelling() {
    auto meant = between(advice_, "did you mean \"", "\"?");
    if (diagnostic_.code == "key-case") meant = between(advice_, "write \"", "\"");
    if (advice_.starts_with("write game.")) meant = advice_.substr(6);
    if (!meant || (is_on_key() && around_[around_.size() - 2]->find(*meant) != nullptr)) return;
    // The wrong word is the last that the message quotes and the text has. It may be only a step of a path.
    std::optional<TextRange> wrong;
    for (const std::string_view quoted : quoted_in(diagnostic_.message)) {
      const std::size_t at = quoted.empty() || quoted == *meant ? std::string_view::npos : text().rfind(quoted);
      const auto begin = static_cast<std::uint32_t>(range_.begin + at);
      if (at != std::string_view::npos) wrong = {begin, begin + static_cast<std::uint32_t>(quoted.size())};
    }
    if (!wrong && text().size() > 1 && text().starts_with('"') && text().ends_with('"') &&
        text().find('\\') != std::string_view::npos)
      wrong = {range_.begin + 1, range_.end - 1};
    if (wrong) fixes_.push_back({cat("Change to ", in_quotes(*meant)), {replace_in_string(*wrong, *meant)}});
  }

  void values() {
    const Syntax& value = *around_.back().syntax;
    if (!value.is(Tag::string)) return;
    const auto wrap = [&](std::string_view key) {
      const std::string json = cat("{ \"", key, "\": ", value.range().of(source_.text), " }");
      fixes_.push_back({cat("Change to ", json), {replace_value(source_, value, json)}});
    };
    const bool is_misfit = diagnostic_.severity == Severity::error && fixes_.empty() &&
                           around_.back().is == Construct::value && parse_expression(value.text()).mistake.empty();
    if (diagnostic_.code == "forgotten-expr" || is_misfit) wrap("$expr");
    if (advice_.starts_with(R"(write {"action": )")) wrap("action");
    if (says("to test a field of that name")) replace(as_json(cat(value.text(), " == true")));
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
    if (!index_) index_.emplace(workspace_, Index::paths_to_search(workspace_, source_.name));
    const Construct table = around_[around_.size() - 2].is;
    if (table == Construct::conditions || table == Construct::values) slips(*index_);
    return is_only_mention(*index_, source_, range_.begin + 1);
  }

  void members() {
    if (is_on_key() &&
        (diagnostic_.code == "unknown-key" || (diagnostic_.code == "unused" && is_unused_everywhere()))) {
      const Syntax& member = *around_.back().syntax;
      if (says("if it is a note")) replace(as_json(cat("x-", member.key)));
      fixes_.push_back(
          {cat("Remove ", in_quotes(member.key)), remove_item(source_, *around_[around_.size() - 2].syntax, member)});
    }
    auto member =
        advice_.starts_with("add \"") ? between(advice_, "add ", "") : between(advice_, "comes first, such as ", "");
    const Result<JsonRef> parsed = parse_json(cat("{", member.value_or("?"), "}"), {});
    const auto object =
        std::find_if(around_.rbegin(), around_.rend(), [](Piece each) { return each->is(Tag::object); });
    if (!parsed || object == around_.rend() || member->find("...") != std::string_view::npos) return;
    const Syntax& added = (*parsed)->items().front();
    fixes_.push_back({cat("Add ", *member),
                      set_member(source_, *object->syntax, added.key, added.range().of(parsed->source->text))});
  }

  /// The root of the rules that the diagnostic is in, unless that is a list.
  [[nodiscard]] std::optional<Piece> root_block() const {
    const auto block =
        std::find_if(around_.begin(), around_.end(), [](Piece each) { return each.is == Construct::block; });
    return block != around_.end() && (*block)->is(Tag::object) ? std::optional(*block) : std::nullopt;
  }

  void definition() {
    const auto block = root_block();
    for (const Table table : all_tables) {
      const auto name = between(diagnostic_.message, cat("there is no ", singular(table), " named \""), "\"");
      if (!name || !block || text().find(*name) == std::string_view::npos) continue;
      const std::array<std::string_view, 6> empty{"false", "{}", R"({ "type": "customFunction" })", "[]", "{}", "0"};
      const std::string_view value = empty[static_cast<std::size_t>(table)];
      const Syntax* known = block->member(plural(table));
      if (known != nullptr && !known->is(Tag::object)) continue;
      fixes_.push_back({cat("Define the ", singular(table), " ", in_quotes(*name)),
                        known != nullptr ? set_member(source_, *known, *name, value)
                                         : set_member(source_, *block->syntax, plural(table),
                                                      cat("{ ", as_json(*name), ": ", value, " }"))});
    }
  }

  void silence() {
    const auto block = root_block();
    if (!block || diagnostic_.code.empty() || diagnostic_.code == "too-many") return;
    const Syntax* known = block->member("silence");
    const std::string code = as_json(diagnostic_.code);
    const std::string others =
        known != nullptr && known->is(Tag::string) ? cat(known->range().of(source_.text), ", ") : "";
    fixes_.push_back({cat("Silence ", code, " in this file"),
                      known != nullptr && known->is(Tag::list)
                          ? *insert_item(source_, *known, SIZE_MAX, {}, code)
                          : set_member(source_, *block->syntax, known != nullptr ? known->key : "silence",
                                       cat("[", others, code, "]"))});
  }

  Workspace& workspace_;
  std::optional<Index>& index_;
  const Diagnostic& diagnostic_;
  std::string_view advice_;
  const Source& source_;
  TextRange range_;
  std::vector<Piece> around_;
  bool is_sound_;
  std::vector<Fix> fixes_;
};

}  // namespace

TextRange range_of(const Diagnostic& diagnostic, const Source& source) {
  const std::uint32_t offset = offset_of(diagnostic, source);
  const std::uint32_t line_end = source.line(source.line_index(offset)).end;
  const Syntax& value = *values_around(source.root, offset).back();
  for (const auto& [written, text] :
       {std::pair(value.key_range(), value.key), std::pair(value.range(), value.is(Tag::string) ? value.text() : "")}) {
    if (offset == written.begin && written.end > offset) return {offset, std::min(written.end, line_end)};
    if (offset > written.begin && offset < written.end && !text.empty()) return token_in(source, written, text, offset);
  }
  const std::string_view rest = TextRange{offset, std::max(offset, line_end)}.of(source.text);
  return {offset,
          offset + static_cast<std::uint32_t>(rest.empty() ? 0 : std::max<std::size_t>(decode_utf8(rest).bytes, 1))};
}

std::vector<Fix> QuickFixes::of(const Diagnostic& diagnostic, const File& file) {
  return Fixer(diagnostic, file, workspace_, index_).run();
}

}  // namespace sutra::detail
