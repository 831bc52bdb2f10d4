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

/// Null if the rules could not even be written out. If the report has errors, the program must not be run.
[[nodiscard]] std::unique_ptr<Compiled> compile(const CompileInput& input, Report& report);

}  // namespace sutra::detail
