#include "base/source.hpp"

#include <algorithm>
#include <sutra/limits.hpp>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

std::size_t characters_before(const SourceText& source, std::size_t offset) {
  const std::size_t strides = offset / SourceText::stride;
  return (strides == 0 ? 0 : source.characters[strides - 1]) +
         count_characters(
             std::string_view(source.text).substr(strides * SourceText::stride, offset % SourceText::stride));
}

}  // namespace

void SourceText::index_lines(std::size_t last) {
  const std::string_view all = text;
  auto at = all.begin() + (line_starts.empty() ? 0 : static_cast<std::ptrdiff_t>(line_starts.back()));
  while (line_starts.size() <= last) {
    at = std::find_if(at, all.end(), [](char c) { return is_line_break(c); });
    if (at == all.end()) return;
    if (*at++ == '\r' && at != all.end() && *at == '\n') ++at;
    line_starts.push_back(static_cast<std::uint32_t>(at - all.begin()));
  }
}

void SourceText::index() {
  index_lines(SIZE_MAX);
  std::size_t count = 0;
  for (std::size_t start = 0; start + stride <= text.size(); start += stride) {
    count += count_characters(std::string_view(text).substr(start, stride));
    characters.push_back(static_cast<std::uint32_t>(count));
  }
}

std::size_t SourceText::line_index(std::uint32_t offset) const {
  return static_cast<std::size_t>(std::upper_bound(line_starts.begin(), line_starts.end(), offset) -
                                  line_starts.begin());
}

TextRange SourceText::line(std::size_t index) const {
  const auto size = static_cast<std::uint32_t>(text.size());
  if (index > line_starts.size()) return {size, size};
  TextRange range{index == 0 ? 0 : line_starts[index - 1], index < line_starts.size() ? line_starts[index] : size};
  while (range.end > range.begin && is_line_break(text[range.end - 1])) --range.end;
  return range;
}

std::string_view SourceText::indentation(std::uint32_t offset) const {
  const std::string_view whole = line(line_index(offset)).of(text);
  return whole.substr(0, whole.find_first_not_of(" \t"));
}

std::string_view SourceText::line_break() const {
  return line_starts.empty() ? "\n" : TextRange{line(0).end, line_starts.front()}.of(text);
}

std::size_t SourcePos::line() const {
  return source == nullptr || source->text.empty() ? 0 : source->first_line + source->line_index(offset);
}

void locate(Diagnostic& diagnostic, SourcePos place) {
  if (place.source == nullptr) return;
  diagnostic.file = place.source->name;
  diagnostic.line = place.line();
  if (diagnostic.line == 0) return;

  const std::string_view text = place.source->text;
  const std::size_t start = place.source->line(diagnostic.line - place.source->first_line).begin;
  const std::size_t at = std::min<std::size_t>(place.offset, text.size());
  const std::string_view before = text.substr(start, at - start);
  diagnostic.column = 1 + characters_before(*place.source, at) - characters_before(*place.source, start);

  constexpr std::size_t reach = 70;
  std::size_t from = before.size() > reach ? at - reach : start;
  const bool cut_left = from > start;
  while (from < at && (is_continuation(text[from]) || is_space(text[from]))) ++from;
  std::size_t to = at;
  const auto in_line = [&] { return to < text.size() && text[to] != '\n' && text[to] != '\r'; };
  while (in_line() && (to - at < reach || (is_continuation(text[to]) && to - at < reach + 4))) ++to;
  diagnostic.excerpt = cat(cut_left ? "..." : "", text.substr(from, to - from), in_line() ? "..." : "");
  std::replace(diagnostic.excerpt.begin(), diagnostic.excerpt.end(), '\t', ' ');
  diagnostic.caret = at - from + (cut_left ? 3 : 0);
}

std::uint32_t offset_of(const Diagnostic& diagnostic, const SourceText& source) {
  if (diagnostic.line < source.first_line) return 0;
  const TextRange line = source.line(diagnostic.line - source.first_line);
  std::uint32_t at = line.begin;
  for (std::size_t column = 1; at < line.end; ++at) {
    if (!is_continuation(source.text[at]) && column++ == diagnostic.column) break;
  }
  return at;
}

std::string short_place(SourcePos place) {
  const std::size_t line = place.line();
  return line == 0 ? "" : cat(place.source->name.empty() ? "<text>" : place.source->name, ":", std::to_string(line));
}

Diagnostic explain_too_large() {
  return {.message = cat("the file is larger than the limit of ", grouped(limits::file_bytes >> 20U), " MB"),
          .fix = "split it; entities can go in JSON Lines, where the limit is for each line"};
}

SourcePos place_of_step(SourcePos path, std::string_view name) {
  const std::string_view text = path.source != nullptr ? std::string_view(path.source->text) : "";
  for (std::size_t at = path.offset, end = at; at < text.size(); at = ++end) {
    while (end < text.size() && is_word(text[end])) ++end;
    if (text.substr(at, end - at) == name) return {path.source, static_cast<std::uint32_t>(at)};
    if (end == text.size() || text[end] != '.') break;
  }
  return path;
}

}  // namespace sutra::detail
