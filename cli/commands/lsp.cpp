// The server's end of the pipe: each message is some header lines, an empty line, and a body of the stated length.
#include <charconv>
#include <iostream>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "console/terminal.hpp"
#include "lsp/disk.hpp"
#include "lsp/server.hpp"

namespace cli {
namespace {

/// Nothing once the input has ended. Whatever is no header is skipped, so the next message is found after any mess.
std::optional<std::string> read_message(std::istream& in) {
  // The text of a file may double when it is escaped.
  constexpr std::size_t most_bytes = 2 * sutra::limits::file_bytes;
  constexpr std::string_view header = "content-length:";
  std::optional<std::size_t> length;
  for (std::string line; std::getline(in, line);) {
    if (length && sutra::detail::trimmed(line).empty()) {
      std::string body(*length, '\0');
      in.read(body.data(), static_cast<std::streamsize>(body.size()));
      return in ? std::optional(std::move(body)) : std::nullopt;
    }
    const std::size_t at = sutra::detail::lowered(line).rfind(header);
    if (at == std::string::npos) continue;
    const std::string_view digits = sutra::detail::trimmed(std::string_view(line).substr(at + header.size()));
    std::size_t number = 0;
    const bool is_valid = std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc();
    length = is_valid && number <= most_bytes ? std::optional(number) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

int serve_editor() {
  // Only then does the stream know how much input is waiting.
  std::ios::sync_with_stdio(false);
  lsp::Server server(lsp::real_disk(), [](const std::string& body) {
    print("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
    flush_output();
  });
  while (const auto body = read_message(std::cin)) {
    server.handle(*body);
    if (server.has_exited()) break;
    // Of keystrokes that come faster than they are checked, only the last is.
    for (bool has_work = true; has_work && std::cin.rdbuf()->in_avail() <= 0;) has_work = server.use_spare_time();
  }
  return server.was_shut_down() ? fine : bad_input;
}

}  // namespace cli
