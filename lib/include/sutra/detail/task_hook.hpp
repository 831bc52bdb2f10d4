// Turns one of a task's callbacks into the untyped shape that the runtime calls.
#pragma once

#include <array>
#include <sutra/detail/callback.hpp>
#include <sutra/status.hpp>

namespace sutra::detail {

using TaskFunction = Function<Status(void* entity, void* game, const Task& task, void* state)>;

struct TaskInfo {
  TaskFunction start{};
  TaskFunction update{};
  TaskFunction halt{};
  const TypeInfo* state = nullptr;
  const TypeInfo* data = nullptr;
  const TypeInfo* outputs = nullptr;
  std::uint32_t data_shape = 0;  // What the rules know those two types by.
  std::uint32_t outputs_shape = 0;
};

template <class T, class Absent>
using Unless = std::conditional_t<std::is_same_v<std::remove_const_t<T>, Absent>, Types<>, Types<T>>;

template <class... A, class... B, class... C>
Types<A..., B..., C...> joined(Types<A...>, Types<B...>, Types<C...>);

template <class E, class G, class State, class In, class Out>
struct TaskHook {
  TaskHook() = default;

  template <class F>
  requires(!std::is_same_v<F, TaskHook>) TaskHook(F callable) {
    refuse_copies<F, E, G>();
    if constexpr (std::is_same_v<In, NoData> && std::is_same_v<Out, NoData>)
      wrap(std::move(callable));
    else
      wrap_typed(std::move(callable),
                 decltype(joined(Unless<State, NoState>(), Unless<const In, NoData>(), Unless<Out, NoData>()))());
  }

  TaskFunction function{};

 private:
  template <class Run>
  static Status status_of(Run run) {
    if constexpr (std::is_same_v<decltype(run()), Status>) {
      return run();
    } else {
      static_assert(std::is_void_v<decltype(run())>, "sutra: a task returns sutra::success, failure or running");
      run();
      return running;
    }
  }

  template <class F>
  void wrap(F callable) {
    constexpr bool stateless = takes<F, E, G, const Task>;
    constexpr bool fits = stateless || takes<F, E, G, const Task, State>;
    static_assert(fits, "sutra: a task's callback takes (Entity&, [Game&,] const sutra::Task&, [State&])");
    if constexpr (fits) {
      function = [callable = std::move(callable)](void* entity, void* game, const Task& task,
                                                  [[maybe_unused]] void* state) mutable {
        return status_of([&] {
          E& self = *static_cast<E*>(entity);
          if constexpr (stateless)
            return call(callable, self, *static_cast<G*>(game), task);
          else
            return call(callable, self, *static_cast<G*>(game), task, *static_cast<State*>(state));
        });
      };
    }
  }

  /// `Parts` are those of the state, the data and the outputs that the task has.
  template <class F, class... Parts>
  void wrap_typed(F callable, Types<Parts...> /*parts*/) {
    constexpr bool fits = takes<F, E, G, const Task, Parts...>;
    static_assert(fits,
                  "sutra: a task's callback takes (Entity&, [Game&,] const sutra::Task&), and then State&, const In& "
                  "and Out& for those that add_task names");
    static_assert(!copies_any<Out, Out, typename Signature<F>::Parameters> || std::is_same_v<In, Out>,
                  "sutra: take the outputs by reference, or they are lost");
    if constexpr (fits) {
      function = [callable = std::move(callable)](void* entity, void* game, const auto& task, void* state) mutable {
        In data{};
        Out outputs{};
        if (!std::is_same_v<In, NoData> && !task.read_data(&data)) return failure;
        std::array<void*, 3> parts{};
        std::size_t count = 0;
        if (!std::is_same_v<State, NoState>) parts[count++] = state;
        if (!std::is_same_v<In, NoData>) parts[count++] = &data;
        parts[count] = &outputs;
        const Status status = status_of([&] {
          return call_with<Parts...>(callable, *static_cast<E*>(entity), *static_cast<G*>(game), task, parts,
                                     std::index_sequence_for<Parts...>());
        });
        if (!std::is_same_v<Out, NoData>) task.give_outputs(&outputs, status);
        return status;
      };
    }
  }

  template <class... Parts, class F, std::size_t... Index>
  static auto call_with(F& callable, E& entity, G& game, const Task& task, const std::array<void*, 3>& parts,
                        std::index_sequence<Index...> /*indices*/) {
    return call(callable, entity, game, task, *static_cast<Parts*>(parts[Index])...);
  }
};

}  // namespace sutra::detail
