#include "scenario/rule_names.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/engine.hpp"

namespace cli {

using nlohmann::json;
using sutra::detail::Advice;
using sutra::detail::Inside;

void RuleNames::add(const sutra::RuleSet& rules) { add_names(*Inside::engine(rules).source.settled(), names_); }

void RuleNames::add(const sutra::JsonText& definitions, const sutra::RuleSet& rules) {
  if (!definitions.exists()) return;
  sutra::detail::Report reported_elsewhere;
  sutra::detail::Reader reader(Inside::engine(rules).source.reading, reported_elsewhere);
  add_names(*reader.read_document(sutra::detail::json_ref_of(definitions)), names_);
}

Advice RuleNames::suggest(std::initializer_list<Use> among, std::string_view name, Advice otherwise) const {
  std::vector<std::string_view> candidates;
  for (const Use use : among) candidates.insert(candidates.end(), names_[use].begin(), names_[use].end());
  return sutra::detail::suggest(name, candidates, std::move(otherwise));
}

std::optional<std::string> RuleNames::state_named(const std::string& name) const {
  const auto found = std::find_if(names_[Use::state].begin(), names_[Use::state].end(),
                                  [&](const std::string& path) { return path == name || path.ends_with("." + name); });
  return found != names_[Use::state].end() ? std::optional(*found) : std::nullopt;
}

std::optional<Advice> RuleNames::fix_for(std::string_view kind, const std::string& name) const {
  constexpr std::array<std::string_view, 4> kinds{"action", "emit", "start", "enter"};
  if (kind == "success" || kind == "failure" || kind == "halt") kind = "start";
  if (kind == "exit") kind = "enter";
  // The engine sends these for attributes.
  if (name.starts_with("changed:")) return std::nullopt;
  Advice fix = "remove it";
  for (const Use use : {Use::action, Use::emit, Use::task, Use::state}) {
    if ((kind.empty() || kind == kinds[static_cast<std::size_t>(use)]) && has(use, name)) return std::nullopt;
  }
  for (const Use use : {Use::action, Use::emit, Use::task, Use::state}) {
    if (has(use, name)) return "write " + json::array({kinds[static_cast<std::size_t>(use)], name}).dump();
    if (kind.empty() || kind == kinds[static_cast<std::size_t>(use)]) fix = suggest({use}, name, fix);
  }
  const auto path = state_named(name);
  return path ? Advice("write " + json::array({"enter", *path}).dump()) : fix;
}

}  // namespace cli
