#include "api/misspellings.hpp"

namespace sutra::detail {

void warn_of_misspelt_actions(const CompiledProgram& program, const Listeners& listeners, const Names& heard,
                              Report& report) {
  if (heard.empty()) return;
  std::set<std::string_view> unreached(heard.begin(), heard.end());
  for (const EventSite* site : program.sites) unreached.erase(site->name);
  if (unreached.empty()) return;
  const NearMisses near(Names(unreached.begin(), unreached.end()));
  for (const EventSite* site : program.sites) {
    if (listeners.hears(*site) || report.full("unheard-action")) continue;
    if (const auto meant = near.of(site->name); meant && slip_for(site->name, {*meant})) {
      report.warning("unheard-action", site->where, cat("the game has no listener for ", in_quotes(site->name)),
                     did_you_mean(site->name, *meant));
    }
  }
}

std::optional<Diagnostic> warning_of_send(const CompiledProgram& program, std::string_view sent, bool always) {
  Names handled;
  for (Channel each = 0; each < program.code.events.size(); ++each) {
    if (program.code.events[each] != nullptr) handled.push_back(program.channels[each].name);
  }
  // An event that the game has declared is spelt as it was meant.
  if (!always && (program.bindings.events.contains(sent) || !slip_for(sent, handled))) return std::nullopt;
  return Diagnostic{.severity = Severity::warning,
                    .message = cat("nothing in the rules handles the event ", in_quotes(sent)),
                    .fix = suggest(sent, handled, R"(handle it under "on")").text,
                    .code = "unhandled-event"};
}

}  // namespace sutra::detail
