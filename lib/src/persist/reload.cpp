// Moves live agents over to other rules.
#include "persist/reload.hpp"

#include <algorithm>

#include "persist/restore.hpp"
#include "runtime/agent/blocks.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/agent/options.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

/// Where the words mean the same under both, the agent only has to point at the new rules.
bool try_repointing(Agent& agent, const CompiledProgram& target, Matcher& matcher) {
  const CompiledProgram& own = *Inside::program(agent);
  const auto attached = AttachedList::of(agent);
  const auto stands = [&](PoolOffset key) { return matcher.has_same_layout(*Instance(agent, key).block); };
  if (!matcher.has_same_layout(own.root) || !std::all_of(attached.begin(), attached.end(), stands)) return false;
  for (const PoolOffset key : attached)
    pool_entry(agent, key).note = matcher.find_attachable(*Instance(agent, key).block)->index;
  const bool edited = own.document != target.document;
  retain(&target);
  release(std::exchange(Inside::program(agent), &target));
  if (target.plain) return true;
  const std::uint32_t last_entry = relist_modifiers(agent);
  if (edited) root_words(agent)[target.root.word + words::entries] = last_entry;
  return true;
}

/// Halts and exits all that is not carried over.
void retire(Run& run, Carried& carried) {
  // The nodes that stand are hidden from the halts, and must be there again if a hook throws.
  const auto marks = run.scratch.make_array<std::uint32_t>(carried.nodes.size());
  const auto mark = [&](std::size_t i) -> std::uint32_t& {
    return words_of(*run.agent, carried.nodes[i].instance)[carried.nodes[i].word];
  };
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = std::exchange(mark(i), 0);
  const Finally show_again([&] {
    for (std::size_t i = 0; i < marks.size(); ++i) mark(i) = marks[i];
  });
  const Override keeps_variables(run.keeps_variables, true);
  std::sort(carried.blocks.begin(), carried.blocks.end());
  run.program->plain ? sweep(run, run.program->root.lists[Phase::tree]) : retire_root(run, carried.blocks);
}

void take_over(Agent& old, Agent& moved, const Carried& carried, Arena& arena) {
  for (const auto& each : carried.variables) {
    store_variable(moved, each.instance, *each.to, read_variable(old, each.old_instance, *each.from, arena),
                   kept_type(old, each.old_instance, *each.from));
  }
  for (const auto& [from, to] : carried.promises)
    give_promise(moved, to, *find_promise(old, words_of(old, from.instance)[from.word]));
  for (const auto& each : carried.options) {
    if (BehaviorObject* object = find_object(old, {each.old_instance, each.from->word}))
      put_object(moved, {{each.instance, each.to->word}, object->options, std::move(object->behavior)});
    else if (const Cell options = options_of(old, each.old_instance, *each.from, arena); options.tag != Tag::missing)
      set_options(moved, each.instance, *each.to, options);
  }
  for (const auto& [name, word] : Inside::program(old)->shared_cooldowns)
    share_cooldown(moved, name, load_time(root_words(old) + word));
}

class Reloader final : public Migrator {
 public:
  void migrate(Run& run, const CompiledProgram& target) override {
    Agent& agent = *run.agent;
    Matcher& matcher = matcher_for(*Inside::program(agent), target);
    if (!try_repointing(agent, target, matcher)) carry_over(run, target, matcher);
    // An exit hook's requests name the old rules' blocks, and a goto's asker has ended in any case.
    run.queue.drop_gotos();
  }

 private:
  struct Known {
    std::shared_ptr<const Lineage> lineage;
    std::uint64_t from;
    std::uint64_t to;
    std::unique_ptr<Matcher> matcher;
  };

  /// A cached matcher is used only while both its programs are alive, so it holds no reference to them.
  Matcher& matcher_for(const CompiledProgram& own, const CompiledProgram& target) {
    constexpr std::size_t most_known = 8;
    for (const Known& known : known_) {
      if (known.from == own.serial && known.to == target.serial && known.lineage == own.lineage) return *known.matcher;
    }
    if (known_.size() == most_known) known_.pop_back();
    return *known_
                .insert(known_.begin(),
                        {own.lineage, own.serial, target.serial, std::make_unique<Matcher>(&own, target)})
                ->matcher;
  }

  void carry_over(Run& run, const CompiledProgram& target, Matcher& matcher) {
    Agent& agent = *run.agent;
    const ArenaScope scope(run.scratch);
    // The spare lists are taken out while in use, as a hook below may move another agent.
    Carried carried = std::exchange(spare_, {});
    Snapshot snapshot = take_snapshot(agent, run.scratch);
    Agent moved = restore_live(snapshot, target, matcher, agent, carried);
    retire(run, carried);
    take_over(agent, moved, carried, run.scratch);
    // The hooks that ran meanwhile may have drawn random numbers, or asked for a stop.
    AgentCore& core = Inside::core(agent);
    core.words = Inside::core(moved).words;
    core.spilled = Inside::core(moved).spilled;
    core.untidy = Inside::core(moved).untidy;
    if (core.watched) extras_of(moved).watcher.link = find_extras(agent)->watcher.link;
    std::swap(Inside::program(agent), Inside::program(moved));
    std::swap(Inside::memory(agent), Inside::memory(moved));
    carried.nodes.clear();
    carried.blocks.clear();
    carried.promises.clear();
    carried.options.clear();
    carried.variables.clear();
    spare_ = std::move(carried);
  }

  std::vector<Known> known_;
  Carried spare_;
};

}  // namespace

std::unique_ptr<Migrator> make_migrator() { return std::make_unique<Reloader>(); }

}  // namespace sutra::detail
