// The running games that have left a note in the folder. The page reaches them only through here.
#pragma once

#include "folder.hpp"

namespace cli::editor {

/// Each with its `id`, its `name`, and the `folder` that its paths start from.
[[nodiscard]] json find_games(const Folder& folder);
/// The game's answer, or `{"gone": true}`, or `{"busy": true}` if it is not stepping.
[[nodiscard]] std::string ask_game(const Folder& folder, const std::string& id, const std::string& request);

}  // namespace cli::editor
