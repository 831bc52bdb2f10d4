// The part of an agent that is not plain words. Most agents never have one.
#pragma once

#include <algorithm>
#include <atomic>

#include "base/inside.hpp"
#include "bindings/given.hpp"
#include "program/program.hpp"
#include "value/literal.hpp"
#include "value/value_store.hpp"

namespace sutra::detail {

/// Shared by a running task and its handles.
struct Promise {
  std::atomic<bool> claimed{false};  // By the first `finish`, which then sets the outputs and last the result.
  KeptValue outputs{};
  // Or else a struct of the game's. It is read later, as the thread that finishes a task may not touch the rules.
  const TypeInfo* own_type = nullptr;
  std::shared_ptr<const void> own_outputs{};
  std::atomic<Status> result{running};

  /// An object, or missing if none were given.
  [[nodiscard]] Given read_outputs(const Shapes& shapes, Arena& arena) const;
};

/// The marks in the first word of a task, and of a block.
inline constexpr std::uint32_t task_running = 1;
inline constexpr std::uint32_t task_promised = 2;
inline constexpr std::uint32_t task_orphaned = 3;  // It had a handle, which a copy or a restore has left behind.
inline constexpr std::uint32_t block_detached = 1;
inline constexpr std::uint32_t block_first_entry = 2;
inline constexpr std::uint32_t block_last_entry = UINT32_MAX - 2;  // The count stops here, short of the next mark.
inline constexpr std::uint32_t block_exiting = UINT32_MAX - 1;     // Its own hooks have begun, and must not run again.

/// Which task or block of an agent: the attached behavior that it is in (0 for none), and its first word there.
struct Slot {
  std::uint32_t instance = 0;
  std::uint32_t word = 0;

  auto operator<=>(const Slot&) const = default;
};

/// A C++ behavior, which is copied with its agent.
class OwnedBehavior {
 public:
  OwnedBehavior() = default;
  OwnedBehavior(const BehaviorInfo& info, Value options)
      : object_(info.create(options)), clone_(info.clone), overwrite_(info.overwrite), size_(info.size) {}
  OwnedBehavior(const OwnedBehavior& other) { *this = other; }
  OwnedBehavior(OwnedBehavior&&) noexcept = default;
  /// Over one of the same class, it uses that one's memory.
  OwnedBehavior& operator=(const OwnedBehavior& other);
  OwnedBehavior& operator=(OwnedBehavior&&) noexcept = default;
  ~OwnedBehavior() = default;

  [[nodiscard]] BehaviorBase* get() const { return object_.get(); }
  [[nodiscard]] std::size_t bytes() const { return size_; }

 private:
  std::unique_ptr<BehaviorBase> object_;
  decltype(BehaviorInfo::clone) clone_ = nullptr;
  decltype(BehaviorInfo::overwrite) overwrite_ = nullptr;
  std::size_t size_ = 0;
};

struct Held {
  Slot slot{};
  std::shared_ptr<Promise> promise{};
  KeptValue options{};
  OwnedBehavior behavior{};
};

/// A behavior that was attached at run time.
struct Instance {
  std::uint32_t key = 0;
  const CompiledBlock* block = nullptr;
  std::string id{};
  std::vector<std::uint32_t> words{};
  std::vector<ValueStore> stores{};
};

struct ActiveModifier {
  const CompiledModifier* modifier = nullptr;
  Slot owner{};
  std::int64_t order = 0;
};

/// How many ticks in a row a task has halted a later branch and then ended at once.
struct Streak {
  Slot task{};
  std::uint64_t last_tick = 0;
  std::uint32_t ticks = 0;
};

/// A task that a save had running, and that the rules no longer have. It is still owed its halt.
struct DroppedTask {
  std::string name{};
  std::string id{};
  KeptValue data{};
  KeptValue state{};  // Missing if it had none, or that cannot be read.
};

class Watcher;

/// It belongs to one agent, and is no part of what a copy takes.
struct WatcherLink {
  WatcherLink() = default;
  WatcherLink(const WatcherLink& /*other*/) {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns nothing.
  WatcherLink& operator=(const WatcherLink& /*other*/) { return *this; }
  ~WatcherLink() = default;

  std::weak_ptr<Watcher> link;
};

struct AgentHeap {
  std::vector<std::uint32_t> words{};
  std::vector<ValueStore> stores{};  // For the variables that hold more than a number. A variable's words say if its
                                     // own is in use, and a task's data is there unless it is missing.
  std::vector<Instance> attached{};  // By key.
  std::vector<Held> held{};          // By slot.

  std::vector<ActiveModifier> modifiers{};  // Of the listed attributes, in the order that they apply.
  std::vector<Streak> streaks{};            // They lead only to an error, so a save leaves them out.
  std::vector<DroppedTask> dropped{};       // In the order of their halts.
  WatcherLink watcher{};

  /// It keeps its memory.
  void clear() {
    words.clear();
    for (ValueStore& store : stores) store.clear();
    held.clear();
    attached.clear();
    modifiers.clear();
    streaks.clear();
    dropped.clear();
  }
};

[[nodiscard]] AgentHeap& heap_of(Agent& agent);
[[nodiscard]] Held* find_held(const Agent& agent, Slot slot);
Held& hold(Agent& agent, Slot slot);
void drop_held(Agent& agent, Slot slot);

[[nodiscard]] inline std::uint32_t* root_words(Agent& agent) {
  AgentCore& core = Inside::core(agent);
  return core.spilled ? load_as<std::uint32_t*>(core.words.data()) : core.words.data();
}
[[nodiscard]] inline const std::uint32_t* root_words(const Agent& agent) {
  return root_words(const_cast<Agent&>(agent));
}

[[nodiscard]] inline std::span<Instance> attached_to(const Agent& agent) {
  AgentHeap* heap = Inside::heap(agent);
  return heap != nullptr ? std::span(heap->attached) : std::span<Instance>();
}

[[nodiscard]] inline bool has_attached(const Agent& agent) {
  const Attached known = Inside::core(agent).attached;
  return known == Attached::unknown ? !attached_to(agent).empty() : known == Attached::lasting;
}

/// Of an attached behavior, or with key 0 of the root.
[[nodiscard]] inline std::uint32_t* words_of(const Agent& agent, std::uint32_t key) {
  if (key == 0) return root_words(const_cast<Agent&>(agent));
  const auto attached = attached_to(agent);
  const auto found = std::lower_bound(attached.begin(), attached.end(), key,
                                      [](const Instance& each, std::uint32_t wanted) { return each.key < wanted; });
  return found != attached.end() && found->key == key ? found->words.data() : root_words(const_cast<Agent&>(agent));
}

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
  const std::uint32_t* words = instance != nullptr ? instance->words.data() : root_words(agent);
  if (!is_active(block, words)) return;
  visit(block, instance);
  for (const CompiledBlock& used : block.use) each_active_block(agent, used, instance, visit);
  for (const Instance& attached : block.parent == nullptr ? attached_to(agent) : std::span<Instance>())
    each_active_block(agent, *attached.block, &attached, visit);
  if (const CompiledBlock* state = current_state(block, words)) each_active_block(agent, *state, instance, visit);
}

/// Calls `visit(block, instance)` in the order that they run. The instance is null outside attached behaviors. The
/// rules must have blocks.
template <class F>
void each_active_block(const Agent& agent, F visit) {
  each_active_block(agent, Inside::program(agent)->root, nullptr, visit);
}

}  // namespace sutra::detail
