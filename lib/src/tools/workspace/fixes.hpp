// The text that a diagnostic is about, and the edits that its advice comes to.
#pragma once

#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/index.hpp"

namespace sutra::detail {

/// It starts where the diagnostic points, and ends with the word or value there. Of a container it takes one line.
[[nodiscard]] TextRange range_of(const Diagnostic& diagnostic, const Source& source);

struct Fix {
  std::string title;
  Splices edits;
};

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
