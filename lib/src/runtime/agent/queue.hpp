// Emits, gotos, attaches and detaches wait here until a call's other work is done, so hooks never recurse.
#pragma once

#include "program/program.hpp"
#include "runtime/instructions/registers.hpp"

namespace sutra::detail {

struct Request {
  using Does = RequestKind;

  Does does = Does::emit;
  Channel channel = other_channel;  // Of what is sent.
  std::string_view name{};
  std::string_view id{};
  Cell data = make_object({});
  std::int64_t duration = -1;
  const EventSite* site = nullptr;        // Null if the game asked.
  const CompiledBlock* target = nullptr;  // The behavior or state, if the compiler found it.
  const CompiledBlock* asker = nullptr;
  std::uint32_t instance = 0;  // The asker's.
  std::uint32_t chain = 1;     // The requests that led to it, itself included.
  const Request* cause = nullptr;
  Request* next = nullptr;
};

class Queue {
 public:
  // The buffer is written before it is read.
  Queue() : arena_(stack_.data(), stack_.size()), start_(arena_.mark()) {}

  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] std::size_t size() const;
  /// Whether it has been given anything since it was cleared.
  [[nodiscard]] bool used() const { return used_; }
  void clear() {
    first_ = nullptr;
    current_ = nullptr;
    count_ = 0;
    bytes_ = 0;
    end_event();
    used_ = false;
    arena_.release(start_);
  }

  /// Copies the request's data, so that may be anywhere. Its names must outlive the call: see `keep`.
  void push(Run& run, const Request& request);
  [[nodiscard]] std::string_view keep(std::string_view name) {
    used_ = true;
    return arena_.copy(name);
  }
  /// A `goto` is dropped when the block that asked for it ends.
  void drop_gotos_of(const CompiledBlock& ended, std::uint32_t instance);
  void drop_gotos();
  /// Carries out every request, and announces the attributes that have changed, until neither is left.
  void drain(Run& run, bool announce = true);
  /// For data whose members nothing else has.
  void begin_own_event(Cell data) {
    event = data;
    own_members = data.address();
  }
  void end_event() {
    event = make_object({});
    own_members = nullptr;
  }
  /// `keys_last` says that the steps outlive the call.
  void change_event(Run& run, PropertyPath steps, Cell value, bool keys_last = true);
  /// A copy that lasts until the end of the call. Nothing, after a run-time error, once the call has kept too much.
  [[nodiscard]] std::optional<Cell> keep(Run& run, Cell data, Where at);

  Cell event = make_object({});
  const void* own_members = nullptr;  // While `event` has these, nothing else does, so they can be changed in place.
  bool consumed = false;
  bool quiet = false;                     // Changed attributes are noted, and not announced.
  const CompiledBlock* native = nullptr;  // The C++ behavior that is being called.

 private:
  bool used_ = false;
  Request* first_ = nullptr;
  Request* last_ = nullptr;
  const Request* current_ = nullptr;
  std::size_t count_ = 0;
  std::uint64_t bytes_ = 0;
  alignas(16) std::array<std::byte, 768> stack_;
  Arena arena_;
  Arena::Mark start_;
};

/// Queues what an `emit`, `goto`, `attach` or `detach` node asks for.
void request(Run& run, const EventPlan& plan, const Cell& data, std::int64_t duration, Registers registers);

/// Does what a request asks at once, for a call that the game makes from outside any other.
Transition carry_out(Run& run, const Request& request);

}  // namespace sutra::detail
