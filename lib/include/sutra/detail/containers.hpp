#pragma once

// Tells what sort of thing a type of the game's is, by what it can do. So an engine's own containers work as the
// standard ones do, and no header of theirs is needed.

#include <array>
#include <concepts>
#include <iterator>
#include <optional>
#include <string_view>
#include <type_traits>

namespace sutra::detail {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
inline constexpr std::size_t array_length = std::extent_v<T>;
template <class T, std::size_t Length>
inline constexpr std::size_t array_length<std::array<T, Length>> = Length;

template <class T>
concept List = requires(const T& list) {
  std::size(list);
  std::data(list);
};

template <class T>
concept CharArray = std::is_array_v<T> && std::is_same_v < std::remove_cv_t<std::remove_extent_t<T>>,
char > ;

/// A string with any allocator.
template <class T>
concept OtherString = requires(T& text, const char* chars) {
  { text.c_str() } -> std::same_as<const char*>;
  text.assign(chars, text.size());
};

template <class T>
concept SmartPointer = requires(const T& pointer) {
  { pointer.get() } -> std::same_as<typename T::element_type*>;
  *pointer;
};

template <class T>
concept WeakPointer = requires(const T& pointer) {
  pointer.expired();
  requires SmartPointer<decltype(pointer.lock())>;
};

template <class T>
concept RawPointer =
    std::is_pointer_v<T> && std::is_object_v<std::remove_pointer_t<T>> && !std::is_same_v<T, const char*>;

/// What fits in the bits of a value: a whole number, an enum, or a small struct such as an index and a generation.
template <class T>
concept Identifier = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> && sizeof(T) <= 8 &&
                     (std::is_integral_v<T> || std::is_enum_v<T> || std::is_class_v<T>);

template <class T>
concept Map = requires(T& map, const typename T::key_type& key) {
  { map.find(key)->second } -> std::same_as<typename T::mapped_type&>;
  map.at(key);
  map.size();
  requires OtherString<typename T::key_type> || Identifier<typename T::key_type>;
};

/// A list whose items are not side by side, as a deque's.
template <class T>
concept Indexed = requires(const T& list, std::size_t index) {
  { list[index] } -> std::same_as<const typename T::value_type&>;
  list.size();
  list.begin() + 1;
};

}  // namespace sutra::detail
