#pragma once
// Every key of a rule or scenario file: where it may stand, its shape, what its text names, its first value and what it
// is for. The readers, the language server, the editor's forms and the schema files all follow from these rows.

#include "base/spelling.hpp"
#include "language/constructs.hpp"
#include "language/keys.hpp"
#include "language/nodes.hpp"
#include "syntax/json_tree.hpp"

namespace sutra::detail {

/// What a key's value must be.
enum class Expects : std::uint8_t {
  anything,
  text,
  name,
  names,
  chosen_name,  // A name, or an expression that gives one.
  flag,
  yes,
  choice,
  integer,
  whole,     // 0 or more, and never computed.
  duration,  // The same, with a fraction.
  number,
  count,
  seconds,
  weights,
  quorum,
  formula,
  items,
  object,
  writes,
  outputs,
  // The parts of these are judged one by one, as what the key `holds`.
  nodes,
  one,
  some,  // One, or a list.
  list,
  table,
};

/// What a block is for.
enum class Role : std::uint8_t { root, subtree, behavior, state };

/// What comes of a block's key in a block that it is not for.
enum class Astray : std::uint8_t { kept, ignored, refused };

struct KeyRow {
  std::string_view word;
  Expects shape = Expects::anything;
  Construct holds = Construct::note;
  Key key = Key::none;         // What a Record keeps it as.
  std::string_view choices{};  // With | between them. All but true, false and digits are strings.
  std::string_view first{};    // What a new one begins as, unless that follows from its shape.
  bool needed = false;

  // Of a node
  NodeKind kind = NodeKind::none;   // The kind that it gives the node.
  SetOf<NodeKind> beside{};         // If there are any, it means something only to these kinds,
  SetOf<NodeKind> needed_by{};      // and these cannot do without it.
  NodeKind under = NodeKind::none;  // The kind of parent that reads it.
  std::string_view with{};          // A key that it means nothing without.

  // Of a block
  SetOf<Role> roles{Role::root, Role::subtree, Role::behavior, Role::state};
  Astray astray = Astray::kept;
  std::string_view home{};  // What to tell whoever has put it elsewhere.

  std::string_view description{};

  [[nodiscard]] bool suits(NodeKind node) const { return beside.empty() || beside.has(node); }
  /// Whether a string there is an expression.
  [[nodiscard]] bool takes_expression() const { return shape == Expects::formula || shape == Expects::items; }
  /// Its choices, as JSON.
  [[nodiscard]] std::vector<std::string> all_choices() const;
  /// As JSON.
  [[nodiscard]] std::string first_value() const;
};

/// Any object may have it.
inline constexpr KeyRow comment_row{.word = "comment",
                                    .description = "A note for people. It is kept and otherwise ignored."};

/// Of a transition, which has one of these at most.
[[nodiscard]] inline bool is_trigger(const KeyRow& row) {
  return row.word == "when" || row.key == Key::on || row.key == Key::after || row.key == Key::ended;
}

/// In the order in which an editor offers them. Empty unless the construct has fixed keys.
[[nodiscard]] std::span<const KeyRow> rows_of(Construct object);
[[nodiscard]] const Names& words_of(Construct object);
/// Null if there is none. In a node a word may have two rows, and then the node's kind decides.
[[nodiscard]] const KeyRow* find_row(Construct object, std::string_view word, NodeKind kind = NodeKind::none);
/// The same for a key of this very object, in any letter case.
[[nodiscard]] const KeyRow* find_row(Construct is, std::string_view key, const Syntax& object);
/// What stands under each name in a table of names.
[[nodiscard]] Construct entry_of(Construct table);

[[nodiscard]] const KeyRow& info(Key key);
/// The row of the key that gives a node this kind. One that cannot be written has an empty row.
[[nodiscard]] const KeyRow& row_of(NodeKind kind);
[[nodiscard]] bool takes_key(NodeKind kind, Key key);

/// The words of the kinds that a key of a node goes with, as a list in a sentence.
[[nodiscard]] std::string kinds_beside(const KeyRow& row);

/// The kind that a word gives a node, if it gives one.
[[nodiscard]] NodeKind kind_named(std::string_view word);
/// The kind of the node that is written here. Of several it is the first, so `succeed` beside `parallel` is no kind.
[[nodiscard]] NodeKind kind_of_node(const Syntax& object);
/// The key that a node's children stand under. Empty if its kind has none.
[[nodiscard]] std::string_view children_word(NodeKind kind);
[[nodiscard]] inline bool holds_nodes(NodeKind kind) { return !children_word(kind).empty(); }

/// Whether it holds one node, or a list that runs as one.
[[nodiscard]] inline bool is_decorator(NodeKind kind) {
  return holds_nodes(kind) && (info(kind).children == Children::list || info(kind).children == Children::watched_list);
}

}  // namespace sutra::detail
