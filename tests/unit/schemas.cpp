#include "schemas.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "tools/workspace/formatting.hpp"

namespace {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it is all about the grammar.
using Json = nlohmann::ordered_json;
using Is = Construct;

Json parsed(const char* text) { return Json::parse(text); }
Json ref(std::string_view name) { return {{"$ref", cat("#/definitions/", name)}}; }
Json type(const char* name) { return {{"type", name}}; }
Json has(std::string_view key) { return {{"required", Json::array({key})}}; }
Json a_name() { return parsed(R"({"type": "string", "minLength": 1})"); }
Json or_computed(Json plain) { return {{"anyOf", Json::array({std::move(plain), ref("computed")})}}; }
Json list_of(Json item) { return {{"type", "array"}, {"items", std::move(item)}}; }
Json table_with(Json entry) { return {{"type", "object"}, {"additionalProperties", std::move(entry)}}; }
Json one_or_more(const Json& item) { return {{"if", type("array")}, {"then", {{"items", item}}}, {"else", item}}; }
Json unless(Json other, Json usual) { return {{"if", std::move(other)}, {"else", std::move(usual)}}; }

/// What the schemas call each object whose keys are the format's.
std::string_view name_of(Is object) {
  constexpr auto names = std::to_array<std::string_view>(
      {"", "block", "node", "operation", "expression", "function", "transition", "usedBehavior", "modifier",
       "attribute", "scenario", "step", "send", "attachment", "detachment", "standIn", "expectedEvent", "check"});
  static_assert(names.size() == static_cast<std::size_t>(Is::check) + 1);
  return names.at(static_cast<std::size_t>(object));
}

/// In a scenario, rules are judged apart, as those of one that expects an error may be wrong.
Json schema_of(Is held, bool in_scenario) {
  if (held == Is::rules) return in_scenario ? parsed(R"({"type": ["string", "array", "object"]})") : ref("rules");
  if (held == Is::node) return ref("nodes");
  if (held == Is::state_path) return one_or_more(a_name());
  if (held == Is::use || held == Is::attachment || held == Is::detachment)
    return unless(type("string"), ref(name_of(held)));
  if (held == Is::condition) return ref("condition");
  if (held == Is::writes) return ref("writes");
  if (held == Is::expectations) return ref("event");
  if (held == Is::value || held == Is::expression) return in_scenario ? Json::object() : ref("value");
  if (has_fixed_keys(held)) return ref(name_of(held));
  return is_string(held) ? a_name() : type("object");
}

Json entry_schema(Is table, bool in_scenario) {
  if (!has_named_keys(table)) return in_scenario ? Json::object() : ref("value");
  Json entry = schema_of(entry_of(table), in_scenario);
  if (table == Is::stand_ins) (entry = one_or_more(entry))["minItems"] = 1;
  if (table == Is::subtrees || table == Is::behaviors) entry = unless(a_name(), entry);
  return table_of(table) && table != Is::subtrees ? unless(ref("supplied"), entry) : entry;
}

Json schema_of(const KeyRow& row, bool in_scenario) {
  Json amount = parsed(R"({"type": "number", "minimum": 0})");
  Json whole = parsed(R"({"type": "integer", "minimum": 0})");
  switch (row.shape) {
    case Expects::anything: break;
    case Expects::text: return type("string");
    case Expects::name: return a_name();
    case Expects::names: return one_or_more(a_name());
    case Expects::chosen_name: return or_computed(a_name());
    case Expects::flag: return type("boolean");
    case Expects::yes: return {{"const", true}};
    case Expects::choice: return {{"enum", Json::parse(cat("[", join(row.all_choices(), ","), "]"))}};
    case Expects::integer: return type("integer");
    case Expects::whole: return whole;
    case Expects::duration: return amount;
    case Expects::number: return or_computed(type("number"));
    case Expects::count: return or_computed(whole);
    case Expects::seconds: return or_computed(amount);
    case Expects::weights: return {{"type", "array"}, {"minItems", 1}, {"items", or_computed(amount)}};
    case Expects::quorum: return parsed(R"({"anyOf": [{"enum": ["all", "any"]}, {"type": "integer", "minimum": 1}]})");
    case Expects::formula: return or_computed(parsed(R"({"type": ["string", "number"], "minLength": 1})"));
    case Expects::items: return {{"anyOf", Json::array({a_name(), list_of(ref("value")), ref("computed")})}};
    case Expects::writes: return ref("writes");
    case Expects::outputs: return table_with(a_name());
    case Expects::object:
    case Expects::table: return table_with(entry_schema(row.holds, in_scenario));
    case Expects::nodes:
      if (row.kind == NodeKind::none && row.needed_by.empty()) return ref("nodes");
      return {{"allOf", Json::array({ref("nodes"), parsed(R"({"not": {"const": []}})")})}};
    case Expects::one: return schema_of(row.holds, in_scenario);
    case Expects::some: return one_or_more(schema_of(row.holds, in_scenario));
    case Expects::list: return list_of(schema_of(row.holds, in_scenario));
  }
  return Json::object();
}

/// An exported file of another program may have a null for any key that it does not use.
bool takes_null(Is object, const KeyRow& row) {
  if (row.shape == Expects::anything) return false;
  return object == Is::block || (object == Is::node && row.kind == NodeKind::none && row.word != "if");
}

Json object_schema(Is object) {
  const Json note{{"description", "A note. It is kept and otherwise ignored."}};
  Json made{{"type", "object"},
            {"properties", {{"comment", {{"description", comment_row.description}}}, {"id", note}}}};
  for (const KeyRow& row : rows_of(object)) {
    Json shape = schema_of(row, object >= Is::scenario);
    if (takes_null(object, row)) shape = unless(type("null"), shape);
    // Beside a reference, nothing else counts.
    if (shape.contains("$ref")) shape = {{"allOf", Json::array({shape})}};
    Json property{{"description", row.description}};
    property.update(shape);
    if (row.needed) made["required"].push_back(row.word);
    // A word with two rows is judged where the node's kind is known.
    const bool is_second = &row != rows_of(object).data() && std::prev(&row)->word == row.word;
    Json& known = made["properties"][std::string(row.word)];
    known = is_second ? Json{{"description", cat(row.description, " Beside ", kinds_beside(*std::prev(&row)), ": ",
                                                 std::prev(&row)->description)}}
                      : property;
    for (const KeyRow& kind : rows_of(object)) {
      if (row.needed_by.has(kind.kind)) made["dependencies"][std::string(kind.word)].push_back(row.word);
    }
  }
  made["patternProperties"][R"(^(x-|_|\$))"] = note;
  made["additionalProperties"] = false;
  return made;
}

/// That the key is there, and says something.
Json needs(std::string_view key, const char* other) {
  return unless({{"properties", {{key, parsed(R"({"enum": [null, {}]})")}}}}, has(other));
}

Json node_schema() {
  Json node = object_schema(Is::node);
  node["dependencies"]["weights"] = needs("weights", "shuffle");
  for (const std::string_view litter : export_litter)
    node["properties"][std::string(litter)] = {{"description", "Sutra.js leaves it, and it is dropped."},
                                               {"doNotSuggest", true}};
  Json kinds = Json::array();
  for (const KeyRow& row : rows_of(Is::node)) {
    if (row.kind == NodeKind::none) continue;
    Json& kind = kinds.emplace_back(has(row.word));
    // Beside another kind the word may be a setting of that one.
    for (const KeyRow& other : rows_of(Is::node)) {
      const KeyRow& setting = *find_row(Is::node, row.word, other.kind);
      if (&setting == &row) continue;
      kind["not"] = has(other.word);
      const auto holds = [](const KeyRow& each) { return Json{{"properties", {{each.word, schema_of(each, false)}}}}; };
      node["allOf"].push_back({{"if", has(other.word)}, {"then", holds(setting)}, {"else", holds(row)}});
    }
  }
  Json one = kinds;
  one.push_back({{"not", {{"anyOf", kinds}}}});
  node["allOf"].push_back({{"description", "One node has one kind."}, {"oneOf", one}});
  return node;
}

std::string in_any_case(std::size_t first_operator) {
  std::vector<std::string> all;
  for (const auto& spellings : std::span(operator_spellings).subspan(first_operator)) {
    for (const std::string_view spelling : spellings) {
      std::string pattern;
      for (const char c : spelling) {
        const std::array both{'[', to_lower(c), static_cast<char>(to_lower(c) - 'a' + 'A'), ']'};
        if (is_letter(c))
          pattern.append(both.begin(), both.end());
        else
          pattern.append(c == '|' ? 1 : 0, '\\') += c;
      }
      if (!pattern.empty()) all.push_back(pattern);
    }
  }
  return cat(R"(^\s*()", join(all, "|"), R"()\s*$)");
}

Json operation_schema() {
  Json operation = object_schema(Is::operation);
  Json& op = operation["properties"]["op"];
  op["anyOf"] = Json::array({{{"enum", op["enum"]}}, {{"type", "string"}, {"pattern", in_any_case(0)}}});
  op.erase("enum");
  operation["if"]["properties"]["op"]["pattern"] = in_any_case(static_cast<std::size_t>(Operator::all));
  operation["then"]["oneOf"] = Json::array({has("conditions"), has("condition")});
  operation["else"] = has("value");
  operation["else"]["oneOf"] = Json::array({has("property"), has("gameProperty"), has("gamePropertyPath")});
  return operation;
}

std::string text_of(const char* title, const char* description, const Json& top, const Json& definitions) {
  Json whole{{"$schema", "http://json-schema.org/draft-07/schema#"},
             {"title", title},
             {"description", description},
             {"allowComments", true},
             {"allowTrailingCommas", true}};
  whole.update(top);
  whole["definitions"] = definitions;
  return format_file(*parse_json(whole.dump(), "schema")->source);
}

}  // namespace

