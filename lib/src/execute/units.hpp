#pragma once

#include "execute/run.hpp"

namespace sutra::detail {

Status run_observed(Run& run, const Unit& unit);
Status run_list(Run& run, Units units);

SUTRA_INLINE Status run_unit(Run& run, const Unit& unit) {
  return run.observer == nullptr ? unit.run(run, unit) : run_observed(run, unit);
}

/// A list, with no call for the usual one of a single node.
SUTRA_INLINE Status run_members(Run& run, Units units) {
  return units.size() == 1 ? run_unit(run, units.front()) : run_list(run, units);
}

/// Halts what is running, innermost first and left to right.
void halt(Run& run, Units units);
/// The same, but it trusts no parent's mark, so it also clears up after an exception or a reload.
void sweep(Run& run, Units units);

/// Runs the branch code of rules that need no agent.
Status run_steps(const Compiled& program, void* entity, void* game, Outlet& outlet);

}  // namespace sutra::detail
