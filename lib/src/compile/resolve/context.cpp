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

const Term* ResolveContext::find_alias(std::string_view name) const {
  const Alias* alias = aliases;
  while (alias != nullptr && alias->name != name) alias = alias->outer;
  return alias != nullptr ? alias->term : nullptr;
}

SUTRA_NOINLINE std::optional<const CompiledVariable*> ResolveContext::find_variable(std::string_view name,
                                                                                    SourcePos place) {
  const CompiledVariable* sibling_of = nullptr;
  for (const Scope* owner = variable_owner(scope, name); owner != nullptr;
       owner = variable_owner(owner->parent, name)) {
    depends_on_caller = true;
    const OpenVariables* found = open;
    while (found != nullptr && found->scope != owner) found = found->outer;
    if (found == nullptr) {
      error(place,
            cat("this can run while the variable ", in_quotes(name), " does not exist, as ",
                owner->path != nullptr ? to_string(owner->path) : "the root", " is not active"),
            "move the variable to a block around both places, or pass its value as an option");
      return nullptr;
    }
    if (found->beginning == nullptr) return detail::find_variable(found->variables, name);
    sibling_of = found->beginning;
  }
  // In a variable's first value, its own name means the field, so it can start as a copy of that.
  if (sibling_of == nullptr || sibling_of->name == name) return std::nullopt;
  error(place,
        cat("the first value of ", in_quotes(sibling_of->name), " cannot read ", in_quotes(name),
            ", which begins at the same time"),
        R"(put what they share under "values", or set it in "enter")");
  return nullptr;
}

const Scope* ResolveContext::foreign_owner(std::string_view name) {
  if (!variable_owners_) {
    variable_owners_.emplace();
    for (const Scope& each : scopes.all()) {
      for (const auto& [declared, first] : each.block->variables) variable_owners_->try_emplace(declared, &each);
    }
  }
  const auto found = variable_owners_->find(name);
  return found != variable_owners_->end() ? found->second : nullptr;
}

SUTRA_NOINLINE void ResolveContext::unsupplied(std::string_view what, std::string_view name, SourcePos place,
                                               std::string_view how) const {
  if (only_checking) return;
  error(place, cat("the ", what, " ", in_quotes(name), " is for the game to supply, and nothing has"),
        std::string(how));
}

void ResolveContext::hand_over(const Term& value, ShapeId shape, std::string taker, Repair repair) {
  const TypeKind kind = shapes[shapes.unwrapped(shape)].kind;
  if (kind != TypeKind::f32 && kind != TypeKind::f64 && (!value.is_constant() || has_fraction(value.value)))
    handovers.push_back({&value, shape, path, std::move(taker), std::move(repair)});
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
