// A Literal is also the tree that exports and saves are built in: it owns its parts and keeps its keys in order.
#pragma once

#include <sutra/data.hpp>

#include "base/arena.hpp"

namespace sutra::detail {

/// A view of the literal, whose lists and objects are built in the arena. Of two equal keys the later wins.
[[nodiscard]] Cell view_of(const Literal& literal, Arena& arena);

/// Indented JSON that ends in a new line. A value that fits on one line gets one.
[[nodiscard]] std::string to_pretty_text(const Literal& literal);
[[nodiscard]] std::string to_compact_text(const Literal& literal);

/// A plain value that outlives the tick that computed it. Copies share it, and it never changes.
class KeptValue {
 public:
  KeptValue() = default;
  explicit KeptValue(Cell plain);

  [[nodiscard]] Cell cell() const { return cell_; }

 private:
  struct Store;
  std::shared_ptr<const Store> store_;
  Cell cell_;
};

}  // namespace sutra::detail
