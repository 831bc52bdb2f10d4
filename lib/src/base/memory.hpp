// Typed reads and writes of raw memory.
#pragma once

#include <cstddef>
#include <cstring>

#include "base/compiler_hints.hpp"

namespace sutra::detail {

/// By memcpy, since an enum may not be read as its underlying type.
template <class T>
[[nodiscard]] SUTRA_INLINE T load_as(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

template <class T>
SUTRA_INLINE void store_as(void* address, T value) {
  std::memcpy(address, &value, sizeof(T));
}

[[nodiscard]] inline const void* at_offset(const void* base, std::size_t offset) {
  return static_cast<const std::byte*>(base) + offset;
}
[[nodiscard]] inline void* at_offset(void* base, std::size_t offset) { return static_cast<std::byte*>(base) + offset; }

/// What `make_shared` allocates: the object, its two counts and a pointer to its virtual functions.
template <class T>
inline constexpr std::size_t shared_bytes = sizeof(T) + 2 * sizeof(int) + sizeof(void*);

}  // namespace sutra::detail
