// The compiled rules: immutable, with every name resolved and every subtree written out where it is used.
// What changes as they run is in an agent's words, and each piece here knows the index of its own.
#pragma once

#include <atomic>
#include <deque>

#include "document/document.hpp"
#include "program/channels.hpp"
#include "program/terms.hpp"

namespace sutra::detail {

struct Part;
struct Run;
struct Step;

/// Where an event comes from.
struct Site {
  const Compiled* program = nullptr;
  EventKind kind = EventKind::action;
  Channel channel = other_channel;    // Whose listeners hear it.
  Channel action = other_channel;     // The same, but for a child with listeners of its own.
  std::uint32_t number = UINT32_MAX;  // Its index in Compiled::sites, if it has one.
  std::string_view name{};
  Cell data = make_object({});
  const Term* computed = nullptr;  // The data, if it is not fixed.
  Where where{};
  std::string_view id{};
};

struct Write {
  Root root = Root::entity;
  std::string_view whole{};  // The path, without its root.
  std::string_view written{};
  Steps steps{};
  const Term* value = nullptr;
  Place place{};
  // A plain numeric field needs no walk.
  bool direct = false;
  TypeKind kind = TypeKind::i32;
  std::uint32_t offset = 0;
};

/// A node as it runs. Unless its kind says otherwise, its children are a list.
struct Unit {
  using Runner = Status (*)(Run& run, const Unit& unit);

  Runner run = nullptr;
  Kind kind = Kind::none;
  bool can_run = false;  // It can be running, and then its first word is not 0. A list has no word: its members tell.
  bool has_then = false;
  bool has_else = false;
  bool reactive = false;
  bool shuffled = false;
  bool quick = false;          // `range` is the whole condition.
  std::uint16_t shortcut = 0;  // Its index in Compiled::shortcuts, plus 1.
  bool remembers = false;      // It or a node in it has words.
  std::uint32_t word = 0;
  std::uint32_t split = 0;  // A branch's first child on the `else` side; the successes that a parallel needs; a goto's
                            // state; a task's index in Compiled::tasks.
  Range range{};
  std::uint32_t number = 0;  // Units, parts, handlers and ways are numbered together, for traces.
  std::span<const Unit> children{};
  const Term* term = nullptr;  // Its condition, its time or count if that is computed, its weights, or its options.
  std::int64_t amount = -1;    // Its fixed time or count; -1 for none.
  const Site* site = nullptr;
  const void* detail = nullptr;  // A TaskInfo, a Callback, or the Part that it attaches or moves.
  std::span<const Write> writes{};
  const Node* node = nullptr;
  const Path* path = nullptr;

