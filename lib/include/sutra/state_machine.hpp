// A state machine that moves only along the edges that you permit. It needs no rule file, yet it is the very machine
// that rule files run on, so the two behave alike.
#pragma once

#include <sutra/data.hpp>
#include <sutra/detail/owner_hook.hpp>
#include <sutra/status.hpp>

namespace sutra {

struct MachineInfo {
  std::string state;  ///< Empty before `start` and after `dispose`.
  std::size_t states = 0;
  std::size_t edges = 0;
  std::size_t transitions = 0;  ///< Taken so far.
  std::size_t queued = 0;
  std::size_t scheduled = 0;
};

/// All that a StateMachine can do without knowing its owner's type.
class Machine {
 public:
  /// Enters the first state. The errors are those of the states and edges given so far.
  Result<> start(std::string_view state, const Literal& context = {});
  /// From inside a callback it is queued, and tried once that callback's own transition is done. A chain of more than
  /// 64 such is stopped with an error.
  Transition transition(std::string_view to, const Literal& context = {});
  /// Tries it in the first `update` at least this many seconds on, unless the present state has been left by then.
  void transition_after(double seconds, std::string_view to, const Literal& context = {});
  /// Moves the clock, tries the transitions that are due, and then calls the present state's `update`.
  void update(double dt);
  /// Drops what is scheduled and exits the present state. Destroying a machine runs no hook.
  void dispose();

  /// The state, the clock and what is scheduled, as versioned JSON.
  Result<std::string> save() const;
  /// Takes the place of `start`, and runs no hook. If the save is bad, nothing changes.
  Result<> restore(const JsonText& save);
  Result<> restore_text(std::string text, std::string_view name = {});

  [[nodiscard]] std::string_view state() const;
  [[nodiscard]] MachineInfo inspect() const;
  /// By default, errors are printed to standard error.
  void on_error(Function<void(const Diagnostic&)> handler);

  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

 protected:
  struct Hooks {
    Function<void(Value context)> enter;
    Function<void(Value context)> exit;
    Function<void(double dt)> update;
  };

  Machine();
  Machine(Machine&&) noexcept = default;
  Machine& operator=(Machine&&) noexcept = default;
  ~Machine() = default;
  void add(std::string_view state, Hooks hooks);
  void allow(std::string_view from, std::string_view to, Function<bool(Value context)> guard);

 private:
  struct Inner;
  std::shared_ptr<Inner> inner_;
};

/// The owner must outlive the machine, and stay where it is.
template <class Owner>
class StateMachine : public Machine {
 public:
  /// Each is optional. `enter` and `exit` take `(owner)` or `(owner, sutra::Value context)`; `update` may take `dt`.
  struct State {
    detail::OwnerHook<Owner, void, Value> enter{};
    detail::OwnerHook<Owner, void, Value> exit{};
    detail::OwnerHook<Owner, void, double> update{};
  };

  explicit StateMachine(Owner& owner) : owner_(std::addressof(owner)) {}

  StateMachine& add_state(std::string_view name, const State& state = {}) {
    add(name, {state.enter.bound_to(owner_), state.exit.bound_to(owner_), state.update.bound_to(owner_)});
    return *this;
  }

  /// `from` may be "*", for every other state. The guard takes `(owner)` or `(owner, sutra::Value context)`.
  StateMachine& permit(std::string_view from, std::string_view to,
                       const detail::OwnerHook<Owner, bool, Value>& guard = {}) {
    allow(from, to, guard.bound_to(owner_));
    return *this;
  }

 private:
  Owner* owner_;
};

}  // namespace sutra
