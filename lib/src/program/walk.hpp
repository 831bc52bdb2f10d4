// Walks over a Program, for the tools that describe or judge one.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

template <class F>
void each_unit(Units units, F& visit) {
  for (const Unit& unit : units) {
    visit(unit);
    each_unit(unit.children, visit);
  }
}

template <class F>
void each_part(const Part& part, F& visit) {
  visit(part);
  for (const Part& used : part.use) each_part(used, visit);
  for (const Part& state : part.states) each_part(state, visit);
}

template <class F>
void each_part(const Compiled& program, F visit) {
  each_part(program.root, visit);
  for (const Part& behavior : program.attachable) each_part(behavior, visit);
}

/// Calls `visit(units)` for each of a block's own lists and handlers.
template <class F>
void each_own_list(const Part& part, F visit) {
  for (const Phase phase : all_phases) visit(part.lists[phase]);
  for (const Handler& handler : part.handlers) visit(handler.units);
}

template <class F>
void each_unit(const Compiled& program, F visit) {
  each_part(program, [&](const Part& part) { each_own_list(part, [&](Units units) { each_unit(units, visit); }); });
}

/// The attachable behaviors worth showing: those that a rule attaches, or that no `use` list shows already.
[[nodiscard]] std::vector<const Part*> attachables_to_show(const Compiled& program);

}  // namespace sutra::detail
