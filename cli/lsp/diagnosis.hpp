// What `check` and `test` would say of the open files, without running anything.
#pragma once

#include "api/checking.hpp"
#include "tools/workspace/workspace.hpp"

namespace cli::lsp {

struct FileDiagnostics {
  sutra::detail::FilePointer file;  // The version that they are of.
  std::vector<sutra::Diagnostic> all;
};

class Diagnosis {
 public:
  explicit Diagnosis(sutra::detail::Workspace& workspace) : workspace_(workspace) {}

  /// For each open file, and each other one that they lead to and that has any. Only what has changed is checked again.
  [[nodiscard]] sutra::detail::ByName<FileDiagnostics> of_open_files();
  /// A file that several rule files take in is checked under the first. This checks one under a further root, and says
  /// whether there was any left.
  bool check_another_root();

 private:
  struct Checked {
    sutra::detail::ByName<sutra::detail::FilePointer> read;
    sutra::Diagnostics found;
  };

  [[nodiscard]] bool is_current(const Checked& checked);
  [[nodiscard]] Checked check(const std::string& root);

  sutra::detail::Workspace& workspace_;
  sutra::detail::RuleChecker checker_;
  sutra::detail::ByName<Checked> by_root_;
  std::set<std::string> waiting_;
};

}  // namespace cli::lsp
