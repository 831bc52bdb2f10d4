#include "compile/layout.hpp"

#include "compile/attribute_caches.hpp"
#include "runtime/agent/memory.hpp"

namespace sutra::detail {
namespace {

using Storage = CompiledVariable::Storage;

/// The program is still being made.
template <class T>
T& placed(const T& part) {
  return const_cast<T&>(part);
}

std::size_t words_after_mark(const CompiledNode& node) {
  std::size_t words = 0;
  for (const StateField& field : info(node.kind).state) {
    // It is the last field, and is kept only from one tick of a running child to the next.
    if (field.holds != StateField::Holds::duration || node.can_run) words += field.words();
  }
  if (node.has_order() || info(node.kind).children == Children::together) words += node.children.size();
  return words + (node.task_state() != nullptr ? (node.task_state()->size + 3) / 4 : 0);
}

/// Of the root, or of an attachable behavior.
class TopLayout {
 public:
  TopLayout(CompiledProgram& program, std::uint32_t first_word)
      : program_(program), next_(first_word), most_(first_word) {}

  void place_root() {
    CompiledBlock& root = program_.root;
    place_inside(root);
    // The root's own words come last, so that rules with only a tree need none.
    if (!program_.plain) root.word = take(words::root_size);
    for (CompiledAttribute& attribute : program_.attributes) {
      const std::uint32_t base_size = attribute.cache == CompiledAttribute::Cache::by_field ? 1 : 2;
      attribute.word =
          take(words::attribute_size + (attribute.cache != CompiledAttribute::Cache::none ? base_size : 0));
    }
    finish(root);
    program_.word_count = root.end_word;
  }

  void place_attachable(CompiledBlock& behavior) {
    place_behavior(behavior);
    finish(behavior);
  }

 private:
  /// With `aligned`, word `ahead` of them lies on an eight-byte boundary.
  std::uint32_t take(std::size_t count, bool aligned = false, std::uint32_t ahead = 1) {
    const auto align = [&] { next_ += aligned ? (next_ + ahead) % 2 : 0; };
    auto taken = std::partition_point(lasting_.begin(), lasting_.end(),
                                      [this](const WordRange& range) { return range.end <= next_; });
    for (align(); taken != lasting_.end() && taken->first < next_ + count; align()) next_ = taken++->end;
    const std::uint32_t first = std::exchange(next_, next_ + static_cast<std::uint32_t>(count));
    most_ = std::max(most_, next_);
    return first;
  }

  void finish(CompiledBlock& top) {
    for (const CompiledBlock* machine : top.with_history) placed(*machine).history_word = take(1);
    top.lasting_words = program_.arena.copy_array(lasting_);
    top.has_variables_inside = top.has_variables_inside || !top.lasting.empty();
    top.end_word = next_;
  }

  void place(CompiledVariables variables) {
    for (const CompiledVariable& variable : variables) {
      const TypeInfo* type =
          variable.storage == Storage::structure ? program_.bindings.shapes[variable.shape].type : nullptr;
      const std::size_t size =
          type != nullptr ? 1 + (type->size + 3) / 4 : (variable.storage == Storage::cell ? words::cell_size : 1);
      const std::uint32_t before = variable.learns_type ? 1 : 0;
      placed(variable).word = take(before + size, type != nullptr && type->align > 4, before + 1) + before;
    }
  }

  void place(CompiledNodes nodes) {
    for (const CompiledNode& node : nodes) {
      if (node.word != no_word)
        placed(node).word =
            take(1 + words_after_mark(node), node.task_state() != nullptr && node.task_state()->align > 4);
      if (node.place_word != no_word) placed(node).place_word = take(1);
      if (node.then_word != no_word) placed(node).then_word = take(1);
      place(node.variables);
      for (const CompiledVariable& variable : node.variables) node_variables_.push_back(variable.word);
      place(node.children);
    }
  }

  void place_behavior(CompiledBlock& behavior) {
    const std::size_t cells = behavior.looks_up_options ? behavior.option_names.size() : 0;
    behavior.first_word = behavior.word = take(words::behavior_size + cells * words::cell_size);
    place_inside(behavior);
  }

  SUTRA_NOINLINE void place_own(CompiledBlock& block) {
    place(block.variables);
    for (const Phase phase : all_phases) place(block.lists[phase]);
    for (const CompiledHandler& handler : block.handlers) place(handler.nodes);
    block.has_variables_inside = !block.variables.empty() || !node_variables_.empty();
    block.node_variable_words = program_.arena.copy_array(std::exchange(node_variables_, {}));
    if (block.states.empty()) return;
    block.machine_word = take(words::machine_size + (block.notes_endings ? 1 : 0));
    for (const CompiledBlock& state : block.states) {
      placed(state).word = take(1);
      for (const CompiledTransition* transition : state.transitions) {
        if (transition->computed_after != nullptr && transition->after_word == unplaced_word)
          placed(*transition).after_word = take(2);
      }
    }
  }

  /// Only one state is active at a time, so apart from their marks they all have the same words. But one that lasts
  /// has words that no state has had, and that later ones step over.
  void place_inside(CompiledBlock& block) {
    place_own(block);
    for (const CompiledBlock& used : block.use) place_behavior(placed(used));
    const std::uint32_t shared = next_;
    std::uint32_t end = shared;
    for (const CompiledBlock& state : block.states) {
      placed(state).first_word = next_ = state.lasts ? most_ : shared;
      place_inside(placed(state));
      if (state.lasts && !block.lasts && state.end_word > state.first_word)
        lasting_.push_back({state.first_word, state.end_word});
      end = std::max(end, next_);
    }
    block.end_word = next_ = end;
  }

  CompiledProgram& program_;
  std::uint32_t next_;
  std::uint32_t most_;  // That any state has used.
  std::vector<WordRange> lasting_;
  std::vector<std::uint32_t> node_variables_;
};

/// What the first values of the variables that are always there will take.
std::size_t pool_at_spawn(const CompiledBlock& block) {
  std::size_t bytes = 0;
  for (const CompiledVariable& variable : block.variables) {
    const Term& first = *variable.first.value;
    if (first.is_constant() && first.value.tag >= Tag::string) bytes += bytes_to_keep(first.value);
  }
  for (const CompiledBlock& used : block.use) bytes += pool_at_spawn(used);
  return bytes;
}

}  // namespace

void lay_out_agent(CompiledProgram& program) {
  choose_caches(program);
  TopLayout(program, static_cast<std::uint32_t>(2 * program.shared_cooldowns.size())).place_root();
  for (CompiledBlock& behavior : program.attachable) TopLayout(program, 0).place_attachable(behavior);
  program.pool_bytes = static_cast<std::uint32_t>(std::min(pool_at_spawn(program.root), limits::value_bytes));
}

}  // namespace sutra::detail
