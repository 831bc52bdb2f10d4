// What restoring an agent's blocks and restoring their nodes share.
#pragma once

#include <optional>

#include "persist/restore.hpp"

namespace sutra::detail {

/// Where a snapshot comes from: a save, with a report for its faults, or a live agent.
struct Origins {
  const JsonRef* save = nullptr;
  Report* report = nullptr;
  const Agent* old = nullptr;
  Carried* carried = nullptr;
};

struct RestoreContext {
  /// Warns that an entry of a save is dropped. A live agent's entry is null, and gets no warning.
  void lost(const Syntax* entry, std::string_view kind) const;
  /// Reports that an entry of a save lacks the key, and gives 0 in its place.
  std::int64_t missing(const Syntax* entry, std::string_view key) const;
  std::optional<Cell> exact(const Syntax& saved, Arena& arena) const;
  /// The value under `key`, or in an older save the plain JSON under `plain_key`. Missing if there is neither, and
  /// nothing if it cannot be read.
  std::optional<Cell> value_at(const Syntax& entry, std::string_view key, std::string_view plain_key,
                               Arena& arena) const;
  /// A variable that is not kept is left unbegun, and so begins when its owner next runs.
  void keep_variables(std::span<const SavedVariable> entries, CompiledVariables variables) const;

  const CompiledProgram& program;
  Matcher& matcher;
  Origins from;
  Agent& agent;
  std::uint32_t* words;  // Of the root, or of the attached behavior that is being restored.
  std::uint32_t instance = 0;
  std::uint32_t old_instance = 0;
};

/// Gives the agent the tasks of a save that have not been resumed, so that its next call halts them.
void note_dropped_tasks(const RestoreContext& context, const Snapshot& snapshot);

/// Restores the nodes of one of a block's lists. `old` is the list that live entries are from.
void restore_nodes(const RestoreContext& context, std::span<SavedNode> entries, CompiledNodes old, CompiledNodes nodes,
                   bool may_run);

}  // namespace sutra::detail
