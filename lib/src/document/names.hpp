#pragma once
// The names that rules give and take, for a tool that must tell whether something else speaks of them.

#include "document/document.hpp"

namespace sutra::detail {

/// What a name stands for. The first four are also the first kind of event that each can give.
enum class NameUse : std::uint8_t {
  action,
  emit,
  task,
  state,  // Its dotted path.
  node,
  handled,
  output,
  datum,  // A key of some node's data.
  condition,
  computed,  // A function or a named value.
  part,      // A map, a subtree or a behavior.
  called,
  tested,     // It stands in a condition or an expression.
  mentioned,  // It may stand for a definition somewhere.
  silenced,
};

using NamesInUse =
    EnumArray<NameUse, std::set<std::string, std::less<>>, static_cast<std::size_t>(NameUse::silenced) + 1>;

/// Those of what is disabled, or is never reached, count too.
void add_names(const Block& rules, NamesInUse& names);

}  // namespace sutra::detail
