// The words of the rule format. The reader, the writers and the checker all go by these tables, so a new kind of node
// starts here.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <sutra/rule_set.hpp>

#include "value/cells.hpp"

namespace sutra::detail {

/// A key that adjusts a node, a `use` entry, a transition, a modifier or an attribute.
enum class Key : std::uint8_t {
  id,
  name,
  attribute,
  from,
  to,
  on,
  after,
  data,
  options,
  times,
  seconds,
  duration,
  succeed,
  reactive,
  shuffle,
  weights,
  order,
  apply,
  base,
  derive,
  min,
  max,
};

/// What a key's value must be.
enum class Expects : std::uint8_t {
  anything,
  name,
  names,
  object,
  writes,
  flag,
  yes,
  number,
  integer,
  count,
  seconds,
  weights,
  quorum,
  formula,
  nodes
};

struct KeyInfo {
  std::string_view word;
  Expects expects;
};

inline constexpr std::array<KeyInfo, 22> key_infos{{
    {"id", Expects::anything},     {"name", Expects::name},       {"attribute", Expects::name},
    {"from", Expects::names},      {"to", Expects::name},         {"on", Expects::name},
    {"after", Expects::seconds},   {"data", Expects::object},     {"options", Expects::object},
    {"times", Expects::count},     {"seconds", Expects::seconds}, {"for", Expects::seconds},
    {"succeed", Expects::quorum},  {"reactive", Expects::flag},   {"shuffle", Expects::flag},
    {"weights", Expects::weights}, {"order", Expects::integer},   {"apply", Expects::formula},
    {"base", Expects::number},     {"derive", Expects::formula},  {"min", Expects::number},
    {"max", Expects::number},
}};

[[nodiscard]] constexpr const KeyInfo& info(Key key) { return key_infos[static_cast<std::size_t>(key)]; }

class Keys {
 public:
  constexpr Keys() = default;
  constexpr Keys(std::initializer_list<Key> keys) {
    for (const Key key : keys) bits_ |= 1U << static_cast<unsigned>(key);
  }
  [[nodiscard]] constexpr bool has(Key key) const { return ((bits_ >> static_cast<unsigned>(key)) & 1U) != 0; }

 private:
  std::uint32_t bits_ = 0;
};

/// `none` is a node with only `if`, `then` or `else`. Only a Program has a `branch`: there the `if` is a node of its
/// own.
enum class Kind : std::uint8_t {
  none,
  action,
  map,
  subtree,
  set,
  task,
  sequence,
  selector,
  parallel,
  invert,
  succeed,
  fail,
  repeat,
  retry,
  wait,
  timeout,
  cooldown,
  emit,
  consume,
  go_to,
  attach,
  detach,
  branch,
};

struct KindInfo {
  std::string_view word;
  Expects expects;
  Keys keys{};
  bool takes_time = false;  // It can be running even if its children are not.
};

inline constexpr std::array<KindInfo, 23> kind_infos{{
    {"", Expects::anything},
    {"action", Expects::name, {Key::data}},
    {"map", Expects::name},
    {"subtree", Expects::name, {Key::options}},
    {"set", Expects::writes},
    {"task", Expects::name, {Key::data}, true},
    {"sequence", Expects::nodes, {Key::reactive, Key::shuffle, Key::weights}},
    {"selector", Expects::nodes, {Key::reactive, Key::shuffle, Key::weights}},
    {"parallel", Expects::nodes, {Key::succeed}},
    {"invert", Expects::nodes},
    {"succeed", Expects::nodes},
    {"fail", Expects::nodes},
    {"repeat", Expects::nodes, {Key::times}, true},
    {"retry", Expects::nodes, {Key::times}, true},
    {"wait", Expects::seconds, {}, true},
    {"timeout", Expects::nodes, {Key::seconds}, true},
    {"cooldown", Expects::nodes, {Key::seconds}},
    {"emit", Expects::name, {Key::data}},
    {"consume", Expects::yes},
    {"goto", Expects::name, {Key::data}},
    {"attach", Expects::name, {Key::options, Key::duration}},
    {"detach", Expects::name},
    {"if", Expects::anything},
}};

[[nodiscard]] constexpr const KindInfo& info(Kind kind) { return kind_infos[static_cast<std::size_t>(kind)]; }

/// The six comparators in their order, then the three that join conditions.
enum class Operator : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal, all, any, negation };

/// The standard name first, the symbol last.
inline constexpr std::array<std::array<std::string_view, 3>, 9> operator_spellings{{
    {"equals", "eq", "=="},
    {"notEquals", "neq", "!="},
    {"lessThan", "lt", "<"},
    {"lessThanOrEqual", "lte", "<="},
    {"greaterThan", "gt", ">"},
    {"greaterThanOrEqual", "gte", ">="},
    {"and", "", "&&"},
    {"or", "", "||"},
    {"not", "", "!"},
}};

[[nodiscard]] constexpr std::string_view standard_name(Operator op) {
  return operator_spellings[static_cast<std::size_t>(op)][0];
}
[[nodiscard]] constexpr std::string_view symbol(Comparator op) {
  return operator_spellings[static_cast<std::size_t>(op)][2];
}

inline constexpr std::array<Table, 5> all_tables{Table::conditions, Table::maps, Table::functions, Table::subtrees,
                                                 Table::behaviors};
inline constexpr std::array<std::string_view, 5> table_words{"conditions", "maps", "functions", "subtrees",
                                                             "behaviors"};

[[nodiscard]] constexpr std::string_view plural(Table table) { return table_words[static_cast<std::size_t>(table)]; }
[[nodiscard]] constexpr std::string_view singular(Table table) {
  return plural(table).substr(0, plural(table).size() - 1);
}

/// A block's own lists of nodes.
enum class Phase : std::uint8_t { enter, tree, fixed, exit };

inline constexpr std::array<Phase, 4> all_phases{Phase::enter, Phase::tree, Phase::fixed, Phase::exit};

[[nodiscard]] constexpr std::string_view word(Phase phase) {
  return std::array<std::string_view, 4>{"enter", "tree", "fixed", "exit"}[static_cast<std::size_t>(phase)];
}

/// One `T` for each value of an enum.
template <class Enum, class T, std::size_t Count>
struct EnumArray {
  std::array<T, Count> items{};

  T& operator[](Enum index) { return items[static_cast<std::size_t>(index)]; }
  const T& operator[](Enum index) const { return items[static_cast<std::size_t>(index)]; }
};

template <class T>
using PerTable = EnumArray<Table, T, all_tables.size()>;
template <class T>
using PerPhase = EnumArray<Phase, T, all_phases.size()>;

}  // namespace sutra::detail
