// The snapshot of a live agent.
#include "persist/snapshot.hpp"

#include <algorithm>

#include "runtime/attributes.hpp"

namespace sutra::detail {
namespace {

static_assert(std::all_of(node_descriptors.begin(), node_descriptors.end(), [](const NodeDescriptor& kind) {
  return kind.state.size() <= std::tuple_size_v<decltype(SavedNode::fields)>;
}));

/// A node's state as it stands in some words.
class NodeState {
 public:
  NodeState(const std::uint32_t* words, std::int64_t now) : words_(words), now_(now) {}

  [[nodiscard]] bool is_running(const CompiledNode& node) const {
    return node.can_run && node.has_mark() && words_[node.word] != 0;
  }
  /// It or a node in it.
  [[nodiscard]] bool has_state(const CompiledNode& node) const;
  /// `SavedNode::absent` if it means nothing now.
  [[nodiscard]] std::int64_t field(const CompiledNode& node, const StateField& field) const;
  /// What the parent, which may be null, keeps of its children. Says whether that alone makes this one worth listing.
  bool note_place(const CompiledNode* parent, std::size_t index, SavedNode& child) const;
  /// The turn of each child of a running shuffled parent, or else nothing.
  [[nodiscard]] std::vector<std::uint32_t> turns(const CompiledNode* parent) const;

 private:
  const std::uint32_t* words_;
  std::int64_t now_;
};

bool NodeState::has_state(const CompiledNode& node) const {
  if (!node.remembers) return false;
  const auto fields = info(node.kind).state;
  return is_running(node) ||
         std::any_of(fields.begin(), fields.end(),
                     [&](const StateField& each) { return field(node, each) != SavedNode::absent; }) ||
         std::any_of(node.children.begin(), node.children.end(),
                     [this](const CompiledNode& child) { return has_state(child); });
}

std::int64_t NodeState::field(const CompiledNode& node, const StateField& field) const {
  using Holds = StateField::Holds;
  if (field.holds != Holds::ready && !is_running(node)) return SavedNode::absent;
  const std::uint32_t* own = words_ + node.word_for(field.holds);
  switch (field.holds) {
    case Holds::ready: return load_time(own) > now_ ? load_time(own) : SavedNode::absent;
    case Holds::deadline:
    case Holds::duration: return load_time(own);
    case Holds::limit: return node.term != nullptr ? std::int64_t{*own} : SavedNode::absent;
    case Holds::count: break;
  }
  return *own;
}

bool NodeState::note_place(const CompiledNode* parent, std::size_t index, SavedNode& child) const {
  if (parent == nullptr || !is_running(*parent)) return false;
  const std::uint32_t* own = words_ + parent->word;
  switch (info(parent->kind).children) {
    case Children::in_turn:
      child.current = (parent->shuffled ? child.turn : index) + 1 == own[0];
      return child.current || parent->shuffled;
    case Children::together: child.result = static_cast<std::uint8_t>(own[words::children + index]); return true;
    case Children::none:
    case Children::list:
    case Children::watched_list:
    case Children::sides: break;
  }
  return false;
}

std::vector<std::uint32_t> NodeState::turns(const CompiledNode* parent) const {
  if (parent == nullptr || !parent->shuffled || !is_running(*parent)) return {};
  std::vector<std::uint32_t> turns(parent->children.size());
  for (std::uint32_t turn = 0; turn < turns.size(); ++turn) turns[words_[parent->word + words::children + turn]] = turn;
  return turns;
}

class SnapshotTaker {
 public:
  SnapshotTaker(const Agent& agent, std::uint32_t instance, Arena& arena)
      : words_(words_of(agent, instance)),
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

  void node(SavedNode& saved) {
    const CompiledNode& live = *saved.live;
    if (!live.remembers) return;
    saved.running = state_.is_running(live);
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

  SUTRA_NOINLINE void own_state(const CompiledBlock& live, SavedBlock& saved) {
    saved.live = &live;
    saved.instance = instance_;
    for (const Phase phase : all_phases) {
      if (!live.lists[phase].empty()) saved.lists[phase] = list(live.lists[phase], nullptr);
    }
    if (plain_) return;
    saved.entry = words_[live.word];
    if (live.handlers.empty()) return;
    saved.handlers = arena_.make_array<SavedBlock::Handler>(live.handlers.size());
    for (std::size_t i = 0; i < live.handlers.size(); ++i)
      saved.handlers[i] = {live.handlers[i].name, list(live.handlers[i].nodes, nullptr)};
  }

  SUTRA_NOINLINE SavedBlock* state_entry(const CompiledBlock& machine, const CompiledBlock& state) {
    SavedBlock& saved = arena_.make_array<SavedBlock>(1).front();
    saved.name = state.name;
    saved.entered = load_time(words_ + machine.machine_word + words::entered);
    std::vector<SavedBlock::Time> times;
    for (const CompiledTransition* transition : state.transitions) {
      if (transition->computed_after != nullptr && load_time(words_ + transition->after_word) != 0)
        times.push_back({machine.states[transition->to].name, load_time(words_ + transition->after_word) - 1});
    }
    if (!times.empty()) saved.after = arena_.copy_array(times);
    return &saved;
  }

  const std::uint32_t* words_;
  std::uint32_t instance_;
  NodeState state_;
  Arena& arena_;
  bool plain_;
};

}  // namespace

Snapshot take_snapshot(const Agent& agent, Arena& arena) {
  const CompiledProgram& program = *Inside::program(agent);
  const auto attached = attached_to(agent);
  Snapshot snapshot{.core = Inside::core(agent), .root = arena.make_array<SavedBlock>(1).data()};
  SnapshotTaker(agent, 0, arena).block(program.root, *snapshot.root);
  snapshot.attached = arena.make_array<SavedBlock>(attached.size());
  for (std::size_t i = 0; i < attached.size(); ++i)
    SnapshotTaker(agent, attached[i].key, arena).behavior(*attached[i].block, attached[i].id, snapshot.attached[i]);
  snapshot.attributes = arena.make_array<Member>(program.attributes.size());
  for (std::size_t i = 0; i < program.attributes.size(); ++i)
    snapshot.attributes[i] = {program.attributes[i].name,
                              load_announced(root_words(agent) + program.attributes[i].word)};
  return snapshot;
}

}  // namespace sutra::detail
