// A value that the game hands to the rules: an event's data, a task's output or a variable.
#pragma once

#include <sutra/data.hpp>
#include <sutra/detail/type_info.hpp>

namespace sutra {
struct EventName;
}

namespace sutra::detail {

/// An object of the game's, a Literal if there is no type, or null if there is no address either.
struct AnyValue {
  const TypeInfo* type = nullptr;
  const void* address = nullptr;
};

template <class T>
AnyValue any_value([[maybe_unused]] const T& value) {
  if constexpr (std::is_base_of_v<Literal, T>)
    return {nullptr, static_cast<const Literal*>(&value)};
  else if constexpr (std::is_null_pointer_v<T> || std::is_empty_v<T>)  // Such as std::nullopt.
    return {};
  else
    return {type_of<T>(), std::addressof(value)};
}

template <class T>
concept OwnData = std::is_class_v<T> && !std::is_convertible_v<const T&, Literal> && !std::is_same_v<T, EventName>;

}  // namespace sutra::detail
