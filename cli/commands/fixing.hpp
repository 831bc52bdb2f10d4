// `check --fix`: applies the repairs that need no person to choose them.
#pragma once

#include <functional>

#include "console/drafts.hpp"

namespace cli {

/// Changes the drafts of the file and of those that it names, until `check` finds nothing more to repair there.
/// It gives a line for each repair. After an error, the drafts must not be written.
sutra::Result<std::string> apply_repairs(const std::string& path, Drafts& drafts,
                                         const std::function<sutra::Diagnostics()>& check);

}  // namespace cli
