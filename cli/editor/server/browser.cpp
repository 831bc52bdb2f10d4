#include "browser.hpp"

#include <cstdlib>

#include "base/text.hpp"
#include "private_folder.hpp"

#ifdef _WIN32
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>
#endif

namespace cli::editor {
namespace {

namespace fs = std::filesystem;
using sutra::detail::cat;

constexpr std::string_view browser_file = "open.html";

void launch(const fs::path& file) {
#if defined(_WIN32)
  ShellExecuteW(nullptr, L"open", file.c_str(), nullptr, nullptr, SW_SHOWNORMAL);
#else
#if defined(__APPLE__)
  std::string command = "open '";
#else
  std::string command = "xdg-open '";
#endif
  for (const char c : file.native()) command += c == '\'' ? R"('\'')" : std::string(1, c);
  [[maybe_unused]] const int ignored = std::system(cat(command, "' </dev/null >/dev/null 2>&1 &").c_str());
#endif
}

}  // namespace

sutra::Result<> open_browser(const fs::path& folder, std::string_view address) {
  // The address has only letters, digits and `:/.`, so it needs no escapes.
  const std::string page = cat(R"(<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url=)",
                               address, R"("><title>Sutra</title><a href=")", address, "\">Open the editor</a>\n");
  if (sutra::Result<> written = sutra::detail::write_private_file(folder, browser_file, page); !written) return written;
  const fs::path file = folder / sutra::detail::private_folder / browser_file;
  // The folder is closed to others already. This keeps the file so if it is copied elsewhere.
  std::error_code ignored;
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);
  launch(file);
  return {};
}

void remove_browser_file(const fs::path& folder) { sutra::detail::remove_private_file(folder, browser_file); }

}  // namespace cli::editor
