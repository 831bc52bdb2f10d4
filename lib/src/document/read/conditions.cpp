#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {
namespace {

using Form = Condition::Form;

Names operator_names() {
  Names names;
  for (const auto& spellings : operator_spellings) names.push_back(spellings[0]);
  return names;
}

}  // namespace

/// The keys of a condition object.
struct Reader::ConditionKeys {
  const Syntax* op;
  const Syntax* property;
  const Syntax* value;
  const Syntax* conditions;
  const Syntax* condition;
  const Syntax* game_property;
  const Syntax* game_property_path;
};

std::optional<Operator> find_operator(std::string_view spelling, const ByName<Operator>& aliases) {
  spelling = trimmed(spelling);
  for (std::size_t op = 0; op < operator_spellings.size() && !spelling.empty(); ++op) {
    for (const std::string_view known : operator_spellings[op]) {
      if (equal_ignoring_case(known, spelling)) return static_cast<Operator>(op);
    }
  }
  const auto alias = aliases.find(lowered(spelling));
  return alias == aliases.end() ? std::nullopt : std::optional(alias->second);
}

ConditionPointer Reader::read_condition(const JsonRef& json, const Path* path) {
  auto condition = std::make_shared<Condition>();
  read_condition(*condition, json, path, 1);
  return condition;
}

void Reader::read_condition(Condition& condition, const JsonRef& json, const Path* path, std::size_t depth) {
  condition.at = json;
  if (too_deep(depth, "conditions", json, path)) return;
  std::span<const Syntax> parts;
  if (json->is(Tag::list)) {
    condition.form = Form::all;
    condition.bare_list = true;
    parts = json->items();
  } else if (json->is(Tag::object)) {
    parts = read_condition_object(condition, json, path);
  } else {
    read_simple_condition(condition, json, path);
  }
  condition.parts.resize(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    read_condition(condition.parts[i], json.with(parts[i]), path, depth + 1);
}

SUTRA_NOINLINE void Reader::read_simple_condition(Condition& condition, const JsonRef& json, const Path* path) {
  if (json->is(Tag::boolean)) {
    condition.holds = truthy(json->cell);
  } else if (json->is(Tag::string) && !trimmed(json->text()).empty()) {
    condition.form = Form::text;
    condition.text = json;
  } else if (json->is(Tag::bound) && name_callback_) {
    condition.form = Form::text;
    condition.text = *json_ref_of(Literal(name_callback_(json->callback())));
  } else {
    mismatch(json, "a condition", "a name, an expression, true, false, a list or an object",
             R"(for example "isBoss" or "health < 50")", path);
  }
}

SUTRA_NOINLINE std::span<const Syntax> Reader::read_condition_object(Condition& condition, const JsonRef& json,
                                                                     const Path* path) {
  if (is_supplied(*json)) {
    report_.error(where(json, path), "a customFunction needs a name",
                  R"(declare it under "conditions", and use its name here)");
    return {};
  }
  if (const Syntax* expression = expression_in(*json)) {
    if (!check_computed(json, path, 0)) return {};
    for (const Syntax& note : json->items()) {
      if (&note != expression) condition.notes.push_back(json.with(note));
    }
    condition.form = Form::expression;
    condition.text = json.with(*expression);
    return {};
  }
  std::map<std::string_view, const Syntax*> found;
  for (const Syntax& member : json->items())
    found[known_key(json, member, Construct::operation, condition.notes, path)] = &member;
  const ConditionKeys keys{found["op"],        found["property"],     found["value"],           found["conditions"],
                           found["condition"], found["gameProperty"], found["gamePropertyPath"]};
  if (keys.op == nullptr) {
    report_.error(where(json, path), R"(this condition has no "op")",
                  R"(for example {"op": "lessThan", "property": "health", "value": 50})");
    return {};
  }
  const JsonRef spelling = json.with(*keys.op);
  if (!check_value(spelling, {"op", Expects::name}, path)) return {};
  const auto op = find_operator(spelling->text(), settings_.aliases);
  if (!op) {
    const std::string_view text = trimmed(spelling->text());
    report_.error(where(spelling, path), cat("unknown operator ", in_quotes(text)),
                  text == "=" || text == "===" ? Advice(R"(write "==")").offering(repair::replace_value(R"("==")"))
                                               : suggest_or_list(text, operator_names()));
    return {};
  }
  if (*op >= Operator::all) return read_junction(condition, *op, keys, path);
  condition.comparator = static_cast<Comparator>(*op);
  read_comparison(condition, keys, path);
  return {};
}

std::span<const Syntax> Reader::read_junction(Condition& condition, Operator op, const ConditionKeys& keys,
                                              const Path* path) {
  const bool compares = keys.property != nullptr || keys.value != nullptr || keys.game_property != nullptr ||
                        keys.game_property_path != nullptr;
  if ((keys.conditions == nullptr) == (keys.condition == nullptr) || compares) {
    report_.error(
        where(condition.at, path),
        cat(in_quotes(standard_name(op)), R"( takes one of "conditions" and "condition", and no property or value)"),
        cat(R"(for example {"op": )", in_quotes(standard_name(op)), R"(, "conditions": ["isBoss", "isHurt"]})"));
    return {};
  }
  condition.form = op == Operator::all ? Form::all : Form::any;
  if (op == Operator::negation) condition.form = Form::negation;
  const Syntax* parts = keys.conditions != nullptr ? keys.conditions : keys.condition;
  return keys.conditions != nullptr && parts->is(Tag::list) ? parts->items() : std::span(parts, 1);
}

void Reader::read_comparison(Condition& condition, const ConditionKeys& keys, const Path* path) {
  const JsonRef& json = condition.at;
  const Syntax* property = nullptr;
  int properties = 0;
  for (const Syntax* key : {keys.property, keys.game_property, keys.game_property_path}) {
    if (key == nullptr) continue;
    property = key;
    ++properties;
  }
  if (keys.value == nullptr)
    report_.error(where(json, path), R"(this comparison has no "value")",
                  R"(add what to compare with, such as "value": 50)");
  if (properties != 1 || keys.conditions != nullptr || keys.condition != nullptr) {
    report_.error(where(json, path), R"(a comparison takes one "property" or "gameProperty", and no "conditions")",
                  R"(for example "property": "health")");
  } else if (keys.value != nullptr &&
             check_value(json.with(*property), *find_row(Construct::operation, property->key, *json), path) &&
             check_computed(json.with(*keys.value), path, 0)) {
    condition.form = Form::comparison;
    condition.of_game = property != keys.property;
    condition.text = json.with(*property);
    condition.value = json.with(*keys.value);
  }
}

}  // namespace sutra::detail
