// What a game keeps while an editor is attached.
#pragma once

#include <algorithm>
#include <map>

#include "agent_watch.hpp"

namespace sutra::detail {

/// The name of an agent's kind, and its id.
using AgentKey = std::pair<std::string, std::uint64_t>;

[[nodiscard]] inline std::string label_of(const AgentKey& key) { return key.first + " " + std::to_string(key.second); }

/// The agents of one rule set.
struct AgentKind {
  std::string name;
  std::string file;
  std::optional<PlacedBreakpoints> for_any{};
};

using AgentWatches = std::map<AgentKey, std::shared_ptr<AgentWatch>>;

struct Attachment {
  std::optional<AgentKey> shown;
  std::vector<AgentKey> shown_before;  // Their recordings go on, so that a look at another agent loses nothing.
  std::optional<std::pair<AgentKey, BreakHit>> stop;
  Breakpoints breakpoints;
  Breakpoints for_any;                        // Those of them that are for any agent.
  std::map<const RuleSet*, AgentKind> kinds;  // A key may point at rules that are gone.
  AgentWatches watches;
  std::uint64_t watches_made = 0;

  [[nodiscard]] bool was_shown(const AgentKey& key) const {
    return std::find(shown_before.begin(), shown_before.end(), key) != shown_before.end();
  }
};

}  // namespace sutra::detail
