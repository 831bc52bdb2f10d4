#include "document/inheritance.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {
namespace {

const Syntax* member_for(const Syntax& written, std::string_view word) {
  const auto members = written.is(Tag::object) ? written.items() : std::span<const Syntax>();
  const auto found = std::find_if(members.begin(), members.end(), [word](const Syntax& member) {
    return !member.is(Tag::null) && equal_ignoring_case(member.key, word);
  });
  return found != members.end() ? &*found : nullptr;
}

}  // namespace

bool replaces(const Syntax& written, const KeyRow& row, std::string_view name) {
  const auto has = [&](std::string_view word) {
    const Syntax* member = member_for(written, word);
    return member != nullptr && (name.empty() || member->find(name) != nullptr);
  };
  // A name is a variable once, under whichever of the two keys.
  return row.holds == Construct::variables && !name.empty() ? has("variables") || has("memory") : has(row.word);
}

void inherit(Block& block, Include base, const Syntax& written) {
  const Block& from = *base.block;
  const auto by_name = [](auto& own, const auto& inherited) { own.insert(inherited.begin(), inherited.end()); };
  const auto whole = [&written](std::string_view key, auto& own, const auto& inherited) {
    if (own.empty() && member_for(written, key) == nullptr) own = inherited;
  };
  for (const std::string& name : from.memory) {
    if (!block.variables.contains(name)) block.memory.insert(name);
  }
  for (const Table table : all_tables) by_name(block.definitions[table], from.definitions[table]);
  by_name(block.options, from.options);
  by_name(block.variables, from.variables);
  by_name(block.handlers, from.handlers);
  by_name(block.states, from.states);
  by_name(block.attributes, from.attributes);
  by_name(block.defaults, from.defaults);
  for (const Phase phase : all_phases) whole(word(phase), block.lists[phase], from.lists[phase]);
  whole("include", block.includes, from.includes);
  whole("use", block.use, from.use);
  whole("transitions", block.transitions, from.transitions);
  whole("modifiers", block.modifiers, from.modifiers);
  if (!block.initial) block.initial = from.initial;
  if (member_for(written, "strict") == nullptr) block.strict = block.strict || from.strict;
  for (const JsonRef& note : from.notes) {
    const auto is_own = [&note](const JsonRef& own) { return equal_ignoring_case(own->key, note->key); };
    // A schema says what one file is, to the editor that has it open.
    if (note->key != "$schema" && std::none_of(block.notes.begin(), block.notes.end(), is_own))
      block.notes.push_back(note);
  }
  block.base = std::move(base);
}

JsonRef vocabulary_named_by(JsonRef rules, const JsonOpener& open) {
  // The reader reports a cycle.
  for (std::set<std::string> seen; rules;) {
    if (const Syntax* named = rules->find("$vocabulary"); named != nullptr && !named->is(Tag::null))
      return named->is(Tag::string) ? rules.with(*named) : JsonRef();
    const Syntax* base = member_for(*rules, "extends");
    if (base == nullptr || !base->is(Tag::string)) break;
    const auto [path, is_new] = seen.insert(relative_to(rules.source->name, base->text()));
    rules = is_new ? open(*path) : JsonRef();
  }
  return {};
}

}  // namespace sutra::detail
