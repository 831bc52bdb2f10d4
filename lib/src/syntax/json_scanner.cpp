#include "syntax/json_scanner.hpp"

#include <algorithm>
#include <charconv>
#include <sutra/limits.hpp>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

bool is_json_number(std::string_view word) {
  std::size_t i = word.starts_with('-') ? 1 : 0;
  const auto digits = [&] {
    const std::size_t start = i;
    while (i < word.size() && is_digit(word[i])) ++i;
    return i - start;
  };
  const auto skip = [&](char a, char b) {
    const bool found = i < word.size() && (word[i] == a || word[i] == b);
    i += found ? 1 : 0;
    return found;
  };
  const std::size_t whole = digits();
  if (whole == 0 || (whole > 1 && word[i - whole] == '0')) return false;
  if (skip('.', '.') && digits() == 0) return false;
  if (skip('e', 'E')) {
    skip('+', '-');
    if (digits() == 0) return false;
  }
  return i == word.size();
}

bool is_in_word(char c) { return is_ascii(c) && (is_word(c) || c == '-' || c == '+' || c == '.'); }

}  // namespace

std::optional<Cell> value_of_word(std::string_view word) {
  if (word == "true" || word == "false") return make_boolean(word == "true");
  if (word == "null") return make_cell(Tag::null);
  return is_json_number(word) ? parse_number(word) : std::nullopt;
}

void JsonScanner::note(Diagnostic diagnostic, std::uint32_t offset) {
  if (stopped || mistakes.size() >= limits::diagnostics || (!mistakes.empty() && mistakes.back().offset == offset))
    return;
  mistakes.push_back({std::move(diagnostic), offset});
}

void JsonScanner::mistake(Diagnostic diagnostic, std::uint32_t offset) {
  note(std::move(diagnostic), offset);
  stopped = stopped || stops_at_mistake_;
}

void JsonScanner::unexpected(Expecting expecting) {
  mistake(mistakes.size() < limits::diagnostics ? explain_unexpected(text_.substr(at), expecting) : Diagnostic(), at);
}

void JsonScanner::missing_comma(Expecting expecting, std::uint32_t gap) {
  if (mistakes.size() >= limits::diagnostics) return unexpected(expecting);
  Diagnostic found = explain_unexpected(text_.substr(at), expecting);
  Repair comma = repair::replace_bytes("", ",").at({&source_, gap});
  comma.title = "Add the missing comma";
  Advice advice = Advice(found.fix).offering(std::move(comma));
  mistake(advised(std::move(found), std::move(advice)), at);
}

void JsonScanner::truncated(std::string_view what, std::uint32_t offset) {
  mistake({.message = cat("the file ends before this ", what, " is closed, so it may be truncated"),
           .fix = cat("restore the rest of the file, or close the ", what)},
          offset);
}

void JsonScanner::skip_blanks() {
  for (;;) {
    while (!at_end() && is_space(text_[at])) ++at;
    if (peek() != '/') return;
    const std::string_view rest = text_.substr(at);
    const std::size_t size = comment_size(rest);
    if (size == 0) return;
    if (rest[1] == '*' && (size < 4 || !rest.substr(0, size).ends_with("*/"))) truncated("comment", at);
    at += static_cast<std::uint32_t>(size);
  }
}

bool JsonScanner::at_word() const { return is_in_word(peek()); }

std::string_view JsonScanner::read_word() {
  const std::uint32_t start = at;
  while (at_word()) ++at;
  return TextRange{start, at}.of(text_);
}

void JsonScanner::skip_stray() {
  const bool whole_line = std::string_view("#`~<=>").find(text_[at++]) != std::string_view::npos;
  while (!at_end() && (whole_line ? !is_line_break(text_[at]) : is_continuation(text_[at]))) ++at;
}

