// The benchmark program replaces operator new, to count its calls.
#pragma once

#include <cstddef>

namespace bench {

/// Calls of operator new on this thread so far.
[[nodiscard]] std::size_t allocations();

}  // namespace bench
