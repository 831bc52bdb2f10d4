// The options that a behavior was given at run time.
//
// Numbers and the like are in its words, a Cell for each that it declares. If any is more than that, all are one object
// in the pool. Those of a C++ behavior are with its object.
#pragma once

#include "runtime/agent/agent.hpp"

namespace sutra::detail {

/// An object, or missing if none are kept. It stays good until they are next set.
[[nodiscard]] Cell options_of(const Agent& agent, PoolOffset instance, const CompiledBlock& behavior, Arena& arena);
/// The object has been frozen, and is no part of the one that it replaces.
void set_options(Agent& agent, PoolOffset instance, const CompiledBlock& behavior, Cell options);
/// Those of a behavior that has ended, with its C++ object.
void drop_options(Agent& agent, PoolOffset instance, const CompiledBlock& behavior);

/// Where the Cell of an `option` term is among the words.
[[nodiscard]] std::uint32_t option_word(const Term& option);
/// For an option whose Cell is missing. So is this, if the behavior was not given it.
[[nodiscard]] Cell larger_option(const Agent& agent, PoolOffset instance, const Term& option);

}  // namespace sutra::detail
