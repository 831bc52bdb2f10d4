#pragma once

#include <cstdint>
#include <string_view>

namespace sutra {

/// How a node, a task or a whole tick ended. A list of nodes has the greatest status of its members.
enum class Status : std::uint8_t { failure, success, running };

/// Listeners hear actions and emits. The other kinds tell of tasks and states, and reach only `on_lifecycle`.
enum class EventKind : std::uint8_t { action, emit, start, success, failure, halt, enter, exit };

[[nodiscard]] std::string_view to_string(EventKind kind);

inline constexpr Status failure = Status::failure;
inline constexpr Status success = Status::success;
inline constexpr Status running = Status::running;

[[nodiscard]] constexpr std::string_view to_string(Status status) {
  if (status == running) return "running";
  return status == success ? "success" : "failure";
}

/// What came of asking for a transition.
enum class Transition : std::uint8_t {
  taken,
  refused,        ///< The edge's guard said no.
  not_permitted,  ///< There is no such edge. This is also reported as a run-time error.
  queued,         ///< It was asked for inside a callback, and is tried when that call's work is done.
};

}  // namespace sutra
