// Turns one of a task's callbacks into the untyped shape that the runtime calls.
#pragma once

#include <sutra/detail/callback.hpp>
#include <sutra/status.hpp>

namespace sutra::detail {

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
    constexpr bool stateless = takes<F, E, G, const Task>;
    constexpr bool fits = stateless || takes<F, E, G, const Task, State>;
    static_assert(fits, "sutra: a task's callback takes (Entity&, [Game&,] const sutra::Task&, [State&])");
    refuse_copies<F, E, G>();
    if constexpr (fits) {
      function = [callable = std::move(callable)](void* entity, void* game, const Task& task,
                                                  [[maybe_unused]] void* state) mutable {
        const auto run = [&] {
          E& self = *static_cast<E*>(entity);
          if constexpr (stateless)
            return call(callable, self, *static_cast<G*>(game), task);
          else
            return call(callable, self, *static_cast<G*>(game), task, *static_cast<State*>(state));
        };
        if constexpr (std::is_same_v<decltype(run()), Status>) {
          return run();
        } else {
          static_assert(std::is_void_v<decltype(run())>, "sutra: a task returns sutra::success, failure or running");
          run();
          return running;
        }
      };
    }
  }

  TaskFunction function{};
};

}  // namespace sutra::detail
