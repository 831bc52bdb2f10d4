// The JSON parser. It keeps its own stack, so deep input costs no call stack.
//
// For an editor it reads on after a mistake. Most are local, such as a missing comma. A missing or extra bracket is
// not, and shows far from where it was made. So then the text is read again, with its indentation deciding.
#include <algorithm>
#include <sutra/limits.hpp>

#include "base/text.hpp"
#include "syntax/json_scanner.hpp"

namespace sutra::detail {
namespace {

class Parser {
 public:
  enum class Mode : std::uint8_t { strict, by_brackets, by_indentation };

  Parser(Source& source, Mode mode) : in(source, mode == Mode::strict), source_(source), mode_(mode) {}

  void parse() {
    // An editor may pass on a file's byte-order mark.
    if (mode_ != Mode::strict && source_.text.starts_with("\xEF\xBB\xBF")) in.at = 3;
    // Room for a usual document, which spares a small one growing them several times.
    values_.reserve(64);
    open_.reserve(32);
    skip_to_root();
    values_.push_back(hole_at(in.at));
    if (!in.at_end()) read_value();
    while (!open_.empty() && !in.stopped) read_next_in_container();
    in.skip_blanks();
    if (!in.stopped && !in.at_end()) lose_bracket(Expecting::end);
    while (!open_.empty()) close();
    source_.root = values_.front();
  }

  JsonScanner in;
  std::optional<std::uint32_t> bracket_lost_at;
  std::optional<std::uint32_t> first_unclosed;  // By the indentation.

 private:
  struct Line {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::size_t indent = 0;
  };

  struct Open {
    std::size_t index;  // In `values_`.
    Line line;          // Known only when indentation decides.
  };

  static Syntax hole_at(std::uint32_t at) { return {.cell = make_cell(Tag::null), .key = {}, .offset = at, .end = at}; }

  [[nodiscard]] bool in_object(std::size_t levels_out = 0) const {
    return values_[open_[open_.size() - 1 - levels_out].index].is(Tag::object);
  }
  [[nodiscard]] bool at_opener() const { return in.peek() == '{' || in.peek() == '['; }
  [[nodiscard]] bool at_closer() const { return in.peek() == '}' || in.peek() == ']'; }
  [[nodiscard]] bool at_value() const { return in.at_string() || at_opener() || in.at_word(); }

  void skip_to_root() {
    for (in.skip_blanks(); !in.at_end() && !in.stopped && !at_value(); in.skip_blanks()) {
      in.unexpected(Expecting::value);
      in.skip_stray();
    }
    if (in.at_end() && in.mistakes.empty())
      in.mistake({.message = "the file is empty", .fix = "it should hold JSON; the least is []"}, UINT32_MAX);
  }

  void unexpected(Expecting expecting) {
    if (!in.at_end()) return in.unexpected(expecting);
    in.truncated(in_object() ? "object" : "list", values_[open_.back().index].offset);
  }

  /// Reads a scalar into the last value, or opens a container there.
  void read_value() {
    Syntax& value = values_.back();
    value.offset = value.end = in.at;
    if (at_opener()) return open();
    if (in.at_string()) {
      value.cell = make_string(in.read_string());
    } else if (const auto cell = value_of_word(in.read_word())) {
      value.cell = *cell;
    } else {
      const std::uint32_t end = in.at;
      if (!in.at_end() || open_.empty()) in.at = value.offset;
      unexpected(Expecting::value);
      in.guessed.push_back({value.whole_range().begin, in.at = end});
    }
    value.end = in.at;
  }

  void open() {
    if (open_.size() >= limits::json_depth) {
      in.mistake(
          {.message = cat("the JSON is nested more than the limit of ", grouped(limits::json_depth), " levels deep"),
           .fix = "make it flatter"},
          in.at);
      in.stopped = true;
      return;
    }
    values_.back().cell = make_cell(in.peek() == '{' ? Tag::object : Tag::list);
    open_.push_back({values_.size() - 1, mode_ == Mode::by_indentation ? line() : Line()});
    ++in.at;
    parted_ = true;
  }

