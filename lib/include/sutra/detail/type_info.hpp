// The thin edge where the game's types become sizes, offsets and function pointers. It needs no RTTI.
#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <sutra/detail/containers.hpp>
#include <sutra/detail/member_count.hpp>
#include <sutra/detail/type_name.hpp>
#include <sutra/detail/type_record.hpp>
#include <sutra/function.hpp>
#include <sutra/limits.hpp>
#include <sutra/value.hpp>
#include <vector>

namespace sutra::detail {

/// Every ABI in use stores a plain pointer to a data member as its offset. Reading that needs no object.
#ifdef _MSC_VER
using MemberOffset = std::int32_t;
#else
using MemberOffset = std::ptrdiff_t;
#endif

template <class Owner, class T>
std::size_t offset_of(T Owner::*member) {
  MemberOffset offset = 0;
  static_assert(sizeof(member) == sizeof(offset), "sutra: bind this member through a getter and a setter");
  std::memcpy(&offset, &member, sizeof(offset));
  return static_cast<std::size_t>(offset);
}

template <class T>
inline constexpr bool is_json = std::is_same_v<std::remove_cvref_t<T>, nlohmann::json>;

/// It is the library's, so that a game which binds no JSON needs none of nlohmann's code.
SUTRA_JSON_LAYOUT [[nodiscard]] const TypeInfo* json_type(const nlohmann::json* layout = nullptr);

template <class T>
constexpr TypeKind integer_kind() {
  static_assert(sizeof(T) <= 8, "sutra: integers have at most 64 bits");
  const int first = static_cast<int>(std::is_signed_v<T> ? TypeKind::i8 : TypeKind::u8);
  return static_cast<TypeKind>(first + (sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T) / 2)));
}

template <class T>
constexpr TypeKind kind_of() {
  static_assert(!std::is_same_v<T, std::vector<bool>>, "sutra: bind a std::vector<std::uint8_t>, not of bool");
  static_assert(!std::is_pointer_v<T> || std::is_same_v<T, const char*> || (RawPointer<T> && !std::is_same_v<T, char*>),
                "sutra: this pointer cannot be a field; bind a getter that reads through it");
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
  else if constexpr (CharArray<T> || OtherString<T>)
    return TypeKind::text;
  else if constexpr (is_optional<T> || RawPointer<T> || SmartPointer<T> || WeakPointer<T>)
    return TypeKind::optional;
  else if constexpr (Map<T>)
    return TypeKind::map;
  else
    return List<T> || Indexed<T> ? TypeKind::list : TypeKind::record;
}

template <class T>
void describe_optional(TypeInfo& info) {
  using Element = typename T::value_type;
  info.element = type_of<Element>();
  info.functions.count = [](void*, const void* list) -> std::size_t {
    return static_cast<const T*>(list)->has_value() ? 1 : 0;
  };
  info.functions.item = [](void*, const void* list, std::size_t) -> const void* {
    return &**static_cast<const T*>(list);
  };
  if constexpr (std::is_default_constructible_v<Element>) {
    info.functions.resize = [](void*, void* list, std::size_t count) {
      T& optional = *static_cast<T*>(list);
      if (count == 0)
        optional.reset();
      else if (!optional)
        optional.emplace();
    };
  }
}

template <class T>
decltype(auto) locked(const T& pointer) {
  if constexpr (WeakPointer<T>)
    return pointer.lock();
  else
    return pointer;
}

template <class T>
void describe_pointer(TypeInfo& info) {
  using Target = std::remove_reference_t<decltype(*locked(std::declval<const T&>()))>;
  info.points = RawPointer<T> ? Points::raw : Points::smart;
  info.const_items = std::is_const_v<Target>;
  // A game may bind a getter on a pointer to a class that this file knows only by name.
  if constexpr (requires { sizeof(Target); })
    info.element = type_of<Target>();
  else
    info.kind = TypeKind::record;
  info.functions.count = [](void*, const void* pointer) -> std::size_t {
    return locked(*static_cast<const T*>(pointer)) ? 1 : 0;
  };
  info.functions.item = [](void*, const void* pointer, std::size_t) -> const void* {
    return std::addressof(*locked(*static_cast<const T*>(pointer)));
  };
}

