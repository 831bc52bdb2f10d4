// Turns the game's callables into one untyped shape. Every callback takes the entity first, then the game state if it
// wants it, then what is particular to its kind.
#pragma once

#include <sutra/detail/field_info.hpp>

namespace sutra::detail {

/// A condition, a map, a computed value or a function.
struct Callback {
  /// Builds its answer, if it has one, in `result`.
  Function<void(void* entity, void* game, void* const* arguments, void* result, Run* run)> call{};
  const TypeInfo* result = nullptr;
  std::vector<const TypeInfo*> parameters{};
  std::string name{};
  bool takes_entity = true;
  bool wants_node = false;     // Its one argument is the NodeRef.
  bool gives_pointer = false;  // As a condition it says "there is one", even if that is 0.
};

template <class F>
concept Callable = std::is_function_v<std::remove_pointer_t<F>> ||
    (std::is_class_v<F> && !is_json<F> && !std::is_convertible_v<F, Literal> && !List<F>);

template <class... T>
struct Types {};

/// The parameters of a callable that has exactly one signature, else `void`.
template <class F>
struct Signature {
  using Parameters = void;
};
template <class F>
requires requires { &F::operator(); }
struct Signature<F> : Signature<decltype(&F::operator())> {};
template <class R, class... A, bool Quiet>
struct Signature<R (*)(A...) noexcept(Quiet)> {
  using Parameters = Types<A...>;
};
template <class R, class C, class... A, bool Quiet>
struct Signature<R (C::*)(A...) noexcept(Quiet)> : Signature<R (*)(A...)> {};
template <class R, class C, class... A, bool Quiet>
struct Signature<R (C::*)(A...) const noexcept(Quiet)> : Signature<R (*)(A...)> {};

template <class T, class Parameters>
inline constexpr bool starts_with = false;
template <class T, class... Rest>
inline constexpr bool starts_with<T, Types<T, Rest...>> = true;

template <class E, class G, class Parameters>
inline constexpr bool copies_any = false;
template <class E, class G, class... A>
inline constexpr bool copies_any<E, G, Types<A...>> = (... || (std::is_same_v<A, E> || std::is_same_v<A, G>));

/// For a callback that may write. With a forgotten `&`, it would write to a copy.
template <class F, class E, class G>
constexpr void refuse_copies() {
  static_assert(!copies_any<E, G, typename Signature<F>::Parameters>,
                "sutra: take the entity and the game state by reference, or what is written to them is lost");
}

/// It is not a concept, as a compiler would then explain each way in which it failed.
template <class F, class E, class G, class... Extra>
inline constexpr bool takes = std::is_invocable_v<F&, E&, Extra&...> || std::is_invocable_v<F&, E&, G&, Extra&...> ||
                              std::is_invocable_v<F&, E&> || std::is_invocable_v<F&, E&, G&> || std::is_invocable_v<F&>;

/// A callable that takes none of these is not called, so that its static_assert is the compiler's only error.
template <class F, class E, class G, class... Extra>
decltype(auto) call(F& callable, [[maybe_unused]] E& entity, [[maybe_unused]] G& game,
                    [[maybe_unused]] Extra&... extra) {
  if constexpr (std::is_invocable_v<F&, E&, Extra&...>)
    return callable(entity, extra...);
  else if constexpr (std::is_invocable_v<F&, E&, G&, Extra&...>)
    return callable(entity, game, extra...);
  else if constexpr (std::is_invocable_v<F&, E&>)
    return callable(entity);
  else if constexpr (std::is_invocable_v<F&, E&, G&>)
    return callable(entity, game);
  else if constexpr (std::is_invocable_v<F&>)
    return callable();
}

template <class F, class E, class G, class... Extra>
using CallResult = std::remove_cvref_t<decltype(call(std::declval<F&>(), std::declval<E&>(), std::declval<G&>(),
                                                     std::declval<Extra&>()...))>;

template <class T>
concept PointsToKnown = std::is_object_v<std::remove_pointer_t<T>> && requires {
  sizeof(std::remove_pointer_t<T>);
};

/// A pointer to what has no known type is only good as an answer to "is there one?".
template <class T>
using Answer = std::conditional_t<std::is_same_v<T, char*>, const char*,
                                  std::conditional_t<std::is_pointer_v<T> && !PointsToKnown<T>, bool, T>>;

template <std::size_t Index, class Parameters>
inline constexpr bool takes_view = false;
template <std::size_t Index, class First, class... Rest>
inline constexpr bool takes_view<Index, Types<First, Rest...>> =
    Index == 0 ? std::is_same_v<std::remove_cvref_t<First>, Value> : takes_view<Index - 1, Types<Rest...>>;

/// The entity or the game state. JSON that the callable takes as a Value gets one that can report to the call.
template <class F, std::size_t Index, class T>
decltype(auto) as_taken(const T& object, [[maybe_unused]] Run* run) {
  if constexpr (is_json<T> && takes_view<Index, typename Signature<F>::Parameters>)
    return Value(view_of(object), nullptr, run);
  else
    return object;
}

/// A condition or a computed value: `(entity)` or `(entity, game)`, and a value may add `(…, node)`.
template <class E, class G, class F>
Callback make_query(F callable) {
  static_assert(takes<F, const E, const G, const NodeRef>,
                "sutra: a condition or value takes (const Entity&) or (const Entity&, const Game&)");
  Callback query;
  if constexpr (takes<F, const E, const G, const NodeRef>) {
    // A two-argument generic lambda means (entity, game), so the node is offered only to one that needs it.
    constexpr bool wants_node = !takes<F, const E, const G>;
    auto ask = [callable = std::move(callable)](const E& own, const G& shared, [[maybe_unused]] void* const* arguments,
                                                Run* run) mutable {
      const auto& entity = as_taken<F, 0>(own, run);
      const auto& game = as_taken<F, 1>(shared, run);
      if constexpr (wants_node)
        return call(callable, entity, game, *static_cast<const NodeRef*>(arguments[0]));
      else
        return call(callable, entity, game);
    };
    using Given = std::invoke_result_t<decltype(ask)&, const E&, const G&, void* const*, Run*>;
    using R = Answer<Given>;
    static_assert(!std::is_void_v<R>, "sutra: a condition or value must return its answer");
    if constexpr (!std::is_void_v<R>) {
      query.result = type_of<R>();
      query.takes_entity = !std::is_same_v<typename Signature<F>::Parameters, Types<>>;
      query.wants_node = wants_node;
      query.gives_pointer = std::is_pointer_v<R> && !std::is_same_v<Given, const char*>;
      query.call = [ask = std::move(ask)](void* entity, void* game, void* const* arguments, void* result,
                                          Run* run) mutable {
        ::new (result) R(ask(*static_cast<const E*>(entity), *static_cast<const G*>(game), arguments, run));
      };
    }
  }
  return query;
}

template <class E, class G, class F>
Callback make_map(F callable) {
  using R = CallResult<F, E, G>;
  static_assert(std::is_void_v<R> || std::is_same_v<R, std::remove_const_t<E>>,
                "sutra: a map returns nothing, or a changed copy of the entity");
  if constexpr (std::is_void_v<R>) refuse_copies<F, E, G>();
  Callback map;
  map.call = [callable = std::move(callable)](void* entity, void* game, void* const*, [[maybe_unused]] void* result,
                                              Run*) mutable {
    if constexpr (std::is_void_v<R>)
      call(callable, *static_cast<E*>(entity), *static_cast<G*>(game));
    else
      ::new (result) R(call(callable, *static_cast<E*>(entity), *static_cast<G*>(game)));
  };
  if constexpr (!std::is_void_v<R>) map.result = type_of<R>();
  return map;
}

/// `Context` counts the leading parameters that are the entity and the game state, not arguments of the rule's.
template <std::size_t Context, class F, class... A, std::size_t... Index>
Callback make_function_with(F callable, Types<A...> /*parameters*/, std::index_sequence<Index...> /*indices*/) {
  using R = Answer<std::remove_cvref_t<std::invoke_result_t<F&, std::remove_cvref_t<A>&...>>>;
  Callback function{.result = type_of<R>(), .parameters = {type_of<A>()...}, .takes_entity = Context > 0};
  function.parameters.erase(function.parameters.begin(), function.parameters.begin() + Context);
  function.call = [callable = std::move(callable)](void* entity, void* game, void* const* arguments, void* result,
                                                   Run*) mutable {
    [[maybe_unused]] const auto pick = [&](std::size_t index) {
      if (index + 1 > Context) return arguments[index - Context];
      return index == 0 ? entity : game;
    };
    ::new (result) R(callable(*static_cast<std::remove_cvref_t<A>*>(pick(Index))...));
  };
  return function;
}

template <class E, class G, class Parameters>
inline constexpr std::size_t context_count = 0;
template <class E, class G, class... Rest>
inline constexpr std::size_t context_count<E, G, Types<const E&, Rest...>> =
    starts_with<const G&, Types<Rest...>> ? 2 : 1;

template <class E, class G, class F, class... A>
Callback make_function(F callable, Types<A...> parameters) {
  constexpr bool reads_only = (... && (!std::is_reference_v<A> || std::is_const_v<std::remove_reference_t<A>>));
  constexpr bool answers = !std::is_void_v<std::invoke_result_t<F&, A...>>;
  static_assert(reads_only, "sutra: a function takes its parameters by value or by const reference");
  static_assert(answers, "sutra: a function must return its answer");
  constexpr std::size_t context = context_count<std::remove_const_t<E>, std::remove_const_t<G>, Types<A...>>;
  if constexpr (reads_only && answers)
    return make_function_with<context>(std::move(callable), parameters, std::index_sequence_for<A...>{});
  else
    return {};
}

}  // namespace sutra::detail
