// The snapshot of a live agent.
#include "persist/snapshot.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "runtime/agent/attributes.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

static_assert(std::all_of(node_descriptors.begin(), node_descriptors.end(), [](const NodeDescriptor& kind) {
  return kind.state.size() <= std::tuple_size_v<decltype(SavedNode::fields)>;
}));

/// A node's state as it stands in some words.
class NodeState {
 public:
  NodeState(const std::uint32_t* words, std::int64_t now) : words_(words), now_(now) {}

  /// After an exception, a `finally` may be open around nodes that cannot run.
  [[nodiscard]] bool is_running(const CompiledNode& node) const {
    return (node.can_run || node.kind == NodeKind::finally) && node.has_mark() && words_[node.word] != 0;
  }
  [[nodiscard]] bool is_paused(const CompiledNode& node) const {
    return node.place_word != no_word && words_[node.place_word] != 0;
  }
  /// It or a node in it.
  [[nodiscard]] bool has_state(const CompiledNode& node) const;
  /// `SavedNode::absent` if it means nothing now.
  [[nodiscard]] std::int64_t field(const CompiledNode& node, const StateField& field) const;
  /// What the parent, which may be null, keeps of its children. Says whether that alone makes this one worth listing.
  bool note_place(const CompiledNode* parent, std::size_t index, SavedNode& child) const;
  /// The turn of each child of a running parent that has an order, or else nothing.
  [[nodiscard]] std::vector<std::uint32_t> turns(const CompiledNode* parent) const;

 private:
  [[nodiscard]] bool has_place(const CompiledNode& node) const { return is_running(node) || is_paused(node); }

  const std::uint32_t* words_;
  std::int64_t now_;
};

bool NodeState::has_state(const CompiledNode& node) const {
  if (!node.remembers) return false;
  const auto fields = info(node.kind).state;
  const auto is_remembered = [this](const CompiledVariable& variable) {
    return variable.role == CompiledVariable::Role::memory && words_[variable.word] != 0;
  };
  return has_place(node) || std::any_of(node.variables.begin(), node.variables.end(), is_remembered) ||
         std::any_of(fields.begin(), fields.end(),
                     [&](const StateField& each) { return field(node, each) != SavedNode::absent; }) ||
         std::any_of(node.children.begin(), node.children.end(),
                     [this](const CompiledNode& child) { return has_state(child); });
}

std::int64_t NodeState::field(const CompiledNode& node, const StateField& field) const {
  using Holds = StateField::Holds;
  if (!field.outlasts() && !has_place(node)) return SavedNode::absent;
  const std::uint32_t* own = words_ + node.word_for(field.holds);
  switch (field.holds) {
    case Holds::ready: return load_time(own) > now_ ? load_time(own) : SavedNode::absent;
    case Holds::deadline:
    case Holds::duration: return load_time(own);
    case Holds::limit: return node.term != nullptr ? std::int64_t{*own} : SavedNode::absent;
    case Holds::due: return load_time(own) != 0 ? load_time(own) : SavedNode::absent;
    case Holds::result:
    case Holds::tally: return *own != 0 ? std::int64_t{*own} : SavedNode::absent;
    case Holds::heard:
    case Holds::count: break;
  }
  return *own;
}

bool NodeState::note_place(const CompiledNode* parent, std::size_t index, SavedNode& child) const {
  if (parent == nullptr || !has_place(*parent)) return false;
  const std::uint32_t* own = words_ + parent->word;
  switch (info(parent->kind).children) {
    case Children::in_turn:
      child.current =
          (parent->has_order() ? child.turn : index) == (is_paused(*parent) ? words_[parent->place_word] : own[0]) - 1;
      return child.current || parent->has_order();
    case Children::together: child.result = static_cast<std::uint8_t>(own[words::children + index]); return true;
    case Children::none:
    case Children::list:
    case Children::watched_list:
    case Children::guarded:
    case Children::sides: break;
  }
  return false;
}

std::vector<std::uint32_t> NodeState::turns(const CompiledNode* parent) const {
  if (parent == nullptr || !parent->has_order() || !has_place(*parent)) return {};
  std::vector<std::uint32_t> turns(parent->children.size(), UINT32_MAX);
  const std::uint32_t* order = words_ + parent->word + words::children;
  for (std::uint32_t turn = 0; turn < turns.size() && order[turn] < turns.size(); ++turn) turns[order[turn]] = turn;
  return turns;
}

