// All edits of a container are one: some of its items stay, and the text between two that stay is written anew if
// anything comes or goes there. So an edit inside an item that stays never overlaps one around it.
#include "syntax/rewrite/edits.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sutra/detail/misuse.hpp>

#include "base/text.hpp"
#include "syntax/json_scanner.hpp"
#include "syntax/rewrite/spacing.hpp"

namespace sutra::detail {
namespace {

std::size_t count_line_breaks(std::string_view blanks) {
  return static_cast<std::size_t>(
      std::max(std::count(blanks.begin(), blanks.end(), '\n'), std::count(blanks.begin(), blanks.end(), '\r')));
}

/// JSON that stood at the indentation `from`, for a line with the indentation `to`. Comments stay as they are.
std::string reindented(std::string_view json, std::string_view from, std::string_view to, std::string_view line_break) {
  std::string text;
  for (bool in_string = false; !json.empty();) {
    std::size_t size = in_string ? (json.front() == '\\' ? 2 : 1) : std::max<std::size_t>(comment_size(json), 1);
    in_string = in_string != (json.front() == '"');
    if (is_line_break(json.front())) {
      json.remove_prefix(json.starts_with("\r\n") ? 2 : 1);
      text.append(line_break).append(!json.empty() && is_line_break(json.front()) ? "" : to);
      json.remove_prefix(json.starts_with(from) ? from.size() : 0);
      continue;
    }
    size = std::min(size, json.size());
    text += json.substr(0, size);
    json.remove_prefix(size);
  }
  return text;
}

/// The JSON, after each comment of `old` that it lacks.
std::string with_comments_of(std::string_view old, std::string_view json) {
  const std::vector<std::string_view> present = comments_in(json);
  std::multiset<std::string_view> carried(present.begin(), present.end());
  std::string text;
  for (const std::string_view comment : comments_in(old)) {
    if (!carried.extract(comment)) text += cat(comment, comment.starts_with("//") ? "\n" : " ");
  }
  return text.append(json);
}

/// A container's text, cut where the edits join it. Each piece leaves out the comma.
class Pieces {
 public:
  /// The comments on an item's own line.
  struct Trailing {
    std::string before_comma;
    std::string after_comma;  // Only a new line can follow these.
  };

  Pieces(const Source& source, const Syntax& container)
      : items(in_file_order(container)), spacings(spacings_in(source.text, container, items)), text_(source.text) {
    for (std::size_t i = 0; i < items.size(); ++i) index[items[i]] = i;
  }

  // Each takes the index of a spacing, which is that of the item after it.

  [[nodiscard]] Trailing trailing(std::size_t at) const {
    const Spacing& spacing = spacings[at];
    const std::uint32_t end = end_of(spacing, spacing.loose);
    const bool comma_follows =
        spacing.comma.value_or(0) >= end && spacing.loose > 0 && !spacing.comments[spacing.loose - 1].ends_line;
    const bool is_inline = comma_follows || !spacing.has_line_break();
    std::uint32_t middle = is_inline ? end : spacing.range.begin;
    if (spacing.comma && *spacing.comma < end) middle = *spacing.comma;
    return {piece(spacing, spacing.range.begin, middle), piece(spacing, middle, end)};
  }
  /// With the blanks before them.
  [[nodiscard]] std::string loose(std::size_t at) const {
    return piece(spacings[at], end_of(spacings[at], spacings[at].loose), end_of(spacings[at], spacings[at].leading));
  }
  [[nodiscard]] std::string blanks(std::size_t at) const {
    return piece(spacings[at], end_of(spacings[at], spacings[at].leading), start_of_leading(at));
  }
  /// With the blanks after them.
  [[nodiscard]] std::string leading(std::size_t at) const {
    return piece(spacings[at], start_of_leading(at), spacings[at].range.end);
  }
  [[nodiscard]] std::uint32_t start_of_leading(std::size_t at) const {
    const Spacing& spacing = spacings[at];
    return spacing.leading < spacing.comments.size() ? spacing.comments[spacing.leading].range.begin
                                                     : spacing.range.end;
  }

  std::vector<const Syntax*> items;
  std::vector<Spacing> spacings;
  std::map<const Syntax*, std::size_t> index;

