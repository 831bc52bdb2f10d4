// The compiled rules: immutable, with every name resolved and every subtree written out where it is used.
// What changes as they run is in an agent's words, and each piece here knows the index of its own.
// These tables say what the rules are. What they do is in their Bytecode.
#pragma once

#include <algorithm>
#include <atomic>
#include <deque>

#include "document/document.hpp"
#include "program/bytecode.hpp"
#include "program/channels.hpp"
#include "program/terms.hpp"

namespace sutra::detail {

struct CompiledBlock;
struct CompiledVariable;

/// Where an event comes from.
struct EventSite {
  const CompiledProgram* program = nullptr;
  EventKind kind = EventKind::action;
  Channel channel = other_channel;    // Whose listeners hear it.
  Channel action = other_channel;     // The same, but for a child with listeners of its own.
  std::uint32_t number = UINT32_MAX;  // Its index in CompiledProgram::sites, if it has one.
  std::uint32_t rank = 0;             // Its index among those of the same channel.
  std::uint32_t owner = UINT32_MAX;   // The number of its task or state. Their events may come from anywhere.
  std::string_view name{};
  Cell data = make_object({});
  const Term* computed = nullptr;  // The data, if it is not fixed. A task's `data` is then the part that is.
  Where where{};
  std::string_view id{};
};

struct PropertyWrite {
  Root root = Root::entity;
  std::string_view whole{};  // The path, without its root.
  std::string_view written{};
  PropertyPath steps{};
  const Term* value = nullptr;
  SourcePos place{};
  std::string_view member{};            // Not empty if this is one number of the object that was written.
  std::span<const Term* const> keys{};  // Empty, or for each step what computes it, or null.
  const CompiledVariable* variable = nullptr;
  bool begins = false;           // It gives the variable its first value.
  const Term* output = nullptr;  // What it writes from, if it is left out when that is missing.

  // A field at an offset needs no walk.
  ShapeId shape = no_shape;
  bool direct = false;  // It is written as a plain number.
  TypeKind kind = TypeKind::i32;
  std::uint32_t offset = 0;
};

/// See runtime/agent/variables.hpp for what its words hold.
struct CompiledVariable {
  enum class Role : std::uint8_t {
    declared,
    memory,  // Of a subtree. It lasts from one run to the next.
    item,    // Of an `each`.
    index,   // The same.
    kept,    // No rule names it. It is a task's data, the options of a `finally`, or the list of an `each`.
  };
  /// What its words have room for. That is only a matter of size and speed.
  enum class Storage : std::uint8_t {
    cell,       // Any scalar but text.
    word,       // Null, false or true.
    structure,  // Those, and a struct of its `shape`.
    structs,    // As `word`, and in the pool a list of such structs is an array of them.
  };
  /// What the name of a kept one starts with in a save. No rule could name that.
  static constexpr char kept_sign = '$';

  std::string_view name{};
  Role role = Role::declared;
  StaticType type = StaticType::unknown;  // What it always is, if that is known now.
  bool learns_type = false;               // Its first value decides that, and the word before it holds the answer.
  Storage storage = Storage::cell;
  ShapeId shape = no_shape;
  std::uint32_t word = 0;
  const CompiledBlock* top = nullptr;  // Whose words those are.
  PropertyWrite first{};               // An item of an `each` has no value here.

