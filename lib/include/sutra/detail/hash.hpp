#pragma once

#include <cstdint>
#include <string_view>

namespace sutra::detail {

/// FNV-1a. Unlike std::hash, it is the same on every platform, so a file may hold one.
[[nodiscard]] constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

}  // namespace sutra::detail
