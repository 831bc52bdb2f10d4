// Trying and testing. A run may take long, so it has its own copy of the texts, and nothing else waits for it.
#pragma once

#include "sandbox.hpp"

namespace cli::editor {

class Runs {
 public:
  explicit Runs(const Folder& folder);

  [[nodiscard]] static bool takes(std::string_view method) {
    return method == "test" || method == "try" || method == "keep";
  }
  /// `unsaved` has the texts that differ from the disk's, by their paths. All else is read as `sutra-cli test` would.
  [[nodiscard]] json answer(const json& request, const ByName<std::string>& unsaved);

 private:
  void take_texts(const ByName<std::string>& unsaved);

  const Folder& folder_;
  Workspace workspace_;
  Sandbox::Left left_;
  std::optional<Sandbox> sandbox_;
};

}  // namespace cli::editor