  [[nodiscard]] bool holds_struct(ShapeId id) const { return storage == Storage::structure && shape == id; }
};

using CompiledVariables = std::span<const CompiledVariable>;

inline constexpr std::uint32_t no_word = UINT32_MAX;
/// A word that is needed, until compile/layout.cpp has placed it.
inline constexpr std::uint32_t unplaced_word = 0;

[[nodiscard]] constexpr unsigned bit_of(Status status) { return 1U << static_cast<unsigned>(status); }

struct CompiledNode {
  NodeKind kind = NodeKind::none;
  bool can_run = false;    // It can be running.
  bool remembers = false;  // It or a node in it has words.
  bool has_if = false;     // Of a map: its one child is the `if` beside it.
  bool has_else = false;
  bool reactive = false;  // Of a branch: it is tested again while it runs.
  bool shuffled = false;
  bool scored = false;
  bool list_stays = false;            // Of an `each`: nothing can change its list while it runs, so that needs no copy.
  bool leads_then = false;            // Its first child has a `then` beside it, which is the rest of that list.
  bool has_memory = false;            // Of a subtree.
  bool cleans_up = false;             // It or a node in it is a `finally`.
  std::uint8_t cooled_by = 0;         // Of a cooldown: a bit for each Status that starts it.
  std::uint32_t word = no_word;       // Its mark, if it needs one: see Children.
  std::uint32_t number = 0;           // Nodes, blocks, handlers and transitions are numbered together.
  std::uint32_t then_word = no_word;  // If it `leads_then` and that `then` can be running: 1 while it is.
  std::uint32_t place_word = no_word;   // If it resumes: the mark that it was halted with, until it starts again.
  std::uint64_t content = 0;            // A hash of all that is written in it, by which a save knows it.
  std::uint32_t then_count = 0;         // Of a branch: the children before its `else` side.
  std::uint32_t quorum = 0;             // Of a parallel: the successes that it needs.
  std::uint32_t shared_word = no_word;  // Of a cooldown: where the root keeps its deadline, if it shares one.
  Channel event = other_channel;        // Of an await.
  const CompiledNode* main = nullptr;   // Of a parallel: the child that it ends with.
  std::span<const CompiledNode> children{};
  const Term* term = nullptr;  // Its condition, its time or count if that is computed, its weights, list or options.
  std::int64_t amount = -1;    // Its fixed time or count; -1 for none.
  const EventSite* site = nullptr;
  const TaskInfo* task = nullptr;
  const Callback* map = nullptr;
  const CompiledBlock* target = nullptr;    // The behavior that it attaches, or the state that it goes to.
  std::span<const PropertyWrite> writes{};  // Of a task or a subtree: its outputs.
  /// Of a selector: each child's score, and its bias. Of an attach or a detach: its name and its id. Some may be null.
  std::span<const Term* const> terms{};
  CompiledVariables variables{};         // Of a subtree; the item of an `each`; and those that are kept. By name.
  const Term* const* options = nullptr;  // Of a subtree: the local that stands for each part of `term`.
  const Node* written = nullptr;
  const Path* path = nullptr;

  /// Calls `visit(term)` for all that the node itself computes. Whatever judges a node by its terms asks this.
  template <class F>
  void each_term(F visit) const {
    if (term != nullptr) visit(*term);
    if (site != nullptr && site->computed != nullptr) visit(*site->computed);
    const auto visit_all = [&visit](std::span<const Term* const> some) {
      for (const Term* each : some) {
        if (each != nullptr) visit(*each);
      }
    };
    visit_all(terms);
    for (const CompiledVariable& variable : variables) visit_all({&variable.first.value, 1});
    for (const PropertyWrite& write : writes) {
      visit(*write.value);
      visit_all(write.keys);
    }
  }

  /// Of an `each`.
  [[nodiscard]] const CompiledVariable& item() const { return *variable_for(CompiledVariable::Role::item); }
  /// Null if it has none.
  [[nodiscard]] const CompiledVariable* variable_for(CompiledVariable::Role role) const {
    const auto found =
        std::find_if(variables.begin(), variables.end(), [role](const auto& each) { return each.role == role; });
    return found != variables.end() ? &*found : nullptr;
  }
  /// Of a task, its data; of an `each`, its list. Null if that needs no keeping.
  [[nodiscard]] const CompiledVariable* kept() const {
    return !variables.empty() && variables.front().role == CompiledVariable::Role::kept ? variables.data() : nullptr;
  }
  [[nodiscard]] std::span<const CompiledNode> then_side() const { return children.first(then_count); }
  [[nodiscard]] std::span<const CompiledNode> else_side() const { return children.subspan(then_count); }
  [[nodiscard]] bool has_mark() const { return info(kind).children != Children::list || !variables.empty(); }
  /// Whether the order of its children is in the agent. One that a ranking leaves out stands there as their number.
  [[nodiscard]] bool has_order() const { return shuffled || scored; }
  [[nodiscard]] const TypeInfo* task_state() const { return task != nullptr ? task->state : nullptr; }
  [[nodiscard]] std::uint32_t word_for(StateField::Holds field) const {
    return word + state_offset(info(kind).state, field);
  }
  [[nodiscard]] std::uint32_t task_state_word() const { return word + 1; }
};

using CompiledNodes = std::span<const CompiledNode>;

/// How far some words are from the first of their owner. A 64-bit number takes two.
namespace words {
inline constexpr std::uint32_t children = 1;  // Of a composite: a word for each child.
inline constexpr std::uint32_t entries = 1;   // Of the root: how many blocks have been entered.
inline constexpr std::uint32_t root_size = 2;
inline constexpr std::uint32_t until = 1;    // Of a behavior: when it is detached, plus 1; or 0 for never.
inline constexpr std::uint32_t options = 3;  // Of a behavior: see runtime/agent/options.hpp.
inline constexpr std::uint32_t behavior_size = 4;
inline constexpr std::uint32_t state = 0;  // Of a machine: the index of its current state, plus 1.
inline constexpr std::uint32_t entered = 1;
inline constexpr std::uint32_t machine_size = 3;
inline constexpr std::uint32_t ended = 3;  // If a transition asks: the Status that the state's tree ended with, plus 1.
inline constexpr std::uint32_t cell_size = 4;
inline constexpr std::uint32_t attribute_size = 3;  // And those of its cache: see runtime/agent/attributes.hpp.
}  // namespace words

struct CompiledTransition;

/// The nodes for an event, or the `do` of a transition. That has no event, and a name that only a save knows it by.
struct CompiledHandler {
  Channel event = other_channel;
  std::string_view name{};
  CompiledNodes nodes{};
  std::uint32_t number = 0;
  bool native = false;  // The block's C++ behavior hears it.
  const CompiledTransition* transition = nullptr;
};

struct CompiledTransition {
  const CompiledBlock* machine = nullptr;
  std::uint32_t to = 0;
  const CompiledBlock* goal = nullptr;  // That state, or the one inside it that a dotted path names.
  std::uint8_t endings = 0;             // A bit for each Status of the tree that makes it due.
  const Term* guard = nullptr;
  const Term* when = nullptr;
  const Term* computed_after = nullptr;
  std::int64_t after = -1;
  std::uint32_t after_word = 0;  // Where a computed time is kept.
  std::optional<Channel> on{};
  std::uint32_t number = 0;
  std::uint32_t index = 0;  // In CompiledProgram::transitions.
  const Edge* written = nullptr;
  const Path* path = nullptr;

