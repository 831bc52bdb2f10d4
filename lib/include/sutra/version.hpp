#pragma once

#include <string_view>

namespace sutra {

/// The build reads the library's version from this line.
inline constexpr std::string_view version = "1.1.0";

/// The format that this library writes each kind of file in. It reads that one and all before it.
inline constexpr int rule_format_version = 3;
inline constexpr int scenario_format_version = 3;
inline constexpr int save_format_version = 3;
inline constexpr int trace_format_version = 1;
inline constexpr int vocabulary_format_version = 3;

}  // namespace sutra
