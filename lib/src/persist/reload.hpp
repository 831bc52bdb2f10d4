#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

/// It remembers how the last few sets of rules match, so each thread needs its own.
[[nodiscard]] std::unique_ptr<Migrator> make_migrator();

}  // namespace sutra::detail
