#include "runtime/agent/options.hpp"

namespace sutra::detail {
namespace {

std::uint32_t word_of_option(const CompiledBlock& behavior, std::size_t index) {
  return behavior.word + words::behavior_size + static_cast<std::uint32_t>(index) * words::cell_size;
}

/// How many have a Cell.
std::size_t cell_count(const CompiledBlock& behavior) {
  return behavior.looks_up_options ? behavior.option_names.size() : 0;
}

std::size_t index_of(const CompiledBlock& behavior, std::string_view name) {
  const auto names = behavior.option_names;
  const auto found = std::lower_bound(names.begin(), names.end(), name);
  return found != names.end() && *found == name ? static_cast<std::size_t>(found - names.begin()) : SIZE_MAX;
}

Cell whole_object(const Agent& agent, PoolOffset instance, const CompiledBlock& behavior) {
  if (const PoolOffset kept = words_of(agent, instance)[behavior.word + words::options]) return kept_value(agent, kept);
  const BehaviorObject* object = behavior.native != nullptr ? find_object(agent, {instance, behavior.word}) : nullptr;
  return object != nullptr ? object->options.cell() : Cell();
}

}  // namespace

Cell options_of(const Agent& agent, PoolOffset instance, const CompiledBlock& behavior, Arena& arena) {
  const std::uint32_t* words = words_of(agent, instance);
  const auto given = arena.make_array<Member>(cell_count(behavior));
  std::size_t count = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto value = load_as<Cell>(words + word_of_option(behavior, i));
    if (value.tag != Tag::missing) given[count++] = {behavior.option_names[i], value};
  }
  return count > 0 ? make_object(given.first(count)) : whole_object(agent, instance, behavior);
}

void set_options(Agent& agent, PoolOffset instance, const CompiledBlock& behavior, Cell options) {
  if (behavior.native != nullptr) return put_object(agent, {{instance, behavior.word}, KeptValue(options)});
  std::uint32_t* words = words_of(agent, instance);
  const auto has_cell = [&behavior](const Member& each) { return index_of(behavior, each.key) < cell_count(behavior); };
  const bool in_cells = is_flat(options) && options.origin == Origin::other && options.size > 0 &&
                        std::all_of(members_of(options).begin(), members_of(options).end(), has_cell);
  PoolOffset& kept = words[behavior.word + words::options];
  if (in_cells)
    release(agent, std::exchange(kept, 0));
  else
    kept = keep_value(agent, kept, options);
  std::fill(words + word_of_option(behavior, 0), words + word_of_option(behavior, cell_count(behavior)), 0);
  for (const Member& each : in_cells ? members_of(options) : std::span<const Member>())
    store_as(words + word_of_option(behavior, index_of(behavior, each.key)), each.value);
}

void drop_options(Agent& agent, PoolOffset instance, const CompiledBlock& behavior) {
  std::uint32_t* words = words_of(agent, instance);
  release(agent, words[behavior.word + words::options]);
  std::fill(words + behavior.word + words::options, words + word_of_option(behavior, cell_count(behavior)), 0);
  if (behavior.native != nullptr) drop_object(agent, {instance, behavior.word});
}

std::uint32_t option_word(const Term& option) {
  const auto& behavior = option.as<CompiledBlock>();
  return word_of_option(behavior, index_of(behavior, option.value.text()));
}

Cell larger_option(const Agent& agent, PoolOffset instance, const Term& option) {
  return quick_member_of(whole_object(agent, instance, option.as<CompiledBlock>()), option.value.text());
}

}  // namespace sutra::detail
