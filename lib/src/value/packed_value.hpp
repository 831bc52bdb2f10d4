// Copies of frozen values, each in one piece of memory.
#pragma once

#include <cstddef>

#include "value/cells.hpp"

namespace sutra::detail {

/// Measures a frozen value, and copies all that it points at.
class PackedValue {
 public:
  explicit PackedValue(Cell frozen) : value_(frozen) { measure(frozen); }

  [[nodiscard]] std::size_t bytes() const { return parts_bytes() + chars_; }
  /// As the limits count: its texts and keys, plus 16 bytes an item.
  [[nodiscard]] std::size_t counted_bytes() const { return (items_ + members_) * sizeof(Cell) + chars_ + originals_; }
  /// The room is aligned as a Cell is, and holds no part of the value. Gives the copy.
  [[nodiscard]] Cell write_to(void* room) const;

 private:
  void measure(Cell value);
  [[nodiscard]] std::size_t parts_bytes() const {
    return items_ * sizeof(Cell) + members_ * sizeof(Member) + originals_;
  }

  Cell value_;
  std::size_t items_ = 0;
  std::size_t members_ = 0;
  std::size_t chars_ = 0;
  std::size_t originals_ = 0;  // In bytes.
};

/// Whether both are objects with the same keys, and the value's are all numbers.
[[nodiscard]] bool is_alike(Cell copy, Cell value);
/// Changes only the values in the copy, if the two are alike. Says whether they are.
bool overwrite_alike(const Cell& copy, Cell value);

}  // namespace sutra::detail
