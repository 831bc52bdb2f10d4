// The thin edge where the game's types become sizes, offsets and function pointers. It needs no RTTI: a type's
// identity is the address of its TypeInfo.
#pragma once

#include <cstring>
#include <new>
#include <optional>
#include <string>
#include <sutra/function.hpp>
#include <sutra/value.hpp>
#include <vector>

namespace sutra::detail {

enum class TypeKind : std::uint8_t {
  boolean,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f32,
  f64,
  string,
  string_view,
  c_string,
  json,
  value,
  optional,
  list,
  record,
};

struct TypeInfo {
  TypeKind kind = TypeKind::record;
  std::size_t size = 0;
  std::size_t align = 1;
  const TypeInfo* element = nullptr;
  void (*construct)(void* storage) = nullptr;  // Null if there is no default constructor.
  void (*destroy)(void* object) = nullptr;     // Null if there is nothing to do.
  // An optional is a list of at most one.
  std::size_t (*count)(const void* list) = nullptr;
  const void* (*item)(const void* list, std::size_t index) = nullptr;
  void (*resize)(void* list, std::size_t count) = nullptr;
};

template <class T>
inline constexpr bool is_json = std::is_same_v<std::remove_cvref_t<T>, nlohmann::json>;
template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
concept List = requires(const T& list) {
  std::size(list);
  std::data(list);
};

template <class T>
const TypeInfo* type_of();
/// The library looks for these two, so they are its own: a template's static would differ between a DLL and its host.
[[nodiscard]] const TypeInfo* json_type();
[[nodiscard]] const TypeInfo* no_game_type();

template <class T>
constexpr TypeKind integer_kind() {
  static_assert(sizeof(T) <= 8, "sutra: integers have at most 64 bits");
  const int first = static_cast<int>(std::is_signed_v<T> ? TypeKind::i8 : TypeKind::u8);
  return static_cast<TypeKind>(first + (sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T) / 2)));
}

template <class T>
constexpr TypeKind kind_of() {
  static_assert(!std::is_same_v<T, std::vector<bool>>, "sutra: bind a std::vector<std::uint8_t>, not of bool");
  static_assert(!std::is_pointer_v<T> || std::is_same_v<T, const char*>,
                "sutra: a pointer cannot be a field; bind a getter that reads through it");
  static_assert(!std::is_same_v<T, long double>, "sutra: bind a float or a double");
  if constexpr (std::is_same_v<T, bool>)
    return TypeKind::boolean;
  else if constexpr (std::is_enum_v<T>)
    return integer_kind<std::underlying_type_t<T>>();
  else if constexpr (std::is_integral_v<T>)
    return integer_kind<T>();
  else if constexpr (std::is_same_v<T, float>)
    return TypeKind::f32;
  else if constexpr (std::is_same_v<T, double>)
    return TypeKind::f64;
  else if constexpr (std::is_same_v<T, std::string>)
    return TypeKind::string;
  else if constexpr (std::is_same_v<T, std::string_view>)
    return TypeKind::string_view;
  else if constexpr (std::is_same_v<T, const char*>)
    return TypeKind::c_string;
  else if constexpr (std::is_same_v<T, Value>)
    return TypeKind::value;
  else if constexpr (is_optional<T>)
    return TypeKind::optional;
  else
    return List<T> ? TypeKind::list : TypeKind::record;
}

template <class T>
void describe_optional(TypeInfo& info) {
  using Element = typename T::value_type;
  info.element = type_of<Element>();
  info.count = [](const void* list) -> std::size_t { return static_cast<const T*>(list)->has_value() ? 1 : 0; };
  info.item = [](const void* list, std::size_t) -> const void* { return &**static_cast<const T*>(list); };
  if constexpr (std::is_default_constructible_v<Element>) {
    info.resize = [](void* list, std::size_t count) {
      T& optional = *static_cast<T*>(list);
      if (count == 0)
        optional.reset();
      else if (!optional)
        optional.emplace();
    };
  }
}

template <class T>
void describe_list(TypeInfo& info) {
  using Element = std::remove_cvref_t<decltype(*std::data(std::declval<const T&>()))>;
  info.element = type_of<Element>();
  info.count = [](const void* list) -> std::size_t { return std::size(*static_cast<const T*>(list)); };
  info.item = [](const void* list, std::size_t index) -> const void* {
    return std::data(*static_cast<const T*>(list)) + index;
  };
  if constexpr (std::is_default_constructible_v<Element> && requires(T & list) { list.resize(0); }) {
    info.resize = [](void* list, std::size_t count) { static_cast<T*>(list)->resize(count); };
  }
}

