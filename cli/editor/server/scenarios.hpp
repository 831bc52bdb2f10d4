// Scenario files, played from the editor's texts.
#pragma once

#include "folder.hpp"
#include "testing/outcome.hpp"

namespace cli::editor {

/// It reads the editor's texts, and ends a scenario that takes more than ten seconds.
[[nodiscard]] Onlookers onlookers_for(Workspace& workspace);

/// The verdicts of the scenarios that play this file, and how often they reached each branch.
[[nodiscard]] json run_scenarios(Workspace& workspace, const Folder& folder, const std::string& path);

/// One that no scenario of the file has.
[[nodiscard]] std::string free_name(Workspace& workspace, const std::string& path, const std::string& wanted);
/// The file's text with one more scenario, whose steps expect what happens in them.
[[nodiscard]] std::string with_recorded_scenario(Workspace& workspace, const std::string& path,
                                                 const std::string& scenario);

}  // namespace cli::editor
