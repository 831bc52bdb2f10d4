#include "folder_lock.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#endif

namespace cli::editor {

bool claim_folder(const std::filesystem::path& folder) {
#ifdef _WIN32
  const std::wstring name = L"Local\\sutra-editor-" + std::to_wstring(std::filesystem::hash_value(folder));
  const HANDLE claim = CreateMutexW(nullptr, FALSE, name.c_str());
  const bool is_taken = claim != nullptr && GetLastError() == ERROR_ALREADY_EXISTS;
  if (is_taken) CloseHandle(claim);
#else
  const int claim = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  // A file system that has no such locks leaves it to the note.
  const bool is_taken = claim >= 0 && flock(claim, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
#endif
  return !is_taken;
}

}  // namespace cli::editor
