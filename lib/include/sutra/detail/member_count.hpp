// Counts the members of a plain struct, by how many values its braces take. If the game has bound that many, the bytes
// between them are only padding.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <sutra/detail/type_record.hpp>
#include <type_traits>
#include <utility>

namespace sutra::detail {

// These stand in for a member's value, and are never converted. A body keeps compilers from warning that there is none.
struct AnyMember {
  template <class U>
  operator U() const {
    std::abort();
  }
};

/// It cannot be copied, so no member such as a `std::any` takes it as its value.
struct AnyUnion {
  AnyUnion() = default;
  AnyUnion(const AnyUnion&) = delete;
  template <class U>
  requires std::is_union_v<U>
  operator U() const { std::abort(); }
};

struct AnyReference {
  template <class U>
  operator U&() const {
    std::abort();
  }
};

template <class T>
struct AnyBaseOf {
  template <class U>
  requires(std::is_base_of_v<U, T> && !std::is_same_v<U, T>) operator U() const { std::abort(); }
};

template <std::size_t>
using MemberAt = AnyMember;

template <class T, std::size_t... Index>
constexpr bool takes_values(std::index_sequence<Index...> /*values*/) {
  return requires { T{MemberAt<Index>()...}; };
}

/// Whether a member follows that takes no `AnyMember`.
template <class T, std::size_t... Index>
constexpr bool has_more(std::index_sequence<Index...> /*values*/) {
  return (requires { T{MemberAt<Index>()..., {}}; }) || (requires { T{MemberAt<Index>()..., AnyReference()}; });
}

template <class T, std::size_t... Index>
constexpr bool is_union_next(std::index_sequence<Index...> /*values*/) {
  return requires { T{MemberAt<Index>()..., AnyUnion()}; };
}

/// A union takes one value, and a field that is bound in it may cover only a part.
template <class T, std::size_t... Index>
constexpr bool has_union(std::index_sequence<Index...> /*members*/) {
  return (... || is_union_next<T>(std::make_index_sequence<Index>()));
}

/// It takes `Least` values, and the search goes no further than `Most`.
template <class T, std::size_t Least, std::size_t Most>
constexpr std::size_t search_members() {
  constexpr std::size_t middle = (Least + Most + 1) / 2;
  if constexpr (Least == Most)
    return has_more<T>(std::make_index_sequence<Least>()) || has_union<T>(std::make_index_sequence<Least>())
               ? unknown_member_count
               : Least;
  else if constexpr (takes_values<T>(std::make_index_sequence<middle>()))
    return search_members<T, middle, Most>();
  else
    return search_members<T, Least, middle - 1>();
}

/// Each item of a C array counts as one. A struct with a constructor, a base class, a union or a private member is
/// `unknown_member_count`.
template <class T>
constexpr std::size_t count_members() {
  constexpr std::size_t most = 255;  // More would cost compile time, and hardly any such struct is bound whole.
  if constexpr (!std::is_aggregate_v<T> || !std::is_class_v<T> || !std::is_default_constructible_v<T>)
    return unknown_member_count;
  else if constexpr (requires { T{AnyBaseOf<T>()}; })
    return unknown_member_count;
  else
    return search_members<T, 0, (sizeof(T) < most ? sizeof(T) : most)>();
}

}  // namespace sutra::detail
