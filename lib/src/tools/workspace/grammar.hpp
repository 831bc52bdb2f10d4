// What each value of a rule or scenario file stands for, by its place alone. The reader leaves out what is wrong, and
// an editor has most to say exactly there, so the workspace goes by this and asks the Document only what names mean.
#pragma once

#include "language/words.hpp"
#include "syntax/json_tree.hpp"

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
  stand_in,
  expected_event,
  final,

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
  warning_code,

  rules,        // A block, nodes or a file, until the value says which.
  expectation,  // The same for the forms of an expected event.
  expectations,
  declaration,  // A `customFunction`.
};

[[nodiscard]] constexpr bool has_fixed_keys(Construct is) { return is >= Construct::block && is <= Construct::final; }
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

/// Whether this kind of expected event is about a task.
[[nodiscard]] constexpr bool is_of_task(std::string_view kind) {
  return kind == "start" || kind == "success" || kind == "failure" || kind == "halt";
}

/// A value and what it stands for.
struct Piece {
  const Syntax* syntax = nullptr;
  Construct is = Construct::note;

  const Syntax* operator->() const { return syntax; }
  /// What belongs under this key, or with no key in this list, before there is a value to say more.
  [[nodiscard]] Construct expects(std::string_view key = {}) const;
  [[nodiscard]] Piece child(const Syntax& item) const;
  /// The member with this key of the format, which may be in any letter case. Null if there is none.
  [[nodiscard]] const Syntax* member(std::string_view key) const;
  /// That member's text, if it is a string.
  [[nodiscard]] std::string_view text(std::string_view key) const;
};

[[nodiscard]] Piece piece_of(const Syntax& value, Construct expected);
/// `note` for a file that holds neither rules nor scenarios, such as a vocabulary.
[[nodiscard]] Piece root_piece(const Source& source);
/// From the root inwards, as `values_around` gives them.
[[nodiscard]] std::vector<Piece> pieces_around(const Source& source, std::uint32_t offset);

/// Calls `visit(piece)` for the piece and all inside it, but for what is inside one where that gives false.
template <class F>
void each_piece(Piece piece, const F& visit) {
  if (!visit(piece)) return;
  for (const Syntax& item : piece->items()) each_piece(piece.child(item), visit);
}

}  // namespace sutra::detail
