// Finds nodes and lists by path or by id.
#pragma once

#include "document/document.hpp"

namespace sutra::detail {

struct Location {
  /// A node above, and which of its lists leads down.
  struct Above {
    Node* node;
    const Nodes* list;
  };

  Nodes* list = nullptr;
  std::optional<std::size_t> index{};  // Nothing if the path ends at a list. It may be one past the end.
  std::vector<Above> above{};
  std::string list_path{};
  std::size_t depth = 0;  // Of the list's owner.

  [[nodiscard]] Node* node() const { return index && *index < list->size() ? &(*list)[*index] : nullptr; }
  /// A list that is added to is no longer absent.
  void note_filled() const;
};

enum class Intent : std::uint8_t {
  read,    // The result must not be changed.
  change,  // The blocks on the way become this document's own.
  build,   // And those that are missing are made.
};

Result<Location> locate(Document& root, std::string_view where, Intent intent);

using NodeVisitor = Function<void(const Node& node, const Path& path)>;

/// Every node, those of subtrees, behaviors and states included. A file is visited once.
void each_node(const Block& root, const NodeVisitor& visit);

}  // namespace sutra::detail
