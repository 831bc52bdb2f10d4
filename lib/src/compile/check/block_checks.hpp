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
/// That rules with nothing to run do not count on an included file for it.
void check_dropped_nodes(const Block& root, Report& report);
/// For a decorator with a child that takes time. Its children then look like steps, and are not.
void check_decorated_list(const Node& decorator, const Path* path, Report& report);
void refuse_slow_hook(const Node& slow, std::string_view hook, const Path& path, Report& report);

}  // namespace sutra::detail
