// The words of the rule format that are not nodes, keys or functions: operators, tables of definitions, and phases.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <sutra/rule_set.hpp>

#include "value/cells.hpp"

namespace sutra::detail {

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

inline constexpr std::array<Table, 6> all_tables{Table::values,    Table::conditions, Table::maps,
                                                 Table::functions, Table::subtrees,   Table::behaviors};
inline constexpr std::array<std::string_view, 6> table_words{"conditions", "maps",      "functions",
                                                             "subtrees",   "behaviors", "values"};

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
