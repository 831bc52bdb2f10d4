// All the values of an entity, for a person to read. This calls every getter that the game has bound.
#pragma once

#include "tools/trace/trace.hpp"

namespace sutra::detail {

/// `agent` is null for rules that run with none.
[[nodiscard]] Seen inspect(const CompiledProgram& program, const Agent* agent, Subject subject, bool with_game = true);

/// From now on the trace keeps what `inspect` gives with each call, and not only the variables.
void keep_values(TraceState& trace, bool with_game = true);

}  // namespace sutra::detail
