// What an editor offers for a diagnostic: its own repairs, and those that take a view of the other files.
#pragma once

#include "tools/workspace/index.hpp"
#include "tools/workspace/repairs.hpp"

namespace sutra::detail {

/// For the diagnostics of one file, while no file changes.
class QuickFixes {
 public:
  explicit QuickFixes(Workspace& workspace) : workspace_(workspace) {}

  /// The likeliest comes first.
  [[nodiscard]] std::vector<Fix> of(const Diagnostic& diagnostic, const File& file);

 private:
  Workspace& workspace_;
  std::optional<Index> index_;  // Few fixes need it.
};

}  // namespace sutra::detail
