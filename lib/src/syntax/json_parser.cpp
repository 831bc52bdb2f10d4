// The JSON parser. It keeps its own stack, so deep input costs no call stack.
#include <algorithm>
#include <charconv>
#include <sutra/limits.hpp>

#include "base/text.hpp"
#include "syntax/json_tree.hpp"
#include "syntax/mistakes.hpp"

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

class Parser {
 public:
  explicit Parser(Source& source) : source_(source), text_(source.text) {}

  Diagnostics parse() {
    if (!skip_blanks()) return std::move(errors_);
    if (at_end())
      return Diagnostic{
          .message = "the file is empty", .fix = "it should hold JSON; the least is []", .file = source_.name};
    values_.emplace_back();
    bool fine = read_value();
    while (fine && !open_.empty()) fine = read_next_in_container();
    if (fine && skip_blanks() && !at_end()) unexpected(Expecting::end);
    source_.root = values_.front();
    return std::move(errors_);
  }

 private:
  [[nodiscard]] bool at_end() const { return at_ >= text_.size(); }
  [[nodiscard]] char peek() const { return at_end() ? '\0' : text_[at_]; }
  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(at_); }

  bool fail(Diagnostic diagnostic, std::size_t at) {
    if (errors_.size() >= limits::diagnostics) return false;
    locate(diagnostic, {&source_, static_cast<std::uint32_t>(at)});
    errors_.add(std::move(diagnostic));
    return false;
  }

  bool truncated(std::string_view what, std::size_t at) {
    return fail({.message = cat("the file ends before this ", what, " is closed, so it may be truncated"),
                 .fix = cat("restore the rest of the file, or close the ", what)},
                at);
  }

  bool unexpected(Expecting expecting) {
    if (!at_end()) return fail(explain_unexpected(text_.substr(at_), expecting), at_);
    const Syntax& open = values_[open_.back()];
    return truncated(open.is(Tag::list) ? "list" : "object", open.offset);
  }

  bool skip_blanks() {
    for (;;) {
      while (!at_end() && is_space(text_[at_])) ++at_;
      if (peek() != '/') return true;
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("//")) {
        at_ += std::min(rest.find_first_of("\r\n"), rest.size());
      } else if (rest.starts_with("/*")) {
        const std::size_t end = rest.find("*/", 2);
        if (end == std::string_view::npos) return truncated("comment", at_);
        at_ += end + 2;
      } else {
        return true;
      }
    }
  }

  /// Reads a scalar into the last value, or opens a container there.
  bool read_value() {
    Syntax& value = values_.back();
    value.offset = offset();
    const char c = peek();
    if (c == '{' || c == '[') {
      if (open_.size() >= limits::json_depth) {
        return fail(
            {.message = cat("the JSON is nested more than the limit of ", grouped(limits::json_depth), " levels deep"),
             .fix = "make it flatter"},
            at_);
      }
      value.cell = make_cell(c == '{' ? Tag::object : Tag::list);
      open_.push_back(values_.size() - 1);
      ++at_;
      return true;
    }
    std::string_view string;
    if (c == '"' ? !read_string(string) : !read_word(value.cell)) return false;
    if (c == '"') value.cell = make_string(string);
    value.end = offset();
    return true;
  }

  bool read_word(Cell& cell) {
    std::size_t end = at_;
    while (end < text_.size() && is_ascii(text_[end]) &&
           (is_word(text_[end]) || text_[end] == '-' || text_[end] == '+' || text_[end] == '.'))
      ++end;
    const std::string_view word = text_.substr(at_, end - at_);
    if (word == "true" || word == "false") {
      cell = make_boolean(word == "true");
    } else if (word == "null") {
      cell = make_cell(Tag::null);
    } else if (const auto number = is_json_number(word) ? parse_number(word) : std::nullopt) {
      cell = *number;
    } else {
      if (end == text_.size() && !open_.empty()) at_ = end;
      return unexpected(Expecting::value);
    }
    at_ = end;
    return true;
  }

  bool read_next_in_container() {
    const bool object = values_[open_.back()].is(Tag::object);
    const char closer = object ? '}' : ']';
    if (!skip_blanks()) return false;
    if (open_.back() + 1 < values_.size() && peek() != closer) {
      if (peek() != ',') return unexpected(object ? Expecting::comma_in_object : Expecting::comma_in_list);
      ++at_;
      if (!skip_blanks()) return false;
    }
    if (peek() == closer) return close();
    Syntax& item = values_.emplace_back();
    if (object) {
      item.key_offset = offset();
      if (peek() != '"') return unexpected(Expecting::key);
      if (!read_string(item.key) || !skip_blanks()) return false;
      if (peek() != ':') return unexpected(Expecting::colon);
      ++at_;
      if (!skip_blanks()) return false;
    }
    return read_value();
  }

  bool close() {
    ++at_;
    const std::size_t first = open_.back() + 1;
    const auto items = source_.arena.make_array<Syntax>(values_.size() - first);
    std::copy(values_.begin() + static_cast<std::ptrdiff_t>(first), values_.end(), items.begin());
    values_.resize(first);
    open_.pop_back();
    Syntax& container = values_.back();
    container.cell = make_reference(container.cell.tag, items.data(), items.size());
    container.end = offset();
    if (const Syntax* twin = container.is(Tag::object) ? sort_members(items) : nullptr) {
      const std::size_t line = SourcePos{&source_, (twin - 1)->key_offset}.line();
      fail({.message = cat("the key ", in_quotes(twin->key), " stands twice in one object; the first is on line ",
                           std::to_string(line)),
            .fix = "remove or rename one of them"},
           twin->key_offset);
    }
    return true;
  }

  bool read_string(std::string_view& string) {
    const std::size_t start = at_++;
    std::size_t copied = at_;
    unescaped_.clear();
    for (;;) {
      if (at_end()) return truncated("string", start);
      const char c = text_[at_];
      if (c == '"') break;
      if (c == '\\') {
        unescaped_ += text_.substr(copied, at_ - copied);
        if (at_ + 1 == text_.size()) return truncated("string", start);
        if (!read_escape()) return false;
        copied = at_;
      } else if (is_ascii(c) && c >= ' ') {
        ++at_;
      } else if (!skip_unusual(start)) {
        return false;
      }
    }
    string = text_.substr(copied, at_++ - copied);
    if (copied != start + 1) string = source_.arena.copy(unescaped_ += string);
    return true;
  }

  bool skip_unusual(std::size_t start) {
    const char c = text_[at_];
    if (c == '\n' || c == '\r') {
      const bool curly = text_.substr(start, at_ - start).find("\xE2\x80\x9D") != std::string_view::npos;
      return fail({.message = curly ? "this string ends in a curly quote" : "this string is not closed on its line",
                   .fix = "end it with a straight double quote; write a line break as \\n"},
                  start);
    }
    if (is_ascii(c))
      return fail({.message = "a string holds a raw control character",
                   .fix = cat("write it as \\u", hex(static_cast<unsigned char>(c), 4))},
                  at_);
    const std::size_t bytes = decode_utf8(text_.substr(at_)).bytes;
    if (bytes == 0 && text_.find('"', at_) == std::string_view::npos) return truncated("string", start);
    if (bytes == 0) return fail(explain_bad_byte(c), at_);
    at_ += bytes;
    return true;
  }

  [[nodiscard]] std::optional<char32_t> unit_at(std::size_t at) const {
    if (at + 6 > text_.size() || text_.substr(at, 2) != "\\u") return std::nullopt;
    const char* digits = text_.data() + at + 2;
    std::uint32_t unit = 0;
    if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return std::nullopt;
    return static_cast<char32_t>(unit);
  }

  bool read_escape() {
    constexpr std::string_view letters = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    if (const std::size_t which = letters.find(text_[at_ + 1]); which != std::string_view::npos) {
      unescaped_ += meanings[which];
      at_ += 2;
      return true;
    }
    const auto unit = unit_at(at_);
    if (!unit)
      return fail({.message = "this is not a JSON escape", .fix = R"(write a backslash as \\, or use / in a path)"},
                  at_);
    char32_t code = *unit;
    if (code >= 0xD800 && code <= 0xDFFF) {
      const char32_t low = unit_at(at_ + 6).value_or(0);
      if (code > 0xDBFF || low < 0xDC00 || low > 0xDFFF) {
        return fail({.message = "this escape is half of a surrogate pair", .fix = "write the character itself"}, at_);
      }
      code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
      at_ += 6;
    }
    append_utf8(unescaped_, code);
    at_ += 6;
    return true;
  }

  Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Syntax> values_;     // Each open container, followed by the items that it has so far.
  std::vector<std::size_t> open_;  // Where those containers are.
  std::string unescaped_;
  Diagnostics errors_;
};

}  // namespace

Result<JsonRef> parse_json(std::string text, std::string_view name, std::size_t first_line) {
  if (text.size() > limits::file_bytes) {
    Diagnostic refusal = explain_too_large();
    refusal.file = name;
    return refusal;
  }
  auto source = std::make_shared<Source>();
  source->name = name;
  source->text = std::move(text);
  source->first_line = first_line;
  source->index();
  Diagnostics errors = Parser(*source).parse();
  if (errors.has_errors()) return errors;
  return JsonRef{source, &source->root};
}

}  // namespace sutra::detail
