#pragma once

#include "tools/workspace/workspace.hpp"

namespace cli::lsp {

[[nodiscard]] sutra::detail::Disk real_disk();

}  // namespace cli::lsp
