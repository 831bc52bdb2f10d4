// The passes over a routine's finished code, in the order in which linking runs them. None changes a result.
#pragma once

#include "compile/emit/assembler.hpp"

namespace sutra::detail {

using Slots = std::span<AssemblerSlot>;
inline constexpr std::uint32_t nowhere = UINT32_MAX;

/// Makes each instruction go straight to where the jumps on its way would lead.
void thread_jumps(Slots slots);
/// A `consume` that ends its handler's turn can leave at once. If all do, nothing has to ask. Says whether that is so.
bool thread_consumes(Slots slots);
/// Joins each test of a range with the one that it leads to, where that takes one branch for both.
void fuse_ranges(Slots slots, Arena& arena);
/// Most ticks take no transition, so a state first asks in one branch whether any of several is due. All states then
/// run the same instructions, and the processor need not guess which one an agent is in.
void screen_transitions(std::vector<AssemblerSlot>& slots);
/// Gives a test that found no partner the instruction for one range. Rules with no agent are better without: a tree of
/// tests is quickest when they are all alike, and lanes keep keys only for pairs.
void shorten_single_ranges(Slots slots);
[[nodiscard]] std::vector<bool> find_reached(Slots slots);
/// Empty slots, and jumps to what follows, are no longer kept.
void drop_idle(Slots slots, std::vector<bool>& kept);
void join_constants_with_jumps(Slots slots, std::vector<bool>& kept);
/// Makes an instruction take the accumulator, where the only way to it is from the one that computes its operand.
/// A load that is then not needed is no longer kept.
void use_accumulator(Slots slots, std::vector<bool>& kept);

/// Those that a kept slot goes to.
[[nodiscard]] std::vector<bool> find_targets(Slots slots, const std::vector<bool>& kept);

}  // namespace sutra::detail
