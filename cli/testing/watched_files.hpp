// The files that a run of the tests has read, for `test --watch`.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <sutra/files.hpp>

namespace cli {

class WatchedFiles {
 public:
  /// Call it before the file is used, so that a change in between is seen. The file need not exist.
  void add(std::string_view path) {
    if (!texts_.contains(path)) texts_.emplace(path, text_of(path));
  }

  void forget(const std::string& path) { texts_.erase(path); }

  [[nodiscard]] bool changed() const {
    return std::any_of(texts_.begin(), texts_.end(),
                       [](const auto& file) { return text_of(file.first) != file.second; });
  }

 private:
  static std::optional<std::string> text_of(std::string_view path) {
    sutra::Result<std::string> text = sutra::read_file(path);
    return text ? std::optional(std::move(*text)) : std::nullopt;
  }

  std::map<std::string, std::optional<std::string>, std::less<>> texts_;
};

}  // namespace cli
