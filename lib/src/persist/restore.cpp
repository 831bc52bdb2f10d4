// An agent from a snapshot: its clock, and its active blocks. Their nodes are in restore_nodes.cpp.
#include "persist/restore.hpp"

#include <algorithm>
#include <map>

#include "persist/restore_context.hpp"
#include "persist/save_format.hpp"
#include "runtime/agent/attributes.hpp"
#include "runtime/agent/options.hpp"

namespace sutra::detail {
namespace {

class BlockRestorer {
 public:
  BlockRestorer(const CompiledProgram& program, Matcher& matcher, Origins from, Agent& into)
      : context_{program, matcher, from, into, root_words(into)} {}

  void restore(const Snapshot& snapshot) {
    AgentCore& core = Inside::core(context_.agent);
    core.time = snapshot.core.time;
    core.ticks = snapshot.core.ticks;
    core.dt = snapshot.core.dt;
    core.random = snapshot.core.random;
    core.phase = context_.from.old != nullptr ? AgentPhase::restored : snapshot.core.phase;
    if (snapshot.root == nullptr) return;
    block(*snapshot.root, context_.program.root);
    for (const SavedBlock& entry : snapshot.attached) attached(entry);
    for (const Snapshot::Cooldown& cooldown : snapshot.cooldowns)
      share_cooldown(context_.agent, cooldown.name, cooldown.ready);
    Arena arena;
    Cell announced = make_object(snapshot.attributes);
    if (context_.from.save != nullptr) {
      note_dropped_tasks(context_, snapshot);
      announced = context_.value_at(**context_.from.save, "exactAttributes", "attributes", arena).value_or(Cell());
    }
    for (const CompiledAttribute& attribute : context_.program.attributes) {
      const Cell value = quick_member_of(announced, attribute.name);
      store_announced(context_.words + attribute.word, value.tag < Tag::string ? value : Cell());
    }
    if (!context_.program.plain)
      context_.words[context_.program.root.word + words::entries] = relist_modifiers(context_.agent);
  }

 private:
  void attached(const SavedBlock& entry) {
    const CompiledBlock* found = context_.matcher.find_attachable(entry);
    const auto& used = context_.program.root.use;
    const bool taken = std::any_of(used.begin(), used.end(), [&](const CompiledBlock& each) {
      return each.id == entry.id && context_.words[each.word] != block_detached;
    });
    if (found == nullptr || taken || !same_class(entry, *found) || !entry.entry)
      return context_.lost(entry.json, "behavior");
    const Instance instance = add_instance(context_.agent, *found, entry.id);
    const Override words(context_.words, instance.words);
    const Override key(context_.instance, instance.key);
    const Override old_key(context_.old_instance, entry.instance);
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
    if (entry.live != nullptr) {
      context_.from.carried->options.push_back({entry.live, &restored, context_.old_instance, context_.instance});
      return;
    }
    Arena arena;
    const auto options = context_.value_at(*entry.json, "exactOptions", "options", arena);
    const auto own = context_.value_at(*entry.json, "exactOwn", "own", arena);
    if (!options || !own)
      return report_damage(context_.from.save->with(*entry.json),
                           "this behavior holds a handle that the game has not bound", *context_.from.report);
    if (options->tag == Tag::missing) return;
    set_options(context_.agent, context_.instance, restored, *options);
    if (restored.native == nullptr) return;
    BehaviorObject& held = *find_object(context_.agent, {context_.instance, restored.word});
    // What the class cannot read is an error of the restore.
    EventSink sink{.error = [this](Diagnostic error) { context_.from.report->add(std::move(error)); }};
    Run run(sink);
    const EventSite site{.program = &context_.program,
                         .name = entry.name,
                         .where = where(context_.from.save->with(*entry.json), nullptr)};
    held.behavior = OwnedBehavior(*restored.native, Value(held.options.cell(), &site, &run));
    if (own->tag != Tag::missing) held.behavior.get()->restore(Value(*own, &site, &run));
  }

  void behavior(const SavedBlock& entry, const CompiledBlock& restored) {
    store_time(context_.words + restored.word + words::until, entry.until + 1);
    if (entry.until != SavedNode::absent) memory_of(context_.agent).next_expiry = 0;
    restore_options(entry, restored);
    block(entry, restored);
  }

  void restore_history(const SavedBlock& entry, const CompiledBlock& top) {
    std::map<std::string_view, std::string_view> last;
    for (const SavedBlock::History& each : entry.history) last[each.machine] = each.state;
    for (const CompiledBlock* machine : top.with_history) {
      const auto found = last.find(path_in_top(*machine));
      if (const CompiledBlock* state = found != last.end() ? find_own_state(*machine, found->second) : nullptr)
        context_.words[machine->history_word] = state->state_index() + 1;
    }
  }

  void restore_dormant(const SavedBlock& entry, const CompiledBlock& top) {
    std::map<std::string_view, const SavedBlock*> saved;
    for (const SavedBlock& each : entry.dormant) saved[each.id] = &each;
    for (const CompiledBlock* lasting : top.lasting) {
      if (const auto found = saved.extract(path_in_top(*lasting))) own_nodes(*found.mapped(), *lasting, false);
    }
    for (const auto& [path, gone] : saved) context_.lost(gone->json, "history");
  }

