#include "tools/workspace/colours.hpp"

#include <algorithm>

#include "syntax/expression_lexer.hpp"

namespace sutra::detail {
namespace {

Colour::Is colour_of(const Token& token, bool follows_dot) {
  if (token.type == Token::Type::number) return Colour::Is::number;
  if (token.type == Token::Type::string) return Colour::Is::text;
  if (token.type == Token::Type::symbol) return Colour::Is::sign;
  const bool is_keyword = is_root_word(token.spelling) || token.is("and") || token.is("or") || token.is("not") ||
                          token.is("in") || token.is("true") || token.is("false") || token.is("null");
  return is_keyword && !follows_dot ? Colour::Is::keyword : Colour::Is::name;
}

void add_tokens(const JsonRef& string, std::vector<Colour>& colours) {
  const StringPlaces places(*string.source, string->range(), string->text());
  bool follows_dot = false;
  for (Token token = next_token(string->text(), 0, false);
       token.type != Token::Type::end && token.type != Token::Type::mistake;
       token = next_token(string->text(), token.end(), follows_dot)) {
    colours.push_back({places.range(token.begin, token.end()), colour_of(token, follows_dot)});
    follows_dot = token.is(".");
  }
}

}  // namespace

std::vector<Colour> colours_of(Workspace& workspace, const std::string& path) {
  Index index(workspace, {workspace.roots_of(path).front()});
  const Source* source = &index.file(path).source();
  std::vector<Colour> all;
  for (const Mention& mention : index.mentions) {
    if (mention.place.source == source && mention.symbol->kind != SymbolKind::file)
      all.push_back({mention.place.range, Colour::Is::name, mention.symbol->kind, mention.defines});
  }
  for (const JsonRef& string : index.expressions) {
    if (string.source.get() == source) add_tokens(string, all);
  }
  // Of two that start together, the name wins over the bare token.
  std::stable_sort(all.begin(), all.end(),
                   [](const Colour& a, const Colour& b) { return a.range.begin < b.range.begin; });
  std::vector<Colour> colours;
  for (const Colour& colour : all) {
    if (colour.range.end > colour.range.begin && (colours.empty() || colour.range.begin >= colours.back().range.end))
      colours.push_back(colour);
  }
  return colours;
}

}  // namespace sutra::detail
