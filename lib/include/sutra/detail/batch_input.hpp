// What `tick_all` is given, without its types.
#pragma once

#include <span>
#include <sutra/agent.hpp>
#include <sutra/detail/type_info.hpp>
#include <sutra/tracer.hpp>

namespace sutra::detail {

template <class T>
void* untyped(T& object) {
  return const_cast<std::remove_const_t<T>*>(std::addressof(object));
}

template <class Game>
concept OptionalGame = is_json<Game> || std::is_same_v<std::remove_const_t<Game>, NoGame>;

struct Column {
  std::size_t offset = 0;  // Of the member that it stands for.
  std::size_t stride = 0;
  std::size_t count = 0;
  void* data = nullptr;
  bool writable = false;
  void (*assign)(void* to, const void* from) = nullptr;
};

/// An array; or, if there is a `find`, any range, and then `first` points at its first iterator.
struct Items {
  std::size_t count = 0;
  void* first = nullptr;
  std::size_t stride = 0;
  void* (*find)(void* first, std::size_t index) = nullptr;
  /// For an array: finds its `first` and `count` anew, after a listener may have added to it.
  void (*follow)(Items& items) = nullptr;
  void* range = nullptr;

  [[nodiscard]] void* operator[](std::size_t index) const {
    return find != nullptr ? find(first, index) : static_cast<char*>(first) + index * stride;
  }
};

template <class Range>
using IteratorOf = decltype(std::begin(std::declval<Range&>()));

template <class Range, class T>
concept RangeOf = requires(Range& range, IteratorOf<Range> first) {
  std::size(range);
  { std::addressof(first[0]) } -> std::convertible_to<T*>;
};

/// A parameter that takes any random-access range of T, such as a vector or an ECS's paged storage.
template <class T>
struct ItemsOf : Items {
  ItemsOf() = default;

  /// The default argument lives until the call that this is a parameter of has returned.
  template <RangeOf<T> Range>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint excludes ItemsOf.
  ItemsOf(Range&& given, std::optional<IteratorOf<Range>>&& kept = {}) {
    stride = sizeof(T);
    if constexpr (std::is_constructible_v<std::span<T>, Range&>) {
      range = untyped(given);
      follow = [](Items& items) {
        const std::span<T> now(*static_cast<std::remove_reference_t<Range>*>(items.range));
        items.first = const_cast<std::remove_const_t<T>*>(now.data());
        items.count = now.size();
      };
      follow(*this);
    } else {
      count = std::size(given);
      first = std::addressof(kept.emplace(std::begin(given)));
      find = [](void* iterator, std::size_t index) {
        return untyped<T>((*static_cast<IteratorOf<Range>*>(iterator))[static_cast<std::ptrdiff_t>(index)]);
      };
    }
  }
};

struct BatchInput {
  Items rows{};  // With columns, only their count.
  std::span<const Column> columns{};
  const Items* agents = nullptr;
  double dt = 0;
  void* game = nullptr;
  RowProbe probe{};
};

/// A range of entities, or columns.
template <class Entity>
struct Entities : ItemsOf<Entity> {
  template <RangeOf<Entity> Range>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint excludes Entities.
  Entities(Range&& given, std::optional<IteratorOf<Range>>&& kept = {}) : ItemsOf<Entity>(given, std::move(kept)) {}
  Entities(const Columns<Entity>& given) : columns(given.columns_) {
    this->count = columns.empty() ? 0 : columns.front().count;
  }

  [[nodiscard]] BatchInput with(void* game, RowProbe probe = {}, const Items* agents = nullptr, double dt = 0) const {
    return {*this, columns, agents, dt, game, probe};
  }

  std::span<const Column> columns{};
};

using Agents = ItemsOf<Agent>;

}  // namespace sutra::detail