  template <class T>
  [[nodiscard]] const T& as() const {
    return *static_cast<const T*>(detail);
  }
  [[nodiscard]] std::span<const Unit> then_side() const { return children.first(split); }
  [[nodiscard]] std::span<const Unit> else_side() const { return children.subspan(split); }
  [[nodiscard]] bool is_list() const {
    return kind == Kind::none || kind == Kind::subtree || kind == Kind::map ||
           (kind >= Kind::invert && kind <= Kind::fail);
  }
};

using Units = std::span<const Unit>;

/// The executor's function for a finished unit. Choosing it once saves every tick the questions.
[[nodiscard]] Unit::Runner runner_for(const Unit& unit);

/// The words of a unit, after its mark. A 64-bit number takes two.
namespace words {
inline constexpr std::uint32_t deadline = 1;  // wait, timeout, cooldown
inline constexpr std::uint32_t duration = 3;  // cooldown
inline constexpr std::uint32_t count = 1;     // repeat, retry
inline constexpr std::uint32_t limit = 2;
inline constexpr std::uint32_t children = 1;  // parallel: each one's result; shuffled: their order
inline constexpr std::uint32_t task_state = 1;
// Those of a behavior, after its mark: when it is detached, or 0 for never.
inline constexpr std::uint32_t until = 1;
inline constexpr std::uint32_t behavior_size = 3;
// And those of a machine.
inline constexpr std::uint32_t state = 0;  // The index of its current state, plus 1.
inline constexpr std::uint32_t entered = 1;
inline constexpr std::uint32_t machine_size = 3;
}  // namespace words

/// The way to a running task or wait, or to a state with no tree, where going there again does nothing but pass some
/// tests of fields. Most ticks of most agents are just that, and with one of these they skip the tree.
struct Shortcut {
  std::array<Range, 2> guards{};  // All must hold, as must `more_guards`.
  std::span<const Range> more_guards{};
  const Unit* task = nullptr;
  // With no task, nothing happens until this long after the time in that word.
  std::int64_t lasts = 0;
  std::uint32_t time_word = 0;
  Status status = running;
};

struct Handler {
  Channel event = other_channel;
  std::string_view name{};
  Units units{};
  std::uint32_t number = 0;
  bool native = false;  // The block's C++ behavior hears it.
};

/// A transition, as one of the states that it leaves has it.
struct Way {
  std::uint32_t to = 0;
  const Term* guard = nullptr;
  const Term* when = nullptr;
  const Term* computed_after = nullptr;
  std::int64_t after = -1;
  std::uint32_t after_word = 0;  // Where a computed time is kept.
  std::optional<Channel> on{};
  std::optional<Range> quick_when{};
  std::uint32_t number = 0;
  const Edge* edge = nullptr;
  const Path* path = nullptr;
};

struct Modifier {
  std::uint32_t attribute = 0;
  std::int64_t order = 0;
  const Term* apply = nullptr;  // Its `value` is the local that the attribute's address identifies.
};

struct CompiledAttribute {
  const Term* base = nullptr;
  const Term* min = nullptr;
  const Term* max = nullptr;
  std::string_view name{};
  bool derived = false;
  std::uint32_t word = 0;  // The value that was last announced.
  const Site* changed = nullptr;
};

/// A block as it runs. Its first word is 0 if it is not active, 1 if it was detached, and else says when it was
/// entered.
struct Part {
  const Block* block = nullptr;
  const Part* parent = nullptr;
  const Part* top = nullptr;  // The root, or the attachable behavior, whose words it shares.
  const Path* path = nullptr;
  std::string_view name{};
  std::string_view id{};       // Of a behavior.
  const Site* site = nullptr;  // Of a state. Its name is the dotted path.
  std::uint32_t word = 0;
  std::uint32_t machine_word = 0;
  std::uint32_t end_word = 0;
  std::uint32_t number = 0;
  PerPhase<Units> lists{};
  std::span<const Handler> handlers{};
  std::span<const Part> use{};
  std::span<const Part> states{};
  std::uint32_t initial = 0;
  std::uint16_t shortcut = 0;          // Of a state, as a unit's.
  std::span<const Way* const> ways{};  // Out of this state, in file order.
  std::span<const Modifier> modifiers{};
  std::span<const Write> defaults{};
  const Term* given_options = nullptr;
  const Term* default_options = nullptr;
  const BehaviorInfo* native = nullptr;
  const Diagnostics* refusal = nullptr;  // Why a behavior that no rule attaches cannot be attached by the game either.
};

/// What `inState` looks for.
struct StateQuery {
  std::span<const Part* const> states{};
};

/// A field that a batch copies out of the entities.
struct Lane {
  std::uint32_t offset = 0;
  TypeKind kind = TypeKind::i32;
};

/// How a batch treats a unit.
struct BatchStep {
  enum class Does : std::uint8_t { fire, branch, one_by_one };

  Does does = Does::one_by_one;
  const Unit* unit = nullptr;
  std::span<const Term* const> filter{};  // The terms that must all hold.
  std::vector<BatchStep> then{};
  std::vector<BatchStep> otherwise{};
};

/// A top-level field that the rules use.
struct FieldUse {
  const Field* field = nullptr;
  bool written = false;
};

struct Compiled {
  // What every tick looks at comes first.
  const Step* steps = nullptr;  // The tree as branch code, for rules that need no agent.
  bool lean = false;            // Those steps need no Run.
  bool plain = true;            // There is only a tree: no blocks and no queue.
  bool attaches = false;
  bool has_event_ways = false;
  std::uint32_t word_count = 0;
  std::vector<Shortcut> shortcuts;
  Part root{};

  std::string agent_reason;  // Why they need an agent; empty if they do not.
  ShapeId entity_shape = no_shape;
  ShapeId game_shape = no_shape;
  std::uint64_t game_slots = 0;  // The cache slots that hold JSON of the game state.
  std::vector<const Site*> sites;
  std::vector<const Unit*> tasks;
  std::vector<CompiledAttribute> attributes;  // By name.
  std::deque<Part> attachable;
  std::map<std::string_view, const Part*> behaviors;  // Those that the game can attach, by name.
  std::uint32_t numbers = 0;

  std::vector<BatchStep> batch;
  bool batch_is_pure = false;  // No step is `one_by_one`.
  bool actions_are_distinct = false;
  std::vector<Lane> lanes;
  std::vector<FieldUse> fields_used;

  Document document;
  Document overrides;
  Bindings bindings;
  Channels channels;
  std::deque<Diagnostics> refusals;
  Arena arena;
  std::shared_ptr<const void> lineage;  // The same for every program of one RuleSet.
  mutable std::atomic<std::size_t> references{0};
};

/// The machine that a `goto` in this block moves, with the state's index; null if none has the state.
[[nodiscard]] std::pair<const Part*, std::uint32_t> find_machine(const Part* from, std::string_view state);

void retain(const Compiled* program);
void release(const Compiled* program);

}  // namespace sutra::detail
