#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Finds each `each` in a subtree that goes through one of the subtree's variables, where nothing can write that while
/// it runs. Such a one needs no copy of its list. Walking a path that a task has just found is the usual case.
void spare_list_copies(const CompiledNode& subtree);

}  // namespace sutra::detail
