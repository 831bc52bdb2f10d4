#pragma once

#include <functional>

#include "tools/workspace/workspace.hpp"

namespace cli::lsp {

using Opener = std::function<const sutra::detail::File&(const std::string& path)>;

/// Loads each scenario's rules as a test would, and plays no step.
[[nodiscard]] sutra::Diagnostics check_scenarios(const sutra::detail::File& file, const Opener& open);

}  // namespace cli::lsp
