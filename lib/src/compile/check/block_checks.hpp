// The checks on a block that need only the block itself and the entry that names it.
#pragma once

#include "document/scopes.hpp"

namespace sutra::detail {

/// `initial`, the transitions' states and triggers, the ids in `use`, and each attribute's keys.
void check_machine(const Block& block, const Path* path, Report& report);
/// That each option a call gives is declared.
void check_options(const Record& call, const Entry& called, const Path* path, Report& report);
void check_subtree_keys(const Entry& subtree, Report& report);
void refuse_slow_hook(const Node& slow, std::string_view hook, const Path& path, Report& report);

}  // namespace sutra::detail