template <class T>
void describe_text(TypeInfo& info) {
  if constexpr (CharArray<T>) {
    info.capacity = sizeof(T) - 1;
    info.functions.view = [](void*, const void* text) {
      const std::string_view all(static_cast<const char*>(text), sizeof(T));
      return all.substr(0, all.find('\0'));
    };
    info.functions.assign = [](void*, void* text, std::string_view chars) {
      const std::size_t size = chars.copy(static_cast<char*>(text), sizeof(T));
      std::memset(static_cast<char*>(text) + size, 0, sizeof(T) - size);
    };
  } else {
    info.functions.view = [](void*, const void* text) {
      return std::string_view(static_cast<const T*>(text)->c_str(), static_cast<const T*>(text)->size());
    };
    info.functions.assign = [](void*, void* text, std::string_view chars) {
      static_cast<T*>(text)->assign(chars.data(), chars.size());
    };
  }
}

template <class Name>
Name key_from(MapKey given) {
  Name key{};
  if constexpr (OtherString<Name>)
    key.assign(given.text.data(), given.text.size());
  else
    std::memcpy(static_cast<void*>(&key), &given.bytes, sizeof(Name));
  return key;
}

template <class T>
void describe_map(TypeInfo& info) {
  using Name = typename T::key_type;
  info.key = type_of<Name>();
  info.element = type_of<typename T::mapped_type>();
  info.functions.count = [](void*, const void* map) -> std::size_t { return static_cast<const T*>(map)->size(); };
  info.functions.find = [](void*, const void* address, MapKey key) -> const void* {
    const T& map = *static_cast<const T*>(address);
    const auto found = [&] {
      if constexpr (OtherString<Name> && requires { map.find(key.text); })
        return map.find(key.text);
      else
        return map.find(key_from<Name>(key));
    }();
    return found != map.end() ? std::addressof(found->second) : nullptr;
  };
  info.functions.each = [](void*, const void* map, void* visitor, VisitEntry visit) {
    for (const auto& entry : *static_cast<const T*>(map)) {
      MapKey key;
      if constexpr (OtherString<Name>)
        key.text = {entry.first.c_str(), entry.first.size()};
      else
        std::memcpy(&key.bytes, &entry.first, sizeof(Name));
      visit(visitor, key, std::addressof(entry.second));
    }
  };
  if constexpr (std::is_default_constructible_v<typename T::mapped_type>) {
    info.functions.insert = [](void*, void* map, MapKey key) -> void* {
      return std::addressof((*static_cast<T*>(map))[key_from<Name>(key)]);
    };
    info.functions.resize = [](void*, void* map, std::size_t) { static_cast<T*>(map)->clear(); };
  }
}

template <class T>
decltype(auto) item_at(T& list, std::size_t index) {
  if constexpr (List<T>)
    return std::data(list)[index];
  else
    return list[index];
}

template <class T>
void describe_list(TypeInfo& info) {
  using Item = std::remove_reference_t<decltype(item_at(std::declval<T&>(), 0))>;
  using Element = std::remove_cv_t<Item>;
  info.element = type_of<Element>();
  info.const_items = std::is_const_v<Item> && requires { typename T::element_type; };
  info.side_by_side = List<T>;
  info.fixed_count = array_length<T>;
  if constexpr (List<T>) {
    info.functions.items = [](void*, const void* list) {
      return ListItems{std::data(*static_cast<const T*>(list)),
                       static_cast<std::size_t>(std::size(*static_cast<const T*>(list)))};
    };
  }
  info.functions.count = [](void*, const void* list) -> std::size_t { return std::size(*static_cast<const T*>(list)); };
  info.functions.item = [](void*, const void* list, std::size_t index) -> const void* {
    return std::addressof(item_at(*static_cast<const T*>(list), index));
  };
  if constexpr (std::is_default_constructible_v<Element> && requires(T & list) { list.resize(0); }) {
    info.functions.resize = [](void*, void* list, std::size_t count) { static_cast<T*>(list)->resize(count); };
  }
}

template <class T, class Base>
BaseClass base_class() {
  // A virtual, private or ambiguous base has no one offset.
  if constexpr (requires(char Base::*member, char T::*converted) { converted = member; } &&
                !std::is_same_v<Base, std::vector<bool>>) {
    char Base::*start = nullptr;
    std::memset(static_cast<void*>(&start), 0, sizeof(start));
    return {type_of<Base>(), offset_of<T, char>(start)};
  } else {
    return {};
  }
}

/// They are described only when asked for, as a base may be a container of the type itself.
template <class T, class... Bases>
void describe_bases([[maybe_unused]] TypeInfo& info) {
  if constexpr (sizeof...(Bases) > 0) {
    info.base_count = sizeof...(Bases);
    info.functions.base = [](void*, std::size_t index) {
      return std::array<BaseClass, sizeof...(Bases)>{base_class<T, Bases>()...}[index];
    };
  }
}

