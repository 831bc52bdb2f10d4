// How a file is written so that a crash or a power cut leaves the old one or the new one, and never a part.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

namespace sutra::detail {

[[nodiscard]] std::error_code replace_file(std::filesystem::path path, std::string_view text);

}  // namespace sutra::detail