  [[nodiscard]] bool is_timed() const { return after >= 0 || computed_after != nullptr; }
  /// Whether a tick tests it.
  [[nodiscard]] bool is_triggered() const { return when != nullptr || is_timed() || endings != 0; }
};

struct CompiledModifier {
  std::uint32_t attribute = 0;
  std::uint32_t index = 0;  // Among all of the program's.
  std::int64_t order = 0;
  const Term* apply = nullptr;  // Its `value` is the local that the attribute's address identifies.
  const CompiledBlock* owner = nullptr;
};

struct CompiledAttribute {
  /// What its last value is good for: nothing, the same four bytes in the entity's field, or the same base.
  enum class Cache : std::uint8_t { none, by_field, by_value };

  const Term* base = nullptr;
  const Term* min = nullptr;
  const Term* max = nullptr;
  std::string_view name{};
  bool derived = false;
  /// Its modifiers can come in any order, so an agent keeps a list of those that are active. If not, `modifiers` has
  /// them in the one order that they can have.
  bool listed = false;
  Cache cache = Cache::none;
  std::vector<const CompiledModifier*> modifiers{};
  std::uint32_t word = 0;
  const EventSite* changed = nullptr;
};

struct WordRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// The root, a behavior or a state. Its mark is 0 if it is not active, 1 if it was detached, and else says when it was
/// entered. A machine's states share their words, so a mark means something only while the parent is active.
struct CompiledBlock {
  const Block* written = nullptr;
  const CompiledBlock* parent = nullptr;
  const CompiledBlock* top = nullptr;  // The root, or the attachable behavior, whose words it shares.
  const Path* path = nullptr;
  std::string_view name{};
  std::string_view id{};            // Of a behavior.
  const EventSite* site = nullptr;  // Of a state. Its name is the dotted path.
  std::uint32_t word = 0;           // Its mark.
  std::uint32_t machine_word = 0;
  std::uint32_t first_word = 0;  // From here to `end_word` are those of all that is inside it.
  std::uint32_t end_word = 0;
  std::uint32_t number = 0;
  std::uint32_t index = 0;  // In CompiledProgram::blocks.
  PerPhase<CompiledNodes> lists{};
  std::span<const CompiledHandler> handlers{};
  std::span<const CompiledBlock> use{};
  std::span<const CompiledBlock> states{};  // By name.
  std::uint32_t initial = 0;
  std::uint32_t history_word = no_word;  // The last state that it was in, plus 1. Its exit leaves this as it is.
  CompiledVariables variables{};         // By name.
  std::span<const std::uint32_t> node_variable_words{};  // Those of its own nodes' variables that may use the pool.
  std::span<const CompiledBlock* const> with_history{};  // Of a top: the machines in it that have one.
  std::span<const CompiledBlock* const> lasting{};       // Of a top: the blocks in it that last.
  std::span<const WordRange> lasting_words{};  // Of a top: their words, in order. No other block shares those.
  bool lasts = false;  // It is under a deep history, so its nodes remember while it is not active.
  bool notes_endings = false;
  bool has_variables_inside = false;  // Leaving it may end some.
  bool looks_up_options = false;      // Its options are in the agent, so they can change while it is active.
  bool lists_modifiers = false;       // One of its modifiers is of a listed attribute.
  bool has_gaps_to_fill = false;      // A default here or in `use` can meet a missing field.
  std::span<const CompiledTransition* const> transitions{};  // Out of this state, in file order.
  std::span<const CompiledModifier> modifiers{};
  std::span<const PropertyWrite> defaults{};
  std::span<const std::string_view> option_names{};  // Sorted.
  std::string_view options_text{};                   // Those of its `use` entry, as they are written.
  const Term* given_options = nullptr;
  const Term* default_options = nullptr;
  const BehaviorInfo* native = nullptr;

