// What is said of rules that have been read. `check`, `compile` and `reload` all come here, so they say the same.
#pragma once

#include "api/engine.hpp"

namespace sutra::detail {

/// Resolves the document with what `game` supplies, and reports its mistakes and warnings. Null if it could not even be
/// written out. The caller applies the document's `silence`.
[[nodiscard]] std::unique_ptr<CompiledProgram> judge(const Document& document, const Engine& game, Channels& channels,
                                                     bool only_checking, Report& report);

}  // namespace sutra::detail
