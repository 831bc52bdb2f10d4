// The rules as their author wrote them. Names are still text, and each piece knows its place in its file.
// Blocks are shared and copied on write, so a Program keeps the Document that it was compiled from at no cost.
#pragma once

#include <map>
#include <set>

#include "base/spelling.hpp"
#include "language/grammar.hpp"

namespace sutra::detail {

struct Block;

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// Keys that are kept and otherwise ignored, such as `comment` and `x-editor`.
using Notes = std::vector<JsonRef>;

struct Condition {
  enum class Form : std::uint8_t {
    constant,
    text,        // A name, or else an expression.
    expression,  // Written as {"$expr": …}.
    comparison,
    all,
    any,
    negation,  // Not all of its parts hold.
  };

  Form form = Form::constant;
  Comparator comparator = Comparator::equal;
  bool holds = false;      // Of a constant.
  bool of_game = false;    // Of a comparison.
  bool bare_list = false;  // An `all` written as [a, b].
  JsonRef at{};
  JsonRef text{};   // The name, the expression or the property.
  JsonRef value{};  // Of a comparison.
  std::vector<Condition> parts{};
  Notes notes{};
};

using ConditionPointer = std::shared_ptr<const Condition>;

/// An object of the format: its place, and the keys that adjust it.
struct Record {
  JsonRef at{};
  std::vector<std::pair<Key, JsonRef>> settings{};  // In the order of Key.
  Notes notes{};
  ConditionPointer condition{};  // Its `if`.

  [[nodiscard]] const JsonRef& get(Key key) const;
  [[nodiscard]] std::string_view text(Key key) const;
  [[nodiscard]] bool flag(Key key) const { return get(key) && truthy(get(key)->cell); }
  [[nodiscard]] bool is_disabled() const { return flag(Key::disabled); }
  /// A piece that does not exist removes the key.
  void set(Key key, JsonRef value);
};

/// What the fluent API needs to remember about a node. None of it is exported.
struct Authoring {
  std::uint64_t serial = 0;
  bool chained = false;        // A `when` that came straight after the `when` above it.
  bool maybe_subtree = false;  // An action that becomes a subtree if there is one of its name.
  bool implicit = false;       // It runs a used child, until some other node names that child.
  bool trailing = false;       // It stays after the nodes that are added later.
};

struct Node;

/// The nodes that a call gives for one of its subtree's slots.
struct Filling {
  static constexpr std::string_view prefix = "slots.";
  std::string key;  // The slot's name, after the prefix, as a path spells it.
  JsonRef at;
  std::vector<Node> nodes;

  [[nodiscard]] std::string_view name() const { return std::string_view(key).substr(prefix.size()); }
};

struct Node : Record {
  NodeKind kind = NodeKind::none;
  bool has_then = false;  // An empty list succeeds, so it differs from an absent one.
  bool has_else = false;
  bool has_default = false;  // Of a slot. Those nodes are its children.
  JsonRef subject{};         // The value of its kind's key: a name, the writes of a `set`, the seconds of a `wait`.
  std::vector<Node> children{};
  std::vector<Node> then{};
  std::vector<Node> otherwise{};
  std::vector<Node> finally{};
  std::vector<Filling> slots{};  // By name.
  Authoring authoring{};

  [[nodiscard]] std::string_view name() const { return subject && subject->is(Tag::string) ? subject->text() : ""; }
  [[nodiscard]] std::string_view id() const { return text(Key::id); }
  /// It holds nothing but notes, and is passed over.
  [[nodiscard]] bool is_remark() const { return kind == NodeKind::none && !condition && !has_then && finally.empty(); }
  [[nodiscard]] bool is_passed_over() const { return is_remark() || is_disabled(); }
  [[nodiscard]] bool halts_after() const { return text(Key::halt) == "after"; }
  /// The variables that it gives its children: the item of an `each`, and its index. Each is a string.
  [[nodiscard]] std::vector<JsonRef> loop_variables() const;
  /// Of a parallel: the child that it ends with, or null.
  [[nodiscard]] const Node* main_child() const;
  [[nodiscard]] const Filling* filling(std::string_view slot) const;
  /// The one for this slot, which is added if there is none.
  Filling& fill(std::string_view slot);
};

using Nodes = std::vector<Node>;

/// Calls `visit(key, nodes)` for each of a node's lists.
template <class SomeNode, class F>
void each_list(SomeNode& node, F visit) {
  visit(children_word(node.kind), node.children);
  for (auto& slot : node.slots) visit(std::string_view(slot.key), slot.nodes);
  visit(std::string_view("then"), node.then);
  visit(std::string_view("else"), node.otherwise);
  visit(std::string_view("finally"), node.finally);
}

/// A named value, condition, map, function, subtree or behavior.
struct Definition {
  JsonRef at{};           // For a map, its writes; for a subtree or behavior in another file, the path.
  bool declared = false;  // A `customFunction`. It yields to a real definition unless the game has supplied it.
  ConditionPointer condition{};
  std::shared_ptr<const Block> block{};
  bool in_other_file = false;
  // Of a function or a value: `at` is a constant that stands in for it, whatever the arguments. So is what its
  // `callback` gives, if it has one, since no constant can hold a handle.
  bool assumed = false;
  // What the game supplies. The Document never looks inside.
  std::shared_ptr<const Callback> callback{};
  std::shared_ptr<const BehaviorInfo> behavior{};
  std::shared_ptr<const void> audience{};  // Of a child whose events reach its own listeners only.