  [[nodiscard]] bool is_state() const { return site != nullptr; }
  [[nodiscard]] bool is_behavior() const { return site == nullptr && parent != nullptr; }
  [[nodiscard]] bool computes_options() const { return given_options != nullptr && !given_options->is_constant(); }
  /// Of a state: its index among its machine's.
  [[nodiscard]] std::uint32_t state_index() const { return static_cast<std::uint32_t>(this - parent->states.data()); }
};

/// What `inState` looks for.
struct StateQuery {
  std::span<const CompiledBlock* const> states{};
};

/// A top-level field that the rules use.
struct FieldUse {
  const Field* field = nullptr;
  bool written = false;
};

struct CompiledProgram {
  CompiledProgram() = default;
  CompiledProgram(const CompiledProgram&) = delete;
  CompiledProgram& operator=(const CompiledProgram&) = delete;
  ~CompiledProgram() { delete traced_code.load(); }

  Bytecode code;
  /// The same with probes. It is emitted for the first call that is traced, on whichever thread that is.
  mutable std::atomic<const Bytecode*> traced_code{nullptr};

  bool strict = false;
  bool plain = true;  // There is only a tree: no blocks, and nothing that joins the queue.
  std::uint32_t word_count = 0;
  std::uint32_t pool_bytes = 0;  // What an agent is sure to need, so that it need not grow at once.
  CompiledBlock root{};
  EventSite own_site{.program = this};  // For a Value that comes from no node.
  std::string agent_reason;             // Why they need an agent; empty if they do not.
  ShapeId entity_shape = no_shape;
  ShapeId game_shape = no_shape;
  std::uint64_t game_slots = 0;  // The cache slots that hold JSON of the game state.
  std::vector<const EventSite*> sites;
  std::vector<const CompiledBlock*> blocks;
  std::vector<const CompiledTransition*> transitions;
  std::vector<CompiledAttribute> attributes;  // By name.
  std::vector<const CompiledModifier*> modifiers;
  std::deque<CompiledBlock> attachable;
  std::map<std::string_view, const CompiledBlock*> behaviors;  // Those that the game can attach, by name.
  std::map<std::string_view, std::uint32_t> shared_cooldowns;  // The word of each.
  std::uint32_t numbers = 0;
  std::vector<FieldUse> fields_used;
  bool shows_entity = false;  // The game's code is given the entity, and so may read any field.

  Document document;
  Document overrides;
  Bindings bindings;
  Channels channels;
  Arena arena;
  std::shared_ptr<const Lineage> lineage;  // The same for every program of one RuleSet.
  std::uint64_t serial = 0;                // Higher for each of those than for the one before.
  mutable std::atomic<std::size_t> references{0};

  [[nodiscard]] bool needs_agent() const { return !agent_reason.empty(); }
};

/// The machine's own state of this name, or null.
[[nodiscard]] const CompiledBlock* find_own_state(const CompiledBlock& machine, std::string_view name);
/// The state inside the machine that a path such as `battle.flee` names, or null.
[[nodiscard]] const CompiledBlock* find_inner_state(const CompiledBlock& machine, std::string_view path);

/// Where a `goto` leads.
struct Way {
  const CompiledBlock* machine = nullptr;
  const CompiledBlock* goal = nullptr;
};

/// Of a `goto` in this block.
[[nodiscard]] Way find_way(const CompiledBlock* from, std::string_view name);
[[nodiscard]] const CompiledVariable* find_variable(CompiledVariables variables, std::string_view name);

void retain(const CompiledProgram* program);
void release(const CompiledProgram* program);

}  // namespace sutra::detail
