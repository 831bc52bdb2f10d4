// A diagnostic as the editor shows it, on one line.
#pragma once

#include <sutra/diagnostics.hpp>

namespace sutra::detail {

[[nodiscard]] inline std::string sentence_of(const Diagnostic& diagnostic) {
  return diagnostic.message + (diagnostic.fix.empty() ? "" : "; " + diagnostic.fix);
}

/// Null if there is none.
[[nodiscard]] inline const Diagnostic* first_error(const Diagnostics& all) {
  for (const Diagnostic& each : all) {
    if (each.severity == Severity::error) return &each;
  }
  return nullptr;
}

}  // namespace sutra::detail
