#include "base/replace_file.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>

#include <sutra/detail/hash.hpp>
#include "base/scope.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace sutra::detail {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

/// Always the same for one file, so that a write clears away what a death during the last one left. It is short, as the
/// file's own name may be as long as a name can be.
fs::path partial_of(const fs::path& target, std::string_view writer) {
  const std::u8string name = target.filename().u8string();
  return target.parent_path() /
         cat(".sutra-", hex(hash_text(std::string(name.begin(), name.end()).append(writer)), 16), ".partial");
}

std::error_code write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const auto written =
        ::write(file, text.data(), static_cast<unsigned>(std::min<std::size_t>(text.size(), 1U << 30U)));
    if (written < 0 && errno != EINTR) return last_error();
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return {};
}

#ifdef _WIN32

std::error_code write_and_rename(const fs::path& target, std::string_view text) {
  const fs::path partial = partial_of(target, {});
  // While it is open nobody else can open or rename it, so two writers cannot mix.
  const int file =
      _wsopen(partial.c_str(), _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY, _SH_DENYRW, _S_IREAD | _S_IWRITE);
  if (file < 0) return last_error();
  std::error_code error = write_all(file, text);
  if (!error && _commit(file) != 0) error = last_error();
  _close(file);
  if (!error) fs::rename(partial, target, error);
  if (error) _wunlink(partial.c_str());
  return error;
}

#else

/// Waits for whoever is writing the file, and says whether it still has this name.
bool lock_as(int file, const fs::path& name) {
  while (flock(file, LOCK_EX) != 0 && errno == EINTR) continue;
  struct stat opened {};
  struct stat named {};
  return fstat(file, &opened) == 0 && lstat(name.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

/// A new file that is locked until it is closed, or -1. A lock dies with its process, so one that is there and can be
/// locked is a dead writer's.
int create_locked(const fs::path& partial, mode_t mode) {
  while (true) {
    int file = open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    const bool fresh = file >= 0;
    if (!fresh && errno != EEXIST) return -1;
    if (!fresh) file = open(partial.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 && errno == ENOENT) continue;
    if (file < 0) return -1;
    const bool held = lock_as(file, partial);
    if (held && fresh) return file;
    const int stuck = held && unlink(partial.c_str()) != 0 ? errno : 0;
    close(file);
    if ((errno = stuck) != 0) return -1;
  }
}

std::error_code write_and_rename(const fs::path& target, std::string_view text) {
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) != 0) return last_error();
  const fs::path partial = partial_of(target, std::to_string(geteuid()));
  const int file = create_locked(partial, exists ? 0600 : 0666);
  if (file < 0) return last_error();
  const Finally closing([file] { close(file); });
  std::error_code error = write_all(file, text);
  if (exists) {
    // Only root may give a file away, but anyone may keep a group that they are in.
    [[maybe_unused]] const bool kept =
        fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, geteuid(), old.st_gid) == 0;
    fchmod(file, old.st_mode & 07777);
  }
  if (!error && fsync(file) != 0 && errno != EINVAL) error = last_error();
  if (!error) fs::rename(partial, target, error);
  if (error) {
    unlink(partial.c_str());
  } else if (const int folder = open((target.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    // This makes the new name last. If it fails, the file is whole all the same.
    fsync(folder);
    close(folder);
  }
  return error;
}

#endif

/// The number of the open file that a name such as /dev/fd/1 stands for, or -1.
int descriptor_named(const fs::path& path) {
  std::error_code absent;
  int number = -1;
  if (fs::equivalent(path.parent_path(), "/dev/fd", absent)) {
    const std::string name = path.filename().string();
    if (std::from_chars(name.data(), name.data() + name.size(), number).ptr != name.data() + name.size()) return -1;
  }
  return number;
}

}  // namespace

std::error_code replace_file(fs::path path, std::string_view text) {
  constexpr int most_links = 40;
  std::error_code error;
  // One link at a time, as the last may lead to a file that is not there yet.
  for (int links = 0;; ++links) {
    if (const int open_file = descriptor_named(path); open_file >= 0) return write_all(open_file, text);
    if (!fs::is_symlink(path, error)) break;
    if (links == most_links) return std::make_error_code(std::errc::too_many_symbolic_link_levels);
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    // A device or a pipe cannot be replaced, only written to.
    std::ofstream device(path, std::ios::binary);
    device.write(text.data(), std::ssize(text));
    device.close();
    return device.fail() ? last_error() : std::error_code();
  }
  // The system would let root through, but a file is made read-only to keep it from mistakes.
  constexpr fs::perms any_write = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (fs::exists(old) && (old.permissions() & any_write) == fs::perms::none)
    return std::make_error_code(std::errc::operation_not_permitted);
  return write_and_rename(path, text);
}

}  // namespace sutra::detail