 private:
  /// Of its first `count` comments.
  static std::uint32_t end_of(const Spacing& spacing, std::size_t count) {
    return count == 0 ? spacing.range.begin : spacing.comments[count - 1].range.end;
  }

  [[nodiscard]] std::string piece(const Spacing& spacing, std::uint32_t begin, std::uint32_t end) const {
    std::string text(TextRange{begin, end}.of(text_));
    if (spacing.comma && *spacing.comma >= begin && *spacing.comma < end) text.erase(*spacing.comma - begin, 1);
    return text;
  }

  std::string_view text_;
};

class ContainerEdit {
 public:
  ContainerEdit(const Source& source, const Syntax& container, std::span<const WantedItem> wanted, Comments comments)
      : source_(source), container_(container), wanted_(wanted), comments_(comments), own_(pieces_of(container)) {
    for (const WantedItem& item : wanted) surviving_.insert(item.old);
  }

  Splices run() {
    choose_layout();
    std::size_t next_old = 0;
    std::size_t next_wanted = 0;
    for (std::size_t i = 0; i <= wanted_.size(); ++i) {
      const bool is_end = i == wanted_.size();
      if (!is_end && (wanted_[i].old == nullptr || wanted_[i].from != nullptr)) continue;
      const std::size_t stays = is_end ? own_.items.size() : own_.index.at(wanted_[i].old);
      if (stays < next_old) continue;
      if (stays > next_old || i > next_wanted) rewrite(next_old, stays, wanted_.subspan(next_wanted, i - next_wanted));
      if (!is_end && !wanted_[i].value.empty())
        splices_.push_back(replace_value(source_, *wanted_[i].old, wanted_[i].value));
      next_old = stays + 1;
      next_wanted = i + 1;
    }
    return std::move(splices_);
  }

 private:
  const Pieces& pieces_of(const Syntax& container) {
    return pieces_.try_emplace(&container, source_, container).first->second;
  }

  void choose_layout() {
    constexpr std::size_t widest_inline = 80;
    const std::string_view outer = source_.indentation(container_.offset);
    indent_ = cat(outer, outer.starts_with('\t') ? "\t" : "  ");
    std::size_t width = 0;
    bool any_stays = false;
    for (const WantedItem& item : wanted_) {
      width += 2 + (item.value.empty() ? item.old->end - item.old->offset : item.value.size());
      any_stays = any_stays || (item.old != nullptr && item.from == nullptr);
    }
    bool is_tall = own_.items.empty() && own_.spacings[0].has_line_break();
    for (std::size_t i = 0; i < own_.items.size() && !is_tall; ++i) {
      is_tall = count_line_breaks(own_.blanks(i)) > 0;
      if (is_tall) indent_ = source_.indentation(own_.start_of_leading(i));
    }
    new_line_ = cat(source_.line_break(), indent_);
    closing_line_ = cat(source_.line_break(), outer);
    const bool opens_up = !is_tall && !any_stays && width > widest_inline;
    const std::string padding = container_.is(Tag::object) ? " " : "";
    // A member is added to an object on one line however long that is, as its values may be the cause.
    between_ = is_tall || opens_up || (width > widest_inline && container_.is(Tag::list)) ? new_line_ : " ";
    first_ = own_.items.empty() ? (is_tall ? new_line_ : padding) : own_.blanks(0);
    if (opens_up || !own_.loose(0).empty()) first_ = new_line_;
    last_ = own_.items.empty() && !is_tall ? padding : own_.blanks(own_.items.size());
    if (opens_up) last_ = closing_line_;
    if (wanted_.empty()) last_ = "";
  }

  /// Ends what came before, and moves to where the next thing starts.
  void step(std::string blanks, bool has_comma, bool needs_line) {
    out_ += trailing_.before_comma + (has_comma && follows_item_ ? "," : "") + trailing_.after_comma;
    needs_line = needs_line || !trailing_.after_comma.empty() || !loose_.empty();
    const std::size_t breaks = count_line_breaks(blanks);
    if (needs_line && breaks == 0) blanks = new_line_;
    // The blank line keeps these comments from becoming the next item's.
    if (!loose_.empty() && breaks < 2 && !closing_) blanks.insert(0, source_.line_break());
    out_ += std::exchange(loose_, {}) + blanks;
  }

