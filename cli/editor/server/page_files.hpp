#pragma once

#include "loopback.hpp"

namespace cli::editor {

/// The page and its bundle, which are inside the program.
[[nodiscard]] sutra::detail::HttpReply page_file(std::string_view path);

}  // namespace cli::editor
