// Checks what depends on the whole Document but on no C++ type: names, expressions, cycles, and the size that the
// rules will have once they are written out. It visits each definition once, so rules that would double at every level
// are refused before anything is expanded.
#pragma once

#include "document/scopes.hpp"

namespace sutra::detail {

enum class Unknown : std::uint8_t {
  allowed,  // The game may still supply it.
  refused,
};

struct CheckResult {
  bool expandable = true;  // No cycle, and within the limits.
  std::vector<bool> used;  // By Entry::number.
};

CheckResult check_document(const Scopes& scopes, Unknown unknown, Report& report);

/// Warns of the definitions that nothing which runs ever names.
void warn_of_unused(const Scopes& scopes, const CheckResult& checked, Report& report);

}  // namespace sutra::detail