  SUTRA_NOINLINE void own_nodes(const SavedBlock& entry, const CompiledBlock& restored, bool may_run) {
    for (const Phase phase : all_phases)
      restore_nodes(context_, entry.lists[phase], entry.live != nullptr ? entry.live->lists[phase] : CompiledNodes(),
                    restored.lists[phase], may_run);
    for (std::size_t i = 0; i < entry.handlers.size(); ++i) {
      if (entry.handlers[i].nodes.empty()) continue;
      const auto found = std::find_if(
          restored.handlers.begin(), restored.handlers.end(),
          [&](const CompiledHandler& each) { return !each.native && each.name == entry.handlers[i].event; });
      if (found != restored.handlers.end())
        restore_nodes(context_, entry.handlers[i].nodes,
                      entry.live != nullptr ? entry.live->handlers[i].nodes : CompiledNodes(), found->nodes, may_run);
    }
  }

  SUTRA_NOINLINE void own_lists(const SavedBlock& entry, const CompiledBlock& restored) {
    if (!entry.dormant.empty()) restore_dormant(entry, restored);
    own_nodes(entry, restored, true);
    context_.keep_variables(entry.variables, restored.variables);
    if (!entry.history.empty()) restore_history(entry, restored);
    if (context_.program.plain || !entry.entry) return;
    // Only an exception leaves a block half exited, and only then does the next call finish that.
    const bool interrupted = Inside::core(context_.agent).phase != AgentPhase::restored;
    context_.words[restored.word] =
        std::clamp(*entry.entry, block_first_entry, interrupted ? block_exiting : block_last_entry);
    if (entry.live != nullptr) context_.from.carried->blocks.push_back({context_.old_instance, entry.live->word});
  }

  void block(const SavedBlock& entry, const CompiledBlock& restored) {
    own_lists(entry, restored);
    for (const SavedBlock& used : entry.use) {
      const auto found = std::find_if(restored.use.begin(), restored.use.end(), [&](const CompiledBlock& each) {
        return each.id == used.id && each.name == used.name && context_.words[each.word] == 0;
      });
      if (found != restored.use.end() && used.detached)
        context_.words[found->word] = block_detached;
      else if (found != restored.use.end() && same_class(used, *found))
        behavior(used, *found);
      else if (!used.detached)
        context_.lost(used.json, "behavior");
    }
    if (const CompiledBlock* state = entry.state != nullptr ? enter_state(*entry.state, restored) : nullptr)
      block(*entry.state, *state);
  }

  SUTRA_NOINLINE const CompiledBlock* enter_state(const SavedBlock& entry, const CompiledBlock& machine) {
    const CompiledBlock* state = find_own_state(machine, entry.name);
    if (state == nullptr) {
      context_.lost(entry.json, "state");
      return nullptr;
    }
    context_.words[machine.machine_word + words::state] = state->state_index() + 1;
    if (machine.history_word != no_word) context_.words[machine.history_word] = state->state_index() + 1;
    if (machine.notes_endings) context_.words[machine.machine_word + words::ended] = entry.ended;
    store_time(context_.words + machine.machine_word + words::entered,
               entry.entered != SavedNode::absent ? entry.entered : context_.missing(entry.json, "entered"));
    for (const SavedBlock::Time& time : entry.after) {
      const auto found =
          std::find_if(state->transitions.begin(), state->transitions.end(), [&](const CompiledTransition* each) {
            return each->computed_after != nullptr && machine.states[each->to].name == time.to &&
                   load_time(context_.words + each->after_word) == 0;
          });
      if (found != state->transitions.end()) store_time(context_.words + (*found)->after_word, time.duration + 1);
    }
    return state;
  }

  RestoreContext context_;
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
    const std::uint32_t entry = (instance != nullptr ? instance->words : root_words(agent))[block.word];
    if (entry != block_exiting) last = std::max(last, entry);
    if (block.lists_modifiers) modifying.push_back({entry, &block, instance != nullptr ? instance->key : 0});
  });
  invalidate_attributes(agent);
  ModifierList::erase_if(agent, [](ActiveModifier) { return true; });
  if (modifying.size() > 1)
    std::stable_sort(modifying.begin(), modifying.end(),
                     [](const Entered& a, const Entered& b) { return a.entry < b.entry; });
  for (const Entered& each : modifying) add_modifiers(agent, *each.block, each.instance);
  return last;
}

Agent restore_live(Snapshot& snapshot, const CompiledProgram& program, Matcher& matcher, const Agent& old,
                   Carried& carried) {
  Agent agent = blank_agent(program);
  BlockRestorer(program, matcher, {.old = &old, .carried = &carried}, agent).restore(snapshot);
  return agent;
}

Agent restore_save(const JsonRef& save, const CompiledProgram& program, Report& report) {
  Arena arena;
  Matcher matcher(nullptr, program);
  Agent agent = blank_agent(program);
  BlockRestorer(program, matcher, {.save = &save, .report = &report}, agent).restore(read_snapshot(*save, arena));
  if (Inside::core(agent).untidy) tidy(agent);
  return agent;
}

}  // namespace sutra::detail
