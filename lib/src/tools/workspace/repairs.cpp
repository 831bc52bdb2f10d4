#include "tools/workspace/repairs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/expression.hpp"
#include "syntax/expression_lexer.hpp"

namespace sutra::detail {
namespace {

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

TextRange range_at(const Source& source, std::uint32_t offset) {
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

/// Where the word stands as a whole: first from `from` on, or else last before it.
std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
  std::size_t found = std::string_view::npos;
  for (std::size_t at = text.find(word); !word.empty() && at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at > 0 && is_word(text[at - 1])) || (end < text.size() && is_word(text[end]))) continue;
    found = at;
    if (at >= from) break;
  }
  return found;
}

/// The outermost part whose diagnostics point at this byte.
const Expression* part_at(const Expression& whole, std::size_t index) {
  if (whole.at == index) return &whole;
  for (const Expression& part : whole.parts) {
    if (const Expression* found = part_at(part, index)) return found;
  }
  return nullptr;
}

/// Each function gives no splices if its step does not fit.
class StepWriter {
 public:
  StepWriter(const File& file, std::uint32_t offset, Comments comments)
      : source_(file.source()),
        offset_(offset),
        comments_(comments),
        around_(pieces_around(source_, offset)),
        value_(*around_.back().syntax),
        is_sound_(!file.json.errors.has_errors()) {}

  [[nodiscard]] Splices write(const RepairStep& step) const {
    using Kind = RepairStep::Kind;
    switch (step.kind) {
      case Kind::word: return word(step.first, step.second);
      case Kind::bytes: return bytes(step.first, step.second);
      case Kind::token: return {replace_in_string(range_at(source_, offset_), step.first)};
      case Kind::key: return key(step.first);
      case Kind::value: return {replace_value(source_, value_, step.first)};
      case Kind::around_value: return is_sound_ ? around(value_.range(), step.first, step.second) : Splices();
      case Kind::call_of_part: return call_of_part(step.first);
      case Kind::call_of_whole: return call_of_whole(step.first);
      // Edits of a container go by its commas and brackets, so they need a file with no mistake in those.
      case Kind::add_member: return is_sound_ ? add_member(step.first, step.second) : Splices();
      case Kind::add_definition: return is_sound_ ? add_definition(step) : Splices();
      case Kind::remove:
        return is_sound_ && parent() != nullptr ? remove_item(source_, *parent(), value_, comments_) : Splices();
    }
    return {};
  }

 private:
  [[nodiscard]] const Syntax* parent() const {
    return around_.size() > 1 ? around_[around_.size() - 2].syntax : nullptr;
  }
  [[nodiscard]] bool is_in_key() const { return offset_ < value_.key_end; }
  /// The key or the string that the place is in, and where that is written.
  [[nodiscard]] std::string_view text() const {
    if (is_in_key()) return value_.key;
    return value_.is(Tag::string) ? value_.text() : "";
  }
  [[nodiscard]] TextRange written() const { return is_in_key() ? value_.key_range() : value_.range(); }

  /// Two insertions, so that a fix of something inside does not overlap.
  static Splices around(TextRange range, std::string before, std::string after) {
    return {{{range.begin, range.begin}, std::move(before)}, {{range.end, range.end}, std::move(after)}};
  }

  [[nodiscard]] Splices bytes(std::string_view old, const std::string& fresh) const {
    if (!std::string_view(source_.text).substr(offset_).starts_with(old)) return {};
    return {{{offset_, offset_ + static_cast<std::uint32_t>(old.size())}, fresh}};
  }

  [[nodiscard]] Splices key(std::string_view fresh) const {
    if (value_.key_end == 0) return {};
    return {{value_.key_range(), json_string(fresh)}};
  }

  [[nodiscard]] Splices word(std::string_view old, std::string_view fresh) const {
    if (text().empty()) return {};
    const StringPlaces places(source_, written(), text());
    // A mistake that points at a whole path is in its last step of that spelling.
    const std::size_t at = find_word(text(), old, offset_ == written().begin ? text().size() : places.index(offset_));
    if (at == std::string_view::npos) return {};
    return {replace_in_string(places.range(at, at + old.size()), fresh)};
  }

  [[nodiscard]] Splices call_of_part(std::string_view function) const {
    const ParsedExpression parsed = parse_expression(text());
    if (!parsed.mistake.empty()) return {};
    const StringPlaces places(source_, written(), text());
    const Expression* part = offset_ == written().begin ? &parsed.tree : part_at(parsed.tree, places.index(offset_));
    return part != nullptr ? around(places.range(part->begin, part->end), cat(function, "("), ")") : Splices();
  }

