// Finds a type's id from any record of it, whichever module that is from.
#pragma once

#include <sutra/detail/type_record.hpp>
#include <vector>

namespace sutra::detail {

using ShapeId = std::uint32_t;
inline constexpr ShapeId no_shape = UINT32_MAX;

/// A hash table, as each typed event asks it.
class TypeIndex {
 public:
  /// `no_shape` for null, and for a type that has not been added.
  [[nodiscard]] ShapeId find(const TypeInfo* type) const {
    if (type == nullptr || slots_.empty()) return no_shape;
    std::size_t at = home_of(*type);
    while (slots_[at].type != nullptr && !is_same_type(slots_[at].type, type)) at = after(at);
    return slots_[at].id;
  }

  void add(const TypeInfo* type, ShapeId id);

 private:
  struct Slot {
    const TypeInfo* type = nullptr;
    ShapeId id = no_shape;
  };

  [[nodiscard]] std::size_t home_of(const TypeInfo& type) const {
    const std::uint64_t key = type.name_hash != 0 ? type.name_hash : reinterpret_cast<std::uintptr_t>(&type);
    return static_cast<std::uint32_t>((key * 0x9e3779b97f4a7c15) >> 32U) & (slots_.size() - 1);
  }
  [[nodiscard]] std::size_t after(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }
  void place(Slot slot);

  std::vector<Slot> slots_;  // A power of two of them, and at most half in use.
  std::size_t count_ = 0;
};

}  // namespace sutra::detail
