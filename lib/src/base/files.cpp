#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sutra/files.hpp>
#include <sutra/limits.hpp>

#include "base/source.hpp"
#include "base/text.hpp"

namespace sutra {
namespace {

namespace fs = std::filesystem;

fs::path native_path(std::string_view utf8) { return {std::u8string(utf8.begin(), utf8.end())}; }

Diagnostic file_error(std::string_view path, std::string message, std::string fix) {
  return {.message = std::move(message), .fix = std::move(fix), .file = std::string(path)};
}

std::string last_system_error() { return std::generic_category().message(errno); }

bool write_all(const fs::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file.write(text.data(), std::ssize(text));
  file.close();
  return !file.fail();
}

}  // namespace

Result<std::string> read_file(std::string_view path) {
  const fs::path native = native_path(path);
  std::error_code error;
  if (fs::is_directory(native, error)) return file_error(path, "this is a folder, not a file", "name a file inside it");
  std::ifstream file(native, std::ios::binary);
  if (!file) return file_error(path, "cannot open the file: " + last_system_error(), "check the path and its spelling");

  const std::uintmax_t size = fs::file_size(native, error);
  bool too_large = !error && size > limits::file_bytes;
  std::string bytes;
  if (!error && !too_large) bytes.reserve(static_cast<std::size_t>(size));
  std::array<char, 8192> buffer{};
  while (!too_large && file) {
    file.read(buffer.data(), buffer.size());
    bytes.append(buffer.data(), static_cast<std::size_t>(file.gcount()));
    too_large = bytes.size() > limits::file_bytes;
  }
  if (too_large) return file_error(path, detail::explain_too_large().message, detail::explain_too_large().fix);
  if (file.bad()) return file_error(path, "cannot read the file: " + last_system_error(), "");
  return bytes;
}

Result<> write_file(std::string_view path, std::string_view text) {
  const auto failed = [path](const std::string& reason) {
    return file_error(path, "cannot write the file: " + reason,
                      "check that the folder exists, is writable and has room");
  };
  std::error_code error;
  fs::path target = native_path(path);
  const fs::file_status old = fs::status(target, error);
  // A device or a pipe cannot be replaced, only written to.
  if (fs::exists(old) && !fs::is_regular_file(old))
    return write_all(target, text) ? Result<>() : failed(last_system_error());
  if (fs::path resolved = fs::canonical(target, error); !error) target = std::move(resolved);

  fs::path partial = target;
  do partial += ".partial";
  while (fs::exists(partial, error));
  std::string reason = write_all(partial, text) ? "" : last_system_error();
  if (reason.empty()) {
    if (fs::exists(old)) fs::permissions(partial, old.permissions(), error);
    fs::rename(partial, target, error);
    if (!error) return {};
    reason = error.message();
  }
  fs::remove(partial, error);
  return failed(reason);
}

}  // namespace sutra
