// Work that the game does over time. Each start is followed by exactly one end: success, failure or halt.
#pragma once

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
  /// False once there is no point in going on with the work.
  [[nodiscard]] bool waiting() const;

 private:
  std::weak_ptr<detail::Promise> promise_;
};

/// What a task's callbacks are told. Valid during the call.
class Task {
 public:
  Task(Agent& agent, std::uint32_t instance, const detail::CompiledNode& task, const detail::Cell& data, double dt,
       bool starting)
      : agent_(&agent), node_(&task), data_(&data), dt_(dt), instance_(instance), starting_(starting) {}

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] NodeRef node() const;
  /// The node's data. Computed values are those of this tick, and a halt gets none of them.
  [[nodiscard]] Value data() const { return Value(*data_); }
  [[nodiscard]] double dt() const { return dt_; }
  /// True on the tick that starts the task.
  [[nodiscard]] bool starting() const { return starting_; }

  /// A handle that finishes this run of the task later. The first call allocates.
  [[nodiscard]] TaskHandle handle() const;
  /// Whether `handle` has been called for this run. A save cannot hold a handle, so after a restore this is false.
  [[nodiscard]] bool has_handle() const;

 private:
  Agent* agent_;
  const detail::CompiledNode* node_;
  const detail::Cell* data_;
  double dt_;
  std::uint32_t instance_;
  bool starting_;
};

/// The name under which a task stands in for all that have no definition of their own.
inline constexpr std::string_view any_task = "*";

/// The state of a task that needs none.
struct NoState {};

/// A task in three parts, each optional. `start` is called on the first tick (or `update`, if there is no `start`),
/// `update` on each later one, and `halt` if the task is interrupted. One that returns nothing goes on running.
/// `State` lives in the agent, and is made anew at each start.
template <class Entity, class Game, class State>
struct TaskHooks {
  detail::TaskHook<Entity, Game, State> start{};
  detail::TaskHook<Entity, Game, State> update{};
  detail::TaskHook<Entity, Game, State> halt{};
};

}  // namespace sutra
