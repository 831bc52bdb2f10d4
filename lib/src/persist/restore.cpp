#include "persist/restore.hpp"

#include <algorithm>

#include <map>
#include <optional>
#include "base/text.hpp"
#include "persist/exact_value.hpp"
#include "persist/save_format.hpp"
#include "runtime/attributes.hpp"
#include "runtime/variables.hpp"

namespace sutra::detail {
namespace {

using Entries = std::span<SavedNode>;

/// Where a snapshot comes from: a save, with a report for its faults, or a live agent.
struct Origins {
  const JsonRef* save = nullptr;
  Report* report = nullptr;
  const Agent* old = nullptr;
  Carried* carried = nullptr;
};

class Restorer {
 public:
  Restorer(const CompiledProgram& program, Matcher& matcher, Origins from, Agent& into)
      : program_(program), matcher_(matcher), from_(from), agent_(into), words_(root_words(into)) {}

  void restore(const Snapshot& snapshot) {
    AgentCore& core = Inside::core(agent_);
    core.time = snapshot.core.time;
    core.ticks = snapshot.core.ticks;
    core.dt = snapshot.core.dt;
    core.random = snapshot.core.random;
    core.phase = from_.old != nullptr ? AgentPhase::restored : snapshot.core.phase;
    if (snapshot.root == nullptr) return;
    block(*snapshot.root, program_.root);
    for (const SavedBlock& entry : snapshot.attached) attached(entry);
    for (const Snapshot::Cooldown& cooldown : snapshot.cooldowns) share_cooldown(agent_, cooldown.name, cooldown.ready);
    for (const CompiledAttribute& attribute : program_.attributes)
      store_announced(words_ + attribute.word, quick_member_of(make_object(snapshot.attributes), attribute.name));
    if (!program_.plain) words_[program_.root.word + words::entries] = relist_modifiers(agent_);
  }

 private:
  SUTRA_NOINLINE void lost(const Syntax* entry, std::string_view kind) const {
    if (entry == nullptr) return;
    const std::string_view name = kind == "variable" ? entry->key : text_at(*entry, "name");
    from_.report->warning("no-longer-stands", where(from_.save->with(*entry), nullptr),
                          cat("the saved ", kind, name.empty() ? "" : " " + in_quotes(name),
                              " no longer stands in these rules, and ends with no hook run"));
  }

  SUTRA_NOINLINE std::int64_t missing(const Syntax* entry, std::string_view key) const {
    report_damage(from_.save->with(*entry), cat(in_quotes(key), " is missing"), *from_.report);
    return 0;
  }

  std::optional<Cell> exact(const Syntax& saved, Arena& arena) const {
    return read_exact(saved, program_.bindings.shapes, arena);
  }

  /// One that is not kept is left unbegun, and so begins when its owner next runs.
  bool keep(const SavedVariable& saved, const CompiledVariable& variable) {
    const auto can_be = [&variable](StaticType kept) { return variable.learns_type || variable.type == kept; };
    if (saved.live != nullptr) {
      if (!can_be(kept_type(*from_.old, old_instance_, *saved.live))) return false;
      from_.carried->variables.push_back({saved.live, &variable, old_instance_, instance_});
      return true;
    }
    Arena arena;
    const std::optional<Cell> value = exact(*saved.json, arena);
    if (!value) return false;
    const StaticType kept = saved.json->find("any") != nullptr ? StaticType::unknown : usual_kept_type(*value);
    if (!can_be(kept) || !check_variable(kept, *value).empty()) return false;
    store_variable(agent_, instance_, variable, *value, kept);
    return true;
  }

  SUTRA_NOINLINE void keep(std::span<const SavedVariable> entries, CompiledVariables variables) {
    for (const SavedVariable& saved : entries) {
      const CompiledVariable* variable = find_variable(variables, saved.name);
      if (variable == nullptr || !keep(saved, *variable)) lost(saved.json, "variable");
    }
  }

  // Nodes

  bool carry_task(const CompiledNode& before, const CompiledNode& task) {
    const TypeInfo* type = task.task_state();
    if (before.task_state() != type) return false;
    const std::uint32_t* old_words = words_of(*from_.old, old_instance_);
    if (type != nullptr) std::memcpy(words_ + task.task_state_word(), old_words + before.task_state_word(), type->size);
    words_[task.word] = old_words[before.word];
    from_.carried->nodes.push_back({old_instance_, before.word});
    if (words_[task.word] == task_promised)
      from_.carried->moves.emplace_back(from_.carried->nodes.back(), Slot{instance_, task.word});
    return true;
  }

