#include "runtime/agent/relocation.hpp"

#include "runtime/agent/attributes.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

class Relocation {
 public:
  Relocation(Agent& agent, std::span<const PoolMove> moves) : agent_(agent), moves_(moves) {}

  /// What leads to an entry is mended before what is inside that entry.
  void run() const {
    follow(Inside::memory(agent_)->attached);
    follow(Inside::memory(agent_)->modifiers);
    for (ActiveModifier& modifier : ModifierList::of(agent_)) follow(modifier.instance);
    follow_block(Inside::program(agent_)->root, root_words(agent_));
    for (PoolOffset& key : AttachedList::of(agent_)) {
      follow(key);
      const Instance instance(agent_, key);
      follow_block(*instance.block, instance.words);
    }
    for (const PoolMove& move : moves_) {
      if (pool_entry(agent_, move.to).kind() != PoolEntry::promise) continue;
      Slot& task = pool_entry(agent_, move.to).data<HeldPromise>()->task;
      follow(task.instance);
      words_of(agent_, task.instance)[task.word] = move.to;
    }
    if (AgentExtras* extras = find_extras(agent_)) {
      for (BehaviorObject& object : extras->objects) follow(object.slot.instance);
      // A streak may outlast its behavior.
      std::erase_if(extras->streaks, [this](const Streak& each) { return is_gone(each.task.instance); });
      for (Streak& streak : extras->streaks) follow(streak.task.instance);
    }
  }

 private:
  [[nodiscard]] const PoolMove* find(PoolOffset offset) const {
    const auto found = std::partition_point(moves_.begin(), moves_.end(),
                                            [offset](const PoolMove& move) { return move.from < offset; });
    return found != moves_.end() && found->from == offset ? &*found : nullptr;
  }

  [[nodiscard]] bool is_gone(PoolOffset offset) const { return offset != 0 && find(offset) == nullptr; }

  void follow(PoolOffset& offset) const {
    if (const PoolMove* move = find(offset)) offset = move->to;
  }

  void follow_variable(std::uint32_t& word) const {
    if (!is_in_pool(word)) return;
    PoolOffset offset = offset_in(word);
    follow(offset);
    word = word_for(holding_of(word), offset);
  }

  /// The block need not be active: its words are then 0. Only states share theirs.
  void follow_block(const CompiledBlock& block, std::uint32_t* words) const {
    const auto follow_nodes = [&](const CompiledBlock& owner) {
      for (const std::uint32_t word : owner.node_variable_words) follow_variable(words[word]);
    };
    if (block.is_behavior()) follow(words[block.word + words::options]);
    for (const CompiledVariable& variable : block.variables) follow_variable(words[variable.word]);
    if (!block.lasts) follow_nodes(block);
    for (const CompiledBlock* lasting : block.lasting) follow_nodes(*lasting);
    for (const CompiledBlock& used : block.use) follow_block(used, words);
    if (const CompiledBlock* state = current_state(block, words)) follow_block(*state, words);
  }

  Agent& agent_;
  std::span<const PoolMove> moves_;
};

}  // namespace

void relocate(Agent& agent, std::span<const PoolMove> moves) noexcept { Relocation(agent, moves).run(); }

}  // namespace sutra::detail
