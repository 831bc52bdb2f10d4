#include "lsp/disk.hpp"

#include "console/input.hpp"

namespace cli::lsp {
namespace {

namespace fs = std::filesystem;

sutra::Result<std::string> read_regular_file(std::string_view path) {
  std::error_code absent;
  // A path that is still being typed may name a device or a pipe, or the server's own input, and reading that would
  // never end.
  if (fs::is_other(native(path), absent))
    return sutra::Diagnostic{.message = "this is not a regular file", .file = std::string(path)};
  return sutra::read_file(path);
}

std::uint64_t stamp_of(const std::string& path) {
  std::error_code absent;
  const auto time = fs::last_write_time(native(path), absent).time_since_epoch().count();
  return absent ? 1 : static_cast<std::uint64_t>(time) * 31 + fs::file_size(native(path), absent);
}

std::vector<std::string> json_files_in(const std::string& folder, bool deep) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(native(folder), fs::directory_options::skip_permission_denied, error),
       end;
       entry != end && !error; entry.increment(error)) {
    const std::string name = utf8(entry->path().filename());
    if (!deep || name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
    if (name.ends_with(".json") || name.ends_with(".jsonc")) files.push_back(utf8(entry->path()));
  }
  return files;
}

std::string real_path_of(const std::string& path) {
  std::error_code absent;
  const fs::path real = fs::canonical(native(path), absent);
  return absent ? path : utf8(real);
}

}  // namespace

sutra::detail::Disk real_disk() { return {read_regular_file, stamp_of, json_files_in, real_path_of}; }

}  // namespace cli::lsp
