// The checks on a block that need only the block itself and the entry that names it.
#pragma once

#include "document/scopes.hpp"

namespace sutra::detail {

/// `initial`, the transitions' states and triggers, the ids in `use`, and each attribute's keys.
void check_machine(const Block& block, const Path* path, Report& report);
/// That each option a call gives is declared.
void check_options(const Record& call, const Entry& called, const Path* path, Report& report);
/// That no variable has the name of a condition or a value.
void check_variables(const Scopes& scopes, const Scope& scope, Report& report);
/// That each output which a call asks for is a variable of the subtree.
void check_outputs(const Node& call, const Entry& subtree, const Path* path, Report& report);
/// `parent` is null unless the node is one of its own children.
void warn_of_idle_keys(const Node& node, const Node* parent, const Path* path, Report& report);
void check_subtree_keys(const Entry& subtree, Report& report);
void refuse_slow_hook(const Node& slow, std::string_view hook, const Path& path, Report& report);

}  // namespace sutra::detail
