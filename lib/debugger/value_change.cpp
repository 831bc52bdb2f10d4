#include "value_change.hpp"

#include "api/calling.hpp"
#include "base/text.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {

Result<> change_value(Agent& agent, Subject subject, const JsonText& change) {
  const CompiledProgram& program = *Inside::program(agent);
  std::vector<std::string_view> keys;
  for (std::size_t i = 0; i < change["keys"].size(); ++i)
    keys.push_back(change["keys"][i].scalar().as<std::string_view>());
  if (keys.empty() || !change["value"].exists()) return Diagnostic{.message = "a change needs its keys and its value"};
  Refusal refusal = "it is not there any more";
  static_cast<void>(gather_errors(program, subject, [&](Run& run) {
    const Cell value = constant_of(*json_ref_of(change["value"]), run.scratch);
    if (change["group"].scalar() != "variables") {
      const bool of_game = change["group"].scalar() == "game";
      const SubjectTypes& types = program.bindings.types;
      const auto write = [&](bool commit) {
        return run.access().write(of_game ? program.game_shape : program.entity_shape,
                                  of_game ? subject.game : subject.entity, keys, {value, commit});
      };
      refusal = (of_game ? types.game_writable : types.entity_writable) ? write(false) : "the game has made it const";
      if (refusal.empty()) refusal = write(true);
      return;
    }
    for (const LiveVariable& each : live_variables(agent)) {
      if (each.variable->name != keys.front() || change["owner"].scalar() != each.owner) continue;
      run.agent = &agent;
      const InstanceScope inside(run, each.instance);
      refusal = write_variable(run, {.variable = each.variable}, PropertyPath(keys).subspan(1), {value});
      return;
    }
  }));
  if (refusal.empty()) return {};
  return Diagnostic{.message = cat("cannot write to ", in_quotes(join(keys, ".")), ": ", refusal)};
}

}  // namespace sutra::detail
