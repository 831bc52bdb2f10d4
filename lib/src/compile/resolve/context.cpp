#include "compile/resolve/context.hpp"

#include <algorithm>

namespace sutra::detail {

std::optional<std::uint32_t> ResolveContext::find_attribute(std::string_view name) const {
  const auto& all = program.attributes;
  const auto found =
      std::lower_bound(all.begin(), all.end(), name,
                       [](const CompiledAttribute& each, std::string_view wanted) { return each.name < wanted; });
  if (found == all.end() || found->name != name) return std::nullopt;
  return static_cast<std::uint32_t>(found - all.begin());
}

SUTRA_NOINLINE void ResolveContext::unsupplied(std::string_view what, std::string_view name, SourcePos place,
                                               std::string_view how) const {
  if (only_checking) return;
  error(place, cat("the ", what, " ", in_quotes(name), " is for the game to supply, and nothing has"),
        std::string(how));
}

SUTRA_NOINLINE void ResolveContext::need_agent(std::string_view what, SourcePos place) const {
  if (program.needs_agent()) return;
  const std::string line = short_place(place);
  program.agent_reason = cat(what, " (", line.empty() ? to_string(path) : line, ")");
}

SUTRA_NOINLINE EventSite* ResolveContext::site(EventKind kind, std::string_view name, Where where) {
  EventSite* made = arena.make(EventSite{.program = &program, .kind = kind, .name = name, .where = where});
  if (kind != EventKind::action && kind != EventKind::emit) return made;
  made->action = channels.intern(name);
  made->channel = audience == nullptr ? made->action : channels.intern(name, audience);
  made->number = static_cast<std::uint32_t>(program.sites.size());
  program.sites.push_back(made);
  sites_by_channel_.resize(channels.size());
  made->rank = sites_by_channel_[made->channel]++;
  return made;
}

const CompiledBlock* ResolveContext::attachable(const Entry& behavior) {
  CompiledBlock*& made = attachables_[&behavior];
  if (made == nullptr) {
    made = &program.attachable.emplace_back();
    pending.emplace_back(&behavior, made);
  }
  return made;
}

}  // namespace sutra::detail