std::string_view JsonScanner::read_string() {
  const char quote = peek();
  if (quote != '"') unexpected(Expecting::value);
  const std::uint32_t start = at++;
  std::uint32_t copied = at;
  unescaped_.clear();
  while (!at_end() && text_[at] != quote) {
    const char c = text_[at];
    if (c == '\\') {
      unescaped_ += TextRange{copied, at}.of(text_);
      read_escape();
      copied = at;
    } else if (is_ascii(c) && c >= ' ') {
      ++at;
    } else if (is_line_break(c)) {
      break;
    } else {
      skip_unusual(start);
    }
  }
  const bool closed = !at_end() && text_[at] == quote;
  if (!closed) at = unclosed_string_end(start, copied);
  const std::string_view last = TextRange{copied, at}.of(text_);
  at += closed ? 1 : 0;
  return copied == start + 1 ? last : source_.arena.copy(unescaped_ += last);
}

/// The commas and brackets at the end of its line are most likely not meant as text.
std::uint32_t JsonScanner::unclosed_string_end(std::uint32_t start, std::uint32_t least) {
  // A missing quote swaps text and syntax for the rest of its line, so the line's first mistake says it all.
  const std::uint32_t line = source_.line(source_.line_index(start)).begin;
  while (mistakes.size() > 1 && mistakes[mistakes.size() - 2].offset >= line) mistakes.pop_back();
  const bool told = !stops_at_mistake_ && !mistakes.empty() && mistakes.back().offset >= line;
  guessed.push_back({told ? line : start, at});
  const bool curly = TextRange{start, at}.of(text_).find("\xE2\x80\x9D") != std::string_view::npos;
  if (!told && at_end()) {
    truncated("string", start);
  } else if (!told) {
    mistake({.message = curly ? "this string ends in a curly quote" : "this string is not closed on its line",
             .fix = "end it with a straight double quote; write a line break as \\n"},
            start);
  }
  const std::string_view rest = TextRange{least, at}.of(text_);
  const std::size_t tail = rest.find_first_of(",}]", rest.find_last_not_of(",}] \t") + 1);
  return tail == std::string_view::npos ? at : least + static_cast<std::uint32_t>(tail);
}

void JsonScanner::skip_unusual(std::uint32_t start) {
  const char c = text_[at];
  const auto bytes = static_cast<std::uint32_t>(decode_utf8(text_.substr(at)).bytes);
  if (is_ascii(c)) {
    mistake({.message = "a string holds a raw control character",
             .fix = cat("write it as \\u", hex(static_cast<unsigned char>(c), 4))},
            at);
  } else if (bytes == 0 && !stopped && mistakes.empty() && text_.find('"', at) == std::string_view::npos) {
    truncated("string", start);
  } else if (bytes == 0) {
    mistake(explain_bad_byte(c), at);
  }
  at += std::max(bytes, 1U);
}

std::optional<char32_t> JsonScanner::unit_at(std::size_t offset) const {
  if (offset + 6 > text_.size() || text_.substr(offset, 2) != "\\u") return std::nullopt;
  const char* digits = text_.data() + offset + 2;
  std::uint32_t unit = 0;
  if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return std::nullopt;
  return static_cast<char32_t>(unit);
}

void JsonScanner::read_escape() {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  const std::uint32_t start = at++;
  if (at_end()) return;
  if (const std::size_t which = letters.find(text_[at]); which != std::string_view::npos) {
    unescaped_ += meanings[which];
    ++at;
    return;
  }
  const auto unit = unit_at(start);
  if (!unit)
    return mistake({.message = "this is not a JSON escape", .fix = R"(write a backslash as \\, or use / in a path)"},
                   start);
  char32_t code = *unit;
  at = start + 6;
  if (code >= 0xD800 && code <= 0xDFFF) {
    const char32_t low = unit_at(at).value_or(0);
    if (code > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
      return mistake({.message = "this escape is half of a surrogate pair", .fix = "write the character itself"},
                     start);
    code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
    at += 6;
  }
  append_utf8(unescaped_, code);
}

std::size_t comment_size(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  return text.starts_with("/*") ? std::min(text.find("*/", 2), text.size() - 2) + 2 : 0;
}

}  // namespace sutra::detail
