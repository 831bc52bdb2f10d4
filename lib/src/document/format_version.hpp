#pragma once

#include "document/document.hpp"

namespace sutra::detail {

/// The oldest format that can say all that the rules do, so that a library refuses them only if it would misread them.
/// With `bundle`, what other files hold counts too.
[[nodiscard]] int format_version_of(const Block& root, bool bundle);

}  // namespace sutra::detail
