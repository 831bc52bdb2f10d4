// Edits of a file with no mistakes. Each changes only the text that it must, and follows the layout that it finds.
// A comment above an item, or after it on its line, moves with it.
#pragma once

#include "syntax/json_tree.hpp"

namespace sutra::detail {

/// A stretch of a file, and what takes its place.
struct Splice {
  TextRange range;
  std::string text;
};

using Splices = std::vector<Splice>;

/// They may be in any order, but must not overlap.
[[nodiscard]] std::string spliced(std::string_view text, Splices splices);
/// Without the characters at either end that it leaves as they are.
[[nodiscard]] Splice narrowed(std::string_view text, const Splice& splice);

/// What becomes of the comments in and beside what an edit takes away.
enum class Comments : std::uint8_t {
  removed,  // A person has asked for that very item to go, or the caller writes them elsewhere.
  kept,
};

/// An item that a container is to have.
struct WantedItem {
  const Syntax* old = nullptr;   // One that the file has, which keeps its comments.
  const Syntax* from = nullptr;  // The container that it is in, if it is to move.
  std::string key{};             // Of a new member, or of an old item that is to have another.
  std::string value{};           // JSON. For an old item, empty to keep its own.
};

/// Gives a list or an object these items, in this order.
[[nodiscard]] Splices set_items(const Source& source, const Syntax& container, std::span<const WantedItem> wanted,
                                Comments comments);

/// An index counts in the order of the file, and may be past the end. `key` is for an object, and must be new to it.
Result<Splices> insert_item(const Source& source, const Syntax& container, std::size_t index, std::string_view key,
                            std::string_view value);
[[nodiscard]] Splices remove_item(const Source& source, const Syntax& container, const Syntax& item, Comments comments);
/// `index` is the one that it has afterwards. A member keeps its key unless another is given. Nothing can move into
/// itself.
Result<Splices> move_item(const Source& source, const Syntax& from, const Syntax& item, const Syntax& to,
                          std::size_t index, std::string_view key = {});
[[nodiscard]] Splice replace_value(const Source& source, const Syntax& value, std::string_view json,
                                   Comments comments = Comments::kept);
/// Replaces a member's value, or adds the member after the last one.
[[nodiscard]] Splices set_member(const Source& source, const Syntax& object, std::string_view key,
                                 std::string_view json);
/// `inside` lies between the quotes of a string or a key.
[[nodiscard]] Splice replace_in_string(TextRange inside, std::string_view text);

}  // namespace sutra::detail
