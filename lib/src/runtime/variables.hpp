#pragma once

// Reading and writing an agent's variables. `instance` is the attached behavior that is running, or 0.

#include "runtime/run.hpp"

namespace sutra::detail {

[[nodiscard]] bool has_begun(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable);
/// A text, a list or an object stays good until the variable is next written.
[[nodiscard]] Cell read_variable(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable);
/// `unknown` if it takes any value.
[[nodiscard]] StaticType kept_type(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable);
/// The type that a variable keeps if it begins with this value.
[[nodiscard]] StaticType type_kept_from(Cell first);
/// With no checks. The value has been frozen, and is no part of the one that it replaces.
void store_variable(Agent& agent, std::uint32_t instance, const CompiledVariable& variable, Cell value,
                    StaticType kept);

/// Why the variable cannot have this value, which has been frozen. Empty if it can.
[[nodiscard]] Refusal check_variable(StaticType kept, Cell value);
/// At the end of a path from the variable. Without `commit`, it only finds out whether it could.
[[nodiscard]] Refusal write_variable(Run& run, const PropertyWrite& write, PropertyPath steps, Cell value, bool commit);
[[nodiscard]] Diagnostic unknown_variable(const CompiledProgram& program, std::string_view name);
/// Of the root, for the game. Says whether it could, and else reports why.
bool set_root_variable(Run& run, std::string_view name, Cell value);

}  // namespace sutra::detail
