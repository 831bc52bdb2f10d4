// The text that a diagnostic is about, and the edits that its advice comes to.
#pragma once

#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/workspace.hpp"

namespace sutra::detail {

/// It starts where the diagnostic points, and ends with the word or value there. Of a container it takes one line.
[[nodiscard]] TextRange range_of(const Diagnostic& diagnostic, const Source& source);

struct Fix {
  std::string title;
  Splices edits;
};

/// The likeliest comes first.
[[nodiscard]] std::vector<Fix> fixes_for(const Diagnostic& diagnostic, const File& file, Workspace& workspace);

}  // namespace sutra::detail
