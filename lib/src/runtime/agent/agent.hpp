// Where an agent keeps what: its words, its attached behaviors and its tasks' handles.
#pragma once

#include "program/program.hpp"
#include "runtime/agent/extras.hpp"

namespace sutra::detail {

/// The marks in the first word of a task, and of a block. A task that has a handle has its promise's offset there.
inline constexpr std::uint32_t task_running = 1;
inline constexpr std::uint32_t task_orphaned = 2;  // It had a handle, which a copy or a restore has left behind.
inline constexpr std::uint32_t block_detached = 1;
inline constexpr std::uint32_t block_first_entry = 2;
inline constexpr std::uint32_t block_last_entry = UINT32_MAX - 2;  // The count stops here, short of the next mark.
inline constexpr std::uint32_t block_exiting = UINT32_MAX - 1;     // Its own hooks have begun, and must not run again.

[[nodiscard]] SUTRA_INLINE std::uint32_t* root_words(const Agent& agent) {
  AgentCore& core = Inside::core(agent);
  const auto in_block = reinterpret_cast<std::uintptr_t>(Inside::memory(agent)) + sizeof(AgentMemory);
  return reinterpret_cast<std::uint32_t*>(core.spilled ? in_block
                                                       : reinterpret_cast<std::uintptr_t>(core.words.data()));
}

/// Asks for the words, and the start of the pool after them. A crowd's blocks do not stay in the processor's cache from
/// one frame to the next, and a tick would wait for each line in turn.
SUTRA_INLINE void prefetch_block(const Agent& agent, const CompiledProgram& program) {
  constexpr std::size_t line = 64;
  const auto block = reinterpret_cast<std::uintptr_t>(Inside::memory(agent));
  // With no loop, whose jumps would crowd out what the processor guesses the tick's branches by.
  const auto four_lines = [block](std::size_t first) SUTRA_INLINE_LAMBDA {
    SUTRA_UNROLL(4)
    for (std::size_t n = first; n < first + 4; ++n) SUTRA_PREFETCH(reinterpret_cast<const void*>(block + n * line));
  };
  const std::size_t lines = program.word_count * sizeof(std::uint32_t) / line + 3;
  four_lines(0);
  four_lines(4);
  if (lines > 8) four_lines(8);
  if (lines > 12) four_lines(12);
}

/// Of an attached behavior, or with 0 of the root.
[[nodiscard]] SUTRA_INLINE std::uint32_t* words_of(const Agent& agent, PoolOffset instance) {
  return instance == 0 ? root_words(agent) : pool_entry(agent, instance).data<std::uint32_t>();
}

/// A view of a behavior that was attached at run time. Its entry in the pool notes the index of its block, and holds
/// its words, the length of its id and that id.
struct Instance {
  Instance(const Agent& agent, PoolOffset offset)
      : key(offset),
        block(Inside::program(agent)->blocks[pool_entry(agent, offset).note]),
        words(words_of(agent, offset)) {}

  [[nodiscard]] std::string_view id() const {
    return {static_cast<const char*>(static_cast<const void*>(words + block->end_word + 1)), words[block->end_word]};
  }

  PoolOffset key;
  const CompiledBlock* block;
  std::uint32_t* words;
};

/// In the order in which they were attached.
using AttachedList = PoolArray<PoolOffset, &AgentMemory::attached>;

[[nodiscard]] SUTRA_INLINE bool has_attached(const Agent& agent) {
  return Inside::memory(agent) != nullptr && Inside::memory(agent)->attached != 0;
}

/// Those that the block has: the agent's if it is the root, and else none.
[[nodiscard]] inline std::span<PoolOffset> attached_to(const Agent& agent, const CompiledBlock& block) {
  return block.parent == nullptr ? AttachedList::of(agent) : std::span<PoolOffset>();
}

/// It is not active yet.
Instance add_instance(Agent& agent, const CompiledBlock& behavior, std::string_view id);

/// Of a task with this mark. Null if it has no handle.
[[nodiscard]] inline const std::shared_ptr<Promise>* find_promise(const Agent& agent, std::uint32_t mark) {
  return mark > task_orphaned ? &pool_entry(agent, mark).data<HeldPromise>()->promise : nullptr;
}

/// To a running task that has none.
void give_promise(Agent& agent, Slot task, std::shared_ptr<Promise> promise);

[[nodiscard]] inline bool is_busy(const Agent& agent) {
  const AgentPhase phase = Inside::core(agent).phase;
  return phase == AgentPhase::busy || phase == AgentPhase::stopping || phase == AgentPhase::read;
}

/// Whether an exception ended the last call, so that the next has to clear up.
[[nodiscard]] inline bool was_interrupted(AgentPhase phase) {
  return phase == AgentPhase::interrupted || phase == AgentPhase::half_stopped;
}

/// Keeps the callbacks that a read reaches from changing the agent under it. One that is in a call is safe already.
class ReadMark {
 public:
  explicit ReadMark(const Agent& agent) {
    if (agent.alive() && !is_busy(agent)) mark_.emplace(Inside::core(agent).phase, AgentPhase::read);
  }

 private:
  std::optional<Override<AgentPhase>> mark_;
};

/// An agent for this program with nothing running.
[[nodiscard]] Agent blank_agent(const CompiledProgram& program);

[[nodiscard]] inline std::int64_t load_time(const std::uint32_t* words) { return load_as<std::int64_t>(words); }
inline void store_time(std::uint32_t* words, std::int64_t time) { store_as(words, time); }

[[nodiscard]] inline bool is_active(const CompiledBlock& block, const std::uint32_t* words) {
  return words[block.word] >= block_first_entry;
}
/// A state's mark is its own only while all above it are active.
[[nodiscard]] inline bool is_active_within(const CompiledBlock& block, const std::uint32_t* words) {
  for (const CompiledBlock* each = &block; is_active(*each, words); each = each->parent) {
    if (each == block.top) return true;
  }
  return false;
}

[[nodiscard]] inline const CompiledBlock* current_state(const CompiledBlock& machine, const std::uint32_t* words) {
  const std::uint32_t state = machine.states.empty() ? 0 : words[machine.machine_word + words::state];
  return state == 0 ? nullptr : &machine.states[state - 1];
}

template <class F>
void each_active_block(const Agent& agent, const CompiledBlock& block, const Instance* instance, F& visit) {
  const std::uint32_t* words = instance != nullptr ? instance->words : root_words(agent);
  if (!is_active(block, words)) return;
  visit(block, instance);
  for (const CompiledBlock& used : block.use) each_active_block(agent, used, instance, visit);
  for (const PoolOffset key : attached_to(agent, block)) {
    const Instance attached(agent, key);
    each_active_block(agent, *attached.block, &attached, visit);
  }
  if (const CompiledBlock* state = current_state(block, words)) each_active_block(agent, *state, instance, visit);
}

/// Calls `visit(block, instance)` in the order that they run. The instance is null outside attached behaviors. The
/// rules must have blocks.
template <class F>
void each_active_block(const Agent& agent, F visit) {
  each_active_block(agent, Inside::program(agent)->root, nullptr, visit);
}

}  // namespace sutra::detail
