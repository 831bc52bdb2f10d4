// Which saved nodes can carry on running under the new rules, and their words in the agent.
#include <algorithm>

#include "persist/restore_context.hpp"
#include "persist/save_format.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

using SavedNodes = std::span<SavedNode>;

class NodeRestorer {
 public:
  NodeRestorer(const RestoreContext& context, CompiledNodes top, bool may_run)
      : context_(context), top_(top), may_run_(may_run) {}

  void restore(SavedNodes entries, CompiledNodes old) {
    context_.matcher.match(entries, old, top_, top_);
    for (SavedNode& entry : entries) {
      if (entry.successor != nullptr) carry_on(entry, *entry.successor, may_run_);
    }
    settle(entries);
  }

 private:
  bool carry_task(const CompiledNode& before, const CompiledNode& task) {
    const TypeInfo* type = task.task_state();
    if (!is_same_type(before.task_state(), type)) return false;
    const std::uint32_t* old_words = words_of(*context_.from.old, context_.old_instance);
    if (type != nullptr)
      std::memcpy(context_.words + task.task_state_word(), old_words + before.task_state_word(), type->size);
    context_.words[task.word] = std::min(old_words[before.word], task_orphaned);
    context_.from.carried->nodes.push_back({context_.old_instance, before.word});
    if (old_words[before.word] > task_orphaned)
      context_.from.carried->promises.emplace_back(context_.from.carried->nodes.back(),
                                                   Slot{context_.instance, task.word});
    return true;
  }

  SUTRA_NOINLINE bool read_task(const Syntax& entry, const CompiledNode& task) {
    Arena arena;
    const Syntax* given = entry.find("outputs");
    const std::optional<Cell> outputs = given != nullptr ? context_.exact(*given, arena) : Cell();
    if (!outputs) return false;
    if (const TypeInfo* type = task.task_state()) {
      const Cell state = context_.value_at(entry, "exactState", "state", arena).value_or(Cell());
      const Access access(context_.program.bindings.shapes, arena);
      const ShapeId shape = context_.program.bindings.shapes.id_of(type);
      if (state.tag == Tag::missing || !access.check(shape, state).empty()) return false;
      type->construct(context_.words + task.task_state_word());
      access.assign(shape, context_.words + task.task_state_word(), state);
    }
    context_.words[task.word] = entry.find("handle") != nullptr ? task_orphaned : task_running;
    if (entry.find("finished") == nullptr) return true;
    auto promise = std::make_shared<Promise>();
    promise->outputs = KeptValue(*outputs);
    promise->claimed = true;
    promise->result = status_named(text_at(entry, "finished"));
    give_promise(context_.agent, {context_.instance, task.word}, std::move(promise));
    return true;
  }

  void store_field(const CompiledNode& node, const StateField& field, std::int64_t value) {
    std::uint32_t* own = context_.words + node.word_for(field.holds);
    if (field.words() == 2)
      store_time(own, value);
    else
      *own = static_cast<std::uint32_t>(value);
  }