template <class T>
TypeInfo describe() {
  TypeInfo info{.kind = kind_of<T>(), .size = sizeof(T), .align = alignof(T)};
  if constexpr (std::is_default_constructible_v<T> && !std::is_array_v<T>) {
    info.construct = [](void* storage) { ::new (storage) T(); };
  }
  if constexpr (!std::is_trivially_destructible_v<T> && std::is_destructible_v<T> && !std::is_abstract_v<T>) {
    info.destroy = [](void* object) { std::destroy_at(static_cast<T*>(object)); };
  }
  if constexpr (kind_of<T>() == TypeKind::optional) describe_optional<T>(info);
  if constexpr (kind_of<T>() == TypeKind::list) describe_list<T>(info);
  return info;
}

template <class T>
const TypeInfo* type_of() {
  if constexpr (!std::is_same_v<T, std::remove_cvref_t<T>>) {
    return type_of<std::remove_cvref_t<T>>();
  } else if constexpr (is_json<T>) {
    return json_type();
  } else if constexpr (std::is_same_v<T, NoGame>) {
    return no_game_type();
  } else {
    static const TypeInfo info = describe<T>();
    return &info;
  }
}

/// A field of a struct: at an offset, or behind a getter and perhaps a setter.
struct FieldInfo {
  std::string name{};
  const TypeInfo* type = nullptr;
  bool writable = false;
  std::size_t offset = 0;
  /// Gives the value's address. It builds a copy in `storage` if it must, or if `copy` asks for one.
  Function<const void*(const void* owner, void* storage, bool copy)> get{};
  Function<void(void* owner, void* value)> set{};
};

/// Every ABI in use stores a plain pointer to a data member as its offset. Reading that needs no object.
template <class Owner, class T>
std::size_t offset_of(T Owner::*member) {
#ifdef _MSC_VER
  std::int32_t offset = 0;
#else
  std::ptrdiff_t offset = 0;
#endif
  static_assert(sizeof(member) == sizeof(offset), "sutra: bind this member through a getter and a setter");
  std::memcpy(&offset, &member, sizeof(offset));
  return static_cast<std::size_t>(offset);
}

template <class F, class Owner, class... Args>
decltype(auto) invoke_on(F& callable, Owner& owner, Args&&... args) {
  if constexpr (std::is_member_function_pointer_v<F>)
    return (owner.*callable)(static_cast<Args&&>(args)...);
  else
    return callable(owner, static_cast<Args&&>(args)...);
}

template <class Owner, class T>
FieldInfo member_field(std::string_view name, T Owner::*member) {
  return {
      .name = std::string(name), .type = type_of<T>(), .writable = !std::is_const_v<T>, .offset = offset_of(member)};
}

template <class Owner, class Get, class Set>
FieldInfo accessor_field(std::string_view name, Get get, [[maybe_unused]] Set set) {
  using Got = std::invoke_result_t<Get&, const Owner&>;
  using T = std::remove_cvref_t<Got>;
  constexpr bool writable = !std::is_null_pointer_v<Set>;
  FieldInfo field{.name = std::string(name), .type = type_of<T>(), .writable = writable};
  field.get = [get](const void* owner, [[maybe_unused]] void* storage,
                    [[maybe_unused]] bool copy) mutable -> const void* {
    const Owner& self = *static_cast<const Owner*>(owner);
    if constexpr (std::is_lvalue_reference_v<Got>) {
      if constexpr (writable) {
        if (copy) return ::new (storage) T(invoke_on(get, self));
      }
      return std::addressof(invoke_on(get, self));
    } else {
      return ::new (storage) T(invoke_on(get, self));
    }
  };
  static_assert(!writable || std::is_invocable_v<Set&, Owner&, T>,
                "sutra: a setter takes (Owner&, what the getter returns)");
  if constexpr (std::is_invocable_v<Set&, Owner&, T>) {
    field.set = [set](void* owner, void* value) mutable {
      invoke_on(set, *static_cast<Owner*>(owner), std::move(*static_cast<T*>(value)));
    };
  }
  return field;
}

}  // namespace sutra::detail
