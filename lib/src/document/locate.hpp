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

/// Where each id was last seen, so that edits by id need not search all the rules each time. It may be out of date
/// about places, but it counts every node that has an id.
class NodeIds {
 public:
  struct Seen {
    std::size_t count = 0;
    std::string list_path{};
    std::size_t index = 0;
  };

  explicit NodeIds(const Block& root);

  /// These two take in all that is inside the node.
  void add(const Node& node, std::string_view list_path, std::size_t index);
  void remove(const Node& node);
  /// Null unless just one node has it.
  [[nodiscard]] const Seen* find(std::string_view id) const;

 private:
  ByName<Seen> seen_;
};

/// `known` is made when it is first needed.
Result<Location> locate(Document& root, std::string_view where, Intent intent, std::optional<NodeIds>* known = nullptr);

using NodeVisitor = Function<void(const Node& node, const Path& path)>;

/// Every node, those of subtrees, behaviors and states included. A file is visited once.
void each_node(const Block& root, const NodeVisitor& visit);

}  // namespace sutra::detail