  bool resume_fields(const SavedNode& entry, const CompiledNode& node) {
    const auto fields = info(node.kind).state;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].holds == StateField::Holds::limit && node.term != nullptr && entry.fields[i] == SavedNode::absent)
        return false;
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].outlasts()) continue;
      std::int64_t value = entry.fields[i];
      if (value == SavedNode::absent)
        value = fields[i].holds == StateField::Holds::limit ? 0 : context_.missing(entry.json, fields[i].name);
      store_field(node, fields[i], value);
    }
    context_.words[node.word] = 1;
    // An edit may have added or renamed it.
    if (const CompiledVariable* index = node.variable_for(CompiledVariable::Role::index))
      store_variable(context_.agent, context_.instance, *index, make_integer(entry.fields[0] - 1), StaticType::number);
    return true;
  }

  static std::uint32_t index_in(const CompiledNode& parent, const CompiledNode& child) {
    return static_cast<std::uint32_t>(&child - parent.children.data());
  }

  SUTRA_NOINLINE void resume_order(const SavedNode& entry, const CompiledNode& node) {
    // A child that is new comes after those that were drawn. With no score yet, it is left out of a ranking.
    std::vector<std::uint32_t> turns(node.children.size(), UINT32_MAX);
    for (const SavedNode& child : entry.children) {
      if (child.successor != nullptr)
        turns[index_in(node, *child.successor)] = child.current ? std::min(child.turn, UINT32_MAX - 1) : child.turn;
    }
    const std::span order(context_.words + node.word + words::children, turns.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return turns[a] < turns[b]; });
    for (std::uint32_t& child : order) {
      if (node.scored && turns[child] == UINT32_MAX) child = static_cast<std::uint32_t>(order.size());
    }
  }

  bool resume_in_turn(const SavedNode& entry, const CompiledNode& node) {
    if (node.has_order()) resume_order(entry, node);
    const std::uint32_t* order = context_.words + node.word + words::children;
    std::uint32_t first = UINT32_MAX;
    for (const SavedNode& child : entry.children) {
      if (!child.current || child.successor == nullptr) continue;
      const std::uint32_t index = index_in(node, *child.successor);
      first = std::min(first, node.has_order() ? static_cast<std::uint32_t>(
                                                     std::find(order, order + node.children.size(), index) - order)
                                               : index);
    }
    if (first != UINT32_MAX) context_.words[node.word] = first + 1;
    return first != UINT32_MAX;
  }

  /// Sets a running node's own words, and says whether it can carry on.
  SUTRA_NOINLINE bool resume(const SavedNode& entry, const CompiledNode& node) {
    std::uint32_t* own = context_.words + node.word;
    if (node.task != nullptr)
      return entry.live != nullptr ? carry_task(*entry.live, node) : read_task(*entry.json, node);
    switch (info(node.kind).children) {
      case Children::guarded:
      case Children::list: return false;
      case Children::in_turn: return resume_in_turn(entry, node);
      case Children::sides:
        own[0] = entry.side != 0 ? entry.side : 2 + static_cast<std::uint32_t>(context_.missing(entry.json, "held"));
        return true;
      case Children::together:
        std::fill_n(own + words::children, node.children.size(), 0);
        for (const SavedNode& child : entry.children) {
          if (child.successor != nullptr && node.main == nullptr)
            own[words::children + index_in(node, *child.successor)] = child.result;
        }
        break;
      case Children::none:
      case Children::watched_list: break;
    }
    return resume_fields(entry, node);
  }

  static bool follows_in_then(const CompiledNode& parent, const CompiledNode& child) {
    const std::uint32_t index = index_in(parent, child);
    return parent.leads_then && index > 0 && (parent.kind != NodeKind::branch || index < parent.then_count);
  }

  [[nodiscard]] bool is_running(const CompiledNode& node) const {
    if (!node.can_run) return false;
    if (node.has_mark()) return context_.words[node.word] != 0;
    return std::any_of(node.children.begin(), node.children.end(),
                       [this](const CompiledNode& child) { return is_running(child); });
  }

  /// Whether a running parent leaves room for this child to be running.
  [[nodiscard]] bool leads_to(const CompiledNode& parent, const CompiledNode& child) const {
    // In a save from before a `then` waited for its node, both may be running.
    if (follows_in_then(parent, child) && is_running(parent.children.front())) return false;
    if (!parent.has_mark()) return true;
    if (!parent.can_run || context_.words[parent.word] == 0) return false;
    const std::uint32_t* own = context_.words + parent.word;
    const std::uint32_t index = index_in(parent, child);
    switch (info(parent.kind).children) {
      case Children::sides: return own[0] == (index < parent.then_count ? 1 : 2);
      case Children::together: return own[words::children + index] == 0;
      case Children::in_turn: return index == (parent.has_order() ? own[words::children + own[0] - 1] : own[0] - 1);
      case Children::none:
      case Children::guarded:
      case Children::list:
      case Children::watched_list: break;
    }
    return true;
  }

  static NodeKey key_in(const SavedNode& entry) {
    return entry.live != nullptr ? key_of(*entry.live, false) : key_of(*entry.json);
  }

  /// The node that has come between this one and all its saved children, or null. That is the `finally` of an `if`, or
  /// the `then` that `check --fix` puts around a decorator's list.
  static const CompiledNode* added_above_children(const SavedNode& entry, const CompiledNode& node) {
    const CompiledNodes side = node.kind == NodeKind::branch ? node.then_side() : node.children;
    const Children children = info(node.kind).children;
    if (side.size() != 1 || entry.children.empty() || children == Children::in_turn || children == Children::together)
      return nullptr;
    const CompiledNode& only = side.front();
    const bool is_finally =
        node.kind == NodeKind::branch && only.kind == NodeKind::finally && only.written == node.written;
    if ((is_finally ? only.children.front() : only).kind != NodeKind::none || only.leads_then ||
        (is_wrapper(node) && !is_finally))
      return nullptr;
    const bool was_alone = entry.live != nullptr ? (node.kind == NodeKind::branch ? entry.live->then_count
                                                                                  : entry.live->children.size()) == 1
                                                 : entry.children.size() == 1;
    const bool was_there = was_alone && key_in(entry.children.front()).own.first == key_of(only, false).own.first;
    return was_there ? nullptr : &only;
  }

  /// The list that is, or is in, an added node.
  static const CompiledNode& list_in(const CompiledNode& added) {
    return added.kind == NodeKind::finally ? added.children.front() : added;
  }

  SUTRA_NOINLINE void own_state(SavedNode& entry, const CompiledNode& node, bool may_run) {
    entry.seen = true;
    const auto fields = info(node.kind).state;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].outlasts()) store_field(node, fields[i], std::max<std::int64_t>(entry.fields[i], 0));
    }
    const CompiledNode& old = entry.live != nullptr ? *entry.live : node;
    const bool has_sides = info(node.kind).children == Children::sides;
    const CompiledNode* added = added_above_children(entry, node);
    const CompiledNodes side = has_sides ? node.then_side() : node.children;
    context_.matcher.match(entry.children, has_sides ? old.then_side() : old.children,
                           added != nullptr ? list_in(*added).children : side, top_);
    if (has_sides) context_.matcher.match(entry.otherwise, old.else_side(), node.else_side(), top_);
    const bool may_resume = may_run && node.can_run;
    if (only_wraps(node)) {
      if (may_resume && node.has_mark() && (entry.running || node.kind == NodeKind::subtree))
        context_.words[node.word] = 1;
    } else if (entry.running && may_resume && resume(entry, node)) {
      entry.resumed = true;
      ++resumed_count_;
      if (node.place_word != no_word) context_.words[node.place_word] = 0;
    } else if ((entry.running || entry.paused) && node.place_word != no_word) {
      // One that cannot run on is halted, and so keeps its place too.
      entry.has_place = context_.words[node.word] == 0 && resume(entry, node);
      if (entry.has_place) context_.words[node.place_word] = std::exchange(context_.words[node.word], 0);
    } else if (entry.running && node.kind == NodeKind::every) {
      store_time(context_.words + node.word_for(StateField::Holds::due), 0);
    }
  }

  static bool outlasts_running(const CompiledNode& node) { return node.has_memory || node.place_word != no_word; }

  /// Such a node carries on just when something in it does.
  static bool only_wraps(const CompiledNode& node) {
    return node.kind == NodeKind::subtree || node.kind == NodeKind::finally;
  }

  SUTRA_NOINLINE void after_children(SavedNode& entry, const CompiledNode& node, bool any_resumed) {
    // After an exception, the clean-up is still to run.
    const bool owes = node.cleans_up && was_interrupted(Inside::core(context_.agent).phase);
    if (only_wraps(node)) {
      entry.resumed = any_resumed || (owes && entry.running);
      if (node.word != no_word) context_.words[node.word] = entry.resumed ? 1 : 0;
    }
    if (entry.resumed || owes || outlasts_running(node)) context_.keep_variables(entry.variables, node.variables);
    if (entry.resumed && entry.live != nullptr && node.kind == NodeKind::finally)
      context_.from.carried->nodes.push_back({context_.old_instance, entry.live->word});
  }

  /// For an entry and a node that differ in an `if`, a `finally` or a `then` beside what was written. False if they do
  /// not.
  SUTRA_NOINLINE bool carry_across_wrapper(SavedNode& entry, const CompiledNode& node, bool may_run) {
    if (entry.live != nullptr && entry.live->kind == node.kind) return false;
    const NodeKey saved = key_in(entry);
    if (saved.own.first == key_of(node, false).own.first) return false;
    const bool had_finally = saved.own.first == info(NodeKind::finally).word;
    const std::size_t before = resumed_count_;
    // An `if` goes around a `finally`, and that around a `then`.
    const bool had_if = saved.own.first == info(NodeKind::branch).word;
    if (is_wrapper(node) && (node.kind == NodeKind::branch || (!had_finally && !had_if))) {
      carry_on(entry, node.children.front(), may_run);
      if (node.word != no_word) context_.words[node.word] = resumed_count_ > before ? 1 : 0;
      return true;
    }
    // A `finally` that is gone cleans up now, so what it covered cannot run on.
    entry.seen = true;
    SavedNode* first = entry.children.empty() ? nullptr : entry.children.data();
    const bool is_covered = first != nullptr && (entry.live != nullptr ? first->live == entry.live->children.data()
                                                                       : key_in(*first).core == saved.core);
    if (is_covered) carry_on(*first, node, may_run && !had_finally);
    return true;
  }

  void carry_on(SavedNode& entry, const CompiledNode& node, bool may_run) {
    if (carry_across_wrapper(entry, node, may_run)) return;
    own_state(entry, node, may_run);
    const std::size_t before = resumed_count_;
    carry_children(entry.children, node, added_above_children(entry, node), may_run);
    carry_children(entry.otherwise, node, nullptr, may_run);
    after_children(entry, node, resumed_count_ > before);
  }

  /// With `added`, they stand in its list.
  void carry_children(SavedNodes children, const CompiledNode& node, const CompiledNode* added, bool may_run) {
    // An exception can leave a child running before its parent has noted that. It is still owed its halt.
    const bool interrupted = was_interrupted(Inside::core(context_.agent).phase);
    const CompiledNode& parent = added != nullptr ? list_in(*added) : node;
    if (added != nullptr) may_run = may_run && leads_to(node, *added);
    for (SavedNode& child : children) {
      if (child.successor == nullptr) continue;
      const std::size_t before = resumed_count_;
      carry_on(child, *child.successor, may_run && (interrupted || leads_to(parent, *child.successor)));
      if (resumed_count_ == before) continue;
      note_then(parent, *child.successor);
      if (added != nullptr && added->kind == NodeKind::finally) context_.words[added->word] = 1;
    }
  }

  /// For a child that is running.
  void note_then(const CompiledNode& parent, const CompiledNode& child) {
    if (parent.then_word != no_word && follows_in_then(parent, child)) context_.words[parent.then_word] = 1;
  }

  /// Makes an idle node lead to its child, for a running node that has moved there.
  void lead(const CompiledNode& parent, const CompiledNode& child) {
    note_then(parent, child);
    if (!parent.has_mark() || context_.words[parent.word] != 0) return;
    std::uint32_t* own = context_.words + parent.word;
    const std::uint32_t index = index_in(parent, child);
    const Children children = info(parent.kind).children;
    own[0] =
        children == Children::in_turn ? index + 1 : (children == Children::sides && index >= parent.then_count ? 2 : 1);
    if (parent.place_word != no_word) context_.words[parent.place_word] = 0;
    for (std::uint32_t i = 0; parent.has_order() && i < parent.children.size(); ++i) own[words::children + i] = i;
    for (const StateField& field : info(parent.kind).state) {
      if (field.holds == StateField::Holds::deadline)
        store_field(parent, field, Inside::core(context_.agent).time + parent.amount);
      if (field.holds == StateField::Holds::duration) store_field(parent, field, parent.amount);
    }
  }

  /// A node with an id still stands under another parent, if nothing else that is running is in the way.
  SUTRA_NOINLINE void adopt(SavedNode& entry) {
    const Matcher::Chain* found = context_.matcher.find_by_id(entry, top_);
    if (found == nullptr) return;
    const Matcher::Chain& chain = *found;
    const CompiledNode& node = *chain.back();
    bool room = may_run_ && node.can_run && (!node.has_mark() || context_.words[node.word] == 0);
    for (std::size_t i = 0; i + 1 < chain.size() && room; ++i) {
      const CompiledNode& parent = *chain[i];
      // A `finally` must not clean up after a start that it did not see.
      const bool needs_start =
          parent.kind == NodeKind::finally || (parent.term != nullptr && !info(parent.kind).state.empty());
      room = leads_to(parent, *chain[i + 1]) || (parent.can_run && context_.words[parent.word] == 0 && !needs_start);
    }
    if (node.can_run && !room && !outlasts_running(node)) return;
    const std::size_t before = resumed_count_;
    carry_on(entry, node, room);
    for (std::size_t i = 0; i + 1 < chain.size() && resumed_count_ > before; ++i) lead(*chain[i], *chain[i + 1]);
  }

  void settle(SavedNodes entries) {
    for (SavedNode& entry : entries) {
      if (!entry.seen || (entry.running && !entry.resumed)) adopt(entry);
      if (entry.running && !entry.resumed && entry.json != nullptr) {
        const std::string_view kind = text_at(*entry.json, "kind");
        if (kind == "task" || kind == "wait" || kind == "await" || kind == "finally") context_.lost(entry.json, kind);
      }
      if (entry.paused && !entry.has_place) context_.lost(entry.json, "place");
      // An idle subtree has only its memory.
      if (!entry.seen && !entry.running && !entry.paused) context_.keep_variables(entry.variables, {});
      settle(entry.children);
      settle(entry.otherwise);
    }
  }

  const RestoreContext& context_;
  CompiledNodes top_;  // The block's list that is being restored.
  bool may_run_;       // That block is active.
  std::size_t resumed_count_ = 0;
};

}  // namespace

void restore_nodes(const RestoreContext& context, SavedNodes entries, CompiledNodes old, CompiledNodes nodes,
                   bool may_run) {
  if (!entries.empty()) NodeRestorer(context, nodes, may_run).restore(entries, old);
}

}  // namespace sutra::detail
