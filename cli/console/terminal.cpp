#include "console/terminal.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace cli {
namespace {

volatile std::sig_atomic_t interrupt_seen = 0;
bool progress_shown = false;
bool error_shown = false;
bool outlasts_output = false;

bool errors_go_to_terminal() {
#ifdef _WIN32
  static const bool terminal = _isatty(2) != 0;
#else
  static const bool terminal = isatty(STDERR_FILENO) != 0;
#endif
  return terminal;
}

bool use_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* term = std::getenv("TERM");
  return errors_go_to_terminal() && (no_colour == nullptr || *no_colour == '\0') &&
         (term == nullptr || std::string_view(term) != "dumb");
}

void write_error(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

void clear_progress() {
  if (std::exchange(progress_shown, false)) write_error("\r" + std::string(60, ' ') + "\r");
}

void output_failed() {
  if (errno == EPIPE && outlasts_output) return;
  if (errno == EPIPE) throw Exit{error_shown ? bad_input : fine};
  const std::string reason = std::generic_category().message(errno);
  write_error(
      sutra::Diagnostic{.message = "cannot write the output: " + reason, .fix = "make room, or write somewhere else"}
          .to_string(use_colour()));
  throw Exit{bad_input};
}

}  // namespace

void set_up_terminal() {
#ifdef _WIN32
  SetConsoleOutputCP(CP_UTF8);
  _setmode(0, _O_BINARY);
  _setmode(1, _O_BINARY);
#else
  // A write that fails then says so, and clears up after itself.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
#endif
}

void print(std::string_view text) {
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) output_failed();
}

void flush_output() {
  if (std::fflush(stdout) != 0) output_failed();
}

void outlast_closed_output() { outlasts_output = true; }

void note(std::string_view text) {
  flush_output();
  clear_progress();
  write_error(text);
}

void show(const sutra::Diagnostic& diagnostic) {
  error_shown = error_shown || diagnostic.severity == sutra::Severity::error;
  note(diagnostic.to_string(use_colour()));
}

void show(const sutra::Diagnostics& diagnostics) {
  for (const sutra::Diagnostic& diagnostic : diagnostics) show(diagnostic);
}

void fail(const sutra::Diagnostic& diagnostic, int status) {
  show(diagnostic);
  throw Exit{status};
}

void require(const sutra::Result<>& result) {
  show(result.diagnostics());
  if (!result) throw Exit{bad_input};
}

std::string count_of(std::uint64_t count, std::string_view one, std::string_view many) {
  const std::string plural = many.empty() ? std::string(one) + "s" : std::string(many);
  return std::to_string(count) + " " + (count == 1 ? std::string(one) : plural);
}

Progress::~Progress() { clear_progress(); }

void Progress::update(std::uint64_t done, std::uint64_t total) {
  if (done % 256 != 0 || !errors_go_to_terminal() || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  const int percent = total == 0 ? 0 : static_cast<int>(100.0 * static_cast<double>(done) / static_cast<double>(total));
  write_error("\r" + count_of(done, "entity tick") + (total == 0 ? "" : " (" + std::to_string(percent) + "%)"));
  progress_shown = true;
}

void catch_interrupt() {
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, [](int) { interrupt_seen = 1; }));
}

bool interrupted() { return interrupt_seen != 0; }

}  // namespace cli