  SUTRA_NOINLINE bool read_task(const Syntax& entry, const CompiledNode& task) {
    if (const TypeInfo* type = task.task_state()) {
      const Syntax* state = entry.find("state");
      Arena arena;
      const Access access(program_.bindings.shapes, arena);
      const ShapeId shape = program_.bindings.shapes.id_of(type);
      if (state == nullptr || !access.check(shape, constant_of(*state, arena)).empty()) return false;
      type->construct(words_ + task.task_state_word());
      access.assign(shape, words_ + task.task_state_word(), constant_of(*state, arena));
    }
    words_[task.word] = entry.find("finished") != nullptr ? task_promised : task_running;
    if (words_[task.word] != task_promised) return true;
    Promise& promise = *(hold(agent_, {instance_, task.word}).promise = std::make_shared<Promise>());
    Arena arena;
    if (const Syntax* outputs = entry.find("outputs"))
      promise.outputs = KeptValue(exact(*outputs, arena).value_or(Cell()));
    promise.claimed = true;
    promise.result = status_named(text_at(entry, "finished"));
    return true;
  }

  void store_field(const CompiledNode& node, const StateField& field, std::int64_t value) {
    std::uint32_t* own = words_ + node.word_for(field.holds);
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
        value = fields[i].holds == StateField::Holds::limit ? 0 : missing(entry.json, fields[i].name);
      store_field(node, fields[i], value);
    }
    words_[node.word] = 1;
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
    const std::span order(words_ + node.word + words::children, turns.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return turns[a] < turns[b]; });
    for (std::uint32_t& child : order) {
      if (node.scored && turns[child] == UINT32_MAX) child = static_cast<std::uint32_t>(order.size());
    }
  }

  bool resume_in_turn(const SavedNode& entry, const CompiledNode& node) {
    if (node.has_order()) resume_order(entry, node);
    const std::uint32_t* order = words_ + node.word + words::children;
    std::uint32_t first = UINT32_MAX;
    for (const SavedNode& child : entry.children) {
      if (!child.current || child.successor == nullptr) continue;
      const std::uint32_t index = index_in(node, *child.successor);
      first = std::min(first, node.has_order() ? static_cast<std::uint32_t>(
                                                     std::find(order, order + node.children.size(), index) - order)
                                               : index);
    }
    if (first != UINT32_MAX) words_[node.word] = first + 1;
    return first != UINT32_MAX;
  }

  /// Sets a running node's own words, and says whether it can carry on.
  SUTRA_NOINLINE bool resume(const SavedNode& entry, const CompiledNode& node) {
    std::uint32_t* own = words_ + node.word;
    if (node.task != nullptr)
      return entry.live != nullptr ? carry_task(*entry.live, node) : read_task(*entry.json, node);
    switch (info(node.kind).children) {
      case Children::guarded:
      case Children::list: return false;
      case Children::in_turn: return resume_in_turn(entry, node);
      case Children::sides:
        own[0] = entry.side != 0 ? entry.side : 2 + static_cast<std::uint32_t>(missing(entry.json, "held"));
        return true;
      case Children::together:
        std::fill_n(own + words::children, node.children.size(), 0);
        for (const SavedNode& child : entry.children) {
          if (child.successor != nullptr) own[words::children + index_in(node, *child.successor)] = child.result;
        }
        break;
      case Children::none:
      case Children::watched_list: break;
    }
    return resume_fields(entry, node);
  }

