#pragma once
// Compares what a scenario's `states`, `check` and `final` ask for with what is there.

#include "scenario/simulation.hpp"

namespace cli {

struct Mismatch {
  sutra::JsonText wanted;
  std::string text;  // Safe to print.
};

using Mismatches = std::vector<Mismatch>;

/// `wanted` is a list of states of the first entity, or a list of such lists.
[[nodiscard]] Mismatches check_states(const sutra::JsonText& wanted, const Simulation& simulation);
[[nodiscard]] Mismatches check_values(const sutra::JsonText& check, Simulation& simulation);

}  // namespace cli
