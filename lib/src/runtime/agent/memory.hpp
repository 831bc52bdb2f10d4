// An agent's one block of memory: a header, the root's words if they do not fit in the Agent, and a pool for all else.
//
// What is in the pool is known by its offset, which holds when the block is copied or grows. The block cannot move
// during a call, as the game's callbacks may hold addresses in it. So a pool that runs out borrows an overflow, whose
// offsets follow on from its own. `tidy` makes the two one block again, by the end of the next call.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <sutra/agent.hpp>

#include "base/inside.hpp"
#include "value/cells.hpp"

namespace sutra::detail {

struct AgentExtras;

/// In bytes from the start of the block, and a multiple of 8. 0 is none.
using PoolOffset = std::uint32_t;

/// Which task or block of an agent: the attached behavior that it is in (0 for none), and its first word there.
struct Slot {
  PoolOffset instance = 0;
  std::uint32_t word = 0;

  auto operator<=>(const Slot&) const = default;
};

/// What an allocation in the pool begins with.
struct alignas(8) PoolEntry {
  enum Kind : std::uint32_t {
    unused,
    bytes,    // It can be copied as it is.
    value,    // A Cell, and all that the Cell points at.
    promise,  // A HeldPromise.
  };

  std::uint32_t size_and_kind;  // The size includes this header.
  std::uint32_t note;           // Of a list, its length; of a behavior, its block; of an unused entry, the next one.

  [[nodiscard]] std::uint32_t size() const { return size_and_kind & ~7U; }
  [[nodiscard]] Kind kind() const { return static_cast<Kind>(size_and_kind & 7U); }
  [[nodiscard]] std::size_t capacity() const { return size() - sizeof(PoolEntry); }
  template <class T>
  [[nodiscard]] SUTRA_INLINE T* data() {
    return static_cast<T*>(static_cast<void*>(this + 1));
  }
};

struct HeldPromise {
  std::shared_ptr<Promise> promise;
  Slot task;
};

struct alignas(8) AgentMemory {
  struct Overflow;

  std::int64_t next_expiry = INT64_MAX;  // No attached behavior's time is up before this.
  Overflow* overflow = nullptr;
  AgentExtras* extras = nullptr;
  std::uint32_t size = 0;  // Of the block.
  PoolOffset pool_start = 0;
  PoolOffset first_unused = 0;
  PoolOffset attached = 0;   // A PoolArray of the attached behaviors' offsets.
  PoolOffset modifiers = 0;  // A PoolArray of ActiveModifier.
  // A block that is mostly unused shrinks after this many calls. Each time that proves wrong, it waits longer.
  std::uint16_t patience = 0;
  std::uint16_t calls_oversized = 0;

  [[nodiscard]] SUTRA_INLINE std::uint32_t* words() {
    return static_cast<std::uint32_t*>(static_cast<void*>(this + 1));
  }
  [[nodiscard]] SUTRA_INLINE PoolEntry& at(PoolOffset offset) {
    if (offset >= size) [[unlikely]]
      return in_overflow(offset);
    return *static_cast<PoolEntry*>(at_offset(this, offset));
  }
  [[nodiscard]] PoolEntry& in_overflow(PoolOffset offset) const;
};

[[nodiscard]] SUTRA_INLINE PoolEntry& pool_entry(const Agent& agent, PoolOffset offset) {
  return Inside::memory(agent)->at(offset);
}

/// For an agent that has none. The words are 0.
void make_memory(Agent& agent, std::size_t word_count, std::size_t pool_bytes);
/// It makes one if there is none.
AgentMemory& memory_of(Agent& agent);
void free_memory(Agent& agent) noexcept;
/// All but the extras. It keeps the block that it has, if that is large enough.
void copy_memory(const Agent& from, Agent& to);
/// Between calls, for an agent that is marked `untidy`. It may move the block, and the entries in it.
void tidy(Agent& agent);
/// With the promises that it holds, but not the extras.
[[nodiscard]] std::size_t memory_bytes(const Agent& agent);

[[nodiscard]] PoolOffset allocate(Agent& agent, PoolEntry::Kind kind, std::size_t bytes);
/// It does nothing with 0.
void release(Agent& agent, PoolOffset offset) noexcept;
/// Gives back what the entry has past that many bytes.
void trim(Agent& agent, PoolOffset offset, std::size_t bytes) noexcept;
/// Gives an entry for `bytes` in the place of `old`, which may be 0. That is `old` itself if its size suits.
[[nodiscard]] PoolOffset reallocate(Agent& agent, PoolOffset old, PoolEntry::Kind kind, std::size_t bytes);

/// Keeps a copy of a frozen value in the place of `old`, which may be 0. No part of the value is in that.
[[nodiscard]] PoolOffset keep_value(Agent& agent, PoolOffset old, Cell value);
/// What that takes of the pool.
[[nodiscard]] std::size_t bytes_to_keep(Cell value);
[[nodiscard]] SUTRA_INLINE const Cell& kept_value(const Agent& agent, PoolOffset offset) {
  return *pool_entry(agent, offset).data<Cell>();
}

/// Gives each promise's entry to `visit`, which may release it.
void each_promise(const Agent& agent, void (*visit)(Agent&, PoolOffset));

/// A list of plain items in the pool, whose offset a member of the header holds.
template <class T, PoolOffset AgentMemory::*Home>
struct PoolArray {
  [[nodiscard]] SUTRA_INLINE static std::span<T> of(const Agent& agent) {
    AgentMemory* memory = Inside::memory(agent);
    if (memory == nullptr || memory->*Home == 0) return {};
    PoolEntry& entry = memory->at(memory->*Home);
    return {entry.data<T>(), entry.note};
  }

  static void insert(Agent& agent, std::size_t index, T item) {
    const std::span<T> before = of(agent);
    const PoolOffset old = memory_of(agent).*Home;
    const bool fits = old != 0 && (before.size() + 1) * sizeof(T) <= pool_entry(agent, old).capacity();
    const PoolOffset own = fits ? old : allocate(agent, PoolEntry::bytes, (before.size() * 3 / 2 + 2) * sizeof(T));
    PoolEntry& entry = pool_entry(agent, own);
    const auto place = before.begin() + static_cast<std::ptrdiff_t>(index);
    if (!fits) std::copy(before.begin(), place, entry.data<T>());
    std::copy_backward(place, before.end(), entry.data<T>() + before.size() + 1);
    entry.data<T>()[index] = item;
    entry.note = static_cast<std::uint32_t>(before.size() + 1);
    if (!fits) release(agent, std::exchange(Inside::memory(agent)->*Home, own));
  }

  /// `goes` is asked once of each item, in order.
  template <class F>
  static void erase_if(Agent& agent, F goes) {
    const std::span<T> all = of(agent);
    if (all.empty()) return;
    std::uint32_t count = 0;
    for (const T item : all) {
      if (!goes(item)) all[count++] = item;
    }
    PoolOffset& home = Inside::memory(agent)->*Home;
    pool_entry(agent, home).note = count;
    if (count == 0)
      release(agent, std::exchange(home, 0));
    else if (pool_entry(agent, home).capacity() > (std::size_t{4} * count + 32) * sizeof(T))
      trim(agent, home, std::size_t{2} * count * sizeof(T));
  }
};

}  // namespace sutra::detail
