#pragma once

// Turns members, getters and the finders of handles into the untyped shapes that the library calls.

#include <sutra/detail/type_info.hpp>

namespace sutra::detail {

/// A field of a struct: at an offset, or behind a getter and perhaps a setter.
struct FieldInfo {
  std::string name{};
  const TypeInfo* type = nullptr;
  bool writable = false;
  bool wants_game = false;
  bool refers = false;        // Its getter gives a reference that can be written through.
  bool by_reference = false;  // Its getter gives any reference, and so builds no copy unless it is asked to.
  bool plain_copy = false;    // The copy that it builds is small and needs no destructor.
  bool has_base = false;      // It is an `Attribute`, and the copy that `get` builds is of its base.
  std::size_t offset = 0;
  /// Gives the value's address. It builds a copy in `storage` if it must, or if `copy` asks for one.
  Function<const void*(const void* owner, void* game, void* storage, bool copy)> get{};
  Function<void(void* owner, void* value)> set{};
};

struct HandleInfo {
  std::string name{};
  const TypeInfo* target = nullptr;
  bool const_target = false;
  /// Null if the handle, whose bytes these are, is dead.
  Function<const void*(void* game, std::uint64_t bytes)> find{};
  std::optional<std::uint64_t> none{};  // What a field holds for null.
};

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

/// Rules read an `Attribute` as its value, and write its base.
template <class Owner, class T>
FieldInfo attribute_field(std::string_view name, T Owner::*member) {
  using Number = typename T::AttributeValue;
  FieldInfo field{.name = std::string(name),
                  .type = type_of<Number>(),
                  .writable = true,
                  .plain_copy = true,
                  .has_base = true,
                  .offset = offset_of(member)};
  field.get = [member](const void* owner, void* /*game*/, void* storage, bool copy) -> const void* {
    const T& attribute = static_cast<const Owner*>(owner)->*member;
    return ::new (storage) Number(copy ? attribute.base() : attribute.value());
  };
  field.set = [member](void* owner, void* base) {
    (static_cast<Owner*>(owner)->*member).set_base(std::move(*static_cast<Number*>(base)));
  };
  return field;
}

template <class Get, class Owner, class Game>
inline constexpr bool is_getter =
    std::disjunction_v<std::is_invocable<Get&, const Owner&>, std::is_invocable<Get&, const Owner&, Game&>>;

template <class Owner, class Game, class Get>
decltype(auto) call_getter(Get& get, const void* owner, [[maybe_unused]] void* game) {
  const Owner& self = *static_cast<const Owner*>(owner);
  if constexpr (std::is_invocable_v<Get&, const Owner&>)
    return invoke_on(get, self);
  else
    return invoke_on(get, self, *static_cast<Game*>(game));
}

template <class Owner, class Game, class Get, class Set>
FieldInfo accessor_field(std::string_view name, Get get, [[maybe_unused]] Set set) {
  using Got = decltype(call_getter<Owner, Game>(get, nullptr, nullptr));
  using T = std::remove_cvref_t<Got>;
  constexpr bool has_setter = !std::is_null_pointer_v<Set>;
  constexpr bool refers = !has_setter && std::is_same_v<Got, T&>;
  FieldInfo field{.name = std::string(name),
                  .type = type_of<T>(),
                  .writable = has_setter || refers,
                  .wants_game = !std::is_invocable_v<Get&, const Owner&>,
                  .refers = refers,
                  .by_reference = std::is_lvalue_reference_v<Got>,
                  .plain_copy = std::is_trivially_destructible_v<T> && sizeof(T) <= 256 && alignof(T) <= 16};
  field.get = [get](const void* owner, void* game, [[maybe_unused]] void* storage,
                    [[maybe_unused]] bool copy) mutable -> const void* {
    if constexpr (std::is_lvalue_reference_v<Got>) {
      if constexpr (has_setter) {
        if (copy) return ::new (storage) T(call_getter<Owner, Game>(get, owner, game));
      }
      return std::addressof(call_getter<Owner, Game>(get, owner, game));
    } else {
      return ::new (storage) T(call_getter<Owner, Game>(get, owner, game));
    }
  };
  static_assert(!has_setter || std::is_invocable_v<Set&, Owner&, T>,
                "sutra: a setter takes (Owner&, what the getter returns)");
  if constexpr (std::is_invocable_v<Set&, Owner&, T>) {
    field.set = [set](void* owner, void* value) mutable {
      invoke_on(set, *static_cast<Owner*>(owner), std::move(*static_cast<T*>(value)));
    };
  }
  return field;
}

template <class Handle, class Game, class Find>
HandleInfo handle_info(std::string_view name, Find find, const Handle* none) {
  static_assert(Identifier<Handle> && !std::is_integral_v<Handle> && std::has_unique_object_representations_v<Handle>,
                "sutra: a handle is an enum, or a plain struct of at most 8 bytes with no padding");
  static_assert(std::is_invocable_r_v<const void*, Find&, Game&, Handle>,
                "sutra: a handle's finder takes (Game&, Handle) and returns a pointer");
  using Target = std::remove_pointer_t<std::invoke_result_t<Find&, Game&, Handle>>;
  HandleInfo info{std::string(name), type_of<Target>(), std::is_const_v<Target>,
                  [find = std::move(find)](void* game, std::uint64_t bytes) mutable -> const void* {
                    return find(*static_cast<Game*>(game), key_from<Handle>({{}, bytes}));
                  }};
  if (none != nullptr) std::memcpy(&info.none.emplace(0), none, sizeof(Handle));
  return info;
}

}  // namespace sutra::detail
