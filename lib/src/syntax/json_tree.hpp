// A parsed file. nlohmann::json keeps no positions and takes no trailing commas, so rule files have a parser of their
// own. Its tree lives in one arena and points into the text, which makes it small and quick to build.
#pragma once

#include <sutra/data.hpp>

#include "base/arena.hpp"
#include "base/report.hpp"
#include "value/cells.hpp"

namespace sutra::detail {

struct Syntax {
  /// A scalar; or the tag and size of a list or object, whose `address` is that of its items.
  /// A callback, which only C++ can write, has the tag `bound` and the address of a shared_ptr to it.
  Cell cell;
  std::string_view key;
  std::uint32_t key_offset = 0;
  std::uint32_t key_end = 0;  // 0 unless it is a member of an object in a file.
  std::uint32_t offset = 0;
  std::uint32_t end = 0;

  [[nodiscard]] bool is(Tag tag) const { return cell.tag == tag; }
  [[nodiscard]] bool has_items() const { return is(Tag::list) || is(Tag::object); }
  [[nodiscard]] std::string_view text() const { return cell.text(); }
  [[nodiscard]] TextRange range() const { return {offset, end}; }
  [[nodiscard]] TextRange key_range() const { return {key_offset, key_end}; }
  /// With its key, if it has one.
  [[nodiscard]] TextRange whole_range() const { return {key_end > 0 ? key_offset : offset, end}; }

  /// An object's members are sorted by key, so the order in the file can have no effect.
  [[nodiscard]] std::span<const Syntax> items() const {
    if (!has_items()) return {};
    return {static_cast<const Syntax*>(cell.address()), cell.size};
  }
  [[nodiscard]] const Syntax* find(std::string_view wanted) const;

  [[nodiscard]] std::shared_ptr<const Callback> callback() const {
    return is(Tag::bound) ? *static_cast<const std::shared_ptr<const Callback>*>(cell.address()) : nullptr;
  }
};

/// The items of a list, or else the value alone.
[[nodiscard]] inline std::span<const Syntax> one_or_many(const Syntax& value) {
  return value.is(Tag::list) ? value.items() : std::span(&value, 1);
}

[[nodiscard]] std::vector<const Syntax*> in_file_order(const Syntax& container);
/// The values that the offset is in or at the edge of, keys included, from the root inwards.
[[nodiscard]] std::vector<const Syntax*> values_around(const Syntax& root, std::uint32_t offset);

struct ParsedExpressions;

struct Source : SourceText {
  Source();
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  Arena arena;
  Syntax root;
  std::unique_ptr<ParsedExpressions> expressions;  // Those of its strings that have been asked for as expressions.
};

/// A value with the file that it lives in.
struct JsonRef {
  std::shared_ptr<const Source> source{};
  const Syntax* syntax = nullptr;

  explicit operator bool() const { return syntax != nullptr; }
  const Syntax* operator->() const { return syntax; }
  const Syntax& operator*() const { return *syntax; }
  [[nodiscard]] JsonRef with(const Syntax& other) const { return {source, &other}; }
};

[[nodiscard]] inline SourcePos place_of(const JsonRef& piece) {
  return {piece.source.get(), piece ? piece->offset : 0};
}

[[nodiscard]] inline Where where(const JsonRef& piece, const Path* path) { return {place_of(piece), path}; }
[[nodiscard]] inline Where where_key(const JsonRef& member, const Path* path) {
  return {{member.source.get(), member->key_offset}, path};
}

/// Where a byte of a string's value stands in the file, escapes and all.
[[nodiscard]] SourcePos place_in_string(SourcePos string, std::size_t index);

/// The same for all the bytes of one string or key, and back.
class StringPlaces {
 public:
  /// `written` has the quotes, and `value` is what it stands for.
  StringPlaces(const SourceText& source, TextRange written, std::string_view value);

  [[nodiscard]] std::uint32_t offset(std::size_t index) const;
  [[nodiscard]] TextRange range(std::size_t begin, std::size_t end) const { return {offset(begin), offset(end)}; }
  /// The first byte that stands at or after the offset.
  [[nodiscard]] std::size_t index(std::uint32_t offset) const;

 private:
  std::uint32_t start_;
  std::size_t size_;
  std::vector<std::uint32_t> offsets_;  // Empty if it has no escapes.
};

/// A file as far as it can be understood. A value that is missing or unreadable is a null.
struct RecoveredJson {
  JsonRef root;
  Diagnostics errors;              // The first is that of `parse_json`.
  std::vector<TextRange> guessed;  // Where the tree is a guess, so that what is wrong with it there is no news.
};

/// `text` is already UTF-8.
[[nodiscard]] RecoveredJson recover_json(std::string text, std::string_view name);
Result<JsonRef> parse_json(std::string text, std::string_view name, std::size_t first_line = 1);
Result<JsonRef> json_ref_of(const Literal& literal);
[[nodiscard]] JsonRef json_ref_of(const JsonText& json);
[[nodiscard]] JsonText json_text_of(JsonRef piece);

/// A callback becomes a `customFunction` declaration.
[[nodiscard]] Literal literal_of(const Syntax& syntax);
/// A plain value whose numbers count as written in a rule. Its strings point into the source.
[[nodiscard]] Cell constant_of(const Syntax& syntax, Arena& arena);
[[nodiscard]] std::string describe(const Syntax& syntax);

/// Sorts an object's members, and gives the later of two with one key, if there are any.
const Syntax* sort_members(std::span<Syntax> members);

}  // namespace sutra::detail
