// Computes Terms. After a run-time error `run.failed` is set, the result means nothing, and no more is computed.
#pragma once

#include "execute/run.hpp"

namespace sutra::detail {

/// The result may point into the entity or the scratch memory.
[[nodiscard]] Cell evaluate(Run& run, const Term& term);
[[nodiscard]] bool holds(Run& run, const Term& term);

/// A copy that stays as it is whatever happens to the entity.
[[nodiscard]] Cell evaluate_frozen(Run& run, const Term& term);
[[nodiscard]] Cell frozen(Run& run, Cell value, Place place);
/// A missing value counts as 0. Anything else that is not a number is a run-time error.
[[nodiscard]] Cell evaluate_number(Run& run, const Term& term, std::string_view needed_by);

/// For a node's own condition or time. Nothing after a run-time error.
[[nodiscard]] std::optional<bool> decide(Run& run, const Term& condition, const Path* node);
[[nodiscard]] std::optional<double> measure(Run& run, const Term& amount, const Path* node);

/// A term whose parts are all constants. Nothing if it has no answer.
[[nodiscard]] std::optional<Cell> evaluate_constant(const Compiled& program, const Term& term, Arena& into);

[[nodiscard]] bool passes(const Test& test, const void* base);
[[nodiscard]] Cell read_json(Run& run, const Read& read);

// builtins.cpp
[[nodiscard]] Cell evaluate_builtin(Run& run, const Term& term);
[[nodiscard]] Cell evaluate_loop(Run& run, const Term& term);
[[nodiscard]] Cell evaluate_call(Run& run, const Term& term);
[[nodiscard]] bool evaluate_contains(Run& run, const Term& term);

// attributes.cpp
[[nodiscard]] Cell resolve(Run& run, const CompiledAttribute& attribute);

}  // namespace sutra::detail
