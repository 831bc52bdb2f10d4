// A bump allocator. A tick's one starts in a buffer on the stack, so steady ticks never reach the heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/compiler_hints.hpp"

namespace sutra::detail {

class Arena {
  struct Chunk;
  struct Cleanup;

 public:
  struct Mark {
    std::byte* next;
    std::byte* end;
    Chunk* chunks;
    Cleanup* cleanups;
  };

  Arena() = default;
  Arena(std::byte* buffer, std::size_t size) : next_(buffer), end_(buffer + size) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    if (chunks_ != nullptr || cleanups_ != nullptr || spare_ != nullptr) free_all();
  }

  [[nodiscard]] void* allocate(std::size_t size, std::size_t align) {
    const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(next_)) & (align - 1);
    const auto room = static_cast<std::size_t>(end_ - next_);
    if (size >= room || padding >= room - size) return grow(size, align);
    std::byte* start = next_ + padding;
    next_ = start + size;
    return start;
  }

  template <class T>
  [[nodiscard]] std::span<T> make_array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    // A size that would wrap around asks for all there is, which fails as any allocation does.
    T* items = static_cast<T*>(allocate(count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T), alignof(T)));
    for (std::size_t i = 0; i < count; ++i) ::new (items + i) T();
    return {items, count};
  }

  template <class T>
  [[nodiscard]] T* make(const T& value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return ::new (allocate(sizeof(T), alignof(T))) T(value);
  }

  template <class Range>
  [[nodiscard]] auto copy_array(const Range& items) {
    const auto copies = make_array<std::remove_cvref_t<decltype(*items.begin())>>(items.size());
    std::size_t next = 0;
    for (const auto& item : items) copies[next++] = item;
    return copies;
  }

  [[nodiscard]] std::string_view copy(std::string_view text);

  /// Runs `destroy` when this part of the arena is released. A null one is ignored.
  void on_release(void (*destroy)(void* context, void* object), void* context, void* object);

  /// Releasing a mark frees all that came after it. The memory is kept for the next use.
  [[nodiscard]] Mark mark() const { return {next_, end_, chunks_, cleanups_}; }
  SUTRA_INLINE void release(const Mark& mark) {
    if (SUTRA_SELDOM(chunks_ != mark.chunks || cleanups_ != mark.cleanups)) unwind(mark);
    next_ = mark.next;
    end_ = mark.end;
  }

  /// About how much it has taken from the heap since the mark.
  [[nodiscard]] std::size_t grown_since(const Mark& mark) const;

 private:
  void* grow(std::size_t size, std::size_t align);
  void unwind(const Mark& mark);
  void free_all();

  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  Chunk* chunks_ = nullptr;
  Chunk* spare_ = nullptr;
  Cleanup* cleanups_ = nullptr;
};

/// Releases what was allocated during its life.
class ArenaScope {
 public:
  explicit ArenaScope(Arena& arena) : arena_(arena), mark_(arena.mark()) {}
  ArenaScope(const ArenaScope&) = delete;
  ArenaScope& operator=(const ArenaScope&) = delete;
  ~ArenaScope() { arena_.release(mark_); }

 private:
  Arena& arena_;
  Arena::Mark mark_;
};

}  // namespace sutra::detail
