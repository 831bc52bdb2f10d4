// One call on one entity. A Run lives on the stack and holds all that the call changes, so any number can share a
// Program.
#pragma once

#include "agent/agent_heap.hpp"

namespace sutra::detail {

struct Queue;
struct Reactive;

/// The way to the listeners of one channel: the only listener itself, or a function that calls them all.
struct Route {
  void (*call)(void* target, void* entity, void* game, const Event& event, const void* typed_data) = nullptr;
  void* target = nullptr;
  bool reads_only = false;
};

/// Where events and errors go.
struct Outlet {
  const Route* routes = nullptr;  // By channel.
  Route lifecycle{};
  BufferState* buffer = nullptr;  // If there is one, it takes the place of the listeners.
  std::uint32_t row = 0;
  Function<void(Diagnostic)> error{};
  Run* innermost = nullptr;  // Of the calls with a queue that are under way.
};

/// Sees each step of a call, for reports and traces. It changes nothing.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// While an agent is still under the rules that a reload has replaced.
  virtual void switch_rules(bool /*old*/) {}
  virtual void begin(const Unit& /*unit*/) {}
  virtual void end(const Unit& /*unit*/, Status /*status*/) {}
  virtual void begin(const Term& /*condition*/) {}
  virtual void end(const Term& /*condition*/, bool /*held*/) {}
  /// A value that the condition which has begun is decided by.
  virtual void operand(Cell /*value*/) {}
  virtual void event(const Event& /*event*/) {}
  virtual void wrote(const Write& /*write*/, Cell /*value*/) {}
  virtual void cooling(std::int64_t /*flicks_left*/) {}
  virtual void ticking(const Part& /*part*/) {}
  virtual void handling(const Handler& /*handler*/) {}
  virtual void begin(const Way& /*way*/) {}
  virtual void end(const Way& /*way*/, bool /*taken*/) {}
  virtual void failed(const Diagnostic& /*error*/) {}

  const TickReport* report = nullptr;
};

struct Local {
  const Local* outer;
  const void* id;
  Cell value;
};

struct Run {
  // The two buffers are written before they are read.
  Run(const Compiled& compiled, Subject subject, Outlet& to, Observer* watcher = nullptr)
      : program(&compiled),
        entity(subject.entity),
        game(subject.game),
        outlet(&to),
        observer(watcher),
        scratch(stack.data(), stack.size()) {}

  [[nodiscard]] Access access() { return {program->bindings.shapes, scratch}; }
  [[nodiscard]] void* base(Root root) const { return root == Root::entity ? entity : game; }
  [[nodiscard]] AgentCore& core() const { return Inside::core(*agent); }
  [[nodiscard]] std::int64_t now() const { return core().time; }
  [[nodiscard]] Slot slot(std::uint32_t word) const { return {instance, word}; }

  /// Starts on the values of one node.
  void begin_values(const Path* node) {
    path = node;
    failed = false;
    loop_items = 0;
  }

  /// Reports a run-time error at the present node. Whatever is being computed is then given up.
  SUTRA_NOINLINE Cell fail(Place place, std::string_view message, std::string_view fix);
  void report(Diagnostic diagnostic);

  const Compiled* program;
  void* entity;
  void* game;
  Outlet* outlet;
  Observer* observer;
  Agent* agent = nullptr;
  std::uint32_t* words = nullptr;  // Of the root, or of the attached behavior that is running.
  Reactive* reactive = nullptr;
  Queue* queue = nullptr;
  const Local* locals = nullptr;
  const Path* path = nullptr;
  std::uint64_t cached = 0;  // The slots of `cache` that are good. Anything that may change the JSON clears them.
  std::uint32_t instance = 0;
  std::uint32_t loop_items = 0;
  bool failed = false;
  /// The result of a task that ended in a shortcut. Until the tick has come down to it, no test is made again.
  Status retracing = running;

  alignas(16) std::array<std::byte, 1024> stack;
  Arena scratch;
  alignas(Cell) std::array<std::byte, Read::cache_slots * sizeof(Cell)> cache;
};

/// Runs inside an attached behavior, or with key 0 back at the root, until the end of the scope.
class InstanceScope {
 public:
  InstanceScope(Run& run, std::uint32_t key);
  InstanceScope(Run& run, Instance& instance)
      : key_(run.instance, instance.key), words_(run.words, instance.words.data()) {}

 private:
  Override<std::uint32_t> key_;
  Override<std::uint32_t*> words_;
};

/// Tells the listeners, or the buffer, of an action or an emit.
void fire(Run& run, const Site& site, const Cell& data);
/// The site's data as it is now, in the scratch memory. Nothing after a run-time error.
[[nodiscard]] std::optional<Cell> compute_data(Run& run, const Site& site);

SUTRA_NOINLINE void notify_now(Run& run, const Site& site, EventKind kind, const Cell& data);

/// Tells of a task or a state, if anything is watching.
SUTRA_INLINE void notify(Run& run, const Site& site, EventKind kind, const Cell& data) {
  if (run.outlet->lifecycle.call != nullptr || run.observer != nullptr) notify_now(run, site, kind, data);
}

/// Computes every value, then writes them all or none.
bool apply_writes(Run& run, std::span<const Write> writes);
/// Writes those that the entity has no value for.
void apply_defaults(Run& run, const Part& part);

}  // namespace sutra::detail