  void read_next_in_container() {
    const bool object = in_object();
    in.skip_blanks();
    if (!parted_ && in.peek() == ',') {
      ++in.at;
      in.skip_blanks();
      parted_ = true;
    }
    if (mode_ == Mode::by_indentation && follow_indentation()) return;
    if (in.peek() == (object ? '}' : ']')) {
      ++in.at;
      return close();
    }
    const Expecting item = object ? Expecting::key : Expecting::value;
    const Expecting expecting = parted_ ? item : (object ? Expecting::comma_in_object : Expecting::comma_in_list);
    if (!at_value() || (object && at_opener())) return pass_obstacle(expecting);
    if (!std::exchange(parted_, false)) in.missing_comma(expecting, values_.back().end);
    values_.push_back(hole_at(in.at));
    if (!object || read_key()) read_value();
  }

  /// Says whether a value follows.
  bool read_key() {
    Syntax& member = values_.back();
    member.key_offset = in.at;
    if (!in.at_string()) in.unexpected(Expecting::key);
    member.key = in.at_string() ? in.read_string() : in.read_word();
    member.offset = member.end = member.key_end = in.at;
    in.skip_blanks();
    const bool has_colon = in.peek() == ':';
    if (has_colon) {
      member.offset = member.end = ++in.at;
      in.skip_blanks();
    } else {
      unexpected(Expecting::colon);
    }
    const bool has_left = mode_ == Mode::by_indentation && is_outdented();
    if (at_value() && !has_left && (has_colon || source_.line_index(in.at) == source_.line_index(member.end)))
      return true;
    if (has_colon) unexpected(Expecting::value);
    in.guessed.push_back(member.whole_range());
    parted_ = in.peek() != ',';
    return false;
  }

  void close() {
    const std::size_t first = open_.back().index + 1;
    auto items = source_.arena.make_array<Syntax>(values_.size() - first);
    std::copy(values_.begin() + static_cast<std::ptrdiff_t>(first), values_.end(), items.begin());
    values_.resize(first);
    open_.pop_back();
    parted_ = false;
    Syntax& container = values_.back();
    if (const Syntax* twin = container.is(Tag::object) ? sort_members(items) : nullptr) {
      const std::size_t first_line = SourcePos{&source_, (twin - 1)->key_offset}.line();
      in.note({.message = cat("the key ", in_quotes(twin->key), " stands twice in one object; the first is on line ",
                              std::to_string(first_line)),
               .fix = "remove or rename one of them"},
              twin->key_offset);
      const auto same_key = [](const Syntax& a, const Syntax& b) { return a.key == b.key; };
      items = {items.begin(), std::unique(items.begin(), items.end(), same_key)};
    }
    container.cell = make_reference(container.cell.tag, items.data(), items.size());
    container.end = in.at;
  }

  // What follows is only for text with mistakes.

  /// Something stands where neither an item nor the container's end can.
  void pass_obstacle(Expecting expecting) {
    Syntax& last = values_.back();
    const bool was_key = in.peek() == ':' && !parted_ && last.is(Tag::string);
    if (was_key && in_object()) {
      unexpected(expecting);
      in.at = last.offset;
      last.cell = make_cell(Tag::null);
      last.offset = last.end = std::min(last.key_end + 1, in.at);
      in.guessed.push_back(last.whole_range());
    } else if (was_key || in.at_end() || at_opener() || at_closer()) {
      return lose_bracket(expecting);
    } else {
      unexpected(expecting);
      in.skip_stray();
    }
    parted_ = true;
  }

  void lose_bracket(Expecting expecting) {
    if (mode_ != Mode::by_indentation) {
      unexpected(expecting);
      bracket_lost_at = in.at;
      in.stopped = true;
    } else if (expecting != Expecting::end) {
      guess_bracket();
    }
  }

  void guess_bracket() {
    const bool has_other_around = open_.size() > 1 && in_object() != in_object(1);
    const bool opened_here = open_.back().line.begin == line().begin;
    if (in.peek() == ':' && has_other_around && opened_here) {
      in.at = values_.back().offset;
      values_.pop_back();
      return close_unclosed();
    }
    const bool ends_outer =
        has_other_around && at_closer() && (starts_line() || open_[open_.size() - 2].line.begin == line().begin);
    if (in.at_end() || ends_outer || (has_other_around && at_opener())) return close_unclosed();
    in.guessed.push_back({line().begin, line().end});
    ++in.at;
    parted_ = true;
  }

