#include "syntax/rewrite/formatter.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/rewrite/spacing.hpp"

namespace sutra::detail {
namespace {

/// A comma after the last item stays if a comment follows on a line of its own, as that may be an item.
bool keeps_last_comma(const Spacing& last) {
  return last.comma && last.comments.size() > last.loose && last.comments.back().range.begin > *last.comma;
}

class Formatter {
 public:
  Formatter(const Source& source, const std::set<const Syntax*>& kept_open)
      : source_(source), text_(source.text), kept_open_(kept_open) {}

  std::string write() {
    const Syntax& root = source_.root;
    const Spacing head = spacing_at(text_, {0, root.offset}, true);
    if (text_.starts_with("\xEF\xBB\xBF")) out_ = text_.substr(0, line_start_ = 3);
    for (std::size_t i = 0; i < head.comments.size(); ++i) {
      comment(head.comments[i]);
      separate(head.breaks_after(i), 0);
    }
    value(root, 0, 0);
    for (const Comment& each :
         spacing_at(text_, {root.end, static_cast<std::uint32_t>(text_.size())}, false).comments) {
      separate(each.breaks_before, 0);
      comment(each);
    }
    separate(1, 0);
    return std::move(out_);
  }

 private:
  /// A space, a new line, or for more line breaks than one, a blank line and a new one.
  void separate(std::size_t breaks, std::size_t level) {
    if (breaks == 0) {
      out_ += ' ';
      return;
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(breaks, 2); ++i) out_ += source_.line_break();
    line_start_ = out_.size();
    out_.append(2 * level, ' ');
  }

  /// The columns that are left on this line. No character has more than four bytes, so a longer line needs no count.
  [[nodiscard]] std::size_t room() const {
    const std::size_t used = count_characters(std::string_view(out_).substr(line_start_, 4 * line_width));
    return line_width - std::min(used, line_width);
  }

  void comment(const Comment& written) {
    const std::string_view text = written.range.of(text_);
    out_ += text;
    if (const std::size_t last = text.find_last_of("\r\n"); last != std::string_view::npos)
      line_start_ = out_.size() - text.size() + last + 1;
  }

  /// Its comments all follow the colon, and the only line breaks that count are those that they need.
  [[nodiscard]] Spacing after_key(const Syntax& member) const {
    Spacing spacing = spacing_at(text_, {member.key_end, member.offset}, true);
    spacing.loose = spacing.breaks_at_end = 0;
    for (Comment& each : spacing.comments) each.breaks_before = each.ends_line ? 1 : 0;
    return spacing;
  }

  /// Adds the comments to a line that holds a whole value. False if one of them, or a blank line, rules that out.
  bool inline_spacing(const Spacing& spacing, std::string_view divider, std::string_view padding, bool is_last,
                      std::string& line) const {
    if (spacing.has_line_break() && (!spacing.comments.empty() || (!divider.empty() && spacing.breaks_at_end > 1)))
      return false;
    for (std::size_t i = 0; i <= spacing.comments.size(); ++i) {
      if (i == spacing.loose) line.append(divider).append(is_last && i > 0 ? " " : padding);
      if (i == spacing.comments.size()) break;
      const std::string_view text = spacing.comments[i].range.of(text_);
      if (text.find_first_of("\r\n") != std::string_view::npos) return false;
      line += i < spacing.loose ? cat(" ", text) : cat(text, " ");
    }
    return true;
  }

  /// Adds the value to `line`, unless it cannot stand on one line of any width that matters.
  bool on_one_line(const Syntax& written, std::string& line) const {
    constexpr std::size_t most_bytes = 4 * line_width;
    if (!written.has_items()) return line.append(written.range().of(text_).substr(0, most_bytes)).size() < most_bytes;
    if (kept_open_.contains(&written) || written.items().size() > line_width || line.size() > most_bytes) return false;
    const auto items = in_file_order(written);
    const std::vector<Spacing> spacings = spacings_in(text_, written, items);
    const std::string_view padding = written.is(Tag::object) && !items.empty() ? " " : "";
    line += text_[written.offset];
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!inline_spacing(spacings[i], i > 0 ? "," : "", i > 0 ? " " : padding, false, line)) return false;
      if (written.is(Tag::object)) {
        line.append(items[i]->key_range().of(text_).substr(0, most_bytes));
        if (!inline_spacing(after_key(*items[i]), ":", " ", false, line)) return false;
      }
      if (!on_one_line(*items[i], line)) return false;
    }
    if (!inline_spacing(spacings.back(), keeps_last_comma(spacings.back()) ? "," : "", padding, true, line))
      return false;
    line += text_[written.end - 1];
    return true;
  }

  /// `reserved` is for the comma that follows it.
  void value(const Syntax& written, std::size_t level, std::size_t reserved) {
    if (!written.has_items()) {
      out_ += written.range().of(text_);
    } else if (std::string line;
               on_one_line(written, line) && (count_characters(line) + reserved <= room() || line.size() == 2)) {
      out_ += line;
    } else {
      on_several_lines(written, level);
    }
  }

  /// From the end of one item, or from the opening bracket, to where the next item starts. Without one, to the end of
  /// the last comment.
  void between(const Spacing& spacing, std::size_t level, bool follows_item, bool precedes_item) {
    if (follows_item && (precedes_item || keeps_last_comma(spacing))) out_ += ',';
    for (std::size_t i = 0; i <= spacing.comments.size(); ++i) {
      const bool is_item = i == spacing.comments.size();
      if (is_item && !precedes_item) return;
      std::size_t breaks = is_item ? spacing.breaks_at_end : spacing.comments[i].breaks_before;
      if (i == spacing.loose) breaks = follows_item || i > 0 ? std::max<std::size_t>(breaks, 1) : 1;
      separate(breaks, level);
      if (!is_item) comment(spacing.comments[i]);
    }
  }

  void key(const Syntax& member, std::size_t level) {
    out_.append(member.key_range().of(text_)) += ':';
    const Spacing spacing = after_key(member);
    separate(0, level);
    for (std::size_t i = 0; i < spacing.comments.size(); ++i) {
      comment(spacing.comments[i]);
      separate(spacing.comments[i].ends_line ? 1 : 0, level + 1);
    }
  }

  void on_several_lines(const Syntax& written, std::size_t level) {
    const auto items = in_file_order(written);
    const std::vector<Spacing> spacings = spacings_in(text_, written, items);
    const bool fills_lines =
        written.is(Tag::list) &&
        std::all_of(items.begin(), items.end(), [](const Syntax* item) { return item->cell.is_number(); }) &&
        std::all_of(spacings.begin(), spacings.end(), [](const Spacing& each) { return each.comments.empty(); });
    out_ += text_[written.offset];
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (fills_lines && i > 0 && spacings[i].breaks_at_end < 2 && items[i]->end - items[i]->offset + 3 <= room())
        out_ += ", ";
      else
        between(spacings[i], level + 1, i > 0, true);
      if (written.is(Tag::object)) key(*items[i], level + 1);
      value(*items[i], level + 1, i + 1 < items.size() || keeps_last_comma(spacings.back()) ? 1 : 0);
    }
    between(spacings.back(), level + 1, !items.empty(), false);
    separate(1, level);
    out_ += text_[written.end - 1];
  }

  const Source& source_;
  std::string_view text_;
  const std::set<const Syntax*>& kept_open_;
  std::string out_;
  std::size_t line_start_ = 0;
};

}  // namespace

std::string format_json(const Source& source, const std::set<const Syntax*>& kept_open) {
  return Formatter(source, kept_open).write();
}

}  // namespace sutra::detail
