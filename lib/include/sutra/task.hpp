// Work that the game does over time. Each start is followed by exactly one end: success, failure or halt.
#pragma once

#include <sutra/detail/any_value.hpp>
#include <sutra/detail/task_hook.hpp>
#include <sutra/event.hpp>
#include <sutra/status.hpp>

namespace sutra {

/// Finishes a running task from outside, on any thread. The task ends on the next tick that reaches it.
/// Once the task has ended or been halted, the handle does nothing.
class TaskHandle {
 public:
  TaskHandle() = default;
  explicit TaskHandle(std::weak_ptr<detail::Promise> promise) : promise_(std::move(promise)) {}

  /// Says whether the task was still waiting. Only the first result counts.
  bool finish(Status result = success) const;
  /// The same, and it gives the outputs in an object such as `{{"path", points}}`.
  bool finish(Status result, const Literal& outputs) const;
  /// The same with a bound struct, whose fields are the outputs. One that is an empty `std::optional` is not given.
  template <detail::OwnData T>
  bool finish(Status result, T outputs) const {
    return finish_with(result, detail::type_of<T>(), std::addressof(outputs),
                       [](void* from, void* to) { ::new (to) T(std::move(*static_cast<T*>(from))); });
  }
  /// False once there is no point in going on with the work.
  [[nodiscard]] bool waiting() const;

 private:
  bool finish_with(Status result, const detail::TypeInfo* type, void* outputs,
                   void (*move)(void* from, void* to)) const;

  std::weak_ptr<detail::Promise> promise_;
};

/// What a task's callbacks are told. Valid during the call.
class Task {
 public:
  Task(detail::Run& run, const detail::CompiledNode& task, const detail::EventSite& site, const detail::Cell& data,
       double dt, bool starting, detail::Cell* outputs)
      : run_(&run), node_(&task), site_(&site), data_(&data), outputs_(outputs), dt_(dt), starting_(starting) {}

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] NodeRef node() const;
  /// The node's data, as it was computed on this tick. A halt gets that of the task's last tick.
  [[nodiscard]] Value data() const {
    return Value(data_->tag != detail::Tag::bound ? *data_ : gather_data(), site_, run_);
  }
  [[nodiscard]] double dt() const { return dt_; }
  /// True on the tick that starts the task.
  [[nodiscard]] bool starting() const { return starting_; }

  /// Gives an output, which the node's `out` writes once the callback has returned. It may be of any type that could
  /// be a field. Nothing happens if the node does not ask for it, or in a halt.
  template <class T>
  void output(std::string_view name, const T& value) const {
    give(name, detail::any_value(value));
  }

  /// A handle that finishes this run of the task later. The first call allocates.
  [[nodiscard]] TaskHandle handle() const;
  /// Whether `handle` has been called for this run. It is false in a copy of the agent and after a restore.
  /// A task that had a handle must then take a new one or end. To run on without one is a run-time error.
  [[nodiscard]] bool has_handle() const;

 private:
  template <class, class, class, class, class>
  friend struct detail::TaskHook;
  friend struct detail::Inside;

  /// Data for a struct is an object only if that is asked for.
  [[nodiscard]] detail::Cell gather_data() const;
  void give(std::string_view name, detail::AnyValue value) const;
  /// False, after a run-time error, if the data does not fit the task's struct.
  [[nodiscard]] bool read_data(void* object) const;
  void give_outputs(const void* object, Status status) const;

  detail::Run* run_;
  const detail::CompiledNode* node_;
  const detail::EventSite* site_;
  const detail::Cell* data_;
  detail::Cell* outputs_;  // One for each that the node asks for, or null.
  double dt_;
  bool starting_;
};

/// The name under which a task stands in for all that have no definition of their own.
inline constexpr std::string_view any_task = "*";

/// A task in three parts, each optional. `start` is called on the first tick (or `update`, if there is no `start`),
/// `update` on each later one, and `halt` if the task is interrupted. One that returns nothing goes on running.
/// `State` lives in the agent, and is made anew at each start.
/// `In` is a bound struct that the node's data fills, and `Out` one whose fields are the outputs. Both are made anew
/// for each call.
template <class Entity, class Game, class State, class In = NoData, class Out = NoData>
struct TaskHooks {
  detail::TaskHook<Entity, Game, State, In, Out> start{};
  detail::TaskHook<Entity, Game, State, In, Out> update{};
  detail::TaskHook<Entity, Game, State, NoData, NoData> halt{};
};

}  // namespace sutra
