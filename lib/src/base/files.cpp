#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sutra/files.hpp>
#include <sutra/limits.hpp>

#include "base/native_path.hpp"
#include "base/replace_file.hpp"
#include "base/source.hpp"
#include "base/text.hpp"

namespace sutra {
namespace {

namespace fs = std::filesystem;

Diagnostic file_error(std::string_view path, std::string message, std::string fix) {
  return {.message = std::move(message), .fix = std::move(fix), .file = std::string(path)};
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace

Result<std::string> read_file(std::string_view path) {
  const fs::path native = detail::native(path);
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
  const std::error_code error = detail::replace_file(detail::native(path), text);
  if (!error) return {};
  if (error == std::errc::operation_not_permitted)
    return file_error(path, "cannot write the file: it is read-only, or not yours to replace",
                      "make it writable, or write somewhere else");
  return file_error(path, "cannot write the file: " + error.message(),
                    "check that the folder exists, is writable and has room");
}

}  // namespace sutra
