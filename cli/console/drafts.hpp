// The files that `check` reads, with the changes that `--fix` has made to them and not yet written.
#pragma once

#include <map>

#include "console/input.hpp"
#include "tools/workspace/workspace.hpp"

namespace cli {

class Drafts {
 public:
  /// As UTF-8. Each file is read once, so it may be a pipe.
  sutra::Result<std::string> text(const std::string& path);
  /// The same with its tree. `name` is what a diagnostic calls it. It lasts until the next `change`.
  [[nodiscard]] const sutra::detail::File& file(const std::string& name);
  /// The same for two names of one file.
  [[nodiscard]] static std::string identity(const std::string& path);

  void change(const std::string& path, std::string text);
  /// Writes every file that has changed, each in its own encoding. If one cannot be written, all stay as they were.
  sutra::Result<> write();

 private:
  struct Draft {
    std::string path;
    sutra::Result<std::string> bytes;
    std::string text{};
    bool is_changed = false;
  };

  Draft& draft(const std::string& path);

  std::map<std::string, Draft> by_identity_;
  std::map<std::string, sutra::detail::File> parsed_;
};

}  // namespace cli
