// What an agent keeps outside its block: objects of the game's, and what only a few agents ever have.
#pragma once

#include <atomic>
#include <sutra/task.hpp>

#include "bindings/given.hpp"
#include "runtime/agent/memory.hpp"
#include "value/literal.hpp"

namespace sutra::detail {

/// Shared by a running task and its handles.
struct Promise {
  Promise() = default;
  Promise(const Promise&) = delete;
  Promise& operator=(const Promise&) = delete;
  ~Promise();

  std::atomic<bool> claimed{false};  // By the first `finish`, which then sets the outputs and last the result.
  std::atomic<Status> result{running};
  KeptValue outputs{};
  // Or else a struct of the game's. It is read later, as the thread that finishes a task may not touch the rules.
  const TypeInfo* own_type = nullptr;
  void* own_outputs = nullptr;  // In `storage`, if it fits there.
  alignas(16) std::array<std::byte, 64> storage{};

  /// An object, or missing if none were given.
  [[nodiscard]] Given read_outputs(const Shapes& shapes, Arena& arena) const;
  [[nodiscard]] std::size_t bytes() const;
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

struct BehaviorObject {
  Slot slot{};
  KeptValue options{};  // The object may keep views of these, so they never move, and its copies share them.
  OwnedBehavior behavior{};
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

struct AgentExtras {
  std::vector<BehaviorObject> objects{};  // By slot.
  std::vector<Streak> streaks{};          // They lead only to an error, so a save leaves them out.
  std::vector<DroppedTask> dropped{};     // In the order of their halts.
  WatcherLink watcher{};

  [[nodiscard]] std::size_t bytes() const;
};

/// Null if it has none.
[[nodiscard]] inline AgentExtras* find_extras(const Agent& agent) {
  return Inside::memory(agent) != nullptr ? Inside::memory(agent)->extras : nullptr;
}
[[nodiscard]] AgentExtras& extras_of(Agent& agent);

[[nodiscard]] BehaviorObject* find_object(const Agent& agent, Slot slot);
void put_object(Agent& agent, BehaviorObject object);
void drop_object(Agent& agent, Slot slot);

}  // namespace sutra::detail
