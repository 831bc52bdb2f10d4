#pragma once

#include "api/question.hpp"
#include "tools/trace/trace.hpp"
#include "value/literal.hpp"

namespace sutra::detail {

/// As the editor sends it. It has a place for each version of its file that the game may be running.
struct Breakpoint {
  struct Place {
    std::string version;
    std::string address;
    bool operator==(const Place&) const = default;
  };

  std::string id;
  std::string kind;   // node, state, transition or event
  std::string event;  // Its name. Its places only say which rules it is for.
  std::vector<Place> places;
  std::string condition;
  bool any_agent = false;

  bool operator==(const Breakpoint&) const = default;
};

using Breakpoints = std::vector<Breakpoint>;

[[nodiscard]] Breakpoints read_breakpoints(const JsonText& list);

struct BreakHit {
  std::string id;
  std::uint64_t serial = 0;  // Of the call.
  std::string problem{};     // Why its condition has no answer. That stops the game too, so that it is seen.
};

/// What some breakpoints are in one version of the rules.
class PlacedBreakpoints {
 public:
  /// What one call did.
  struct Deeds {
    const TracedCall& call;
    const std::optional<std::vector<std::uint32_t>>& before;  // What was under way, unless the rules were others.
    std::span<const std::pair<std::string, KeptValue>> events;
  };

  PlacedBreakpoints(const Breakpoints& all, const CompiledProgram& program);

  [[nodiscard]] const CompiledProgram* program() const { return program_.get(); }
  [[nodiscard]] bool empty() const { return placed_.empty(); }
  [[nodiscard]] bool waits_for(std::string_view event) const;
  [[nodiscard]] std::optional<BreakHit> find_hit(const Deeds& deeds, const Agent& agent, Subject subject);
  /// Adds what is wrong with each condition, by its breakpoint's id.
  void check(std::map<std::string, std::string>& mistakes);

 private:
  struct Placed {
    std::string id;
    std::string event;
    std::optional<Question> condition;
    std::map<std::uint32_t, const CompiledNode*> targets{};  // By number. Null for a state or a transition.
    bool has_warned = false;
  };

  ProgramRef program_;
  std::vector<Placed> placed_;
};

}  // namespace sutra::detail
