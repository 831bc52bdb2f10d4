// What tells that a type in a shared library is the same as one in its host. It needs no RTTI, and only a hash of the
// name is left in the game's binary.
#pragma once

#include <cstdint>
#include <string_view>
#include <sutra/detail/hash.hpp>
#include <type_traits>

namespace sutra::detail {

/// Each executable and shared library has its own, as every DLL has of any variable.
#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
[[gnu::visibility("hidden")]]
#endif
inline char this_module = 0;

template <class T>
constexpr const char* signature_with() {
#if defined(_MSC_VER) && !defined(__clang__)
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

template <class T>
constexpr std::string_view type_name() {
  constexpr std::string_view sample = signature_with<double>();
  constexpr std::size_t before = sample.rfind("double");
  const std::string_view own = signature_with<T>();
  return own.substr(before, own.size() - sample.size() + std::string_view("double").size());
}

/// Whether it spells a function, an anonymous namespace, a lambda or a type with no name.
constexpr bool is_private_name(std::string_view name) {
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '(' || name[i] == '{' || name[i] == '`') return true;
    if (name[i] == '<' && (name.substr(i).starts_with("<unnamed") || name.substr(i).starts_with("<lambda")))
      return true;
  }
  return false;
}

#ifdef __clang__
// Clang leaves a local type's function out of the type's name, but not out of the names of its members.
template <class T, T Member>
constexpr std::string_view member_name() {
  const std::string_view all = __PRETTY_FUNCTION__;
  return all.substr(all.rfind("Member = "));
}

template <class T>
using MoveAssignment = T& (T::*)(T&&) noexcept;

/// With no member to go by, a name outside any namespace may be a local one.
template <class T>
constexpr bool may_be_local() {
  constexpr bool is_bare = type_name<T>().find("::") == std::string_view::npos;
  if constexpr (type_name<T>().find('<') != std::string_view::npos) {
    return false;
  } else if constexpr (std::is_enum_v<T>) {
    // A value with no enumerator is spelt as a number, perhaps after a cast.
    constexpr std::string_view zero = member_name<T, T{}>();
    return zero.ends_with("= 0]") || zero.ends_with(")0]") ? is_bare : is_private_name(zero);
  } else if constexpr (requires { member_name < MoveAssignment<T>, &T::operator=>(); }) {
    return is_private_name(member_name < MoveAssignment<T>, &T::operator=>());
  } else {
    return is_bare && (std::is_class_v<T> || std::is_union_v<T>);
  }
}
#else
template <class T>
constexpr bool may_be_local() {
  return false;
}
#endif

/// 0 for a type that no other module can name.
template <class T>
inline constexpr std::uint64_t name_hash_of = is_private_name(type_name<T>()) || may_be_local<T>()
                                                  ? 0
                                                  : hash_text(type_name<T>());

}  // namespace sutra::detail
