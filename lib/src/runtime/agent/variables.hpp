#pragma once

// Reading and writing an agent's variables. `instance` is the attached behavior that is running, or 0.

#include "runtime/instructions/registers.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

using PointRoom = std::array<Member, 3>;

/// A variable's words hold a point whose axes are all of one tag and origin. The first has Tag::object and the number
/// of axes, the second has that tag and origin, and the axes' bits follow. For any other object the second is 0.
[[nodiscard]] SUTRA_INLINE bool holds_point(const std::uint32_t* words) {
  return static_cast<Tag>(words[0]) == Tag::object && words[1] != 0;
}

[[nodiscard]] SUTRA_INLINE Cell load_point(const std::uint32_t* words, void* room) {
  const std::size_t count = words[0] >> 16U;
  auto* const members = static_cast<Member*>(room);
  for (std::size_t i = 0; i < 3; ++i)
    ::new (members + i) Member{{&"xyz"[i], 1}, cell_from(words[1], load_as<std::uint64_t>(words + 2 + 2 * i))};
  return make_object({members, count});
}

[[nodiscard]] bool has_begun(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable);
/// A task's data can be read only while it has begun.
void forget_task_data(Agent& agent, std::uint32_t instance, const CompiledVariable& variable);
/// A text, a list or an object stays good until the variable is next written. A point is made in `room`.
[[nodiscard]] Cell read_variable(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable,
                                 void* room);
/// The same of a variable of the root, with a point made in its store.
[[nodiscard]] Cell view_variable(const Agent& agent, const CompiledVariable& variable);
/// `unknown` if it takes any value.
[[nodiscard]] StaticType kept_type(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable);
/// The type that a variable keeps if it begins with this value.
[[nodiscard]] StaticType type_kept_from(Cell first);
/// What a save takes a variable that holds this value to keep, unless it says "any". A handle is a number here.
[[nodiscard]] StaticType usual_kept_type(Cell value);
/// With no checks. The value has been frozen, and is no part of the one that it replaces.
void store_variable(Agent& agent, std::uint32_t instance, const CompiledVariable& variable, Cell value,
                    StaticType kept);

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
