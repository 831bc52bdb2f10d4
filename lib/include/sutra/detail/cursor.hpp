// A place in the rules, and the `when` that is open there.
#pragma once

#include <sutra/data.hpp>

namespace sutra {
struct Order;
}

namespace sutra::detail {

/// Nodes are known by serial numbers, which outlast edits.
class Cursor {
 public:
  Cursor(Engine* engine, std::string list) : engine_(engine), list_(std::move(list)) {}

  [[nodiscard]] Cursor when(const Literal& condition) const;
  [[nodiscard]] Cursor then() const;
  [[nodiscard]] Cursor otherwise() const;
  [[nodiscard]] Cursor add(const Literal& nodes) const;
  /// Adds `{kind: value, key: extra}`.
  [[nodiscard]] Cursor add(std::string_view kind, const Literal& value, std::string_view key = {},
                           const Literal& extra = {}) const;
  [[nodiscard]] Cursor add_action_or_subtree(std::string_view name, const Literal& data) const;
  [[nodiscard]] Cursor add_map(std::string_view name) const;
  [[nodiscard]] Cursor add_composite(std::string_view kind, const Order& order) const;
  [[nodiscard]] Cursor annotate(std::string_view key, const Literal& value) const;
  /// A fresh scope: in the list that nodes now go to, or among the children of the node just added.
  [[nodiscard]] Cursor here() const;
  [[nodiscard]] Cursor inside() const;
  /// The same for its `finally`, and for the slot that `aim_at_slot` has named.
  [[nodiscard]] Cursor in_finally() const;
  [[nodiscard]] Cursor in_slot() const;
  [[nodiscard]] Cursor aim_at_slot(std::string_view name) const;

 private:
  friend class CursorEdit;
  enum class Side : std::uint8_t { then, otherwise, children, finally, slot };

  [[nodiscard]] Cursor in_last(Side side) const;

  Engine* engine_;
  std::string list_;         // The path of the outermost list.
  std::uint64_t owner_ = 0;  // The node that holds this scope's list, if it is not that one.
  std::uint64_t head_ = 0;   // The first `when` of the open chain.
  std::uint64_t map_ = 0;    // The map that later nodes go under.
  std::uint64_t last_ = 0;
  std::string owner_slot_;
  std::string slot_;  // Of the last node.
  Side owner_side_ = Side::then;
  Side side_ = Side::then;
};

}  // namespace sutra::detail
