#include "runtime/agent/blocks.hpp"

#include <algorithm>

#include "runtime/agent/attributes.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/agent/options.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {
namespace {

/// Nothing after a run-time error.
std::optional<Cell> compute_options(Run& run, const Term* options, const Routine& routine) {
  if (options == nullptr) return Cell();
  if (options->is_constant()) return options->value;
  return execute_for_value(run, routine) == success ? std::optional(run.value) : std::nullopt;
}

/// Computes a behavior's options if they are not fixed, and makes its C++ object if it has one.
SUTRA_NOINLINE void prepare_behavior(Run& run, const CompiledBlock& block) {
  const ArenaScope scope(run.scratch);
  const Slot slot = run.slot(block.word);
  std::optional<Cell> given = options_of(*run.agent, run.instance, block, run.scratch);
  if (given->tag == Tag::missing)
    given = compute_options(run, block.given_options, run.code_of(block).given_options);
  else if (block.native == nullptr || find_object(*run.agent, slot)->behavior.get() != nullptr)
    return;
  invalidate_attributes(*run.agent);
  if (block.native == nullptr) return set_options(*run.agent, run.instance, block, given.value_or(make_object({})));
  const auto defaults =
      given ? compute_options(run, block.default_options, run.code_of(block).default_options) : std::nullopt;
  Cell options = defaults && is_object(*defaults) ? *defaults : make_object({});
  each_member(given.value_or(Cell()), [&](std::string_view key, Cell value) {
    options = with_value(options, {&key, 1}, value, run.scratch);
    return true;
  });
  const KeptValue merged(options);
  OwnedBehavior made(*block.native, Value(merged.cell(), nullptr, &run));
  put_object(*run.agent, {slot, merged, std::move(made)});
}

void give_defaults(Run& run, const CompiledBlock& block) {
  run_hook(run, run.code_of(block).fill_gaps);
  for (const CompiledBlock& used : block.use) {
    if (used.has_gaps_to_fill && run.words[used.word] != block_detached && !used.computes_options())
      give_defaults(run, used);
  }
}

void sweep_lists(Run& run, const CompiledBlock& block) {
  sweep(run, block.lists[Phase::tree]);
  sweep(run, block.lists[Phase::fixed]);
  if (run.code->cleanups.empty()) return;
  for (const Phase phase : {Phase::enter, Phase::exit}) sweep(run, block.lists[phase]);
  for (const CompiledHandler& handler : block.handlers) sweep(run, handler.nodes);
}

/// Calls `visit` for each active block inside this one, and `own` for itself, in the order of exit.
template <class Visit, class Own>
void in_exit_order(Run& run, const CompiledBlock& block, Visit visit, Own own) {
  if (const CompiledBlock* state = current_state(block, run.words); state != nullptr && is_active(*state, run.words))
    visit(*state);
  own();
  const auto attached = attached_to(*run.agent, block);
  for (auto key = attached.rbegin(); key != attached.rend(); ++key) {
    const Instance instance(*run.agent, *key);
    const InstanceScope inside(run, instance);
    if (is_active(*instance.block, run.words)) visit(*instance.block);
  }
  for (auto used = block.use.rbegin(); used != block.use.rend(); ++used) {
    if (is_active(*used, run.words)) visit(*used);
  }
}

void retire(Run& run, const CompiledBlock& block, std::span<const Slot> kept) {
  if (block.parent != nullptr && !std::binary_search(kept.begin(), kept.end(), run.slot(block.word)))
    return exit_block(run, block);
  in_exit_order(
      run, block, [&](const CompiledBlock& inner) { retire(run, inner, kept); }, [&] { sweep_lists(run, block); });
}

void sweep_block(Run& run, const CompiledBlock& block) {
  if (run.words[block.word] == block_exiting) return exit_block(run, block);
  in_exit_order(
      run, block, [&](const CompiledBlock& inner) { sweep_block(run, inner); }, [&] { sweep_lists(run, block); });
}

/// Of a block that has been left. One that lasts keeps what its nodes remember, until its top is left.
SUTRA_NOINLINE void end_variables_in(Run& run, const CompiledBlock& block) {
  const auto end_those_of_nodes = [&run](const CompiledBlock& owner) {
    for (const std::uint32_t word : owner.node_variable_words) end_variable(*run.agent, run.words + word);
  };
  for (const CompiledVariable& variable : block.variables) end_variable(*run.agent, run.words + variable.word);
  if (!block.lasts) end_those_of_nodes(block);
  for (const CompiledBlock* lasting : block.lasting) end_those_of_nodes(*lasting);
}

/// Of a block that has been left, in rules with a deep history.
SUTRA_NOINLINE void forget_what_passes(std::uint32_t* words, const CompiledBlock& block) {
  if (block.lasts) {
    for (const CompiledBlock& used : block.use) words[used.word] = 0;
    if (!block.states.empty()) words[block.machine_word + words::state] = 0;
    return;
  }
  const std::span<const WordRange> all = block.top->lasting_words;
  std::uint32_t from = block.first_word;
  auto kept = std::partition_point(all.begin(), all.end(), [from](const WordRange& each) { return each.end <= from; });
  for (; kept != all.end() && kept->first < block.end_word; from = kept++->end)
    std::fill(words + from, words + std::max(from, kept->first), 0);
  std::fill(words + std::min(from, block.end_word), words + block.end_word, 0);
}

}  // namespace

