// Besides a crash, a broken promise is a finding.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace fuzz {

inline std::string text_of(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// Aborts, so that libFuzzer keeps the input.
inline void promise(bool kept, std::string_view what, std::string_view detail = {}) {
  if (kept) return;
  static_cast<void>(std::printf("broken promise: %s\n%s\n", std::string(what).c_str(), std::string(detail).c_str()));
  static_cast<void>(std::fflush(stdout));
  std::abort();
}

}  // namespace fuzz
