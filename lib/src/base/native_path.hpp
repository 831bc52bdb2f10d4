// Paths are UTF-8 everywhere but in calls to the system.
#pragma once

#include <filesystem>

namespace sutra::detail {

[[nodiscard]] inline std::filesystem::path native(std::string_view path) {
  return {std::u8string(path.begin(), path.end())};
}

[[nodiscard]] inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string text = path.lexically_normal().generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace sutra::detail