  void add(const WantedItem& item) {
    const Pieces* home = item.old != nullptr ? &pieces_of(item.from != nullptr ? *item.from : container_) : nullptr;
    const std::size_t at = home != nullptr ? home->index.at(item.old) : 0;
    std::string text = home != nullptr ? home->leading(at) : "";
    step(follows_item_ ? between_ : first_, true, count_line_breaks(text) > 0);
    if (container_.is(Tag::object) && home != nullptr && item.old->key_end > 0) {
      if (item.key.empty())
        text += item.old->key_range().of(source_.text);
      else
        append_json_string(text, item.key);
      text += TextRange{item.old->key_end, item.old->offset}.of(source_.text);
    } else if (container_.is(Tag::object)) {
      append_json_string(text, item.key);
      text += ": ";
    } else if (home != nullptr && item.old->key_end > 0) {
      for (const Comment& each : spacing_at(source_.text, {item.old->key_end, item.old->offset}, true).comments)
        text += cat(each.range.of(source_.text), each.ends_line ? "\n" : " ");
    }
    const std::string_view old = item.old != nullptr ? item.old->range().of(source_.text) : "";
    text += item.value.empty() ? std::string(old) : with_comments_of(old, item.value);
    const bool is_on_new_line = out_.ends_with(new_line_);
    out_ += reindented(text, home != nullptr ? source_.indentation(item.old->whole_range().begin) : "",
                       is_on_new_line || between_ != " " ? indent_ : source_.indentation(container_.offset),
                       source_.line_break());
    trailing_ = home != nullptr ? home->trailing(at + 1) : Pieces::Trailing();
    follows_item_ = true;
  }

  /// The comments of an item that goes come to stand alone where it stood.
  void leave_comments_of(std::size_t at) {
    const Pieces::Trailing trailing = own_.trailing(at + 1);
    const std::string text = cat(own_.leading(at), own_.items[at]->whole_range().of(source_.text),
                                 trailing.before_comma, trailing.after_comma);
    for (const std::string_view comment : comments_in(text)) loose_ += cat(new_line_, comment);
  }

  /// Writes the text from the spacing `first` to the spacing `last`, with `added` in place of the items between.
  void rewrite(std::size_t first, std::size_t last, std::span<const WantedItem> added) {
    trailing_ = own_.trailing(first);
    follows_item_ = first > 0;
    closing_ = false;
    for (std::size_t i = first; i < last && comments_ == Comments::kept; ++i) {
      if (!surviving_.contains(own_.items[i])) leave_comments_of(i);
    }
    for (const WantedItem& item : added) add(item);
    std::string blanks = last == 0 ? between_ : own_.blanks(last);
    for (std::size_t i = first; i <= last; ++i) {
      loose_ += own_.loose(i);
      if (std::string other = own_.blanks(i); i > 0 && count_line_breaks(other) > count_line_breaks(blanks))
        blanks = std::move(other);
    }
    closing_ = last == own_.items.size();
    const std::string leading = own_.leading(last);
    if (closing_) {
      const bool needs_line = !trailing_.after_comma.empty() || !loose_.empty();
      step(needs_line && count_line_breaks(last_) == 0 ? closing_line_ : last_, own_.spacings.back().comma.has_value(),
           false);
    } else {
      step(follows_item_ ? blanks : first_, true, count_line_breaks(leading) > 0);
    }
    const TextRange range{own_.spacings[first].range.begin, own_.spacings[last].range.end};
    splices_.push_back(narrowed(source_.text, {range, std::exchange(out_, {}) + leading}));
  }

  const Source& source_;
  const Syntax& container_;
  std::span<const WantedItem> wanted_;
  Comments comments_;
  std::set<const Syntax*> surviving_;
  std::map<const Syntax*, Pieces> pieces_;
  const Pieces& own_;
  Splices splices_;

  // The container's own layout.
  std::string indent_;
  std::string new_line_;
  std::string closing_line_;
  std::string first_;
  std::string between_;
  std::string last_;