class SnapshotTaker {
 public:
  SnapshotTaker(const Agent& agent, std::uint32_t instance, Arena& arena)
      : agent_(agent),
        words_(words_of(agent, instance)),
        instance_(instance),
        state_(words_, Inside::core(agent).time),
        arena_(arena),
        plain_(Inside::program(agent)->plain) {}

  /// It goes down through the current states in a loop, so that a deep machine needs no more stack than a flat one.
  void block(const CompiledBlock& outermost, SavedBlock& into) {
    SavedBlock* saved = &into;
    for (const CompiledBlock* live = &outermost;; saved = saved->state) {
      own_state(*live, *saved);
      saved->use = live->use.empty() ? std::span<SavedBlock>() : arena_.make_array<SavedBlock>(live->use.size());
      std::size_t count = 0;
      for (const CompiledBlock& used : live->use) {
        if (words_[used.word] != 0) behavior(used, used.id, saved->use[count++]);
      }
      saved->use = saved->use.first(count);
      const CompiledBlock* state = plain_ ? nullptr : current_state(*live, words_);
      if (state == nullptr || !is_active(*state, words_)) return;
      saved->state = state_entry(*live, *state);
      live = state;
    }
  }

  void behavior(const CompiledBlock& live, std::string_view id, SavedBlock& into) {
    into.id = id;
    into.name = live.name;
    into.detached = !is_active(live, words_);
    if (into.detached) return;
    into.until = load_time(words_ + live.word + words::until) - 1;
    into.native = live.native != nullptr;
    into.options_text = live.options_text;
    block(live, into);
  }

 private:
  std::span<SavedNode> list(CompiledNodes nodes, const CompiledNode* parent) {
    const std::vector<std::uint32_t> turns = state_.turns(parent);
    SavedNode* first = nullptr;
    std::size_t count = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      SavedNode saved{.live = &nodes[i], .turn = turns.empty() ? UINT32_MAX : turns[i]};
      if (!state_.note_place(parent, i, saved) && !state_.has_state(nodes[i])) continue;
      if (first == nullptr)
        first = static_cast<SavedNode*>(arena_.allocate((nodes.size() - i) * sizeof(SavedNode), alignof(SavedNode)));
      node(*::new (first + count++) SavedNode(saved));
    }
    return {first, count};
  }

  SUTRA_NOINLINE std::span<SavedVariable> variables(CompiledVariables all, bool only_lasting = false) {
    const auto saved = arena_.make_array<SavedVariable>(all.size());
    std::size_t count = 0;
    for (const CompiledVariable& variable : all) {
      const bool lasts =
          variable.role == CompiledVariable::Role::memory || variable.role == CompiledVariable::Role::kept;
      if ((lasts || !only_lasting) && has_begun(agent_, instance_, variable))
        saved[count++] = {variable.name, &variable};
    }
    return saved.first(count);
  }

  SUTRA_NOINLINE std::span<SavedBlock::History> history(const CompiledBlock& top) {
    const auto saved = arena_.make_array<SavedBlock::History>(top.with_history.size());
    std::size_t count = 0;
    for (const CompiledBlock* machine : top.with_history) {
      if (const std::uint32_t last = words_[machine->history_word]; last != 0)
        saved[count++] = {arena_.copy(path_in_top(*machine)), machine->states[last - 1].name};
    }
    return saved.first(count);
  }

  void node(SavedNode& saved) {
    const CompiledNode& live = *saved.live;
    if (!live.remembers) return;
    saved.running = state_.is_running(live);
    saved.paused = state_.is_paused(live);
    // The clean-up that an exception has put off may read them.
    if (!live.variables.empty() && (saved.running || (live.cleans_up && was_interrupted(Inside::core(agent_).phase))))
      saved.variables = variables(live.variables);
    else if (live.has_memory || saved.paused)
      saved.variables = variables(live.variables, true);
    const auto fields = info(live.kind).state;
    for (std::size_t i = 0; i < fields.size(); ++i) saved.fields[i] = state_.field(live, fields[i]);
    if (info(live.kind).children != Children::sides) {
      if (!live.children.empty()) saved.children = list(live.children, &live);
      return;
    }
    if (saved.running) saved.side = static_cast<std::uint8_t>(words_[live.word]);
    saved.children = list(live.then_side(), &live);
    saved.otherwise = list(live.else_side(), &live);
  }

  SUTRA_NOINLINE void own_nodes(const CompiledBlock& live, SavedBlock& saved) {
    saved.live = &live;
    saved.instance = instance_;
    for (const Phase phase : all_phases) {
      if (!live.lists[phase].empty()) saved.lists[phase] = list(live.lists[phase], nullptr);
    }
    if (live.handlers.empty()) return;
    saved.handlers = arena_.make_array<SavedBlock::Handler>(live.handlers.size());
    for (std::size_t i = 0; i < live.handlers.size(); ++i)
      saved.handlers[i] = {live.handlers[i].name, list(live.handlers[i].nodes, nullptr)};
  }

  SUTRA_NOINLINE std::span<SavedBlock> dormant(const CompiledBlock& top) {
    std::vector<SavedBlock> all;
    for (const CompiledBlock* each : top.lasting) {
      bool has_state = false;
      each_own_list(*each, [&](CompiledNodes nodes) {
        for (const CompiledNode& node : nodes) has_state = has_state || state_.has_state(node);
      });
      if (!has_state || is_active_within(*each, words_)) continue;
      own_nodes(*each, all.emplace_back());
      all.back().id = arena_.copy(path_in_top(*each));
    }
    return arena_.copy_array(all);
  }

  SUTRA_NOINLINE void own_state(const CompiledBlock& live, SavedBlock& saved) {
    own_nodes(live, saved);
    if (plain_) return;
    saved.entry = words_[live.word];
    if (!live.variables.empty()) saved.variables = variables(live.variables);
    if (!live.with_history.empty()) saved.history = history(live);
    if (!live.lasting.empty()) saved.dormant = dormant(live);
  }

  SUTRA_NOINLINE SavedBlock* state_entry(const CompiledBlock& machine, const CompiledBlock& state) {
    SavedBlock& saved = arena_.make_array<SavedBlock>(1).front();
    saved.name = state.name;
    if (machine.notes_endings) saved.ended = static_cast<std::uint8_t>(words_[machine.machine_word + words::ended]);
    saved.entered = load_time(words_ + machine.machine_word + words::entered);
    std::vector<SavedBlock::Time> times;
    for (const CompiledTransition* transition : state.transitions) {
      if (transition->computed_after != nullptr && load_time(words_ + transition->after_word) != 0)
        times.push_back({machine.states[transition->to].name, load_time(words_ + transition->after_word) - 1});
    }
    if (!times.empty()) saved.after = arena_.copy_array(times);
    return &saved;
  }

  const Agent& agent_;
  const std::uint32_t* words_;
  std::uint32_t instance_;
  NodeState state_;
  Arena& arena_;
  bool plain_;
};

}  // namespace

