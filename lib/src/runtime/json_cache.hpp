// What a call has found in a JSON entity or game state, so that each key is looked up once.
#pragma once

#include "program/bytecode.hpp"

namespace sutra::detail {

class JsonCache {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): that would let `JsonCache{}` clear the buffers.
  JsonCache() {}

  /// After anything that may have changed the JSON.
  void forget() { found_ = keyed_ = 0; }
  void forget(std::uint64_t slots) {
    found_ &= ~slots;
    keyed_ &= ~slots;
  }
  [[nodiscard]] bool empty() const { return found_ == 0; }

  [[nodiscard]] SUTRA_INLINE Cell read(Run& run, const PropertyRead& property, const void* root) {
    const bool known = property.slot < PropertyRead::cache_slots && ((found_ >> property.slot) & 1U) != 0;
    return known ? load_as<Cell>(cells_.data() + property.slot * sizeof(Cell)) : find(run, property, root);
  }

  [[nodiscard]] SUTRA_INLINE bool has_key(std::uint32_t slot) const { return ((keyed_ >> slot) & 1U) != 0; }
  [[nodiscard]] SUTRA_INLINE std::uint64_t key(std::uint32_t slot) const { return keys_[slot]; }
  /// False if the property is not of the type that it is compared with.
  bool find_key(Run& run, const JsonKey& kind, const void* root);

 private:
  Cell find(Run& run, const PropertyRead& property, const void* root);

  std::uint64_t found_ = 0;
  std::uint64_t keyed_ = 0;
  // Each is written before it is read.
  std::array<std::uint64_t, PropertyRead::cache_slots> keys_;
  std::array<std::byte, PropertyRead::cache_slots * sizeof(Cell)> cells_;
};

void prefetch_members(const void* json_entity);

}  // namespace sutra::detail
