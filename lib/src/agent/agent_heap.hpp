// The part of an agent that is not plain words. Most agents never have one.
#pragma once

#include <atomic>

#include "program/program.hpp"
#include "support/inside.hpp"
#include "value/literal.hpp"

namespace sutra::detail {

/// Shared by a running task and its handles.
struct Promise {
  std::atomic<Status> result{running};
};

/// The marks in the first word of a task, and of a Part.
inline constexpr std::uint32_t task_running = 1;
inline constexpr std::uint32_t task_promised = 2;
inline constexpr std::uint32_t part_detached = 1;
inline constexpr std::uint32_t part_first_entry = 2;
inline constexpr std::uint32_t part_last_entry = UINT32_MAX - 2;  // The count stops here, short of the next mark.
inline constexpr std::uint32_t part_exiting = UINT32_MAX - 1;     // Its own hooks have begun, and must not run again.

/// Which task or Part of an agent: the attached behavior that it is in (0 for none), and its first word there.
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
      : object_(info.create(options)), clone_(info.clone), size_(info.size) {}
  OwnedBehavior(const OwnedBehavior& other)
      : object_(other.object_ ? other.clone_(*other.object_) : nullptr), clone_(other.clone_), size_(other.size_) {}
  OwnedBehavior(OwnedBehavior&&) noexcept = default;
  OwnedBehavior& operator=(const OwnedBehavior&) = delete;
  OwnedBehavior& operator=(OwnedBehavior&&) noexcept = default;
  ~OwnedBehavior() = default;

  [[nodiscard]] BehaviorBase* get() const { return object_.get(); }
  [[nodiscard]] std::size_t bytes() const { return size_; }

 private:
  std::unique_ptr<BehaviorBase> object_;
  BehaviorBase* (*clone_)(const BehaviorBase&) = nullptr;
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
  const Part* part = nullptr;
  std::string id{};
  std::vector<std::uint32_t> words{};
};

struct ActiveModifier {
  const Modifier* modifier = nullptr;
  Slot owner{};
  std::int64_t order = 0;
};

struct AgentHeap {
  std::vector<std::uint32_t> words{};
  std::vector<Held> held{};
  std::vector<Instance> attached{};
  std::vector<ActiveModifier> modifiers{};  // In the order that they apply.
};

[[nodiscard]] AgentHeap& heap_of(Agent& agent);
[[nodiscard]] Held* find_held(const Agent& agent, Slot slot);
Held& hold(Agent& agent, Slot slot);
void drop_held(Agent& agent, Slot slot);

[[nodiscard]] inline std::uint32_t* root_words(Agent& agent) {
  AgentCore& core = Inside::core(agent);
  return core.spilled ? Inside::heap(agent)->words.data() : core.words.data();
}
[[nodiscard]] inline const std::uint32_t* root_words(const Agent& agent) {
  return root_words(const_cast<Agent&>(agent));
}

[[nodiscard]] inline std::span<Instance> attached_to(const Agent& agent) {
  AgentHeap* heap = Inside::heap(agent);
  return heap != nullptr ? std::span(heap->attached) : std::span<Instance>();
}

/// Of an attached behavior, or with key 0 of the root.
[[nodiscard]] std::uint32_t* words_of(const Agent& agent, std::uint32_t key);

[[nodiscard]] inline bool is_busy(const Agent& agent) {
  const AgentPhase phase = Inside::core(agent).phase;
  return phase == AgentPhase::busy || phase == AgentPhase::stopping || phase == AgentPhase::read;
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
[[nodiscard]] Agent blank_agent(const Compiled& program);

[[nodiscard]] inline std::int64_t load_time(const std::uint32_t* words) { return load_as<std::int64_t>(words); }
inline void store_time(std::uint32_t* words, std::int64_t time) { store_as(words, time); }

[[nodiscard]] inline bool is_active(const Part& part, const std::uint32_t* words) {
  return words[part.word] >= part_first_entry;
}
[[nodiscard]] inline const Part* current_state(const Part& machine, const std::uint32_t* words) {
  const std::uint32_t state = machine.states.empty() ? 0 : words[machine.machine_word + words::state];
  return state == 0 ? nullptr : &machine.states[state - 1];
}

template <class Word>
[[nodiscard]] Word* task_state(const Unit& task, Word* words) {
  const TypeInfo* type = task.as<TaskInfo>().state;
  const std::uint32_t first = task.word + words::task_state;
  return words + first + (type != nullptr && type->align > 4 ? first % 2 : 0);
}

}  // namespace sutra::detail
