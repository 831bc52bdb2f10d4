#include "api/inspection.hpp"

#include "api/question.hpp"
#include "runtime/agent/agent.hpp"

namespace sutra::detail {

Seen inspect(const CompiledProgram& program, const Agent* agent, Subject subject, bool with_game) {
  RowWriter rows(program.bindings.shapes, subject.game);
  Seen seen;
  std::optional<ReadMark> reading;
  if (agent != nullptr) {
    reading.emplace(*agent);
    seen.groups[Seen::attributes] = rows.of_values(resolved_attributes(*agent, subject));
    seen.groups[Seen::variables] = rows.of_variables(*agent);
  }
  seen.groups[Seen::entity] = rows.of_object(program.entity_shape, subject.entity);
  if (with_game) seen.groups[Seen::game] = rows.of_object(program.game_shape, subject.game);
  return seen;
}

void keep_values(TraceState& trace, bool with_game) {
  trace.inspect = [with_game](const CompiledProgram& program, const Agent* agent, Subject subject) {
    return inspect(program, agent, subject, with_game);
  };
}

}  // namespace sutra::detail
