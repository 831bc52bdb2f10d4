#include "tools/workspace/key_help.hpp"

#include <rules_schema.hpp>
#include <scenario_schema.hpp>

namespace sutra::detail {
namespace {

const Syntax* properties_of(Construct object) {
  // In the order of Construct.
  constexpr auto names = std::to_array<std::string_view>(
      {"", "block", "node", "operation", "", "function", "transition", "usedBehavior", "modifier", "attribute",
       "scenario", "step", "send", "standIn", "expectedEvent", "final"});
  static_assert(names.size() == static_cast<std::size_t>(Construct::final) + 1);
  static const JsonRef rules = *parse_json({rules_schema.begin(), rules_schema.end()}, {});
  static const JsonRef scenarios = *parse_json({scenario_schema.begin(), scenario_schema.end()}, {});
  if (!has_fixed_keys(object)) return nullptr;
  const Syntax* definitions = (object < Construct::scenario ? rules : scenarios)->find("definitions");
  const Syntax* definition = definitions->find(names[static_cast<std::size_t>(object)]);
  return definition != nullptr ? definition->find("properties") : nullptr;
}

KeyHelp read_help(const Syntax& property) {
  const Syntax* forms = property.find("anyOf");
  const Syntax& usual = forms != nullptr ? forms->items().front() : property;
  KeyHelp help{property.key, Piece{&property}.text("description"), {}};
  if (const Syntax* type = usual.find("type")) help.type = one_or_many(*type).front().text();
  if (const Syntax* only = usual.find("const")) help.choices.push_back(only);
  const Syntax* choices = usual.find("enum");
  for (const Syntax& choice : choices != nullptr ? choices->items() : std::span<const Syntax>()) {
    if (!choice.is(Tag::null)) help.choices.push_back(&choice);
  }
  return help;
}

}  // namespace

std::vector<KeyHelp> keys_of(Construct object) {
  std::vector<KeyHelp> keys;
  if (const Syntax* properties = properties_of(object)) {
    for (const Syntax* property : in_file_order(*properties)) {
      if (property->find("doNotSuggest") == nullptr) keys.push_back(read_help(*property));
    }
  }
  return keys;
}

std::optional<KeyHelp> help_for(Construct object, std::string_view key) {
  const Syntax* properties = properties_of(object);
  const Syntax* property = properties != nullptr ? Piece{properties}.member(key) : nullptr;
  return property != nullptr ? std::optional(read_help(*property)) : std::nullopt;
}

}  // namespace sutra::detail