  /// Of a function in the file.
  [[nodiscard]] Names parameters() const;
  [[nodiscard]] JsonRef returns() const { return at.with(*at->find("returns")); }
  [[nodiscard]] bool is_real() const { return !declared || callback || behavior; }
};

using Definitions = ByName<Definition>;

struct Include {
  JsonRef path{};
  std::shared_ptr<const Block> block{};
};

struct Edge : Record {
  ConditionPointer when{};
  Nodes actions{};  // Its `do`.

  [[nodiscard]] std::span<const Syntax> from() const { return one_or_many(*get(Key::from)); }
};

enum class History : std::uint8_t { none, shallow, deep };

/// A file's root, a subtree, a behavior or a state. All that it inherits is in it, as if it were written there.
struct Block {
  JsonRef at{};
  Notes notes{};
  Include base{};  // What it `extends`.
  std::vector<Include> includes{};
  PerTable<Definitions> definitions{};
  ByName<JsonRef> options{};
  ByName<JsonRef> variables{};
  std::set<std::string, std::less<>> memory{};  // Those of the variables that are written under `memory`.
  PerPhase<Nodes> lists{};
  ByName<Nodes> handlers{};
  std::vector<Record> use{};
  ByName<std::shared_ptr<const Block>> states{};
  JsonRef initial{};
  History history = History::none;
  bool strict = false;
  std::vector<Edge> transitions{};
  std::vector<Record> modifiers{};
  ByName<Record> attributes{};
  ByName<JsonRef> defaults{};

  /// The first key it has that only makes sense with a lifetime, or empty.
  [[nodiscard]] std::string_view lifetime_key() const;
};

using Document = std::shared_ptr<const Block>;

/// The states that lead from a machine to the one that `path` names, such as `battle.flee`. Empty if there is none.
/// A state that is spelt like the whole path wins.
[[nodiscard]] Names state_path(const Block& machine, std::string_view path);

/// The codes of the warnings that a file's `silence` names.
[[nodiscard]] std::vector<std::string_view> silenced_in(const Block& root);

/// The block for changing. It is copied first if anything else holds it, or made if there is none.
Block& writable(std::shared_ptr<const Block>& block);

[[nodiscard]] inline bool clamps_base(const Record& attribute) {
  return !attribute.get(Key::clamp_base) || attribute.flag(Key::clamp_base);
}

/// The `id` of a `use` entry or an `attach`, which defaults to the behavior's name.
[[nodiscard]] inline std::string_view id_or(const Record& record, std::string_view name) {
  return record.text(Key::id).empty() ? name : record.text(Key::id);
}

/// Whether a key is kept and otherwise ignored, wherever it stands.
[[nodiscard]] bool is_note(std::string_view key);
/// The text of `{"$expr": text}`, or null.
[[nodiscard]] const Syntax* expression_in(const Syntax& value);
/// The expression of a value where a bare string is one too. It does not exist for any other value.
[[nodiscard]] JsonRef formula_text(const JsonRef& value);
/// A callback, or a `customFunction` declaration.
[[nodiscard]] bool is_supplied(const Syntax& value);
/// The name that a supplied value goes by, or empty.
[[nodiscard]] std::string_view supplied_name(const Syntax& value);
/// Whether any part of a value is an expression or is supplied.
[[nodiscard]] bool is_computed(const Syntax& value);
/// Whether a condition's text, if it is no name, is an expression rather than a misspelt name.
[[nodiscard]] bool looks_like_expression(std::string_view text);

/// The name that a path starts with.
[[nodiscard]] inline std::string_view first_name(std::string_view path) {
  return path.substr(0, path.find_first_of(".["));
}

/// The steps of a property such as `grid[0].x`. Empty if it is not a well-formed path.
[[nodiscard]] std::vector<std::string_view> split_property(std::string_view path);

}  // namespace sutra::detail
