#include "scenario/rule_names.hpp"

#include <algorithm>

#include "base/spelling.hpp"

namespace cli {

using nlohmann::json;
using sutra::detail::Advice;
using sutra::detail::Construct;
using sutra::detail::Piece;
using sutra::detail::Syntax;
using sutra::detail::Tag;

void RuleNames::add(const Rules& rules) { add(*sutra::JsonText::parse(rules.to_json(sutra::Files::bundled))); }

void RuleNames::add(const sutra::JsonText& definitions) {
  if (definitions.exists()) walk(piece_of(*sutra::detail::json_ref_of(definitions), Construct::rules), "");
}

void RuleNames::add_words(std::string_view text, bool is_expression) {
  const auto note = [&](std::string_view name) {
    names_[word].emplace(name);
    if (is_expression) names_[tested].emplace(name);
  };
  note(text);
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c > 127; };
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), in_name);
    end = std::find_if_not(start, text.end(), in_name);
    const auto next = std::find_if(end, text.end(), [](char c) { return c != ' '; });
    if (next != text.end() && *next == '(')
      names_[called].emplace(start, end);
    else
      note({start, end});
  }
}

void RuleNames::add_member(Piece member) {
  static const std::map<std::string_view, Role> by_value{{"action", action}, {"emit", emit},       {"task", task},
                                                         {"name", node},     {"id", node},         {"on", handled},
                                                         {"await", handled}, {"silence", silenced}};
  static const std::map<std::string_view, Role> by_key{
      {"on", handled},      {"out", output}, {"conditions", condition}, {"functions", computed},
      {"values", computed}, {"maps", part},  {"subtrees", part},        {"behaviors", part}};
  const bool has_names = has_named_keys(member.is);
  const auto& table = has_names ? by_key : by_value;
  const auto role = table.find(member->key);
  if (role == table.end()) return;
  for (const Syntax& item : has_names ? member->items() : one_or_many(*member.syntax)) {
    if (!has_names && item.has_items()) continue;
    names_[role->second].insert(has_names ? std::string(item.key)
                                          : (item.is(Tag::string) ? std::string(item.text()) : to_text(item.cell)));
  }
}

void RuleNames::walk(Piece piece, const std::string& machine) {
  if (piece->is(Tag::string))
    add_words(piece->text(), piece.is == Construct::condition || piece.is == Construct::expression);
  for (const Syntax& item : piece->items()) {
    const Piece inner = piece.child(item);
    add_words(item.key, false);
    // In a node's data or a note, a key such as "task" is the game's own word.
    if (has_fixed_keys(piece.is)) add_member(inner);
    if (piece.is == Construct::states) {
      names_[state].insert(machine + std::string(item.key));
      walk(inner, machine + std::string(item.key) + ".");
    } else {
      walk(inner, inner.is == Construct::behaviors ? "" : machine);
    }
  }
}

Advice RuleNames::suggest(std::initializer_list<Role> among, std::string_view name, Advice otherwise) const {
  std::vector<std::string_view> candidates;
  for (const Role role : among) candidates.insert(candidates.end(), names_[role].begin(), names_[role].end());
  return sutra::detail::suggest(name, candidates, std::move(otherwise));
}

std::optional<std::string> RuleNames::state_named(const std::string& name) const {
  const auto found = std::find_if(names_[state].begin(), names_[state].end(),
                                  [&](const std::string& path) { return path == name || path.ends_with("." + name); });
  return found != names_[state].end() ? std::optional(*found) : std::nullopt;
}

std::optional<Advice> RuleNames::fix_for(std::string_view kind, const std::string& name) const {
  constexpr std::array<std::string_view, 4> kinds{"action", "emit", "start", "enter"};
  if (kind == "success" || kind == "failure" || kind == "halt") kind = "start";
  if (kind == "exit") kind = "enter";
  // The engine sends these for attributes.
  if (name.starts_with("changed:")) return std::nullopt;
  Advice fix = "remove it";
  for (const Role role : {action, emit, task, state}) {
    if ((kind.empty() || kind == kinds[role]) && has(role, name)) return std::nullopt;
  }
  for (const Role role : {action, emit, task, state}) {
    if (has(role, name)) return "write " + json::array({kinds[role], name}).dump();
    if (kind.empty() || kind == kinds[role]) fix = suggest({role}, name, fix);
  }
  const auto path = state_named(name);
  return path ? Advice("write " + json::array({"enter", *path}).dump()) : fix;
}

}  // namespace cli
