#pragma once

#include "folder.hpp"

namespace cli::editor {

/// The texts that must change when a file gets another path: those that name it, and under its new name its own.
[[nodiscard]] json texts_after_move(Workspace& workspace, const Folder& folder, const std::string& from,
                                    const std::string& to);

}  // namespace cli::editor
