#pragma once

#include <filesystem>

namespace cli::editor {

/// Claims the folder until this process ends, however it ends. False if another process has. The claim is no file, so
/// nothing that tidies the folder can take it away.
[[nodiscard]] bool claim_folder(const std::filesystem::path& folder);

}  // namespace cli::editor