  [[nodiscard]] Splices call_of_whole(std::string_view function) const {
    if (value_.cell.is_number()) return around(value_.range(), cat(R"({ "$expr": ")", function, "("), R"x()" })x");
    const Syntax* string = value_.is(Tag::string) ? &value_ : expression_in(value_);
    if (string == nullptr || !string->is(Tag::string)) return {};
    return around({string->offset + 1, string->end - 1}, cat(function, "("), ")");
  }

  [[nodiscard]] Splices add_member(std::string_view name, std::string_view json) const {
    const auto object = std::find_if(around_.rbegin() + (is_in_key() ? 1 : 0), around_.rend(),
                                     [](Piece each) { return each->is(Tag::object); });
    return object != around_.rend() ? set_member(source_, *object->syntax, name, json) : Splices();
  }

  [[nodiscard]] Splices add_definition(const RepairStep& step) const {
    const auto block = root_block(around_);
    if (!block) return {};
    const Syntax* table = block->member(step.table);
    if (table == nullptr)
      return set_member(source_, *block->syntax, step.table,
                        cat("{ ", json_string(step.first), ": ", step.second, " }"));
    const bool has_room = table->is(Tag::object) && table->find(step.first) == nullptr;
    return has_room ? set_member(source_, *table, step.first, step.second) : Splices();
  }

  const Source& source_;
  std::uint32_t offset_;
  Comments comments_;
  std::vector<Piece> around_;
  const Syntax& value_;
  bool is_sound_;
};

/// Whether a splice of a key gives it the name of another in its object, which no splice renames.
bool doubles_key(const Source& source, const Splice& splice, const Splices& all) {
  const std::vector<const Syntax*> around = values_around(source.root, splice.range.begin);
  const TextRange key = around.back()->key_range();
  if (around.size() < 2 || splice.range.begin < key.begin || splice.range.end > key.end) return false;
  const Splice inside{{splice.range.begin - key.begin, splice.range.end - key.begin}, splice.text};
  const Result<JsonRef> renamed = parse_json(spliced(key.of(source.text), {inside}), {});
  const Syntax* twin =
      renamed && (*renamed)->is(Tag::string) ? around[around.size() - 2]->find((*renamed)->text()) : nullptr;
  return twin != nullptr &&
         std::none_of(all.begin(), all.end(), [twin](const Splice& other) { return other.range == twin->key_range(); });
}

}  // namespace

TextRange range_of(const Diagnostic& diagnostic, const Source& source) {
  return range_at(source, offset_of(diagnostic, source));
}

std::optional<Piece> root_block(const std::vector<Piece>& around) {
  const auto block = std::find_if(around.begin(), around.end(), [](Piece each) { return each.is == Construct::block; });
  return block != around.end() && (*block)->is(Tag::object) ? std::optional(*block) : std::nullopt;
}

std::optional<Fix> fix_from(const Repair& repair, const File& file, std::uint32_t offset) {
  Fix fix{repair.title, {}, repair.effect};
  const Comments comments = repair.effect == RepairEffect::choice ? Comments::removed : Comments::kept;
  for (const RepairStep& step : repair.steps) {
    if (step.offset.value_or(offset) > file.source().text.size()) return std::nullopt;
    const Splices edits = StepWriter(file, step.offset.value_or(offset), comments).write(step);
    if (edits.empty()) return std::nullopt;
    fix.edits.insert(fix.edits.end(), edits.begin(), edits.end());
  }
  const auto doubles = [&](const Splice& each) { return doubles_key(file.source(), each, fix.edits); };
  return std::any_of(fix.edits.begin(), fix.edits.end(), doubles) ? std::nullopt : std::optional(fix);
}

std::vector<Fix> fixes_in(const Diagnostic& diagnostic, const File& file) {
  std::vector<Fix> fixes;
  if (!diagnostic.repairs || diagnostic.line == 0 || !file.exists() || diagnostic.file != file.source().name)
    return fixes;
  const std::uint32_t offset = offset_of(diagnostic, file.source());
  bool has_sure_one = false;
  for (const Repair& repair : diagnostic.repairs->all) {
    std::optional<Fix> fix = fix_from(repair, file, offset);
    if (!fix) continue;
    if (has_sure_one) fix->effect = RepairEffect::choice;
    has_sure_one = has_sure_one || fix->effect != RepairEffect::choice;
    fixes.push_back(std::move(*fix));
  }
  return fixes;
}

}  // namespace sutra::detail
