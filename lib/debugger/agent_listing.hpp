// One pass over the game's agents. It sets the watches, and gathers what an editor asked to know.
// Each agent is dealt with as it is added, so nothing of the game's has to outlive that call.
#pragma once

#include <filesystem>
#include <set>

#include "api/engine.hpp"
#include "attachment.hpp"

namespace sutra::detail {

class AgentListing {
 public:
  /// `request` is null if no editor waits for an answer. Files are named from `folder`.
  AgentListing(Attachment& attachment, const JsonText* request, const std::filesystem::path& folder);

  void add(RuleSet& rules, Agent& agent, Subject subject, std::uint64_t id);
  /// Forgets the rules that had no agent, and gives the answer.
  [[nodiscard]] Literal finish();

 private:
  const std::shared_ptr<AgentWatch>& keep_watch(const AgentKey& key);
  AgentKind& kind_of(const RuleSet& rules);
  void add_row(const Agent& agent, const AgentKey& key);
  void report_shown(const Engine& engine, Agent& agent, Subject subject);
  void report_recording();
  [[nodiscard]] std::string relative(const std::string& path) const;

  Attachment& attachment_;
  const JsonText* request_;
  const std::filesystem::path& folder_;
  AgentWatches earlier_;
  std::set<const AgentWatch*> placed_;
  std::map<const RuleSet*, AgentKind*> listed_;
  std::vector<const RuleSet*> newcomers_;

  Literal answer_ = Literal::object();
  std::optional<std::string> filter_;  // None if the editor wants no rows.
  Literal rows_ = Literal::list();
  std::size_t row_count_ = 0;
  std::size_t total_ = 0;
  std::size_t unwatched_ = 0;                    // Agents that a breakpoint is for, and that are over the limit.
  std::map<std::string, std::string> mistakes_;  // In the conditions of breakpoints, by id.
  std::string misuse_;                           // Of `Agents::add`.
};

}  // namespace sutra::detail
