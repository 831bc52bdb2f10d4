// Checks the rules against the structs that the game has declared for data and outputs.
#pragma once

#include "base/report.hpp"
#include "bindings/access.hpp"
#include "program/program.hpp"

namespace sutra::detail {

/// Why the site's data cannot fit the struct, whatever is computed. Empty if it may.
[[nodiscard]] Refusal refusal_of(const EventSite& site, const TypeInfo& type, const Shapes& shapes);
/// For those of tasks and events.
void check_declared_data(const CompiledProgram& program, Report& report);

}  // namespace sutra::detail
