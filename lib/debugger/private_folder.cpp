#include "private_folder.hpp"

#include <sutra/files.hpp>

#include "base/native_path.hpp"

namespace sutra::detail {

namespace fs = std::filesystem;

Result<> write_private_file(const fs::path& beside, std::string_view name, std::string_view text) {
  const fs::path folder = beside / private_folder;
  const fs::path file = folder / native(name);
  std::error_code error;
  if (fs::is_symlink(folder, error) || fs::is_symlink(file, error))
    return Diagnostic{.message = "a link may not stand here", .fix = "remove it", .file = utf8(folder)};
  const bool is_new = fs::create_directory(folder, error);
  if (!error) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) return Diagnostic{.message = "cannot make this folder: " + error.message(), .file = utf8(folder)};
  if (is_new) static_cast<void>(write_file(utf8(folder / ".gitignore"), "*\n"));
  return write_file(utf8(file), text);
}

void remove_private_file(const fs::path& beside, std::string_view name) {
  const fs::path folder = beside / private_folder;
  std::error_code error;
  if (fs::is_symlink(folder, error) || !fs::remove(folder / native(name), error)) return;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename() != ".gitignore") return;
  }
  fs::remove(folder / ".gitignore", error);
  fs::remove(folder, error);
}

}  // namespace sutra::detail