std::string rules_schema() {
  Json all = parsed(R"({
    "rules": {"if": {"anyOf": [{"type": "array"}]}, "then": {"$ref": "#/definitions/nodes"}, "else": {"$ref": "#/definitions/block"}},
    "condition": {
      "description": "A name, an expression such as \"health < 50\", true, false, a list that must all hold, or an object with \"op\".",
      "type": ["string", "boolean", "array", "object"], "minLength": 1, "items": {"$ref": "#/definitions/condition"},
      "if": {"type": "object"},
      "then": {"if": {"required": ["$expr"]}, "then": {"$ref": "#/definitions/computed"}, "else": {"$ref": "#/definitions/operation"}}},
    "value": {
      "description": "Any JSON. At any depth, {\"$expr\": \"...\"} is computed.",
      "if": {"type": "object", "required": ["$expr"]}, "then": {"$ref": "#/definitions/computed"},
      "else": {"items": {"$ref": "#/definitions/value"}, "additionalProperties": {"$ref": "#/definitions/value"}}},
    "computed": {"anyOf": [{"$ref": "#/definitions/expression"}, {"$ref": "#/definitions/supplied"}]},
    "writes": {
      "description": "Paths, such as health or game.score, and the values to write to them.",
      "type": "object", "additionalProperties": {"$ref": "#/definitions/value"}},
    "supplied": {
      "description": "Declares that the game supplies this in C++.",
      "type": "object", "required": ["type"], "properties": {"type": {"const": "customFunction"}}}})");
  all["nodes"] = one_or_more(ref("node"));
  for (Is object = Is::block; object < Is::scenario; object = static_cast<Is>(static_cast<int>(object) + 1))
    all[std::string(name_of(object))] = object_schema(object);
  all["node"] = node_schema();
  all["operation"] = operation_schema();
  all["block"]["dependencies"]["states"] = {
      {"anyOf", Json::array({needs("states", "initial"), parsed(R"({"required": ["extends"]})")})}};
  all["attribute"]["not"] = parsed(R"({"required": ["base", "derive"]})");
  for (const KeyRow& row : rows_of(Is::node)) {
    if (row.kind != NodeKind::none || row.word == "if" || row.word == "then")
      all["rules"]["if"]["anyOf"].push_back({{"type", "object"}, {"required", Json::array({row.word})}});
  }
  for (const KeyRow& row : rows_of(Is::transition)) {
    for (const KeyRow& other : rows_of(Is::transition)) {
      if (&row < &other && is_trigger(row) && is_trigger(other))
        all["transition"]["not"]["anyOf"].push_back({{"required", Json::array({row.word, other.word})}});
    }
  }
  return text_of("Sutra rules", "A list of nodes, or an object with a tree and definitions.",
                 {{"allOf", Json::array({ref("rules")})}}, all);
}

