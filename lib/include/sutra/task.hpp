// Work that the game does over time. Each start is followed by exactly one end: success, failure or halt.
#pragma once

#include <sutra/detail/callback.hpp>
#include <sutra/event.hpp>
#include <sutra/limits.hpp>
#include <sutra/status.hpp>

namespace sutra {

namespace detail {
struct Promise;

struct Unit;
}  // namespace detail

/// Finishes a running task from outside, on any thread. The task ends on the next tick that reaches it.
/// Once the task has ended or been halted, the handle does nothing.
class TaskHandle {
 public:
  TaskHandle() = default;
  explicit TaskHandle(std::weak_ptr<detail::Promise> promise) : promise_(std::move(promise)) {}

  /// Says whether the task was still waiting. Only the first result counts.
  bool finish(Status result = success) const;  // NOLINT(modernize-use-nodiscard): most callers need not know.
  /// False once there is no point in going on with the work.
  [[nodiscard]] bool waiting() const;

 private:
  std::weak_ptr<detail::Promise> promise_;
};

/// What a task's callbacks are told. Valid during the call.
class Task {
 public:
  Task(Agent& agent, std::uint32_t instance, const detail::Unit& unit, const detail::Cell& data, double dt,
       bool starting)
      : agent_(&agent), unit_(&unit), data_(&data), dt_(dt), instance_(instance), starting_(starting) {}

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
  const detail::Unit* unit_;
  const detail::Cell* data_;
  double dt_;
  std::uint32_t instance_;
  bool starting_;
};

/// The name under which a task stands in for all that have no definition of their own.
inline constexpr std::string_view any_task = "*";

/// The state of a task that needs none.
struct NoState {};

namespace detail {

using TaskFunction = Function<Status(void* entity, void* game, const Task& task, void* state)>;

struct TaskInfo {
  TaskFunction start{};
  TaskFunction update{};
  TaskFunction halt{};
  const TypeInfo* state = nullptr;
};

template <class E, class G, class State>
struct TaskHook {
  TaskHook() = default;

  template <class F>
  requires(!std::is_same_v<F, TaskHook>) TaskHook(F callable) {
    constexpr bool stateless = Takes<F, E, G, const Task>;
    static_assert(stateless || Takes<F, E, G, const Task, State>,
                  "sutra: a task's callback takes (Entity&, [Game&,] const sutra::Task&, [State&])");
    function = [callable = std::move(callable)](void* entity, void* game, const Task& task,
                                                [[maybe_unused]] void* state) mutable {
      const auto run = [&] {
        E& self = *static_cast<E*>(entity);
        if constexpr (stateless)
          return call(callable, self, *static_cast<G*>(game), task);
        else
          return call(callable, self, *static_cast<G*>(game), task, *static_cast<State*>(state));
      };
      if constexpr (std::is_void_v<decltype(run())>) {
        run();
        return running;
      } else {
        static_assert(std::is_same_v<decltype(run()), Status>,
                      "sutra: a task returns sutra::success, failure or running");
        return run();
      }
    };
  }

  TaskFunction function{};
};

}  // namespace detail

/// A task in three parts, each optional. `start` is called on the first tick (or `update`, if there is no `start`),
/// `update` on each later one, and `halt` if the task is interrupted. One that returns nothing goes on running.
/// `State` lives in the agent, and is made anew at each start.
template <class Entity, class Game, class State>
struct TaskHooks {
  static_assert(std::is_trivially_copyable_v<State> && std::is_default_constructible_v<State> &&
                    sizeof(State) <= limits::task_state_bytes && alignof(State) <= 8,
                "sutra: a task's state is a small plain struct, as agents are copied and saved");

  detail::TaskHook<Entity, Game, State> start{};
  detail::TaskHook<Entity, Game, State> update{};
  detail::TaskHook<Entity, Game, State> halt{};
};

}  // namespace sutra
