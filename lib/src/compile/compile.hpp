#pragma once

#include "program/program.hpp"

namespace sutra::detail {

struct CompileInput {
  Document document;
  Document overrides;
  const Bindings& bindings;
  Channels& channels;
  /// Only for the diagnostics: a `customFunction` or a task that the game has not supplied is no error.
  bool only_checking = false;
  bool warn_of_unused = false;
};

/// The program's tables, which are all that the tools need. Null if the rules could not even be written out.
[[nodiscard]] std::unique_ptr<CompiledProgram> resolve(const CompileInput& input, Report& report);
/// Emits the bytecode of a program that has resolved with no errors, and not only for checking.
void make_runnable(CompiledProgram& program);
/// Emits its traced code, unless it has that. Any thread may.
void make_traceable(const CompiledProgram& program);

}  // namespace sutra::detail
