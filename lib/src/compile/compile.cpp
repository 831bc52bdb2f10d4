#include "compile/checker.hpp"
#include "compile/compiler.hpp"

namespace sutra::detail {

Compiler::Compiler(Compiled& program, const Scopes& scopes, const CompileInput& input, Report& report)
    : program_(program),
      scopes_(scopes),
      channels_(input.channels),
      report_(&report),
      arena_(program.arena),
      shapes_(program.bindings.shapes),
      only_checking_(input.only_checking),
      scope_(&scopes.root()) {}

std::unique_ptr<Compiled> compile(const CompileInput& input, Report& report) {
  auto program = std::make_unique<Compiled>();
  program->document = input.document;
  program->overrides = input.overrides;
  program->bindings = input.bindings;
  program->entity_shape = program->bindings.shapes.id_of(input.bindings.types.entity);
  program->game_shape = program->bindings.shapes.id_of(input.bindings.types.game);

  const Scopes scopes(*input.document, input.overrides.get(), program->arena, report);
  const CheckResult checked = check_document(scopes, Unknown::refused, report);
  if (!checked.expandable) return nullptr;
  if (input.warn_of_unused) warn_of_unused(scopes, checked, report);
  Compiler(*program, scopes, input, report).compile_root();
  program->channels = input.channels;
  if (!report.has_errors() && !input.only_checking && program->agent_reason.empty()) {
    build_steps(*program);
    plan_batch(*program);
  }
  if (!report.has_errors()) find_shortcuts(*program);
  return program;
}

}  // namespace sutra::detail
