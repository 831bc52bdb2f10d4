// Files and standard input, which is `-`.
#pragma once

#include <filesystem>
#include <sutra/sutra.hpp>

namespace cli {

using Rules = sutra::Sutra<>;

sutra::Result<sutra::JsonText> read_json(const std::string& path);
/// Ends the program if the file cannot be opened or read.
[[nodiscard]] sutra::JsonStream open_stream(const std::string& path);

/// Loads rules whose names may be undefined, or ends the program.
void load_for_reading(Rules& rules, const std::string& path);

/// Paths are UTF-8 everywhere but in calls to the system.
[[nodiscard]] std::filesystem::path native(std::string_view path);
[[nodiscard]] std::string utf8(const std::filesystem::path& path);

/// A path that a file names, which is relative to that file.
[[nodiscard]] std::string beside(const std::string& file, std::string_view name);

}  // namespace cli