SUTRA_NOINLINE void run_hook(Run& run, const Routine& routine) { execute_any(run, routine); }

void call_behavior(Run& run, const CompiledBlock& block, Hook hook, std::uint32_t handler) {
  const BehaviorObject* held = find_object(*run.agent, run.slot(block.word));
  if (held == nullptr || held->behavior.get() == nullptr) return;
  run.queue.native = &block;
  run.json.forget();
  Message message(run, hook == Hook::event ? block.handlers[handler].name : std::string_view());
  held->behavior.get()->dispatch(hook, run, run.entity, run.game, run.core().dt, &message);
}

void enter_block(Run& run, const CompiledBlock& block, const CompiledBlock* goal) {
  const bool fresh = !is_active(block, run.words);
  if (block.native != nullptr || block.computes_options()) prepare_behavior(run, block);
  if (block.has_gaps_to_fill) give_defaults(run, block);
  if (fresh) {
    // The order of entry settles ties between modifiers.
    std::uint32_t& entries = root_words(*run.agent)[run.program->root.word + words::entries];
    run.words[block.word] = entries = std::clamp(entries + 1, block_first_entry, block_last_entry);
    if (!block.modifiers.empty()) add_modifiers(*run.agent, block, run.instance);
  }
  if (!block.variables.empty()) run_hook(run, run.code_of(block).variables);
  if (fresh && block.is_state()) notify(run, *block.site, EventKind::enter, run.queue.event);
  for (const CompiledBlock& used : block.use) {
    if (run.words[used.word] != block_detached) enter_block(run, used);
  }
  for (const PoolOffset key : attached_to(*run.agent, block)) {
    const Instance instance(*run.agent, key);
    const InstanceScope inside(run, instance);
    enter_block(run, *instance.block);
  }
  if (fresh) {
    if (block.native != nullptr) call_behavior(run, block, Hook::attached);
    if (!block.lists[Phase::enter].empty()) run_hook(run, run.code_of(block).lists[Phase::enter]);
  }
  if (const CompiledBlock* state = current_state(block, run.words))
    enter_block(run, *state);
  else if (!block.states.empty())
    enter_state(run, block, goal != &block ? goal : nullptr);
}

void exit_block(Run& run, const CompiledBlock& block) {
  in_exit_order(
      run, block, [&](const CompiledBlock& inner) { exit_block(run, inner); },
      [&] {
        sweep_lists(run, block);
        if (std::exchange(run.words[block.word], block_exiting) == block_exiting) return;
        if (block.is_state()) notify(run, *block.site, EventKind::exit, run.queue.event);
        if (!block.lists[Phase::exit].empty()) run_hook(run, run.code_of(block).lists[Phase::exit]);
        if (block.native != nullptr) call_behavior(run, block, Hook::detached);
      });
  if (!run.queue.empty()) run.queue.drop_gotos_of(block, run.instance);
  if (!block.modifiers.empty()) remove_modifiers(*run.agent, block, run.instance);
  if (block.is_behavior()) drop_options(*run.agent, run.instance, block);
  if (block.has_variables_inside) end_variables_in(run, block);
  // Its timers and cooldowns go with it.
  run.words[block.word] = 0;
  if (block.top->lasting_words.empty() || &block == block.top)
    std::fill(run.words + block.first_word, run.words + block.end_word, 0);
  else
    forget_what_passes(run.words, block);
}

void exit_root(Run& run) {
  if (is_active(run.program->root, run.words)) exit_block(run, run.program->root);
  forget_detached(*run.agent);
}

void retire_root(Run& run, std::span<const Slot> kept) { retire(run, run.program->root, kept); }

void sweep_root(Run& run) {
  if (run.program->plain) return sweep_lists(run, run.program->root);
  sweep_block(run, run.program->root);
}

}  // namespace sutra::detail
