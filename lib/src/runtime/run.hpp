// What one call on one entity works with. A Run holds all that the call changes, so any number can share a Program.
// It is left as it was found, so one can serve call after call.
#pragma once

#include "runtime/agent/agent.hpp"
#include "runtime/agent/queue.hpp"
#include "runtime/json_cache.hpp"
#include "runtime/observer.hpp"

namespace sutra::detail {

/// The way to the listeners of one channel: the only listener itself, or a function that calls them all.
struct Route {
  void (*call)(void* target, void* entity, void* game, const Event& event, const void* typed_data) = nullptr;
  void* target = nullptr;
  bool reads_only = false;
};

/// Moves an agent over to other rules, which takes the same knowledge as restoring a save.
class Migrator {
 public:
  Migrator() = default;
  Migrator(const Migrator&) = delete;
  Migrator& operator=(const Migrator&) = delete;
  virtual ~Migrator() = default;

  /// What no longer stands ends under the old rules, and the run's agent then holds what does, under `target`.
  virtual void migrate(Run& run, const CompiledProgram& target) = 0;
};

/// What all the programs of one RuleSet share.
struct Lineage {
  std::atomic<bool> hears_lifecycle{false};      // Any thread may ask.
  Function<void(const Diagnostic&)> on_error{};  // For the RuleSet's own thread. Empty once the RuleSet is gone.
};

/// Where events and errors go.
struct EventSink {
  const Route* routes = nullptr;  // By channel.
  BufferState* buffer = nullptr;  // If there is one, it takes the place of the listeners.
  Route lifecycle{};
  std::uint32_t row = 0;
  Function<void(Diagnostic)> error{};
  const Channels* channels = nullptr;  // May know names that have been given a number since the rules compiled.
  Migrator* migrator = nullptr;
  Run* innermost = nullptr;  // Of the runs that it serves.
};

/// Why an expression has no answer.
struct Lacking {
  const Term* term = nullptr;
  Cell nothing{};
  bool is_new = false;  // The interpreter has still to deal with it.

  /// Such as `"foe" is null`.
  [[nodiscard]] std::string cause() const;
};

struct Run {
  // The buffer is written before it is read.
  explicit Run(EventSink& to, Subject subject = {}, Observer* watcher = nullptr)
      : entity(subject.entity),
        game(subject.game),
        sink(&to),
        observer(watcher),
        outer(std::exchange(to.innermost, this)),
        scratch(stack.data(), stack.size()) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() { sink->innermost = outer; }

  /// With an observer, the rules' traced code must have been emitted.
  void use(const CompiledProgram& rules) {
    program = &rules;
    code = observer != nullptr ? rules.traced_code.load(std::memory_order_acquire) : &rules.code;
  }
  /// Before any routine but the tick, which does so itself, `json` must forget too.
  void turn_to(Subject subject) {
    entity = subject.entity;
    SUTRA_KEEP_STORES_APART;
    game = subject.game;
    work = 0;
  }

  [[nodiscard]] bool tells_lifecycle() const { return sink->lifecycle.call != nullptr || observer != nullptr; }
  [[nodiscard]] Access access() { return {program->bindings.shapes, scratch, game}; }
  [[nodiscard]] void* base(Root root) const { return root == Root::entity ? entity : game; }
  [[nodiscard]] AgentCore& core() const { return Inside::core(*agent); }
  [[nodiscard]] std::int64_t now() const { return core().time; }
  [[nodiscard]] Slot slot(std::uint32_t word) const { return {instance, word}; }
  [[nodiscard]] const BlockCode& code_of(const CompiledBlock& block) const { return code->blocks[block.index]; }

  /// Reports a run-time error at the present node. Whatever is being computed is then given up.
  SUTRA_NOINLINE Cell fail(SourcePos place, std::string_view message, std::string_view fix);
  void report(Diagnostic diagnostic);
  /// Gives up the present instruction, as `nothing`, which the term gave, is null or missing. The interpreter knows
  /// whether that is an error where the instruction stands.
  Cell give_up(const Term& term, Cell nothing) {
    failed = true;
    lacking = {&term, nothing, true};
    return {};
  }
  /// Counts steps toward the limit on one call. False after a run-time error.
  SUTRA_INLINE bool spend(std::size_t steps, SourcePos place) {
    return (work += steps) <= limits::loop_items || refuse_work(place);
  }
  SUTRA_NOINLINE bool refuse_work(SourcePos place);

  void* entity;
  void* game;
  EventSink* sink;
  const CompiledProgram* program = nullptr;
  const Bytecode* code = nullptr;
  Observer* observer;
  Agent* agent = nullptr;
  std::uint32_t* words = nullptr;  // Of the root, or of the attached behavior that is running.
  std::uint32_t instance = 0;
  std::uint64_t work = 0;      // List items, copied values and attributes' terms, in the present call.
  const Path* path = nullptr;  // Of the present node. It is set only before what may report an error.
  bool failed = false;
  bool keeps_variables = false;  // A halt leaves them, as a reload has still to take their values.
  Lacking lacking{};
  Cell value{};  // What a routine is given, or gives.
  Run* outer;

  Queue queue;
  JsonCache json;
  alignas(16) std::array<std::byte, 1024> stack;
  Arena scratch;
};

/// Runs inside an attached behavior, or with key 0 back at the root, until the end of the scope.
class InstanceScope {
 public:
  InstanceScope(Run& run, std::uint32_t key) : key_(run.instance, key), words_(run.words, words_of(*run.agent, key)) {}
  InstanceScope(Run& run, const Instance& instance)
      : key_(run.instance, instance.key), words_(run.words, instance.words) {}

 private:
  Override<std::uint32_t> key_;
  Override<std::uint32_t*> words_;
};

}  // namespace sutra::detail