std::string path_in_top(const CompiledBlock& block) {
  std::string key;
  for (const CompiledBlock* each = &block; each != each->top; each = each->parent)
    key.insert(0, each->is_state() ? cat("/states/", each->name) : cat("/use/", each->id));
  return key;
}

Snapshot take_snapshot(const Agent& agent, Arena& arena) {
  const CompiledProgram& program = *Inside::program(agent);
  const auto attached = AttachedList::of(agent);
  Snapshot snapshot{.core = Inside::core(agent), .root = arena.make_array<SavedBlock>(1).data()};
  SnapshotTaker(agent, 0, arena).block(program.root, *snapshot.root);
  snapshot.attached = arena.make_array<SavedBlock>(attached.size());
  for (std::size_t i = 0; i < attached.size(); ++i) {
    const Instance each(agent, attached[i]);
    SnapshotTaker(agent, each.key, arena).behavior(*each.block, each.id(), snapshot.attached[i]);
  }
  std::vector<Snapshot::Cooldown> cooling;
  for (const auto& [name, word] : program.shared_cooldowns) {
    if (const std::int64_t ready = load_time(root_words(agent) + word); ready > snapshot.core.time)
      cooling.push_back({name, ready});
  }
  if (!cooling.empty()) snapshot.cooldowns = arena.copy_array(cooling);
  snapshot.attributes = arena.make_array<Member>(program.attributes.size());
  for (std::size_t i = 0; i < program.attributes.size(); ++i)
    snapshot.attributes[i] = {program.attributes[i].name,
                              load_announced(root_words(agent) + program.attributes[i].word)};
  return snapshot;
}

}  // namespace sutra::detail
