// Standard output for results, and standard error for diagnostics and progress.
#pragma once

#include <chrono>
#include <sutra/diagnostics.hpp>

namespace cli {

enum ExitStatus : int { fine = 0, bad_input = 1, bad_call = 2 };

/// Thrown to end the program from anywhere, once the reason has been shown.
struct Exit {
  int status;
};

void set_up_terminal();

/// A closed pipe ends the program quietly, and any other failure with an error.
void print(std::string_view text);
void flush_output();
/// From now on a closed pipe only loses the output, for a command whose status or files need all of its work.
void outlast_closed_output();

void show(const sutra::Diagnostic& diagnostic);
void show(const sutra::Diagnostics& diagnostics);
void note(std::string_view text);
[[noreturn]] void fail(const sutra::Diagnostic& diagnostic, int status = bad_input);

/// Shows the diagnostics, and ends the program if any is an error.
void require(const sutra::Result<>& result);

template <class T>
T require(sutra::Result<T> result) {
  require(static_cast<const sutra::Result<>&>(result));
  return std::move(*result);
}

/// "1 tick", "2 ticks".
[[nodiscard]] std::string count_of(std::uint64_t count, std::string_view one, std::string_view many = {});

/// A line on a terminal's standard error that appears once the work has taken a while.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `total` is 0 if it is not known.
  void update(std::uint64_t done, std::uint64_t total);

 private:
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
};

/// After this, Ctrl-C only sets the flag that `interrupted` reads.
void catch_interrupt();
[[nodiscard]] bool interrupted();

}  // namespace cli