std::string scenario_schema() {
  Json all = parsed(R"({
    "rules": {"if": {"type": "string"}, "else": {"$ref": "rules.schema.json"}},
    "event": {
      "description": "An action's name, a pair such as [\"halt\", \"walk\"], or an object with any keys of an event.",
      "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}, "minItems": 2, "maxItems": 2},
                {"$ref": "#/definitions/expectedEvent"}]}})");
  for (Is object = Is::scenario; object <= Is::check; object = static_cast<Is>(static_cast<int>(object) + 1))
    all[std::string(name_of(object))] = object_schema(object);
  all["scenario"].update(parsed(R"({
    "if": {"description": "The rules of a scenario that must end in an error may be wrong.", "required": ["error"]},
    "else": {"properties": {
      "rules": {"$ref": "#/definitions/rules"}, "with": {"$ref": "#/definitions/rules"},
      "files": {"additionalProperties": {"$ref": "#/definitions/rules"}},
      "steps": {"items": {"properties": {"reload": {"$ref": "#/definitions/rules"}}}}}}})"));
  return text_of("Sutra scenarios", "One scenario, a list of them, or several with their shared set-up.",
                 one_or_more({{"allOf", Json::array({ref("scenario")})},
                              {"anyOf", Json::array({has("entities"), has("scenarios")})}}),
                 all);
}
