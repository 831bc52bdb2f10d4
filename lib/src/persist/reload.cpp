// Moves live agents over to other rules.
#include "persist/reload.hpp"

#include <algorithm>

#include "persist/restore.hpp"
#include "runtime/agent/blocks.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

/// Where the words mean the same under both, the agent only has to point at the new rules.
bool try_repointing(Agent& agent, const CompiledProgram& target, Matcher& matcher) {
  const CompiledProgram& own = *Inside::program(agent);
  const auto attached = attached_to(agent);
  const auto stands = [&](const Instance& each) { return matcher.has_same_layout(*each.block); };
  if (!matcher.has_same_layout(own.root) || !std::all_of(attached.begin(), attached.end(), stands)) return false;
  for (Instance& instance : attached) instance.block = matcher.find_attachable(*instance.block);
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
  std::sort(carried.blocks.begin(), carried.blocks.end());
  run.program->plain ? sweep(run, run.program->root.lists[Phase::tree]) : retire_root(run, carried.blocks);
}

void copy_memory(const Agent& old, Agent& moved, const Carried& carried) {
  for (const Carried::Variable& each : carried.variables) {
    PointRoom room;
    store_variable(moved, each.instance, *each.to, read_variable(old, each.old_instance, *each.from, &room),
                   kept_type(old, each.old_instance, *each.from));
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
    copy_memory(agent, moved, carried);
    for (const auto& [from, to] : carried.moves) {
      if (Held* held = find_held(agent, from)) (hold(moved, to) = std::move(*held)).slot = to;
    }
    // The hooks that ran meanwhile may have drawn random numbers, or asked for a stop.
    AgentCore& core = Inside::core(agent);
    core.words = Inside::core(moved).words;
    core.spilled = Inside::core(moved).spilled;
    core.attached = Attached::unknown;
    std::swap(Inside::program(agent), Inside::program(moved));
    std::swap(Inside::heap(agent), Inside::heap(moved));
    if (core.watched) heap_of(agent).watcher.link = Inside::heap(moved)->watcher.link;

    carried.nodes.clear();
    carried.blocks.clear();
    carried.moves.clear();
    carried.variables.clear();
    spare_ = std::move(carried);
  }

  std::vector<Known> known_;
  Carried spare_;
};

}  // namespace

std::unique_ptr<Migrator> make_migrator() { return std::make_unique<Reloader>(); }

}  // namespace sutra::detail
