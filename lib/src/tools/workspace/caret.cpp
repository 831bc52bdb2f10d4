#include "tools/workspace/caret.hpp"

#include "base/text.hpp"
#include "syntax/expression_lexer.hpp"
#include "syntax/rewrite/spacing.hpp"

namespace sutra::detail {
namespace {

bool is_closed_string(std::string_view token) {
  if (token.size() < 2 || token.back() != token.front()) return false;
  const std::size_t backslashes = token.size() - 2 - token.find_last_not_of('\\', token.size() - 2);
  return backslashes % 2 == 0;
}

/// Says whether the caret is in this key or value.
bool enter_token(Caret& caret, TextRange token, std::string_view text) {
  const std::string_view written = token.of(text);
  const bool is_string = written.starts_with('"');
  const bool is_closed = is_string && is_closed_string(written);
  if (written.empty() || caret.offset < token.begin + (is_string ? 1 : 0)) return false;
  // The parser ends an unclosed string before the commas and brackets on its line.
  if (is_string && !is_closed && caret.offset > token.end &&
      TextRange{token.end, caret.offset}.of(text).find_first_not_of(",}] ") == std::string_view::npos)
    token.end = caret.offset;
  if (caret.offset + (is_closed ? 1 : 0) > token.end) return false;
  caret.token = token;
  caret.in_quotes = is_string;
  caret.is_closed = is_closed;
  caret.typed = TextRange{token.begin, caret.offset}.of(text);
  if (is_string) caret.typed = recover_json(caret.typed + '"', {}).root->text();
  return true;
}

bool is_in_comment(std::string_view text, TextRange before) {
  const Spacing spacing = spacing_at(text, before, false);
  if (spacing.comments.empty() || spacing.comments.back().range.end < before.end) return false;
  return spacing.comments.back().ends_line || !spacing.comments.back().range.of(text).ends_with("*/");
}

const Syntax* last_item_before(const Syntax& container, std::uint32_t offset) {
  const Syntax* last = nullptr;
  for (const Syntax& item : container.items()) {
    if (item.whole_range().begin < offset && (last == nullptr || item.offset > last->offset)) last = &item;
  }
  return last;
}

/// Finds the place, and gives the value whose context is the caret's.
const Syntax* find_place(Caret& caret, const Source& source) {
  const std::string_view text = source.text;
  for (Piece next = root_piece(source); next->has_items() && next->offset < caret.offset;) {
    const Piece container = caret.around.emplace_back(next);
    const Syntax* item = last_item_before(*container.syntax, caret.offset);
    if (item != nullptr && item->has_items() && item->offset < caret.offset) {
      const bool is_closed = text[item->end - 1] == (item->is(Tag::list) ? ']' : '}') && item->end > item->offset + 1;
      const Syntax* last = last_item_before(*item, caret.offset);
      Caret trial = {.offset = caret.offset};
      if (caret.offset + (is_closed ? 1 : 0) <= item->end ||
          (last != nullptr && last->is(Tag::string) && enter_token(trial, last->range(), text))) {
        next = container.child(*item);
        continue;
      }
    }
    const bool is_object = container->is(Tag::object);
    caret.item = item;
    caret.at = Caret::At::key;
    if (item != nullptr && is_object && enter_token(caret, item->key_range(), text)) return container.syntax;
    caret.at = Caret::At::value;
    if (item != nullptr) {
      caret.expected =
          container.is == Construct::expectation ? container.child(*item).is : container.expects(item->key);
      if (!item->has_items() && enter_token(caret, item->range(), text)) return item;
      const bool awaits_value = item->offset == item->end && item->end > item->key_end && caret.offset >= item->end &&
                                trimmed(TextRange{item->end, caret.offset}.of(text)).empty();
      if (awaits_value) return item;
    }
    const std::uint32_t from = item != nullptr ? item->end : container->offset + 1;
    const bool is_free =
        from <= caret.offset && (item == nullptr || from < caret.offset) && !is_in_comment(text, {from, caret.offset});
    caret.at = is_free ? (is_object ? Caret::At::key : Caret::At::value) : Caret::At::nowhere;
    caret.item = nullptr;
    caret.expected = container.expects();
    return container.syntax;
  }
  if (trimmed(text).empty()) caret.at = Caret::At::value;
  caret.expected = Construct::rules;
  return nullptr;
}

}  // namespace

Caret caret_at(const Source& source, std::uint32_t offset, const Index& index) {
  Caret caret{.offset = offset, .token = {offset, offset}};
  const Syntax* own = find_place(caret, source);
  const Context* context = own != nullptr ? index.context_of(*own) : nullptr;
  for (auto outer = caret.around.rbegin(); context == nullptr && outer != caret.around.rend(); ++outer)
    context = index.context_of(*outer->syntax);
  if (context != nullptr) caret.context = *context;
  return caret;
}

AtCursor expression_at(const Caret& caret, Index& index) {
  std::string text = caret.typed;
  // The mark stands for the whole word, which may be a number.
  while (!text.empty() && is_word(text.back())) text.pop_back();
  text += cursor_mark;
  Token last;
  for (Token token = next_token(text, 0, false); token.type != Token::Type::end && last.type != Token::Type::mistake;
       token = next_token(text, token.end(), token.is(".")))
    last = token;
  if (last.type == Token::Type::mistake && (text[last.begin] == '\'' || text[last.begin] == '"'))
    text += text[last.begin];
  ExpressionNames names(index, caret.context);
  names.expression(parse_expression(text).tree);
  return names.at_cursor;
}

}  // namespace sutra::detail
