// What rules ask of a game, so that the page can offer a stand-in for each.
#pragma once

#include "folder.hpp"

namespace cli::editor {

struct AskedOfGame {
  /// The `tasks`, `events`, `behaviors` and `reads` of a `TryState`.
  json offers;
  /// The game's conditions, functions, values, maps and behaviors, each with its table and a first answer.
  struct Supplied {
    Table table;
    std::string name;
    json answer;
  };
  std::vector<Supplied> supplied{};
};

/// `address` is that of the rules in the file, which may be a scenario's.
[[nodiscard]] AskedOfGame asked_of_game(Workspace& workspace, const Folder& folder, const std::string& path,
                                        const std::string& address);

}  // namespace cli::editor
