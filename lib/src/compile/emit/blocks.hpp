// Emits what active blocks do on a tick and for an event. Entering and leaving them is the runtime's.
#pragma once

#include "compile/emit/routine_builder.hpp"

namespace sutra::detail {

// ticks.cpp
/// The block's `tree` or `fixed`, with those of all that is active in it. The status gathers theirs.
void emit_tick(RoutineBuilder& out, const CompiledBlock& block, Phase phase);
/// The root's `tree`, and then the announcing of attributes if nothing is queued.
void emit_whole_tick(RoutineBuilder& out);
/// Whether its `when` or `after` is due, and its guard holds.
void emit_is_due(RoutineBuilder& out, const CompiledTransition& transition, Label yes, Label no);
void emit_guard(RoutineBuilder& out, const CompiledTransition& transition, const Term* trigger, Label yes, Label no);
/// Whether its transitions are so many, written out for each state that they leave, that they stay routines.
[[nodiscard]] bool keeps_transitions_apart(const CompiledBlock& machine);
void emit_announcing(RoutineBuilder& out);

// handlers.cpp
/// Fills in the `handlers` of each top block, and the root's `events`.
void emit_handlers(Emission& emission, std::span<const CompiledBlock* const> tops);

}  // namespace sutra::detail
