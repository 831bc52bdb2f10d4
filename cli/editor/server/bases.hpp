// The files that a file `extends`, and taking a part of them over.
#pragma once

#include "rewrite.hpp"

namespace cli::editor {

/// The nearest first. It ends before one that is missing, or that closes a cycle.
[[nodiscard]] std::vector<FilePointer> bases_of(Workspace& workspace, const Source& source);

[[nodiscard]] bool inherits(Workspace& workspace, const Source& source, const std::string& address);

/// Copies what the file inherits at `path`, such as `transitions` or `states/free`, into it. Gives the copy's address,
/// or nothing if it inherits nothing there.
std::optional<std::string> take_over(Rewrite& file, Workspace& workspace, const std::string& path);

}  // namespace cli::editor
