#include "syntax/rewrite/spacing.hpp"

#include <algorithm>

#include "syntax/json_scanner.hpp"

namespace sutra::detail {

bool Spacing::has_line_break() const {
  return breaks_at_end > 0 ||
         std::any_of(comments.begin(), comments.end(), [](const Comment& each) { return each.breaks_before > 0; });
}

std::vector<std::string_view> comments_in(std::string_view json) {
  std::vector<std::string_view> comments;
  for (bool in_string = false; !json.empty();) {
    const std::size_t comment = in_string ? 0 : comment_size(json);
    if (comment > 0) comments.push_back(json.substr(0, comment));
    in_string = in_string != (json.front() == '"');
    json.remove_prefix(std::clamp<std::size_t>(json.front() == '\\' ? 2 : comment, 1, json.size()));
  }
  return comments;
}

Spacing spacing_at(std::string_view text, TextRange range, bool precedes_item) {
  Spacing spacing{range};
  std::vector<Comment>& comments = spacing.comments;
  for (std::uint32_t at = range.begin; at < range.end;) {
    const std::string_view rest = TextRange{at, range.end}.of(text);
    if (const auto size = static_cast<std::uint32_t>(comment_size(rest)); size > 0) {
      comments.push_back({{at, at + size}, std::exchange(spacing.breaks_at_end, 0), rest[1] == '/'});
      at += size;
      continue;
    }
    if (rest.front() == '\n' || (rest.front() == '\r' && !rest.starts_with("\r\n"))) ++spacing.breaks_at_end;
    // A comma that has a line to itself does not make a blank line.
    if (rest.front() == ',') spacing.breaks_at_end = std::min<std::size_t>(spacing.breaks_at_end, 1);
    if (rest.front() == ',') spacing.comma = at;
    ++at;
  }
  // Where the next item shares the line, the comma says whose a comment is.
  const bool by_comma = precedes_item && !spacing.has_line_break();
  while (spacing.loose < comments.size() && comments[spacing.loose].breaks_before == 0 &&
         (!by_comma || comments[spacing.loose].range.begin < spacing.comma.value_or(0)))
    ++spacing.loose;
  spacing.leading = comments.size();
  while (precedes_item && spacing.leading > spacing.loose && spacing.breaks_after(spacing.leading - 1) < 2)
    --spacing.leading;
  return spacing;
}

std::vector<Spacing> spacings_in(std::string_view text, const Syntax& container, std::span<const Syntax* const> items) {
  std::vector<Spacing> all;
  all.reserve(items.size() + 1);
  std::uint32_t from = container.offset + 1;
  for (const Syntax* item : items)
    all.push_back(spacing_at(text, {std::exchange(from, item->end), item->whole_range().begin}, true));
  all.push_back(spacing_at(text, {from, container.end - 1}, false));
  return all;
}

}  // namespace sutra::detail
