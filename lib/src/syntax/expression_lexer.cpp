#include "syntax/expression_lexer.hpp"

#include <array>
#include <charconv>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

struct Slip {
  std::string_view spelling;
  std::string_view fix;
  std::string_view meant{};
};

// A longer spelling comes before any that it starts with.
constexpr std::array<Slip, 19> slips{{
    {"===", "write ==, which is already strict", "=="},
    {"!==", "write !=, which is already strict", "!="},
    {"<>", "write !=", "!="},
    {"=<", "write <=", "<="},
    {"**", "multiply instead: x * x"},
    {"+=", "an expression only reads; use a set node"},
    {"\xE2\x80\x98", "use straight quotes: 'text'"},
    {"\xE2\x80\x99", "use straight quotes: 'text'"},
    {"\xE2\x80\x9C", "use straight quotes: 'text'"},
    {"\xE2\x80\x9D", "use straight quotes: 'text'"},
    {"\xC2\xA0", "replace this non-breaking space with a plain one"},
    {"\xE3\x80\x80", "replace this wide space with a plain one"},
    {"\xC3\x97", "write *", "*"},
    {"\xC3\xB7", "write /", "/"},
    {"\xE2\x89\xA4", "write <=", "<="},
    {"\xE2\x89\xA5", "write >=", ">="},
    {"\xE2\x89\xA0", "write !=", "!="},
    {"\xE2\x88\x92", "write -", "-"},
    {"\xE2\x80\x93", "write -", "-"},
}};

const Slip* slip_at(std::string_view text) {
  for (const Slip& slip : slips) {
    if (text.front() == slip.spelling.front() && text.starts_with(slip.spelling)) return &slip;
  }
  return nullptr;
}

void mistake(Token& token, std::string message, std::string_view fix, std::string_view meant = {}) {
  token.type = Token::Type::mistake;
  token.text = std::move(message);
  token.fix = fix;
  token.meant = meant;
}

std::size_t word_end(std::string_view text, std::size_t end) {
  while (end < text.size() && is_word(text[end]) && (is_ascii(text[end]) || slip_at(text.substr(end)) == nullptr))
    ++end;
  return end;
}

void read_number(std::string_view rest, Token& token) {
  const bool hexadecimal = rest.size() > 2 && rest[0] == '0' && to_lower(rest[1]) == 'x';
  std::size_t end = word_end(rest, 0);
  if (!hexadecimal && end < rest.size() && rest[end] == '.') end = word_end(rest, end + 1);
  if (!hexadecimal && end < rest.size() && to_lower(rest[end - 1]) == 'e' && (rest[end] == '-' || rest[end] == '+'))
    end = word_end(rest, end + 1);
  token.type = Token::Type::number;
  token.spelling = rest.substr(0, end);

  std::optional<Cell> number = parse_number(token.spelling);
  if (hexadecimal) {
    std::uint64_t bits = 0;
    const auto [stop, error] = std::from_chars(rest.data() + 2, rest.data() + end, bits, 16);
    if (error == std::errc() && stop == rest.data() + end) number = make_unsigned(bits);
  }
  if (!number)
    return mistake(token, cat(in_quotes(token.spelling), " is not a number, or is out of range"),
                   "write it like 12, 1.5e3 or 0xff");
  token.number = *number;
  token.number.origin = Origin::rule;
}

void read_string(std::string_view rest, Token& token) {
  token.type = Token::Type::string;
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == rest.front()) {
      token.spelling = rest.substr(0, i + 1);
      return;
    }
    if (rest[i] != '\\' || i + 1 == rest.size()) {
      token.text += rest[i];
      continue;
    }
    const std::size_t which = std::string_view("ntr\\'\"").find(rest[++i]);
    if (which == std::string_view::npos)
      return mistake(token, "this text has an unknown escape", R"(the escapes are \n \t \r \\ \' and \")");
    token.text += "\n\t\r\\'\""[which];
  }
  mistake(token, "this text is not closed", "end it with the quote that it starts with");
}

void read_symbol(std::string_view rest, Token& token) {
  token.type = Token::Type::symbol;
  for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||", "=>", "??"}) {
    if (!rest.starts_with(pair)) continue;
    token.spelling = rest.substr(0, 2);
    return;
  }
  token.spelling = rest.substr(0, 1);
  const char c = rest.front();
  if (std::string_view("+-*/%<>!?:,.()[]").find(c) != std::string_view::npos) return;
  if (c == '=') return mistake(token, "a single = does not compare", "write ==", "==");
  mistake(token, cat(in_quotes(token.spelling), " is not an operator"),
          c == '&' || c == '|' ? "write \"and\" or \"or\"" : "remove it, or put text in quotes");
}

}  // namespace

Token next_token(std::string_view text, std::size_t from, bool after_dot) {
  while (from < text.size() && is_space(text[from])) ++from;
  Token token{.begin = static_cast<std::uint32_t>(from)};
  const std::string_view rest = text.substr(from);
  if (rest.empty()) return token;
  const bool fraction = rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]) &&
                        (from == 0 || !(is_word(text[from - 1]) || text[from - 1] == ']'));
  if (const Slip* slip = slip_at(rest)) {
    token.spelling = rest.substr(0, slip->spelling.size());
    mistake(token, cat(in_quotes(slip->spelling), " is not part of an expression"), slip->fix, slip->meant);
  } else if (!after_dot && (is_digit(rest.front()) || fraction)) {
    read_number(rest, token);
  } else if (is_word(rest.front())) {
    token.type = Token::Type::word;
    token.spelling = rest.substr(0, word_end(rest, 0));
  } else if (rest.front() == '\'' || rest.front() == '"') {
    read_string(rest, token);
  } else {
    read_symbol(rest, token);
  }
  return token;
}

}  // namespace sutra::detail
