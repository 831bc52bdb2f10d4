// An attribute is resolved each time it is read, so it is always current and nothing has to track what it depends on.
// Most are computed by instructions in line. This is the rest.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

/// By its own routine. After a run-time error `run.failed` is set.
[[nodiscard]] Cell read_attribute(Run& run, const CompiledAttribute& attribute, bool only_base = false);
[[nodiscard]] Cell apply_modifiers(Run& run, const CompiledAttribute& attribute, Cell value);
void refuse_attribute(Run& run, const CompiledAttribute& attribute, Cell value);

/// Those of the block's modifiers that are of listed attributes.
void add_modifiers(Agent& agent, const CompiledProgram& program, const CompiledBlock& block, std::uint32_t instance);
void remove_modifiers(Agent& agent, Slot owner);

/// The value that was last announced has no origin, so the two compare exactly, and the same after a save.
[[nodiscard]] inline Cell load_announced(const std::uint32_t* words) {
  return {static_cast<Tag>(words[0]), Origin::other, 0, load_as<std::uint64_t>(words + 1)};
}
inline void store_announced(std::uint32_t* words, Cell value) {
  words[0] = static_cast<std::uint32_t>(value.tag);
  store_as(words + 1, value.bits);
}
/// It may say no of an equal value, such as 1 for 1.0.
[[nodiscard]] SUTRA_INLINE bool is_announced(const std::uint32_t* words, Cell value) {
  return words[0] == static_cast<std::uint32_t>(value.tag) && load_as<std::uint64_t>(words + 1) == value.bits;
}

/// Queues `changed:` if the value has changed.
void announce(Run& run, const CompiledAttribute& attribute, Cell value);
/// The same for each attribute.
void announce_attributes(Run& run);

}  // namespace sutra::detail
