// An attribute is resolved when it is read, so it is always current. Most are computed by instructions in line.
//
// The value that was last announced is also a cache, where that depends only on the base and on which modifiers are
// active with which options. An attribute's first word has that value's Tag and Origin, and then those of the base
// that it came from, or 0 if the cache is not good. The bits of the two follow.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

/// By its own routine. After a run-time error `run.failed` is set.
[[nodiscard]] Cell read_attribute(Run& run, const CompiledAttribute& attribute, bool only_base = false);
/// Passes the value through the agent's list of modifiers, and checks the result.
[[nodiscard]] Cell apply_modifiers(Run& run, const CompiledAttribute& attribute, Cell value);
[[nodiscard]] SUTRA_INLINE bool can_be_attribute(Tag tag) { return tag < Tag::string && tag != Tag::null; }
void refuse_attribute(Run& run, const CompiledAttribute& attribute, Cell value);

struct ActiveModifier {
  std::uint32_t index = 0;  // In CompiledProgram::modifiers.
  PoolOffset instance = 0;
};
/// Of the listed attributes, in the order that they apply.
using ModifierList = PoolArray<ActiveModifier, &AgentMemory::modifiers>;

void add_modifiers(Agent& agent, const CompiledBlock& block, PoolOffset instance);
void remove_modifiers(Agent& agent, const CompiledBlock& block, PoolOffset instance);
/// After a change of options or of rules.
void invalidate_attributes(Agent& agent);

/// The value that was last announced has no origin, so the two compare exactly, and the same after a save.
[[nodiscard]] inline Cell load_announced(const std::uint32_t* words) {
  return {static_cast<Tag>(words[0] & 0xFFU), Origin::other, 0, load_as<std::uint64_t>(words + 1)};
}
inline void store_announced(std::uint32_t* words, Cell value) {
  words[0] = static_cast<std::uint32_t>(value.tag);
  store_as(words + 1, value.bits);
}
/// It may say no of an equal value, such as 1 for 1.0.
[[nodiscard]] SUTRA_INLINE bool is_announced(const std::uint32_t* words, Cell value) {
  return (words[0] & 0xFFU) == static_cast<std::uint32_t>(value.tag) && load_as<std::uint64_t>(words + 1) == value.bits;
}

[[nodiscard]] SUTRA_INLINE std::uint32_t tag_and_origin(Cell value) {
  return static_cast<std::uint32_t>(value.tag) | static_cast<std::uint32_t>(value.origin) << 8U;
}

[[nodiscard]] SUTRA_INLINE Cell cached_attribute(const std::uint32_t* words) {
  return {static_cast<Tag>(words[0] & 0xFFU), static_cast<Origin>((words[0] >> 8U) & 0xFFU), 0,
          load_as<std::uint64_t>(words + 1)};
}

/// Of an attribute whose cache is `by_value`.
[[nodiscard]] SUTRA_INLINE bool is_cached_for(const std::uint32_t* words, Cell base) {
  return words[0] >> 16U == tag_and_origin(base) && load_as<std::uint64_t>(words + 3) == base.bits &&
         words[0] > 0xFFFFU;
}

/// Of one whose cache is `by_field`.
[[nodiscard]] SUTRA_INLINE bool is_cached_for_field(const std::uint32_t* words, const void* field) {
  return words[3] == load_as<std::uint32_t>(field) && words[0] > 0xFFFFU;
}

/// Queues `changed:` if the value has changed. Unless the base is missing, the value is cached for it.
void announce(Run& run, const CompiledAttribute& attribute, Cell value, Cell base);
/// The same for each attribute.
void announce_attributes(Run& run);

}  // namespace sutra::detail
