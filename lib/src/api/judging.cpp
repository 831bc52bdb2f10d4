#include "api/judging.hpp"

#include "api/declared_data.hpp"
#include "compile/compile.hpp"
#include "tools/lint/lint.hpp"

namespace sutra::detail {
namespace {

bool has_assumptions(const Document& overrides) {
  if (!overrides) return false;
  for (const Table table : {Table::conditions, Table::values}) {
    for (const auto& [name, each] : overrides->definitions[table]) {
      if (each.assumed || (each.condition && each.condition->form == Condition::Form::constant)) return true;
    }
  }
  return false;
}

}  // namespace

std::unique_ptr<CompiledProgram> judge(const Document& document, const Engine& game, Channels& channels,
                                       bool only_checking, Report& report) {
  auto program =
      resolve({document, game.source.overrides, game.bindings, channels, only_checking, !report.has_errors()}, report);
  if (program) {
    check_declared_data(*program, report);
    game.listeners->check_data(*program, program->bindings.shapes, report);
    warn_of_misspelt_actions(*program, *game.listeners, game.listeners->names(), report);
    // Rules with errors have gaps, which would look like dead branches.
    if (!report.has_errors()) lint(*program, report);
  }
  if (report.has_errors()) report.silence({"unused"});
  // An assumed answer is a constant to the lint, but the game's will vary.
  if (has_assumptions(game.source.overrides)) report.silence({"never-runs", "always-true"});
  return program;
}

}  // namespace sutra::detail
