// Emits, gotos, attaches and detaches wait here until a call's other work is done, so hooks never recurse.
#pragma once

#include "execute/run.hpp"

namespace sutra::detail {

struct Request {
  enum class Does : std::uint8_t { emit, send, go_to, attach, detach, dropped };

  Does does = Does::emit;
  std::uint32_t chain = 1;  // The requests that led to it, itself included.
  std::string_view name{};
  std::string_view id{};
  Cell data = make_object({});
  std::int64_t duration = -1;
  const Site* site = nullptr;    // Null if the game asked.
  const Part* target = nullptr;  // The behavior or machine, if the compiler found it.
  std::uint32_t state = 0;       // Or the channel of what is sent.
  const Part* asker = nullptr;
  std::uint32_t instance = 0;  // The asker's.
  const Request* cause = nullptr;
  Request* next = nullptr;
};

struct Queue {
  // The buffer is written before it is read.
  explicit Queue(Run& owner)
      : run(owner), outer(std::exchange(owner.outlet->innermost, &owner)), arena(stack.data(), stack.size()) {
    run.queue = this;
  }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() {
    run.outlet->innermost = outer;
    run.queue = nullptr;
  }

  /// Copies the request's data, so that may be anywhere. Its names must outlive the call: see `keep`.
  void push(const Request& request);
  [[nodiscard]] std::string_view keep(std::string_view name) { return arena.copy(name); }
  /// Nothing, after a run-time error, once the call has kept too much.
  [[nodiscard]] std::optional<Cell> keep(Cell data, Where at);
  /// A `goto` is dropped when the block that asked for it ends.
  void drop_gotos_of(const Part& ended);
  /// Carries out every request, and announces the attributes that have changed, until neither is left.
  void drain(bool announce = true);
  void change_event(Steps steps, Cell value);

  Run& run;
  Run* outer;
  const Part* part = nullptr;  // The block whose nodes are running.
  Cell event = make_object({});
  bool consumed = false;
  Request* first = nullptr;
  Request* last = nullptr;
  const Request* current = nullptr;
  std::size_t count = 0;
  std::size_t bytes = 0;
  alignas(16) std::array<std::byte, 768> stack;
  Arena arena;
};

Status run_request(Run& run, const Unit& unit);
/// Does what a request asks at once, for a call that the game makes from outside any other.
Transition carry_out(Run& run, const Request& request);

}  // namespace sutra::detail