  /// Whether a running parent leaves room for this child to be running.
  [[nodiscard]] bool leads_to(const CompiledNode& parent, const CompiledNode& child) const {
    if (!parent.has_mark()) return true;
    if (!parent.can_run || words_[parent.word] == 0) return false;
    const std::uint32_t* own = words_ + parent.word;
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

  SUTRA_NOINLINE void own_state(SavedNode& entry, const CompiledNode& node, bool may_run) {
    entry.seen = true;
    const auto fields = info(node.kind).state;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].outlasts()) store_field(node, fields[i], std::max<std::int64_t>(entry.fields[i], 0));
    }
    const CompiledNode& old = entry.live != nullptr ? *entry.live : node;
    if (info(node.kind).children == Children::sides) {
      matcher_.match(entry.children, old.then_side(), node.then_side(), top_);
      matcher_.match(entry.otherwise, old.else_side(), node.else_side(), top_);
    } else {
      matcher_.match(entry.children, old.children, node.children, top_);
    }
    const bool may_resume = may_run && node.can_run;
    if (only_wraps(node)) {
      if (may_resume && node.has_mark() && (entry.running || node.kind == NodeKind::subtree)) words_[node.word] = 1;
    } else if (entry.running && may_resume && resume(entry, node)) {
      entry.resumed = true;
      ++resumed_count_;
    } else if (entry.running && node.kind == NodeKind::every) {
      store_time(words_ + node.word_for(StateField::Holds::due), 0);
    }
  }

  /// Such a node carries on just when something in it does.
  static bool only_wraps(const CompiledNode& node) {
    return node.kind == NodeKind::subtree || node.kind == NodeKind::finally;
  }

  SUTRA_NOINLINE void after_children(SavedNode& entry, const CompiledNode& node, bool any_resumed) {
    // After an exception, the clean-up is still to run.
    const bool owes = node.cleans_up && was_interrupted(Inside::core(agent_).phase);
    if (only_wraps(node)) {
      entry.resumed = any_resumed || (owes && entry.running);
      if (node.word != no_word) words_[node.word] = entry.resumed ? 1 : 0;
    }
    if (entry.resumed || owes) keep(entry.variables, node.variables);
    if (entry.resumed && entry.live != nullptr && node.kind == NodeKind::finally)
      from_.carried->nodes.push_back({old_instance_, entry.live->word});
  }

  void carry_on(SavedNode& entry, const CompiledNode& node, bool may_run) {
    own_state(entry, node, may_run);
    const std::size_t before = resumed_count_;
    // An exception can leave a child running before its parent has noted that. It is still owed its halt.
    const bool interrupted = was_interrupted(Inside::core(agent_).phase);
    for (const Entries children : {entry.children, entry.otherwise}) {
      for (SavedNode& child : children) {
        if (child.successor != nullptr)
          carry_on(child, *child.successor, may_run && (interrupted || leads_to(node, *child.successor)));
      }
    }
    after_children(entry, node, resumed_count_ > before);
  }

  /// Makes an idle node lead to its child, for a running node that has moved there.
  void lead(const CompiledNode& parent, const CompiledNode& child) {
    if (!parent.has_mark() || words_[parent.word] != 0) return;
    std::uint32_t* own = words_ + parent.word;
    const std::uint32_t index = index_in(parent, child);
    const Children children = info(parent.kind).children;
    own[0] =
        children == Children::in_turn ? index + 1 : (children == Children::sides && index >= parent.then_count ? 2 : 1);
    for (std::uint32_t i = 0; parent.has_order() && i < parent.children.size(); ++i) own[words::children + i] = i;
    for (const StateField& field : info(parent.kind).state) {
      if (field.holds == StateField::Holds::deadline)
        store_field(parent, field, Inside::core(agent_).time + parent.amount);
      if (field.holds == StateField::Holds::duration) store_field(parent, field, parent.amount);
    }
  }

  /// A node with an id still stands under another parent, if nothing else that is running is in the way.
  SUTRA_NOINLINE void adopt(SavedNode& entry) {
    const Matcher::Chain* found = matcher_.find_by_id(entry, top_);
    if (found == nullptr) return;
    const Matcher::Chain& chain = *found;
    const CompiledNode& node = *chain.back();
    bool room = node.can_run && (!node.has_mark() || words_[node.word] == 0);
    for (std::size_t i = 0; i + 1 < chain.size() && room; ++i) {
      const CompiledNode& parent = *chain[i];
      // A `finally` must not clean up after a start that it did not see.
      const bool needs_start =
          parent.kind == NodeKind::finally || (parent.term != nullptr && !info(parent.kind).state.empty());
      room = leads_to(parent, *chain[i + 1]) || (parent.can_run && words_[parent.word] == 0 && !needs_start);
    }
    if (node.can_run && !room) return;
    const std::size_t before = resumed_count_;
    carry_on(entry, node, room);
    for (std::size_t i = 0; i + 1 < chain.size() && resumed_count_ > before; ++i) lead(*chain[i], *chain[i + 1]);
  }

  void settle(Entries entries) {
    for (SavedNode& entry : entries) {
      if (!entry.seen || (entry.running && !entry.resumed)) adopt(entry);
      if (entry.running && !entry.resumed && entry.json != nullptr) {
        const std::string_view kind = text_at(*entry.json, "kind");
        if (kind == "task" || kind == "wait" || kind == "await" || kind == "finally") lost(entry.json, kind);
      }
      settle(entry.children);
      settle(entry.otherwise);
    }
  }

  void list(Entries entries, CompiledNodes old, CompiledNodes nodes) {
    if (entries.empty()) return;
    top_ = nodes;
    matcher_.match(entries, old, nodes, top_);
    for (SavedNode& entry : entries) {
      if (entry.successor != nullptr) carry_on(entry, *entry.successor, true);
    }
    settle(entries);
  }

  // Blocks

  void attached(const SavedBlock& entry) {
    const CompiledBlock* found = matcher_.find_attachable(entry);
    const auto& used = program_.root.use;
    const bool taken = std::any_of(used.begin(), used.end(), [&](const CompiledBlock& each) {
      return each.id == entry.id && words_[each.word] != block_detached;
    });
    if (found == nullptr || taken || !same_class(entry, *found) || !entry.entry) return lost(entry.json, "behavior");
    auto& all = heap_of(agent_).attached;
    Instance& instance = all.emplace_back(Instance{static_cast<std::uint32_t>(all.size() + 1), found,
                                                   std::string(entry.id), std::vector<std::uint32_t>(found->end_word)});
    const Override words(words_, instance.words.data());
    const Override key(instance_, instance.key);
    const Override old_key(old_instance_, entry.instance);
    behavior(entry, *found);
  }

  static bool same_class(const SavedBlock& entry, const CompiledBlock& behavior) {
    // A C++ behavior takes its options once, when it is made.
    return entry.native == (behavior.native != nullptr) &&
           (!entry.native || entry.options_text == behavior.options_text);
  }

  SUTRA_NOINLINE void restore_options(const SavedBlock& entry, const CompiledBlock& restored) {
    // Options that were edited are computed anew.
    if (entry.options_text != restored.options_text) return;
    const Slot slot{instance_, restored.word};
    if (entry.live != nullptr) {
      from_.carried->moves.emplace_back(Slot{old_instance_, entry.live->word}, slot);
      return;
    }
    Arena arena;
    std::optional<Cell> options;
    if (const Syntax* plain = entry.json->find("options")) options = constant_of(*plain, arena);
    if (const Syntax* with_handles = entry.json->find("exactOptions");
        with_handles != nullptr && !(options = exact(*with_handles, arena)))
      report_damage(from_.save->with(*with_handles), "these options hold a handle that the game has not bound",
                    *from_.report);
    if (options) {
      Held& held = hold(agent_, slot);
      held.options = KeptValue(*options);
      if (restored.native != nullptr) held.behavior = OwnedBehavior(*restored.native, Value(held.options.cell()));
      if (const Syntax* own = restored.native != nullptr ? entry.json->find("own") : nullptr)
        held.behavior.get()->restore(Value(constant_of(*own, arena)));
    }
  }

  void behavior(const SavedBlock& entry, const CompiledBlock& restored) {
    store_time(words_ + restored.word + words::until, entry.until + 1);
    restore_options(entry, restored);
    block(entry, restored);
  }

  void restore_history(const SavedBlock& entry, const CompiledBlock& top) {
    std::map<std::string_view, std::string_view> last;
    for (const SavedBlock::History& each : entry.history) last[each.machine] = each.state;
    for (const CompiledBlock* machine : top.with_history) {
      const auto found = last.find(history_key(*machine));
      if (const CompiledBlock* state = found != last.end() ? find_own_state(*machine, found->second) : nullptr)
        words_[machine->history_word] = state->state_index() + 1;
    }
  }

  SUTRA_NOINLINE void own_lists(const SavedBlock& entry, const CompiledBlock& restored) {
    for (const Phase phase : all_phases)
      list(entry.lists[phase], entry.live != nullptr ? entry.live->lists[phase] : CompiledNodes(),
           restored.lists[phase]);
    for (std::size_t i = 0; i < entry.handlers.size(); ++i) {
      if (entry.handlers[i].nodes.empty()) continue;
      const auto found = std::find_if(
          restored.handlers.begin(), restored.handlers.end(),
          [&](const CompiledHandler& each) { return !each.native && each.name == entry.handlers[i].event; });
      if (found != restored.handlers.end())
        list(entry.handlers[i].nodes, entry.live != nullptr ? entry.live->handlers[i].nodes : CompiledNodes(),
             found->nodes);
    }
    keep(entry.variables, restored.variables);
    if (!entry.history.empty()) restore_history(entry, restored);
    if (program_.plain || !entry.entry) return;
    // Only an exception leaves a block half exited, and only then does the next call finish that.
    const bool interrupted = Inside::core(agent_).phase != AgentPhase::restored;
    words_[restored.word] = std::clamp(*entry.entry, block_first_entry, interrupted ? block_exiting : block_last_entry);
    if (entry.live != nullptr) from_.carried->blocks.push_back({old_instance_, entry.live->word});
  }

  void block(const SavedBlock& entry, const CompiledBlock& restored) {
    own_lists(entry, restored);
    for (const SavedBlock& used : entry.use) {
      const auto found = std::find_if(restored.use.begin(), restored.use.end(), [&](const CompiledBlock& each) {
        return each.id == used.id && each.name == used.name && words_[each.word] == 0;
      });
      if (found != restored.use.end() && used.detached)
        words_[found->word] = block_detached;
      else if (found != restored.use.end() && same_class(used, *found))
        behavior(used, *found);
      else if (!used.detached)
        lost(used.json, "behavior");
    }
    if (const CompiledBlock* state = entry.state != nullptr ? enter_state(*entry.state, restored) : nullptr)
      block(*entry.state, *state);
  }

  SUTRA_NOINLINE const CompiledBlock* enter_state(const SavedBlock& entry, const CompiledBlock& machine) {
    const CompiledBlock* state = find_own_state(machine, entry.name);
    if (state == nullptr) {
      lost(entry.json, "state");
      return nullptr;
    }
    words_[machine.machine_word + words::state] = state->state_index() + 1;
    if (machine.history_word != no_word) words_[machine.history_word] = state->state_index() + 1;
    if (machine.notes_endings) words_[machine.machine_word + words::ended] = entry.ended;
    store_time(words_ + machine.machine_word + words::entered,
               entry.entered != SavedNode::absent ? entry.entered : missing(entry.json, "entered"));
    for (const SavedBlock::Time& time : entry.after) {
      const auto found =
          std::find_if(state->transitions.begin(), state->transitions.end(), [&](const CompiledTransition* each) {
            return each->computed_after != nullptr && machine.states[each->to].name == time.to &&
                   load_time(words_ + each->after_word) == 0;
          });
      if (found != state->transitions.end()) store_time(words_ + (*found)->after_word, time.duration + 1);
    }
    return state;
  }

  const CompiledProgram& program_;
  Matcher& matcher_;
  Origins from_;
  Agent& agent_;
  std::uint32_t* words_;
  std::uint32_t instance_ = 0;
  std::uint32_t old_instance_ = 0;
  CompiledNodes top_;  // The block's list that is being restored.
  std::size_t resumed_count_ = 0;
};

}  // namespace

