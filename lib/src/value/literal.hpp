// A Literal is also the tree that exports and saves are built in: it owns its parts and keeps its keys in order.
#pragma once

#include <sutra/data.hpp>

#include "base/arena.hpp"
#include "base/inside.hpp"
#include "value/packed_value.hpp"

namespace sutra::detail {

/// A view of the literal, whose lists and objects are built in the arena. Of two equal keys the later wins.
[[nodiscard]] Cell view_of(const Literal& literal, Arena& arena);

/// The view of a small object of scalars, as the data of most events is, with no need of an arena.
class FlatView {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): that would let `FlatView{}` clear the room.
  FlatView() {}
  FlatView(const FlatView&) = delete;
  FlatView& operator=(const FlatView&) = delete;
  ~FlatView() = default;

  /// False if the literal is not that. No literal at all is an empty object.
  [[nodiscard]] SUTRA_INLINE bool look_at(const Literal& literal) {
    if (Inside::scalar(literal).tag != Tag::object) return !literal.exists();
    std::size_t size = 0;
    for (const Literal& item : Inside::items(literal)) {
      const Cell& value = Inside::scalar(item);
      if (size == most || !is_scalar(value)) return false;
      Member* const made = ::new (room_.data() + size++ * sizeof(Member)) Member{Inside::key(item), value};
      if (value.tag == Tag::string) made->value = make_string(Inside::text(item));
    }
    size_ = size;
    if (size <= 1) [[likely]]
      return true;
    return sort();
  }
  [[nodiscard]] Cell cell() const { return make_reference(Tag::object, room_.data(), size_); }

 private:
  static constexpr std::size_t most = 8;

  /// False if a key is there twice.
  bool sort();

  std::size_t size_ = 0;
  alignas(Member) std::array<std::byte, most * sizeof(Member)> room_;
};

/// Indented JSON that ends in a new line. A value that fits on one line gets one.
[[nodiscard]] std::string to_pretty_text(const Literal& literal);
[[nodiscard]] std::string to_compact_text(const Literal& literal);

/// A frozen value that outlives the tick that computed it. Copies share it, and it never changes.
class KeptValue {
 public:
  KeptValue() = default;
  explicit KeptValue(Cell frozen);

  [[nodiscard]] Cell cell() const { return cell_; }
  /// On the heap.
  [[nodiscard]] std::size_t bytes() const { return store_ ? shared_bytes<Store> + store_->size() * 8 : 0; }

 private:
  using Store = std::vector<std::uint64_t>;

  std::shared_ptr<const Store> store_;
  Cell cell_;
};

}  // namespace sutra::detail
