// Reading and writing an agent's variables. `instance` is the attached behavior that is running, or 0.
//
// A variable has the words that its expected type needs, and any value that those cannot hold goes in the pool. The
// low bits of its first word say which it holds now. That word is 0 until the variable has begun.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

/// Those bits. The rest are the Tags of scalars: a whole Cell, or in one word only null, false and true.
enum class Holding : std::uint32_t {
  structs = static_cast<std::uint32_t>(Tag::list),     // An array in the pool, whose entry notes its length.
  pooled = static_cast<std::uint32_t>(Tag::json),      // A value in the pool.
  structure = static_cast<std::uint32_t>(Tag::bound),  // A struct's bytes, in the words that follow.
};

inline constexpr std::uint32_t word_of_false = static_cast<std::uint32_t>(Tag::boolean);
inline constexpr std::uint32_t word_of_true = word_of_false | 16U;

[[nodiscard]] SUTRA_INLINE Holding holding_of(std::uint32_t word) { return static_cast<Holding>(word & 15U); }
[[nodiscard]] SUTRA_INLINE bool holds_scalar(std::uint32_t word) {
  return (word & 15U) - 1 < static_cast<std::uint32_t>(Tag::real);
}
[[nodiscard]] SUTRA_INLINE bool is_in_pool(std::uint32_t word) {
  return holding_of(word) == Holding::pooled || holding_of(word) == Holding::structs;
}
/// Of one that is in the pool.
[[nodiscard]] SUTRA_INLINE PoolOffset offset_in(std::uint32_t word) { return (word & ~15U) >> 1U; }
[[nodiscard]] inline std::uint32_t word_for(Holding holding, PoolOffset offset) {
  return static_cast<std::uint32_t>(holding) | offset << 1U;
}

/// It has not begun after this, and its memory is back in the pool.
SUTRA_INLINE void end_variable(Agent& agent, std::uint32_t* words) {
  if (is_in_pool(*words)) release(agent, offset_in(*words));
  *words = 0;
}

/// Those of a node that is not running, but for a subtree's memory and the list of an `each` that will resume.
void end_variables(Run& run, const CompiledNode& node);

[[nodiscard]] inline std::uint32_t* words_of(const Agent& agent, PoolOffset instance,
                                             const CompiledVariable& variable) {
  return words_of(agent, variable.top->parent == nullptr ? 0 : instance) + variable.word;
}

[[nodiscard]] inline bool has_begun(const Agent& agent, PoolOffset instance, const CompiledVariable& variable) {
  return *words_of(agent, instance, variable) != 0;
}

/// Structs become objects in the arena. Any other value stays good until the variable is next written.
[[nodiscard]] Cell read_variable(const Agent& agent, PoolOffset instance, const CompiledVariable& variable,
                                 Arena& arena);
/// The same of a variable of the root, all of which stays good until the agent's next call.
[[nodiscard]] Cell view_variable(const Agent& agent, const CompiledVariable& variable);
/// `unknown` if it takes any value.
[[nodiscard]] StaticType kept_type(const Agent& agent, PoolOffset instance, const CompiledVariable& variable);
/// What a save takes a variable that holds this value to keep, unless it says "any". A handle is a number here.
[[nodiscard]] StaticType usual_kept_type(Cell value);

/// With no checks. The value has been frozen, and is no part of the one that it replaces. It may also be the struct
/// that the variable has room for.
void store_variable(Agent& agent, PoolOffset instance, const CompiledVariable& variable, Cell value, StaticType kept);
/// The same for a variable that keeps lists of structs. Gives the room for them.
[[nodiscard]] void* store_structs(Agent& agent, std::uint32_t* words, const Shape& item, std::size_t count);
/// Why the variable cannot have this value, which has been frozen. Empty if it can.
[[nodiscard]] Refusal check_variable(StaticType kept, Cell value);
/// Follows the path through a plain value as a write to JSON would. It stops at a handle, and leaves the rest.
[[nodiscard]] Refusal walk_inside(Cell& owner, PropertyPath& steps, const Writing& writing);
/// At the end of a path from the variable.
[[nodiscard]] Refusal write_variable(Run& run, const PropertyWrite& write, PropertyPath steps, const Writing& writing);

[[nodiscard]] Diagnostic unknown_variable(const CompiledProgram& program, std::string_view name);
/// Of the root, for the game. Says whether it could, and else reports why.
bool set_root_variable(Run& run, std::string_view name, Cell value);

}  // namespace sutra::detail
