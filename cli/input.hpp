// Files and standard input, which is `-`.
#pragma once

#include <filesystem>
#include <sutra/sutra.hpp>

namespace cli {

using Rules = sutra::Sutra<>;

/// These end the program if an output would replace the file, unless it is that of the flag `may_replace`.
sutra::Result<std::string> read_text(std::string_view path);
sutra::Result<sutra::JsonText> read_json(const std::string& path, std::string_view may_replace = {});
/// The same for a file that may turn out to be no input at all.
sutra::Result<sutra::JsonText> peek_json(const std::string& path);
/// Ends the program if the file cannot be opened or read.
[[nodiscard]] sutra::JsonStream open_stream(const std::string& path);

/// Loads rules whose names may be undefined, or ends the program.
void load_for_reading(Rules& rules, const sutra::JsonText& json);

/// Paths are UTF-8 everywhere but in calls to the system.
[[nodiscard]] std::filesystem::path native(std::string_view path);
[[nodiscard]] std::string utf8(const std::filesystem::path& path);

/// A path that a file names, which is relative to that file.
[[nodiscard]] std::string beside(const std::string& file, std::string_view name);

}  // namespace cli