  // The stretch that is being written.
  std::string out_;
  Pieces::Trailing trailing_;
  std::string loose_;
  bool follows_item_ = false;
  bool closing_ = false;
};

std::vector<WantedItem> all_but(const Syntax& container, const Syntax* left_out) {
  std::vector<WantedItem> items;
  for (const Syntax* item : in_file_order(container)) {
    if (item != left_out) items.push_back({item});
  }
  return items;
}

Result<Splices> with_item(const Source& source, const Syntax& container, std::size_t index, WantedItem item) {
  const std::string_view key = item.old != nullptr && item.key.empty() ? item.old->key : item.key;
  if (const Syntax* twin = container.find(key); twin != nullptr && twin != item.old)
    return Diagnostic{.message = cat("this object has the key ", in_quotes(key), " already"), .fix = "choose another"};
  std::vector<WantedItem> items = all_but(container, item.old);
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(std::min(index, items.size())), std::move(item));
  return set_items(source, container, items, Comments::kept);
}

}  // namespace

std::string spliced(std::string_view text, Splices splices) {
  std::stable_sort(splices.begin(), splices.end(), [](const Splice& a, const Splice& b) {
    return std::pair(a.range.begin, a.range.end) < std::pair(b.range.begin, b.range.end);
  });
  std::string result;
  std::uint32_t done = 0;
  for (const Splice& splice : splices) {
    if (splice.range.begin < done)
      end_for_misuse("two edits of one file overlap", "make the second on the result of the first");
    result.append(TextRange{done, splice.range.begin}.of(text)).append(splice.text);
    done = splice.range.end;
  }
  return result.append(text.substr(done));
}

Splice narrowed(std::string_view text, const Splice& splice) {
  const std::string_view old = splice.range.of(text);
  const std::string_view fresh = splice.text;
  // An editor has no position inside a character, or inside a CRLF.
  const auto is_inside = [](std::string_view whole, std::size_t at) {
    return at > 0 && at < whole.size() && (is_continuation(whole[at]) || whole.substr(at - 1, 2) == "\r\n");
  };
  const std::size_t most = std::min(old.size(), fresh.size());
  std::uint32_t head = 0;
  while (head < most && old[head] == fresh[head]) ++head;
  while (is_inside(old, head) || is_inside(fresh, head)) --head;
  std::uint32_t tail = 0;
  while (head + tail < most && old[old.size() - tail - 1] == fresh[fresh.size() - tail - 1]) ++tail;
  while (is_inside(old, old.size() - tail) || is_inside(fresh, fresh.size() - tail)) --tail;
  return {{splice.range.begin + head, splice.range.end - tail},
          std::string(fresh.substr(head, fresh.size() - head - tail))};
}

Splices set_items(const Source& source, const Syntax& container, std::span<const WantedItem> wanted,
                  Comments comments) {
  return ContainerEdit(source, container, wanted, comments).run();
}

Result<Splices> insert_item(const Source& source, const Syntax& container, std::size_t index, std::string_view key,
                            std::string_view value) {
  return with_item(source, container, index, {.key = std::string(key), .value = std::string(value)});
}

Splices remove_item(const Source& source, const Syntax& container, const Syntax& item, Comments comments) {
  return set_items(source, container, all_but(container, &item), comments);
}

Result<Splices> move_item(const Source& source, const Syntax& from, const Syntax& item, const Syntax& to,
                          std::size_t index, std::string_view key) {
  if (item.offset <= to.offset && to.end <= item.end) return Diagnostic{.message = "nothing can move into itself"};
  if (const auto items = in_file_order(to);
      &from == &to && key.empty() && items[std::min(index, items.size() - 1)] == &item)
    return Splices();
  Result<Splices> splices = with_item(source, to, index, {&item, &from, std::string(key)});
  if (!splices || &from == &to) return splices;
  for (Splice& splice : remove_item(source, from, item, Comments::removed)) splices->push_back(std::move(splice));
  return splices;
}

Splice replace_value(const Source& source, const Syntax& value, std::string_view json, Comments comments) {
  const std::string text = with_comments_of(comments == Comments::kept ? value.range().of(source.text) : "", json);
  return {value.range(), reindented(text, "", source.indentation(value.offset), source.line_break())};
}

Splices set_member(const Source& source, const Syntax& object, std::string_view key, std::string_view json) {
  if (const Syntax* member = object.find(key)) return {replace_value(source, *member, json)};
  return *insert_item(source, object, SIZE_MAX, key, json);
}

Splice replace_in_string(TextRange inside, std::string_view text) {
  std::string quoted;
  append_json_string(quoted, text);
  return {inside, quoted.substr(1, quoted.size() - 2)};
}

}  // namespace sutra::detail
