#pragma once

#include <cstddef>
#include <vector>

#include <utility>
#include "value/cells.hpp"

namespace sutra::detail {

/// Owns a text, a list or an object in one buffer that it keeps, so a value no larger than an earlier one allocates
/// nothing. That goes for a copy over another store too.
class ValueStore {
 public:
  ValueStore() = default;
  ValueStore(const ValueStore& other) { assign(other.cell_); }
  ValueStore(ValueStore&& other) noexcept : buffer_(std::move(other.buffer_)), cell_(std::exchange(other.cell_, {})) {}
  ValueStore& operator=(const ValueStore& other) {
    if (this != &other) assign(other.cell_);
    return *this;
  }
  ValueStore& operator=(ValueStore&& other) noexcept {
    buffer_.swap(other.buffer_);
    std::swap(cell_, other.cell_);
    return *this;
  }
  ~ValueStore() = default;

  /// The value has been frozen, and no part of it is in this store.
  void assign(Cell value);
  /// Changes only the values, if both are objects of numbers with the same keys. Says whether they are.
  bool assign_alike(Cell value);
  void clear() { cell_ = {}; }

  [[nodiscard]] const Cell& cell() const { return cell_; }
  [[nodiscard]] std::size_t bytes() const { return buffer_.capacity() * sizeof(std::uint64_t); }

 private:
  std::vector<std::uint64_t> buffer_;
  Cell cell_;
};

/// Of a value that has been frozen, as the limits count: its texts and keys, plus 16 bytes an item.
[[nodiscard]] std::size_t counted_bytes(Cell value);

}  // namespace sutra::detail
