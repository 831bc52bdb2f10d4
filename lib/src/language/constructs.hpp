#pragma once
// What a value of a rule or scenario file can stand for. The grammar says which one belongs under each key.

#include <optional>

#include "language/words.hpp"

namespace sutra::detail {

/// A list of several has the construct of one: `node` is also a list of nodes.
enum class Construct : std::uint8_t {
  note,  // Anything else, such as a flag or a comment.

  // Objects whose keys are the format's.
  block,
  node,
  operation,
  computed,
  function,
  transition,
  use,
  modifier,
  attribute,
  scenario,
  step,
  send,
  attachment,
  detachment,
  stand_in,
  expected_event,
  check,

  // Objects whose keys are names. The first six are in the order of Table.
  conditions,
  maps,
  functions,
  subtrees,
  behaviors,
  values,
  variables,
  options,
  attributes,
  states,
  handlers,
  writes,
  given_options,
  outputs,
  slots,
  held_files,
  assumptions,
  stand_ins,
  live_attributes,
  root_variables,

  // Values, whose keys are fields.
  value,
  entity,
  game,
  data,
  given_outputs,

  // Strings.
  condition,
  expression,
  target,
  property,
  game_property,
  file,
  included_file,
  base_file,
  vocabulary_file,
  action_name,
  task_name,
  event_name,
  map_name,
  subtree_name,
  behavior_name,
  behavior_id,
  attribute_name,
  cooldown_name,
  slot_name,
  own_state,  // A state of the machine that it stands in, or a path from there.
  nearest_state,
  state_path,
  item_name,
  parameter,
  expected_name,
  node_path,
  words,  // Of an error.
  warning_code,

  rules,        // A block, nodes or a file, until the value says which.
  expectation,  // The same for the forms of an expected event.
  expectations,
  declaration,  // A `customFunction`.
};

[[nodiscard]] constexpr bool has_fixed_keys(Construct is) { return is >= Construct::block && is <= Construct::check; }
[[nodiscard]] constexpr bool has_named_keys(Construct is) {
  return is >= Construct::conditions && is <= Construct::root_variables;
}
[[nodiscard]] constexpr bool is_value(Construct is) { return is >= Construct::value && is <= Construct::given_outputs; }
[[nodiscard]] constexpr bool is_string(Construct is) {
  return is >= Construct::condition && is <= Construct::warning_code;
}
[[nodiscard]] constexpr bool names_file(Construct is) {
  return is >= Construct::file && is <= Construct::vocabulary_file;
}
[[nodiscard]] constexpr std::optional<Table> table_of(Construct is) {
  if (is < Construct::conditions || is > Construct::values) return std::nullopt;
  return static_cast<Table>(static_cast<int>(is) - static_cast<int>(Construct::conditions));
}

}  // namespace sutra::detail
