#include "compile/compile.hpp"

#include "compile/batch_plan.hpp"
#include "compile/check/checker.hpp"
#include "compile/effect_checks.hpp"
#include "compile/emit/emit.hpp"
#include "compile/fractions.hpp"
#include "compile/layout.hpp"
#include "compile/resolve/blocks.hpp"
#include "compile/types/inference.hpp"

namespace sutra::detail {

std::unique_ptr<CompiledProgram> resolve(const CompileInput& input, Report& report) {
  auto program = std::make_unique<CompiledProgram>();
  program->document = input.document;
  program->overrides = input.overrides;
  program->bindings = input.bindings;
  program->strict = input.document->strict;
  if (program->strict) program->bindings.missing = MissingProperty::fail;
  program->entity_shape = program->bindings.shapes.id_of(input.bindings.types.entity);
  program->game_shape = program->bindings.shapes.id_of(input.bindings.types.game);

  const Scopes scopes(*input.document, input.overrides.get(), program->arena, report);
  const CheckResult checked = check_document(scopes, Unknown::refused, report);
  if (!checked.expandable) return nullptr;
  if (input.warn_of_unused) warn_of_unused(scopes, checked, report);
  ResolveContext context(*program, scopes, input.channels, report, input.only_checking);
  BlockResolver(context).resolve_root();
  for (const auto& [name, error] : context.near_variables) {
    if (!context.json_fields_read.contains(name)) report.add(error);
  }
  check_effects(*program, report);
  infer_types(*program, report);
  Fractions fractions(*program, program->bindings.shapes);
  for (const Handover& each : context.handovers)
    fractions.check(*each.value, each.shape, each.path, each.taker, each.repair, report);
  program->channels = input.channels;
  return program;
}

void make_runnable(CompiledProgram& program) {
  lay_out_agent(program);
  emit_program(program, program.code, false);
  plan_batch(program);
}

void make_traceable(const CompiledProgram& program) {
  if (program.traced_code.load(std::memory_order_acquire) != nullptr) return;
  auto code = std::make_unique<Bytecode>();
  emit_program(program, *code, true);
  // Another thread may have got there first.
  if (const Bytecode* none = nullptr; program.traced_code.compare_exchange_strong(none, code.get()))
    static_cast<void>(code.release());
}

}  // namespace sutra::detail