template <class T>
struct AllBases {
#if defined(__GNUC__) && !defined(__clang__)
  static void describe(TypeInfo& info) { describe_bases<T, __bases(T)...>(info); }
#else
  // Only GCC can list them. Elsewhere, `field<Derived>` names the struct that inherits.
  static void describe(TypeInfo& /*info*/) {}
#endif
};

template <class T>
struct FollowedByAByte {
  [[no_unique_address]] T value;
  char next;
};

template <class T>
inline constexpr bool is_template = false;
template <template <class...> class Holder, class... Held>
inline constexpr bool is_template<Holder<Held...>> = true;

/// A conversion to a number does not count. Nor does a template's ==, as `std::variant` and its like claim one and then
/// fail to compile.
template <class T>
concept OwnEquality = std::is_class_v<T> && !is_template<T> && (
                                                                   requires(const T& a) {
                                                                     { a.operator==(a) } -> std::same_as<bool>;
                                                                   } ||
                                                                   requires(const T& a) {
                                                                     { operator==(a, a) } -> std::same_as<bool>;
                                                                   });

/// A type's own copy is never used, as any struct that holds a container claims one, and it may then fail to compile.
template <class T>
void describe_record(TypeInfo& info) {
  constexpr bool is_plain = std::is_trivially_copyable_v<T> && std::is_trivially_copy_assignable_v<T>;
  info.copies_as_bytes = is_plain && sizeof(T) <= limits::whole_struct_bytes;
  info.has_no_padding = std::has_unique_object_representations_v<T>;
  info.is_aggregate = std::is_aggregate_v<T>;
  info.members_begin = std::is_empty_v<T> ? sizeof(T) : (std::is_polymorphic_v<T> ? sizeof(void*) : 0);
  info.members_end = sizeof(T);
  if constexpr (std::is_destructible_v<T> && !std::is_abstract_v<T> &&
                !(std::is_aggregate_v<T> && std::is_trivially_default_constructible_v<T> &&
                  std::is_standard_layout_v<T>))
    info.members_end = offset_of(&FollowedByAByte<T>::next);
  if constexpr (!std::has_unique_object_representations_v<T>) info.member_count = count_members<T>();
  if constexpr (OwnEquality<T>)
    info.functions.equals = [](void*, const void* a, const void* b) {
      return *static_cast<const T*>(a) == *static_cast<const T*>(b);
    };
  if constexpr (std::is_class_v<T>) AllBases<T>::describe(info);
}

template <class T>
TypeInfo describe() {
  TypeInfo info{.kind = kind_of<T>(), .size = sizeof(T), .align = alignof(T), .module = &this_module};
  if constexpr (std::is_default_constructible_v<T> && !std::is_array_v<T>) {
    info.functions.construct = [](void*, void* storage) { ::new (storage) T(); };
  }
  if constexpr (!std::is_trivially_destructible_v<T> && std::is_destructible_v<T> && !std::is_abstract_v<T>) {
    info.functions.destroy = [](void*, void* object) { std::destroy_at(static_cast<T*>(object)); };
  }
  if constexpr (std::is_array_v<T>) info.counts_as = sizeof(T) / sizeof(std::remove_all_extents_t<T>);
  if constexpr (is_optional<T>)
    describe_optional<T>(info);
  else if constexpr (kind_of<T>() == TypeKind::optional)
    describe_pointer<T>(info);
  if constexpr (kind_of<T>() == TypeKind::text) describe_text<T>(info);
  if constexpr (kind_of<T>() == TypeKind::map) describe_map<T>(info);
  if constexpr (kind_of<T>() == TypeKind::list) describe_list<T>(info);
  if constexpr (kind_of<T>() == TypeKind::record) describe_record<T>(info);
  // A container's name may not show that what it holds is local.
  const auto is_private = [](const TypeInfo* part) { return part != nullptr && part->name_hash == 0; };
  if (!is_private(info.element) && !is_private(info.key)) info.name_hash = name_hash_of<T>;
  return info;
}

template <class T>
const TypeInfo* type_of() {
  if constexpr (!std::is_same_v<T, std::remove_cvref_t<T>>) {
    return type_of<std::remove_cvref_t<T>>();
  } else if constexpr (is_json<T>) {
    static_assert(has_declared_layout<T>(), "sutra: define JSON_DIAGNOSTICS for the whole build");
    return json_type();
  } else {
    static const TypeInfo info = describe<T>();
    return &info;
  }
}

}  // namespace sutra::detail
