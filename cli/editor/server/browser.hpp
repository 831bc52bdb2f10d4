// Opens the editor's page. Its address holds the token, and any user of the machine can read a command line, so the
// browser is given a private file that leads there.
#pragma once

#include <filesystem>
#include <sutra/diagnostics.hpp>

namespace cli::editor {

sutra::Result<> open_browser(const std::filesystem::path& folder, std::string_view address);
/// Call it when the address is no longer served.
void remove_browser_file(const std::filesystem::path& folder);

}  // namespace cli::editor