void share_cooldown(Agent& agent, std::string_view name, std::int64_t ready) {
  const auto& shared = Inside::program(agent)->shared_cooldowns;
  if (const auto found = shared.find(name); found != shared.end()) store_time(root_words(agent) + found->second, ready);
}

std::uint32_t relist_modifiers(Agent& agent) {
  struct Entered {
    std::uint32_t entry;
    const CompiledBlock* block;
    std::uint32_t instance;
  };
  std::vector<Entered> modifying;
  std::uint32_t last = 0;
  each_active_block(agent, [&](const CompiledBlock& block, const Instance* instance) {
    const std::uint32_t entry = (instance != nullptr ? instance->words.data() : root_words(agent))[block.word];
    if (entry != block_exiting) last = std::max(last, entry);
    if (block.lists_modifiers) modifying.push_back({entry, &block, instance != nullptr ? instance->key : 0});
  });
  if (AgentHeap* heap = Inside::heap(agent)) heap->modifiers.clear();
  if (modifying.size() > 1)
    std::stable_sort(modifying.begin(), modifying.end(),
                     [](const Entered& a, const Entered& b) { return a.entry < b.entry; });
  for (const Entered& each : modifying) add_modifiers(agent, *Inside::program(agent), *each.block, each.instance);
  return last;
}

Agent restore_live(Snapshot& snapshot, const CompiledProgram& program, Matcher& matcher, const Agent& old,
                   Carried& carried) {
  Agent agent = blank_agent(program);
  Restorer(program, matcher, {.old = &old, .carried = &carried}, agent).restore(snapshot);
  return agent;
}

Agent restore_save(const JsonRef& save, const CompiledProgram& program, Report& report) {
  Arena arena;
  Matcher matcher(nullptr, program);
  Agent agent = blank_agent(program);
  Restorer(program, matcher, {.save = &save, .report = &report}, agent).restore(read_snapshot(*save, arena));
  return agent;
}

}  // namespace sutra::detail