  /// Ends the container if this line is not indented under it, and skips a bracket that would end it too early.
  bool follow_indentation() {
    const Line opened = open_.back().line;
    // Only the end of the text ends the root.
    if (open_.size() > 1) {
      if (in.at_end() || opened.begin == line().begin || opened.indent == 0) return false;
      if (is_outdented()) {
        close_unclosed();
        return true;
      }
      if (closes_at(opened.indent)) return false;
    }
    if (!at_closer()) return false;
    ++in.at;
    return true;
  }

  /// Whether what stands next starts a line that is not under the open container.
  bool is_outdented() {
    const std::size_t opened = open_.back().line.indent;
    return open_.size() > 1 && opened > 0 && starts_line() && line().indent + (at_closer() ? 1 : 0) <= opened;
  }

  /// Whether this line is one such as `}],`, and no further in than that.
  bool closes_at(std::size_t indent) {
    const char first = source_.text[line().begin + line().indent];
    return line().indent <= indent && (first == '}' || first == ']');
  }

  void close_unclosed() {
    close();
    if (!first_unclosed) first_unclosed = values_.back().offset;
    in.guessed.push_back({values_.back().offset, values_.back().offset});
    parted_ = in.peek() != ',';
  }

  const Line& line() {
    if (in.at <= line_.end && in.at >= line_.begin && line_.end > 0) return line_;
    const TextRange range = source_.line(source_.line_index(in.at));
    return line_ = {range.begin, range.end, source_.indentation(in.at).size()};
  }
  bool starts_line() { return in.at == line().begin + line().indent; }

  Source& source_;
  Mode mode_;
  std::vector<Syntax> values_;  // Each open container, followed by the items that it has so far.
  std::vector<Open> open_;
  bool parted_ = true;  // The next item needs no comma before it.
  Line line_;
};

std::shared_ptr<Source> make_source(std::string text, std::string_view name, std::size_t first_line) {
  auto source = std::make_shared<Source>();
  source->name = name;
  source->text = std::move(text);
  source->first_line = first_line;
  source->index();
  return source;
}

Diagnostics located(std::vector<JsonScanner::Mistake>&& mistakes, const Source& source) {
  Diagnostics errors;
  for (auto& [diagnostic, offset] : mistakes) {
    diagnostic.file = source.name;
    if (offset != UINT32_MAX) locate(diagnostic, {&source, offset});
    errors.add(std::move(diagnostic));
  }
  return errors;
}

Diagnostic too_large(std::string_view name) {
  Diagnostic refusal = explain_too_large();
  refusal.file = name;
  return refusal;
}

}  // namespace

Result<JsonRef> parse_json(std::string text, std::string_view name, std::size_t first_line) {
  if (text.size() > limits::file_bytes) return too_large(name);
  const auto source = make_source(std::move(text), name, first_line);
  Parser parser(*source, Parser::Mode::strict);
  parser.parse();
  if (!parser.in.mistakes.empty()) return located(std::move(parser.in.mistakes), *source);
  return JsonRef{source, &source->root};
}

RecoveredJson recover_json(std::string text, std::string_view name) {
  if (text.size() > limits::file_bytes) return {recover_json({}, name).root, too_large(name), {{0, 0}}};
  const auto source = make_source(std::move(text), name, 1);
  Parser first(*source, Parser::Mode::by_brackets);
  first.parse();
  if (first.bracket_lost_at) {
    Parser second(*source, Parser::Mode::by_indentation);
    second.parse();
    // The brackets show that one is lost, often lines later. The indentation shows which.
    const auto is_told = [&](const JsonScanner::Mistake& each) {
      return source->line_index(each.offset) == source->line_index(*second.first_unclosed);
    };
    if (second.first_unclosed && *second.first_unclosed != source->root.offset &&
        std::none_of(first.in.mistakes.begin(), first.in.mistakes.end(), is_told)) {
      first.in.mistakes.push_back(
          {{.message = "by the indentation, this bracket is not closed", .fix = "close it"}, *second.first_unclosed});
    }
    for (JsonScanner::Mistake& mistake : second.in.mistakes) {
      if (mistake.offset > *first.bracket_lost_at && mistake.offset != UINT32_MAX &&
          first.in.mistakes.size() < limits::diagnostics)
        first.in.mistakes.push_back(std::move(mistake));
    }
    first.in.guessed = std::move(second.in.guessed);
  }
  if (source->root.offset == source->root.end) first.in.guessed.push_back({0, source->root.end});
  return {{source, &source->root}, located(std::move(first.in.mistakes), *source), std::move(first.in.guessed)};
}

}  // namespace sutra::detail
