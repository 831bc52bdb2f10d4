#include "runtime/agent/memory.hpp"

#include "runtime/agent/extras.hpp"
#include "runtime/agent/relocation.hpp"
#include "value/packed_value.hpp"

namespace sutra::detail {

/// The pool's bytes from offset `start` on follow it.
struct alignas(8) AgentMemory::Overflow {
  Overflow* earlier;
  PoolOffset start;
  PoolOffset end;
  PoolOffset needed;  // How far the pool has been in use.
};

namespace {

/// An offset must fit in a variable's first word.
constexpr std::size_t largest_block = std::size_t{1} << 31U;
/// Less than this is not worth giving back.
constexpr std::size_t least_to_give_back = 1024;

std::size_t rounded(std::size_t bytes) { return (bytes + 7) / 8 * 8; }
std::size_t entry_size(std::size_t bytes) { return sizeof(PoolEntry) + rounded(bytes); }

/// Too large a size asks for all there is, which fails as any allocation does.
void* allocate_within_limit(std::size_t bytes, std::size_t end) {
  return ::operator new(end < largest_block ? bytes : static_cast<std::size_t>(PTRDIFF_MAX));
}

PoolOffset end_of(const AgentMemory& memory) { return memory.overflow != nullptr ? memory.overflow->end : memory.size; }

template <class F>
void each_entry(AgentMemory& memory, F visit) {
  for (PoolOffset offset = memory.pool_start; offset < end_of(memory);) {
    PoolEntry& entry = memory.at(offset);
    visit(entry, std::exchange(offset, offset + entry.size()));
  }
}

/// Puts the entry among the unused ones, which are in order, and joins it with its neighbours there. An overflow does
/// not follow on in memory, so nothing is joined across its start.
void add_unused(AgentMemory& memory, PoolOffset offset, std::uint32_t size) {
  PoolOffset before = 0;
  PoolOffset* link = &memory.first_unused;
  for (; *link != 0 && *link < offset; link = &memory.at(before).note) before = *link;
  memory.at(offset) = {size, std::exchange(*link, offset)};
  const auto join_next = [&memory](PoolOffset first) {
    PoolEntry& entry = memory.at(first);
    if (entry.note != first + entry.size() || &memory.at(entry.note) != at_offset(&entry, entry.size())) return;
    const PoolEntry next = memory.at(entry.note);
    entry = {entry.size() + next.size(), next.note};
  };
  join_next(offset);
  if (before != 0) join_next(before);
}

/// Where the last entry that is in use ends.
PoolOffset used_end(AgentMemory& memory) {
  PoolOffset start = end_of(memory);
  PoolOffset end = 0;
  for (PoolOffset offset = memory.first_unused; offset != 0; offset = memory.at(offset).note) {
    if (offset != end) start = offset;
    end = offset + memory.at(offset).size();
  }
  return end == end_of(memory) ? start : end_of(memory);
}

/// Where it would end with no gaps.
PoolOffset packed_end(AgentMemory& memory) {
  PoolOffset end = end_of(memory);
  for (PoolOffset offset = memory.first_unused; offset != 0; offset = memory.at(offset).note)
    end -= memory.at(offset).size();
  return end;
}

bool is_oversized(const AgentMemory& memory, PoolOffset used) {
  return end_of(memory) - used > std::max<std::size_t>(least_to_give_back, used - memory.pool_start);
}

SUTRA_NOINLINE void add_overflow(Agent& agent, std::size_t size) {
  AgentMemory& memory = *Inside::memory(agent);
  const PoolOffset start = end_of(memory);
  // It doubles the pool, so that a call has few.
  const std::size_t bytes = std::max({size, std::size_t{start - memory.pool_start}, std::size_t{256}});
  void* raw = allocate_within_limit(sizeof(AgentMemory::Overflow) + bytes, start + std::min(bytes, largest_block));
  memory.overflow =
      ::new (raw) AgentMemory::Overflow{memory.overflow, start, static_cast<PoolOffset>(start + bytes), start};
  add_unused(memory, start, static_cast<std::uint32_t>(bytes));
  Inside::core(agent).untidy = true;
}

void destroy_contents(AgentMemory& memory) {
  each_entry(memory, [](PoolEntry& entry, PoolOffset) {
    if (entry.kind() == PoolEntry::promise) std::destroy_at(entry.data<HeldPromise>());
  });
  while (memory.overflow != nullptr) ::operator delete(std::exchange(memory.overflow, memory.overflow->earlier));
}

enum class Gaps : std::uint8_t { kept, closed };

/// Makes a block of `size` bytes in `raw`, with all that is in use.
AgentMemory* copy_into(void* raw, std::size_t size, AgentMemory& from, AgentExtras* extras, Gaps gaps = Gaps::kept) {
  auto* const memory = static_cast<AgentMemory*>(std::memcpy(raw, &from, from.pool_start));
  memory->overflow = nullptr;
  memory->extras = extras;
  memory->size = static_cast<std::uint32_t>(size);
  PoolOffset* link = &memory->first_unused;
  PoolOffset filled = from.pool_start;
  const auto leave_unused_until = [&](PoolOffset end) {
    if (end == filled) return;
    *link = filled;
    link = &(::new (at_offset(raw, filled)) PoolEntry{end - filled, 0})->note;
  };
  each_entry(from, [&](PoolEntry& entry, PoolOffset offset) {
    if (entry.kind() == PoolEntry::unused) return;
    if (gaps == Gaps::closed) offset = filled;
    leave_unused_until(offset);
    filled = offset + entry.size();
    PoolEntry& copy = *::new (at_offset(raw, offset)) PoolEntry(entry);
    if (entry.kind() == PoolEntry::value)
      ::new (copy.data<void>()) Cell(PackedValue(*entry.data<Cell>()).write_to(copy.data<Cell>() + 1));
    else if (entry.kind() == PoolEntry::promise)
      ::new (copy.data<void>()) HeldPromise(*entry.data<HeldPromise>());
    else
      std::memcpy(copy.data<void>(), entry.data<void>(), entry.capacity());
  });
  leave_unused_until(memory->size);
  *link = 0;
  return memory;
}

void replace_block(Agent& agent, AgentMemory& from, std::size_t size, Gaps gaps = Gaps::kept) {
  AgentMemory*& memory = Inside::memory(agent);
  AgentMemory* const made =
      copy_into(allocate_within_limit(size, size), size, from, memory != nullptr ? memory->extras : nullptr, gaps);
  if (memory != nullptr) destroy_contents(*memory);
  ::operator delete(std::exchange(memory, made));
}

/// It closes the gaps, or one small entry at the end would keep all before it from being given back.
void shrink(Agent& agent, std::size_t size) {
  AgentMemory& memory = *Inside::memory(agent);
  std::vector<PoolMove> moves;
  PoolOffset filled = memory.pool_start;
  each_entry(memory, [&](PoolEntry& entry, PoolOffset offset) {
    if (entry.kind() != PoolEntry::unused) moves.push_back({offset, std::exchange(filled, filled + entry.size())});
  });
  replace_block(agent, memory, size, Gaps::closed);
  relocate(agent, moves);
}

}  // namespace

PoolEntry& AgentMemory::in_overflow(PoolOffset offset) const {
  Overflow* holder = overflow;
  while (offset < holder->start) holder = holder->earlier;
  return *static_cast<PoolEntry*>(at_offset(holder + 1, offset - holder->start));
}

void make_memory(Agent& agent, std::size_t word_count, std::size_t pool_bytes) {
  const std::size_t start = sizeof(AgentMemory) + rounded(word_count * sizeof(std::uint32_t));
  const std::size_t size = start + rounded(pool_bytes);
  AgentMemory& memory = *(Inside::memory(agent) = ::new (allocate_within_limit(size, size)) AgentMemory{
                              .size = static_cast<std::uint32_t>(size), .pool_start = static_cast<PoolOffset>(start)});
  std::memset(memory.words(), 0, start - sizeof(AgentMemory));
  if (size > start) add_unused(memory, memory.pool_start, memory.size - memory.pool_start);
}

AgentMemory& memory_of(Agent& agent) {
  constexpr std::size_t first_pool = 144;
  if (Inside::memory(agent) == nullptr) make_memory(agent, 0, first_pool);
  return *Inside::memory(agent);
}

void free_memory(Agent& agent) noexcept {
  AgentMemory* const memory = std::exchange(Inside::memory(agent), nullptr);
  if (memory == nullptr) return;
  destroy_contents(*memory);
  delete memory->extras;
  ::operator delete(memory);
}

void copy_memory(const Agent& from, Agent& to) {
  AgentMemory nothing{.size = sizeof(AgentMemory), .pool_start = sizeof(AgentMemory)};
  AgentMemory& source = Inside::memory(from) != nullptr ? *Inside::memory(from) : nothing;
  AgentMemory* const own = Inside::memory(to);
  const PoolOffset needed = used_end(source);
  if (own == nullptr || own->size < needed) {
    replace_block(to, source, std::max(needed, source.size));
  } else {
    destroy_contents(*own);
    copy_into(own, own->size, source, own->extras);
  }
  Inside::core(to).untidy = is_oversized(*Inside::memory(to), packed_end(source));
}

void tidy(Agent& agent) {
  constexpr std::uint16_t most_patience = 4096;
  AgentMemory& memory = *Inside::memory(agent);
  const PoolOffset used = packed_end(memory);
  const auto with_slack = [&memory](PoolOffset end) { return rounded(end + (end - memory.pool_start) / 16); };
  if (memory.overflow != nullptr) {
    // What the call needed and has let go of again, the next may need too.
    replace_block(agent, memory, with_slack(memory.overflow->needed));
  } else if (is_oversized(memory, used) && memory.calls_oversized++ > memory.patience) {
    memory.patience = std::min<std::uint16_t>(static_cast<std::uint16_t>(memory.patience * 8 + 64), most_patience);
    shrink(agent, with_slack(used));
  }
  Inside::core(agent).untidy = is_oversized(*Inside::memory(agent), used);
}

std::size_t memory_bytes(const Agent& agent) {
  AgentMemory* const memory = Inside::memory(agent);
  if (memory == nullptr) return 0;
  std::size_t bytes = end_of(*memory);
  for (const auto* each = memory->overflow; each != nullptr; each = each->earlier) bytes += sizeof(*each);
  each_entry(*memory, [&bytes](PoolEntry& entry, PoolOffset) {
    if (entry.kind() == PoolEntry::promise) bytes += entry.data<HeldPromise>()->promise->bytes();
  });
  return bytes;
}

PoolOffset allocate(Agent& agent, PoolEntry::Kind kind, std::size_t bytes) {
  AgentMemory& memory = memory_of(agent);
  const std::size_t size = entry_size(bytes);
  PoolOffset* link = &memory.first_unused;
  while (*link != 0 && memory.at(*link).size() < size) link = &memory.at(*link).note;
  if (*link == 0) add_overflow(agent, size);
  const PoolOffset offset = *link;
  PoolEntry& entry = memory.at(offset);
  const auto taken = static_cast<std::uint32_t>(size);
  *link = entry.size() > taken ? offset + taken : entry.note;
  if (entry.size() > taken) ::new (at_offset(&entry, taken)) PoolEntry{entry.size() - taken, entry.note};
  entry = {taken | kind, 0};
  if (memory.overflow != nullptr) memory.overflow->needed = std::max(memory.overflow->needed, offset + taken);
  if (!is_oversized(memory, offset + taken)) memory.calls_oversized = 0;
  return offset;
}

void release(Agent& agent, PoolOffset offset) noexcept {
  if (offset == 0) return;
  AgentMemory& memory = *Inside::memory(agent);
  PoolEntry& entry = memory.at(offset);
  if (entry.kind() == PoolEntry::promise) std::destroy_at(entry.data<HeldPromise>());
  add_unused(memory, offset, entry.size());
  if (is_oversized(memory, memory.pool_start) && is_oversized(memory, packed_end(memory)))
    Inside::core(agent).untidy = true;
}

void trim(Agent& agent, PoolOffset offset, std::size_t bytes) noexcept {
  PoolEntry& entry = pool_entry(agent, offset);
  const auto kept = static_cast<std::uint32_t>(entry_size(bytes));
  ::new (at_offset(&entry, kept)) PoolEntry{(entry.size() - kept) | PoolEntry::bytes, 0};
  entry.size_and_kind = kept | entry.kind();
  release(agent, offset + kept);
}

PoolOffset reallocate(Agent& agent, PoolOffset old, PoolEntry::Kind kind, std::size_t bytes) {
  if (old != 0) {
    const PoolEntry& entry = pool_entry(agent, old);
    if (entry.kind() == kind && bytes <= entry.capacity() && entry.capacity() <= 2 * bytes + 64) return old;
  }
  // The old one goes last, so that it is still there if this fails.
  const PoolOffset made = allocate(agent, kind, bytes);
  release(agent, old);
  return made;
}

PoolOffset keep_value(Agent& agent, PoolOffset old, Cell value) {
  if (old != 0 && pool_entry(agent, old).kind() == PoolEntry::value && overwrite_alike(kept_value(agent, old), value))
    return old;
  const PackedValue packed(value);
  const PoolOffset own = reallocate(agent, old, PoolEntry::value, sizeof(Cell) + packed.bytes());
  Cell* const cell = pool_entry(agent, own).data<Cell>();
  ::new (cell) Cell(packed.write_to(cell + 1));
  return own;
}

std::size_t bytes_to_keep(Cell value) { return entry_size(sizeof(Cell) + PackedValue(value).bytes()); }

void each_promise(const Agent& agent, void (*visit)(Agent&, PoolOffset)) {
  if (Inside::memory(agent) == nullptr) return;
  // An entry that is released keeps its own header, so the walk goes on from it.
  each_entry(*Inside::memory(agent), [&](PoolEntry& entry, PoolOffset offset) {
    if (entry.kind() == PoolEntry::promise) visit(const_cast<Agent&>(agent), offset);
  });
}

}  // namespace sutra::detail
